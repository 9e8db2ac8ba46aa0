"""Finding the utterances that lack marks or are all in one case. An odd unfinished or shouted one is left alone."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import groupby

from hier_summ.punctuation.words import SENTENCE_ENDS, Word, split_words
from hier_summ.transcript import Utterance

LONGEST_RUN = 50  # words without a mark, or without a capital, that careful text hardly ever reaches
LONGEST_SHOUT = 12  # words in capitals that may be meant so
WORDS_PER_MARK = 25  # people use a mark every seven to ten words
WORDS_PER_CAPITAL = 200  # a few are found even in a recogniser's lower-case text


@dataclass(frozen=True)
class Needs:
    """Indices of utterances."""

    marks: set[int]
    capitals: set[int]  # these are in lower case
    small_letters: set[int]  # these are in capitals


def find_needs(utterances: Sequence[Utterance]) -> Needs:
    # Utterances without a letter that has case, such as "42" or Chinese, neither need anything nor break a run.
    texts = {index: each.text for index, each in enumerate(utterances) if each.text.lower() != each.text.upper()}
    words = {index: split_words(text) for index, text in texts.items()}
    voices = defaultdict(list)
    for index in texts:
        voices[utterances[index].speaker].append(index)

    def size(indices: Sequence[int]) -> int:
        return sum(len(words[index]) for index in indices)

    def sentences(indices: Sequence[int]) -> int:
        return sum(word.mark in SENTENCE_ENDS for index in indices for word in words[index])

    def throughout(shows: Callable[[Word], bool], rarity: int) -> set[int]:
        """The whole transcript, or all of a speaker's part, if fewer than one word in `rarity` shows a feature."""
        shown = {index: sum(map(shows, turn)) for index, turn in words.items()}
        groups = [list(texts), *(voice for voice in voices.values() if size(voice) >= LONGEST_RUN)]
        return {
            index for group in groups if rarity * sum(map(shown.__getitem__, group)) < size(group) for index in group
        }

    def runs(test: Callable[[str], bool]) -> list[list[int]]:
        return [list(run) for passes, run in groupby(texts, lambda index: test(texts[index])) if passes]

    shouts = [run for run in runs(_is_shouted) if size(run) > LONGEST_SHOUT or len(run) == len(texts)]
    whispers = [run for run in runs(str.islower) if size(run) >= LONGEST_RUN and sentences(run) > 2]
    lower = throughout(lambda word: word.text != word.text.lower(), WORDS_PER_CAPITAL)
    return Needs(
        marks=throughout(lambda word: bool(word.mark), WORDS_PER_MARK) | _in_long_runs(words),
        capitals=lower.union(*whispers),
        small_letters=set().union(*shouts),
    )


def _is_shouted(text: str) -> bool:
    """Captions in capitals keep a few small letters, as in "McDONALD" and "1990s"."""
    return text.isupper() or (not text.islower() and sum(map(str.isupper, text)) > 5 * sum(map(str.islower, text)))


def _in_long_runs(words: dict[int, list[Word]]) -> set[int]:
    """A run goes on through changes of speaker, so short turns in an unpunctuated stretch belong to it."""
    found: set[int] = set()
    run: list[int] = []
    for index, turn in words.items():
        for word in turn:
            run.append(index)
            if word.mark:
                found.update(run if len(run) >= LONGEST_RUN else ())
                run = []
    return found.union(run if len(run) >= LONGEST_RUN else ())
