"""Punctuating the stretches of a transcript that need it."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cache
from itertools import chain, groupby

from hier_summ.punctuation.loading import load_punctuator
from hier_summ.punctuation.punctuator import Punctuator
from hier_summ.punctuation.stretches import find_needs
from hier_summ.punctuation.words import is_address, split_words
from hier_summ.punctuation.writing import FIRST_PERSON
from hier_summ.readers.fragments import sentences_of
from hier_summ.transcript import Transcript, Utterance

SILENCE = 2.0  # seconds that end a sentence
INTERRUPTION = 0.5  # seconds within which a speaker must go on, for a sentence to outlast another's remark

_bundled = cache(load_punctuator)


def punctuate_transcript(
    transcript: Transcript, punctuator: Punctuator | None = None, *, keep_boundaries: bool = False
) -> Transcript:
    """Restore marks where they are missing, and normal case where all is in one. The rest is left as it is.

    Utterances that gain marks are joined and cut anew into sentences, with their times or lines but without their
    training labels. With `keep_boundaries` only texts change, so indices and labels stay valid.
    The default model is loaded only if there is something to do.
    """
    utterances = list(transcript.utterances)
    needs = find_needs(utterances)
    if not (needs.marks or needs.capitals or needs.small_letters):
        return transcript
    punctuator = punctuator or _bundled()
    for index in needs.small_letters:
        utterances[index] = replace(utterances[index], text=_in_small_letters(utterances[index].text))
    unmarked = _turns(utterances, needs.marks)
    uncased = _turns(utterances, (needs.capitals | needs.small_letters) - needs.marks, only_by_speaker=True)
    for turns, marks in ((unmarked, True), (uncased, False)):
        texts = punctuator.punctuate_turns([[utterances[index].text for index in turn] for turn in turns], marks=marks)
        for index, text in zip(chain.from_iterable(turns), chain.from_iterable(texts), strict=True):
            utterances[index] = replace(utterances[index], text=text)
    return replace(transcript, utterances=tuple(utterances if keep_boundaries else _in_sentences(utterances, unmarked)))


def _in_small_letters(text: str) -> str:
    """An address with small letters in it was written as it is meant."""
    words = split_words(text)
    return "".join(w.written if is_address(w.text) and not w.text.isupper() else w.written.lower() for w in words)


def _turns(utterances: Sequence[Utterance], indices: Iterable[int], only_by_speaker: bool = False) -> list[list[int]]:
    """Group utterances through which a sentence may run."""
    turns: list[list[int]] = []
    latest: dict[str | None, list[int]] = {}
    for index in sorted(indices):
        utterance = utterances[index]
        turn = latest.get(utterance.speaker)
        adjacent = turn is not None and turn[-1] == index - 1
        if turn is None or not ((adjacent and only_by_speaker) or _goes_on(utterances[turn[-1]], utterance, adjacent)):
            turn = latest[utterance.speaker] = []
            turns.append(turn)
        turn.append(index)
    return turns


def _goes_on(before: Utterance, after: Utterance, adjacent: bool) -> bool:
    if before.end is not None and after.start is not None:
        return after.start - before.end < (SILENCE if adjacent else INTERRUPTION)
    # People who type notes without full stops still open each line with a capital.
    first = split_words(after.text)[0]
    return adjacent and not (after.line != before.line and first.text.istitle() and first.key not in FIRST_PERSON)


def _in_sentences(utterances: Sequence[Utterance], turns: Sequence[Sequence[int]]) -> list[Utterance]:
    turn_of = {index: number for number, turn in enumerate(turns) for index in turn}
    sentences: list[Utterance] = []
    for turn, indices in groupby(range(len(utterances)), turn_of.get):
        run = [utterances[index] for index in indices]
        sentences += run if turn is None else sentences_of(run)
    return sentences
