"""How a proposal or request was received."""

import re
from dataclasses import dataclass

from hier_summ.minutes.assignments import COMMITS
from hier_summ.minutes.meeting import ScoredMeeting

_LEAD = r"\W*(?:(?:um|uh|oh|ah|hmm|well|so|and|then|i mean|honestly|actually)\W+)*"
ACCEPTS = re.compile(
    rf"{_LEAD}(?:yes|yeah|yep|yup|sure|okay|ok|alright|all right|absolutely|definitely|certainly|of course|agreed?"
    r"|fine|deal|done|perfect|great|good(?: idea| plan| call|\W*$)|no (?:problem|worries|objections?)|plus one|on it"
    r"|(?:will|we'll|can) do|happy (?:to|with)|(?:that |it )?(?:sounds|works|makes sense)|go (?:for it|ahead)"
    r"|that's (?:fine|good|great|fair|settled|agreed)|i agree|i(?:'ll| will| can)(?!'t| not)|let's do"
    r"|i'm (?:fine|good|happy|on it|okay|in)|leave (?:it|that) with me)\b",
    re.I,
)
OBJECTS = re.compile(
    rf"{_LEAD}(?:(?:yes|yeah|okay|sure|sorry)\W+)*(?:no\b(?! (?:problem|worries|objections?))|nope|nah|but\b"
    r"|not (?:really|yet|this|now|sure|until)|i (?:can't|cannot|won't|disagree|don't (?:think|agree|like|want|have))"
    r"|i'd rather|i'm (?:not|afraid|against)|we (?:can't|cannot|shouldn't|tried)|let's not|hang on|hold on|wait\b"
    r"|that (?:won't|wouldn't|doesn't) work|(?:that's|it's) too)",
    re.I,
)
# "No" agrees when it answers "any objections?", or goes on "that makes sense".
NO = re.compile(_LEAD + r"(?:no|nope|none)\b(?! (?:problem|worries|objections?))", re.I)
INVITES_OBJECTION = re.compile(r"\b(?:object\w*|against|concerns|opposed|disagree\w*|you mind)\b.*\?", re.I)
INVITES_ASSENT = re.compile(r"\b(?:okay|ok|agreed?|good|fine|work|happy|all right|fair|sense|yes)\b", re.I)
BACKCHANNELS = re.compile(
    r"^(?:(?:um|uh|oh|yeah|yes|okay|ok|so|and|well|right|al(?:l )?right|great|perfect)\W+)+", re.I
)
ACKNOWLEDGEMENT = re.compile(rf"{_LEAD}(?:(?:okay|ok|right|al(?:l )?right|yeah)\W*)+", re.I)
SHORT_REPLY = 4  # words
REACH = 3  # utterances


@dataclass(frozen=True)
class Reply:
    index: int
    accepts: bool


def only_acknowledges(text: str) -> bool:
    """A bare "okay" can take on a task, but after an opinion it says only that it was heard."""
    return bool(ACKNOWLEDGEMENT.fullmatch(text))


def _accepts(text: str) -> bool:
    """A "yeah" that only opens a longer remark accepts nothing."""
    if not ACCEPTS.match(text) or text.endswith("?"):
        return False
    rest = BACKCHANNELS.sub("", text)
    return len(rest.split()) <= SHORT_REPLY or bool(ACCEPTS.match(rest) or COMMITS.match(rest))


def reply_to(meeting: ScoredMeeting, index: int) -> Reply | None:
    """The first clear yes or no from someone else. Where no one is named, only the next utterance can be trusted."""
    speaker, asked = meeting.speaker(index), meeting.text(index)
    for at in range(index + 1, min(index + 1 + (REACH if speaker else 1), len(meeting))):
        text = meeting.text(at)
        if speaker and meeting.speaker(at) == speaker:
            if text.endswith("?") and not (INVITES_OBJECTION.search(text) or INVITES_ASSENT.search(text)):
                return None  # what follows answers this new question
            asked = text
        elif denial := NO.match(text):
            rest = text[denial.end() :]
            agrees = ACCEPTS.match(rest) or (INVITES_OBJECTION.search(asked) and not OBJECTS.match(rest))
            return Reply(at, accepts=bool(agrees) and not re.match(r"\W*i\b", rest, re.I))
        elif OBJECTS.match(text):
            return Reply(at, accepts=False)
        elif _accepts(text) and not INVITES_OBJECTION.search(asked):
            goes_on = at + 1 < len(meeting) and speaker and meeting.speaker(at + 1) == meeting.speaker(at)
            return Reply(at, accepts=not (goes_on and OBJECTS.match(meeting.text(at + 1))))
        else:
            return None
    return None
