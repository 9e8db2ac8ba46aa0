"""Undoing the loops into which a speech recogniser falls, mostly over silence."""

from collections.abc import Sequence

import numpy as np

from hier_summ.readers.fragments import Fragment

LONGEST_PHRASE = 40
# People repeat themselves too, so a loop needs this many rounds and this many words in all.
MIN_ROUNDS, MIN_WORDS = 4, 12
LONGEST_FILLER = 3  # "Thank you.", which a recogniser invents where nothing was said


def repeated_words(words: np.ndarray) -> np.ndarray:
    """A mask of each loop's later rounds. Loops of a filler that close the recording are masked whole."""
    repeated = np.zeros(len(words), dtype=bool)
    fillers = []
    for period in range(1, min(LONGEST_PHRASE, len(words) // MIN_ROUNDS) + 1):
        edges = np.flatnonzero(np.diff(words[period:] == words[:-period], prepend=False, append=False))
        starts, ends = edges[::2], edges[1::2] + period
        long = ends - starts >= max(MIN_WORDS, MIN_ROUNDS * period)
        for start, end in zip(starts[long].tolist(), ends[long].tolist(), strict=True):
            repeated[start + period : end - (end - start) % period] = True
            if period <= LONGEST_FILLER:
                fillers.append((end, start))
    speech_ends = len(words)
    for end, start in sorted(fillers, reverse=True):
        if end >= speech_ends and start > 0:
            speech_ends = min(start, speech_ends)
    repeated[speech_ends:] = True
    return repeated


def drop_loops(fragments: Sequence[Fragment]) -> tuple[list[Fragment], int]:
    """Tidy fragments without their loops, and the number of words dropped."""
    ids: dict[tuple[str | None, str], int] = {}
    words = [
        ids.setdefault((fragment.speaker, word.strip(".,?!")), len(ids))
        for fragment in fragments
        for word in fragment.text.lower().split()
    ]
    repeated = repeated_words(np.array(words))
    if not repeated.any():
        return list(fragments), 0
    flags = iter(repeated.tolist())
    for fragment in fragments:
        fragment.text = " ".join([word for word in fragment.text.split() if not next(flags)])
    return [fragment for fragment in fragments if fragment.text], int(repeated.sum())
