"""Decisions by formal vote, whose subject may be read out long before "motion carries"."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from hier_summ.minutes.meeting import ScoredMeeting
from hier_summ.summary import Sentence
from hier_summ.vocabulary import FORMAL_VOTE, content

_MATTER = r"\b(?:motion|item|resolution|ordinance|amendment|measure|vote)s?\b(?: \S+){0,3} "
CARRIED = re.compile(
    rf"{_MATTER}(?:carrie[sd]|passe[sd]|(?:is|are) (?:approved|adopted|deferred|postponed)|moves forward)\b"
    r"|\b(?:carrie[sd]|passe[sd]|approved|adopted) unanimously|\bayes have it"
    r"|\b(?:that|it|those|they|minutes|so)(?:'s| is| are)? (?:carries|pass(?:es)?|approved|adopted)\b"
    r"(?<!they approved)(?<!they adopted)",
    re.I,
)
FAILED = re.compile(
    rf"{_MATTER}(?:fail(?:s|ed)|dies|(?:is|was) (?:defeated|lost|withdrawn)|(?:does|did)(?: not|n't) (?:carry|pass))"
    r"|\b(?:noes|nays) have it|\bwithdraw (?:my|the|that) motion",
    re.I,
)
UNREAL = re.compile(
    r"(?:\b(?:if|unless|whether|when|once|after|until|not|never|was|were|had|hope)|n't)\b[^.?,]*$", re.I
)
CALL = re.compile(r"\ball (?:those |of those )?in favou?r\b|\b(?:call the roll|roll call)\b", re.I)
AYE, YES, NO = (re.compile(rf"\b(?:{words})\b", re.I) for words in ("ayes?", "aye|yes", r"nay|no(?=\W*$|[.,])"))
MOTION = re.compile(
    r"\bmotion (?:\w+ ){0,3}(?:to|that|for)\b|(?:^|\b(?:I|so) |\bI'd like to )move (?:to|that|for|we|approval)\b"
    r"|\bso moved?\b|\b(?:a|the) motion by\b",
    re.I,
)
ITEM = re.compile(
    r"\W*(?:\w+\W+){0,3}(?:item|resolution|ordinance|next (?:is|up|we have|one (?:is|on)|applica\w+)"
    r"|(?:brings|takes) us to (?:item|number)|\d+-?[a-z]\b)",
    re.I,
)
IN_DEBATE = re.compile(r"\W*(?:\w+\W+){0,2}th(?:is|at) (?:resolution|ordinance)\b", re.I)  # refers to an item
# Motions that name their own subject, whatever item came before.
ROUTINE = re.compile(r"\b(?:the|our|this|these)(?: \w+)? (?:minutes|agenda)\b", re.I)
ROUTINE_MOTION = re.compile(rf"\b(?:approv\w+(?: of)?|adopt|accept|set) {ROUTINE.pattern}(?! item)", re.I)
ADJOURN = re.compile(r"\b(?:move|motion) (?:to|that we|we) adjourn\b(?! (?:the|this) (?!meeting))", re.I)
OTHER_THAN_APPROVAL = re.compile(r"\b(?:defer|postpon|den[yi]|table|exten[ds]|amend|pending|withdraw|forward)", re.I)
MOVED_BY, MOVED_TO = re.compile(r"\bmotion by\b", re.I), re.compile(r"\b(?:to|that|for)\b", re.I)
PUT_FORWARD = re.compile(r"\b(?:approv\w+|adopt\w*|consent)\b", re.I)
PROCEDURE = content(
    "motion move moved made second seconded approve approval commissioner councilman councilwoman member item next "
    "chair chairman madam mr ms mrs vote favor favour aye opposed discussion hear question questions number agenda"
)
LOOK_BACK, JUST_BEFORE, NEAR, BALLOT, FEWEST_YESES = 80, 4, 25, 12, 4


@dataclass(frozen=True)
class Vote:
    span: range  # from its subject to its outcome
    decision: Sentence | None  # None if the motion failed


def find_votes(meeting: ScoredMeeting) -> Iterator[Vote]:
    previous = -1
    for outcome, carried in _outcomes(meeting):
        since = range(max(previous + 1, outcome[0] - LOOK_BACK), outcome[0])
        if outcome[0] <= previous:
            continue
        previous = outcome[-1]
        if moved := _what_was_moved(meeting, since):
            *context, result = (*moved, *outcome)
            quotes = " … ".join(Sentence(meeting.quote(at), speaker=meeting.speaker(at)).attributed for at in context)
            text = f"[{quotes}] {meeting.quote(result)}"
            line = Sentence(text, "decisions", (*context, result), meeting.speaker(result))
            yield Vote(range(moved[0], result + 1), line if carried else None)


def _outcomes(meeting: ScoredMeeting) -> Iterator[tuple[tuple[int, ...], bool]]:
    """The utterances that close each vote, and whether it carried."""
    formal = [index for index in range(len(meeting)) if FORMAL_VOTE.search(meeting.text(index))]
    stated = {}
    for index in {at for start in formal for at in range(start, min(start + NEAR, len(meeting)))}:
        text = meeting.text(index)
        if FAILED.search(text):
            stated[index] = False
        elif (
            (found := CARRIED.search(text))
            and not UNREAL.search(text[: found.end()])
            and text[found.end() :][:1] != "?"
        ):
            stated[index] = True
    outcomes: dict[tuple[int, ...], bool] = {(index,): carried for index, carried in stated.items()}
    counted = -1
    for index in formal:
        ballot = range(index + 1, min(index + BALLOT, len(meeting)))
        announced = any(at in stated for at in range(index, index + NEAR)) and not _moves_on(meeting, index, stated)
        if index > counted and not announced and (close := _unopposed(meeting, index, ballot)):
            outcomes[close], counted = True, close[-1]
    return iter(sorted(outcomes.items()))


def _moves_on(meeting: ScoredMeeting, index: int, stated: dict[int, bool]) -> bool:
    """Whether another item is taken up before the next stated outcome."""
    end = next(at for at in range(index, index + NEAR) if at in stated)
    return any(ITEM.match(meeting.text(at)) for at in range(index + 1, end))


def _unopposed(meeting: ScoredMeeting, index: int, ballot: range) -> tuple[int, ...]:
    """What closes a vote with no stated result: ayes in answer to the call, or a roll call, and nobody against."""
    text = meeting.text(index)
    if not ballot or any(NO.search(meeting.text(at)) for at in ballot if len(meeting.text(at).split()) <= 3):
        return ()
    if CALL.search(text) and AYE.match(meeting.text(index + 1)):
        return index, index + 1
    yeses = [at for at in ballot for _ in YES.finditer(meeting.text(at))]
    opposed = any(NO.search(meeting.text(at)) for at in yeses)
    return (yeses[FEWEST_YESES - 1],) if CALL.search(text) and len(yeses) >= FEWEST_YESES and not opposed else ()


def _what_was_moved(meeting: ScoredMeeting, since: range) -> tuple[int, ...]:
    """The item that was last announced, and the last motion after it, which may be to defer or deny that item."""
    texts = {index: meeting.text(index) for index in since}

    def names_only(index: int) -> bool:
        return bool(MOVED_BY.search(texts[index])) and not MOVED_TO.search(texts[index])

    clear = [index for index in since if len(content(texts[index]) - PROCEDURE) >= 2 and not texts[index].endswith("?")]
    motions = [index for index in since if MOTION.search(texts[index]) and not texts[index].endswith("?")]
    items = [index for index in clear if ITEM.match(texts[index])]
    items = ([index for index in items if not IN_DEBATE.match(texts[index])] or items)[-1:]
    if motions and ADJOURN.search(texts[motions[-1]]):
        return ()
    stated = [index for index in motions if index in clear and not names_only(index)][-1:]
    if routine := [at for at in stated if ROUTINE_MOTION.search(texts[at]) and at >= max(items, default=0)]:
        items = routine
    subject = items or stated
    if motions and not subject:
        near = [at for at in range(max(motions[-1] - JUST_BEFORE, since.start), motions[-1]) if not names_only(at)]
        put = [index for index in near if PUT_FORWARD.search(texts[index])]
        subject = sorted({*put[-1:], *[index for index in near if ROUTINE.search(texts[index])][-1:]})
    later = [index for index in motions if index > max(subject, default=-1)]
    changing = [index for index in later if OTHER_THAN_APPROVAL.search(texts[index])]
    if subject and not changing and (not later or names_only(later[-1]) or routine):
        return tuple(subject)
    return (*subject, *(changing or later)[-1:])
