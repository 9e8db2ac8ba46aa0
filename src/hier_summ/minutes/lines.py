"""Widening an utterance until it can stand alone."""

import re
from dataclasses import replace

from hier_summ.minutes.cuts import STOPS
from hier_summ.minutes.meeting import ScoredMeeting
from hier_summ.summary import Sentence
from hier_summ.vocabulary import bare, content

QUALIFIES = re.compile(
    r"\W*(?:(?:um|uh|and|but|well)\W+)*(?:only if|unless|as long as|provided|assuming|except)\b", re.I
)
NEW_CLAUSE = re.compile(r"(?:(?:um|uh),? )*(?:and|so)\b(?! that)")
HALF_SENTENCE = re.compile(r"(?:Which|So that|That,|Or|Because|Is|Are|Was|Has|Of|Than|That (?:we|I|you|they))\b[^?]*$")
REFERS_BACK = re.compile(
    r"(?:(?:And|So|But|I think|I believe),? )*(?:it|they|he|she|(?:this|that|these|those)(?='| (?:is|was|are|were|will"
    r"|would|should|could|can|has|means|makes|gives|allows|does)\b))\b",
    re.I,
)
ANSWERS = re.compile(r"(?:Yes|No|Yeah|Nope),")
CONTRASTS = re.compile(r"(?:(?:Um|Uh),? )*(But|However)\b", re.I)
LONGEST_QUESTION, WORTH_ADDING = 30, 0.1  # words; the least usefulness of a neighbour
NEVER_LAST = frozenset("the a an my our your their of than because".split())
LONGEST_LINE, LONGEST_SENTENCE, MOST_UTTERANCES = 50, 60, 4
REPEAT = 0.6  # the overlap at which a line repeats another


def longest_run(text: str) -> int:
    """The most words in a row without a mark. A long run is usually narration, or misheard."""
    return max(len(part.split()) for part in re.split(r"[,.;:?!…\]] ", text))


def whole_sentence(meeting: ScoredMeeting, index: int) -> tuple[int, ...]:
    """The utterance with the parts of its sentence that lie beside it, and any condition that follows it."""
    first = last = index

    def fits(start: int, end: int) -> bool:
        span = range(start, end + 1)
        if start < 0 or end >= len(meeting) or len(span) > MOST_UTTERANCES:
            return False
        return len({meeting.speaker(at) for at in span}) == 1 and len(meeting.quote(*span).split()) <= LONGEST_SENTENCE

    def runs_on(at: int) -> bool:
        """Whether the utterance after this one continues its sentence."""
        text, following = meeting.text(at).rstrip(), meeting.text(at + 1)
        cut_off = not text.endswith(STOPS) and following[:1].islower() and not NEW_CLAUSE.match(following)
        return cut_off or bare(text.rpartition(" ")[2]) in NEVER_LAST or bool(QUALIFIES.match(following))

    while last + 1 < len(meeting) and runs_on(last) and fits(first, last + 1):
        last += 1
    while first and runs_on(first - 1) and fits(first - 1, last):
        first -= 1
    return tuple(range(first, last + 1))


def standalone(meeting: ScoredMeeting, index: int, section: str = "abstract") -> Sentence:
    """The whole sentence, behind the speaker's previous one if it opens with "it", "that" or "or"."""
    span = whole_sentence(meeting, index)
    text, before = meeting.quote(*span), span[0] - 1
    if (
        (REFERS_BACK.match(text) or HALF_SENTENCE.match(text))
        and before >= 0
        and meeting.speaker(before) == meeting.speaker(index)
    ):
        wider = f"{meeting.quote(before)} {text}"
        if len(wider.split()) <= LONGEST_LINE and meeting.scores["usefulness"][before] >= WORTH_ADDING:
            text, span = wider, (before, *span)
    return Sentence(text, section, span, meeting.speaker(index))


def in_context(meeting: ScoredMeeting, subject: int, reply: int, section: str) -> Sentence:
    """A reply behind what it answers, which stands in brackets under its own speaker's name."""
    context = standalone(meeting, subject)
    answer = tuple(at for at in whole_sentence(meeting, reply) if at > context.evidence[-1])
    if not answer:
        return standalone(meeting, subject, section)
    text = f"[{context.attributed}] {meeting.quote(*answer) or meeting.text(reply)}"
    return Sentence(text, section, (*context.evidence[-3:], *answer[:3]), meeting.speaker(reply))


def completed(meeting: ScoredMeeting, line: Sentence) -> Sentence:
    """A key point with the "but" that follows it, or behind the question that it answers with a yes or no."""
    before, after = line.evidence[0] - 1, line.evidence[-1] + 1
    if (
        after < len(meeting)
        and meeting.speaker(after) == line.speaker
        and (turn := CONTRASTS.match(meeting.text(after)))
    ):
        span = whole_sentence(meeting, after)
        if span[0] == after and meeting.scores["usefulness"][after] >= 2 * WORTH_ADDING:
            rest = meeting.quote(*span)
            rest = (
                rest if CONTRASTS.match(rest) else f"{turn[1].capitalize()} {_uncapitalized(rest, meeting.text(after))}"
            )
            if content(rest) and len(line.text.split()) + len(rest.split()) <= LONGEST_SENTENCE:
                line = replace(line, text=f"{line.text} {rest}", evidence=(*line.evidence, *span))
    if before >= 0 and ANSWERS.match(line.text) and meeting.text(before).endswith("?"):
        question = Sentence(meeting.quote(before), speaker=meeting.speaker(before))
        if content(question.text) and len(question.text.split()) <= LONGEST_QUESTION:
            line = replace(line, text=f"[{question.attributed}] {line.text}", evidence=(before, *line.evidence))
    return line


def _uncapitalized(quote: str, said: str) -> str:
    """Without the capital that its first word got for opening the quote."""
    first = quote.partition(" ")[0].rstrip(",")
    return quote if first in said else quote[:1].lower() + quote[1:]
