"""Every reader yields fragments: cues, lines, rows or words. Here they are joined into turns and cut into sentences."""

import re
import unicodedata
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from enum import IntEnum
from itertools import accumulate, pairwise

from hier_summ.readers.sentences import (
    MAX_SENTENCE_WORDS,
    MAX_UNPUNCTUATED_WORDS,
    Span,
    cut_by_length,
    is_unpunctuated,
    sentence_spans,
)
from hier_summ.transcript import Utterance

PAUSE = 0.45  # seconds of silence that cut unpunctuated speech
SILENCE = 10.0  # seconds of silence that cut any speech

# Control characters, terminal colours, direction overrides, zero-width spaces and halves of surrogate pairs.
INVISIBLE = re.compile(
    r"\x1b\[[0-9;]{0,20}m|[\x00-\x08\x0e-\x1b\x7f-\x84\x86-\x9f\xad\u200b\u200e\u200f\u202a-\u202e\u2066-\u2069\ufeff"
    r"\ud800-\udfff]"
)
SOUND_NAMES = (
    r"music(?: playing)?|applause|laugh(?:s|ter|ing)?|chuckles?|cough(?:s|ing)?|sighs?|clears throat|silence|pause"
    r"|(?:background )?noise|blank_audio|cross ?talk|%hesitation|speaker_turn"
)
SOUND = re.compile(rf"[\[(<] ?(?:{SOUND_NAMES})\.? ?[\])>]|[♪♫]", re.IGNORECASE)
MANNER = re.compile(r" [(\[](?:laugh\w*|interrupting|whispering|cont(?:['’]d|inued|inuing|\.))[)\]]$", re.IGNORECASE)
NOBODY = re.compile(r"\W*(?:(?i:(?:unknown|unidentified)(?:[ _](?:speaker|user))?|n/a)|None|null|nan|NaN)?\W*")


class Break(IntEnum):
    """How a fragment is set off from the one before it."""

    NONE = 0  # a cue or word, which may well continue a sentence
    WEAK = 1  # a new line, which cuts unpunctuated speech
    FIRM = 2  # a new turn, paragraph or bullet


@dataclass(slots=True)
class Fragment:
    text: str
    speaker: str | None = None
    start: float | None = None
    end: float | None = None
    line: int | None = None
    gap: Break = Break.NONE


def visible(text: str) -> str:
    return unicodedata.normalize("NFC", INVISIBLE.sub("", text))


def tidy(fragments: Sequence[Fragment]) -> list[Fragment]:
    """The fragments that hold speech, without sound tags, and with one spelling for each speaker."""
    spellings: dict[str, str] = {}
    names: dict[str | None, str | None] = {}
    for label, _ in Counter(fragment.speaker for fragment in fragments).most_common():
        name = MANNER.sub("", " ".join(visible(label or "").split()))
        nobody = len(name) < 40 and NOBODY.fullmatch(name)
        names[label] = None if nobody else spellings.setdefault(name.casefold(), name)
    kept, gap = [], Break.NONE
    for fragment in fragments:
        if not (fragment.text.isascii() and fragment.text.isalpha()):
            fragment.text = " ".join(SOUND.sub(" ", visible(fragment.text)).split())
        if fragment.gap > gap:  # an empty fragment hands its break on
            gap = fragment.gap
        if fragment.text:
            fragment.speaker, fragment.gap, gap = names[fragment.speaker], gap, Break.NONE
            kept.append(fragment)
    return kept


def silence_between(before: Fragment, after: Fragment) -> float:
    return 0.0 if before.end is None or after.start is None else after.start - before.end


class Turn:
    """Consecutive fragments of one speaker, as one text."""

    def __init__(self, fragments: Sequence[Fragment]) -> None:
        self.fragments = fragments
        self.text = " ".join(fragment.text for fragment in fragments)
        self.offsets = [0, *accumulate(len(fragment.text) + 1 for fragment in fragments)]

    def spans(self) -> Iterator[Span]:
        for start, end in sentence_spans(self.text):
            if not is_unpunctuated(self.text[start:end]):
                yield from cut_by_length(self.text, (start, end), MAX_SENTENCE_WORDS)
                continue
            inner = range(bisect_right(self.offsets, start), bisect_left(self.offsets, end))
            pauses = [self.offsets[index] for index in inner if self.follows_pause(index)]
            edges = frozenset(self.offsets[inner.start : inner.stop])
            for first, following in pairwise([start, *pauses, end + 1]):
                yield from cut_by_length(self.text, (first, following - 1), MAX_UNPUNCTUATED_WORDS, edges)

    def follows_pause(self, index: int) -> bool:
        before, after = self.fragments[index - 1], self.fragments[index]
        return after.gap is Break.WEAK or silence_between(before, after) >= PAUSE

    def time_at(self, index: int, offset: int) -> float | None:
        """The time of a place in a fragment, estimated from its share of the characters."""
        fragment = self.fragments[index]
        if fragment.start is None:
            return None
        length = 0.0 if fragment.end is None else max(0.0, fragment.end - fragment.start)
        return round(fragment.start + length * (offset - self.offsets[index]) / len(fragment.text), 3)

    def utterance(self, start: int, end: int) -> Utterance:
        first, last = bisect_right(self.offsets, start) - 1, bisect_left(self.offsets, end) - 1
        opening, begins = self.fragments[first], self.time_at(first, start)
        if begins is None:
            return Utterance(self.text[start:end], opening.speaker, line=opening.line)
        ends = None if self.fragments[last].end is None else self.time_at(last, end)
        return Utterance(self.text[start:end], opening.speaker, begins, None if ends is None else max(begins, ends))


def turns(fragments: Sequence[Fragment]) -> Iterator[Turn]:
    first = 0
    for index, (before, after) in enumerate(pairwise(fragments), 1):
        if after.speaker != before.speaker or after.gap is Break.FIRM or silence_between(before, after) >= SILENCE:
            yield Turn(fragments[first:index])
            first = index
    if fragments:
        yield Turn(fragments[first:])


def to_utterances(fragments: Sequence[Fragment]) -> list[Utterance]:
    """The sentences of tidy fragments."""
    return [turn.utterance(*span) for turn in turns(fragments) for span in turn.spans()]


def sentences_of(run: Sequence[Utterance]) -> list[Utterance]:
    """One speaker's utterances, joined and cut anew, with their times or lines but without their training labels."""
    fragments = [Fragment(" ".join(one.text.split()), one.speaker, one.start, one.end, one.line) for one in run]
    return [replace(sentence, role=run[0].role) for sentence in to_utterances([one for one in fragments if one.text])]
