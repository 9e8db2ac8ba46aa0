"""How a proposal or request was received."""

import re
from dataclasses import dataclass

from hier_summ.minutes.meeting import ScoredMeeting

_LEAD = r"\W*(?:(?:um|uh|oh|ah|hmm|well|so|and|then|i mean|honestly|actually)\W+)*"
ACCEPTS = re.compile(
    _LEAD + r"(?:yes|yeah|yep|yup|sure|okay|ok|alright|all right|absolutely|definitely|certainly|of course|agreed?|fine"
    r"|deal|done|perfect|great|good(?: idea| plan| call|\W*$)|no (?:problem|worries|objections?)|(?:will|we'll"
    r"|can) do|on it"
    r"|happy (?:to|with)|(?:that |it )?(?:sounds|works|makes sense)|that's (?:fine|good|great|fair|settled"
    r"|agreed)|go (?:for it|ahead)"
    r"|i agree|i(?:'ll| will| can)(?!'t| not)|i'm (?:fine|good|happy|on it|okay|in\b)|let's do|leave (?:it"
    r"|that) with me|plus one)\b",
    re.I,
)
OBJECTS = re.compile(
    _LEAD + r"(?:(?:yes|yeah|okay|sure|sorry)\W+)*(?:no\b(?! (?:problem|worries|objections?))|nope|nah|but\b"
    r"|not (?:really|yet"
    r"|this|now|sure|until)|i (?:can't|cannot|won't|disagree|don't (?:think|agree|like|want|have))|i'd rather"
    r"|i'm (?:not|afraid|against)"
    r"|we (?:can't|cannot|shouldn't|tried)|let's not|that (?:won't|wouldn't|doesn't) work|(?:that's|it's) too"
    r"|hang on|hold on|wait\b)",
    re.I,
)
REACH = 3  # utterances


@dataclass(frozen=True)
class Reply:
    index: int
    accepts: bool


def reply_to(meeting: ScoredMeeting, index: int) -> Reply | None:
    """The first clear yes or no from someone else. Where no one is named, only the next utterance can be trusted."""
    speaker = meeting.speaker(index)
    for at in range(index + 1, min(index + 1 + (REACH if speaker else 1), len(meeting))):
        if speaker and meeting.speaker(at) == speaker:
            continue
        if OBJECTS.match(meeting.text(at)):
            return Reply(at, accepts=False)
        if ACCEPTS.match(meeting.text(at)) and not meeting.text(at).endswith("?"):
            goes_on = at + 1 < len(meeting) and speaker and meeting.speaker(at + 1) == meeting.speaker(at)
            return Reply(at, accepts=not (goes_on and OBJECTS.match(meeting.text(at + 1))))
        return None
    return None
