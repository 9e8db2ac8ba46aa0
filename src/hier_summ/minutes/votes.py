"""Decisions by formal vote, whose subject may be read out long before "motion carries"."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from hier_summ.minutes.meeting import ScoredMeeting
from hier_summ.summary import Sentence
from hier_summ.vocabulary import content

_MATTER = r"(?:motion|item|resolution|ordinance|amendment|measure|vote)s?"
CARRIED = re.compile(
    rf"\b{_MATTER}\b(?: \S+){{0,3}} (?:carrie[sd]|passe[sd]|(?:is|are) (?:approved|adopted)|moves forward)\b"
    r"|\b(?:carrie[sd]|passe[sd]|approved|adopted) unanimously|\bayes have it|^\W*(?:that's |that is |that "
    r"|it )?(?:carrie[sd]|passes)\W*$",
    re.I,
)
FAILED = re.compile(
    rf"\b{_MATTER}\b(?: \S+){{0,3}} (?:fail(?:s|ed)|dies|(?:is|was) (?:defeated|lost|withdrawn)|does(?: not"
    rf"|n't) (?:carry|pass))|\b(?:noes|nays) have it",
    re.I,
)
UNREAL = re.compile(r"\b(?:if|unless|whether|when|once|not|never|was|were|had|last|ago)\b|n't|\?", re.I)
CALL = re.compile(r"\ball (?:those |of those )?in favou?r\b", re.I)
AYE = re.compile(r"\W*(?:aye|ayes)\b", re.I)
MOTION = re.compile(r"\b(?:motion|move[sd]?) (?:\w+ ){0,2}(?:to|that|for)\b|\bmove (?:we|approval)\b", re.I)
ITEM = re.compile(r"\W*(?:\w+\W+){0,3}(?:item|resolution|ordinance|next (?:is|up)|\d+-?[a-z]\b)", re.I)
PROCEDURE = content(
    "motion move moved made second seconded approve approval commissioner councilman councilwoman member item next "
    "chair chairman madam mr ms mrs vote favor favour aye opposed discussion hear question questions"
)
LOOK_BACK, CALL_TO_OUTCOME, LONGEST_OUTCOME = 60, 12, 25


@dataclass(frozen=True)
class Vote:
    span: range  # from its subject to its outcome
    decision: Sentence | None  # None if the motion failed


def find_votes(meeting: ScoredMeeting) -> Iterator[Vote]:
    previous = -1
    for outcome, carried in _outcomes(meeting):
        since = range(max(previous + 1, outcome[0] - LOOK_BACK), outcome[0])
        previous = outcome[-1]
        subject = max(since, key=lambda index: _subject_score(meeting, index, outcome[0]), default=None)
        if subject is None or not _subject_score(meeting, subject, outcome[0]):
            continue
        # The last motion says what was voted on, which may be to defer or deny the item.
        motions = [index for index in since if index > subject and MOTION.search(meeting.text(index))][-1:]
        context = " … ".join(
            Sentence(meeting.quote(at), speaker=meeting.speaker(at)).attributed for at in (subject, *motions)
        )
        *call, result = outcome
        context = " … ".join([context, *map(meeting.quote, call)])
        line = Sentence(
            f"[{context}] {meeting.quote(result)}", "decisions", (subject, *motions, *outcome), meeting.speaker(result)
        )
        yield Vote(range(subject, result + 1), line if carried else None)


def _outcomes(meeting: ScoredMeeting) -> Iterator[tuple[tuple[int, ...], bool]]:
    """The utterances that close each vote, and whether it carried. Unopposed ayes close one with no stated result."""
    stated = {}
    for index in range(len(meeting)):
        text = meeting.text(index)
        if len(text.split()) <= LONGEST_OUTCOME:
            if FAILED.search(text):
                stated[index] = False
            elif CARRIED.search(text) and not UNREAL.search(text):
                stated[index] = True
    for index in range(len(meeting)):
        if index in stated:
            yield (index,), stated[index]
        elif index and AYE.match(meeting.text(index)) and CALL.search(meeting.text(index - 1)):
            after = range(index + 1, min(index + CALL_TO_OUTCOME, len(meeting)))
            if stated.keys().isdisjoint(after) and not any(
                re.match(r"\W*(?:no|nay)\W*$", meeting.text(at), re.I) for at in after[:4]
            ):
                yield (index - 1, index), True


def _subject_score(meeting: ScoredMeeting, index: int, outcome: int) -> float:
    text = meeting.text(index)
    substance = len(content(text) - PROCEDURE)
    if substance < 2 or CALL.search(text):
        return 0.0
    cue = 3.0 if ITEM.match(text) else 2.0 if MOTION.search(text) else 1.0
    return cue * min(substance, 6) * (0.05 + float(meeting.scores["decision"][index])) * 0.985 ** (outcome - index)
