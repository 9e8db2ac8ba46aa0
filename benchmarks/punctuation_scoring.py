"""Scoring a punctuator on punctuated turns, and on the IWSLT files."""

import gzip
import time
from collections.abc import Sequence
from itertools import compress
from pathlib import Path

from hier_summ.metrics.punctuation import Accuracy, PunctuationScores, score_capitals, score_marks
from hier_summ.punctuation import Punctuator
from hier_summ.punctuation.capitals import shows_own_case
from hier_summ.punctuation.words import MARK_NAMES, Word, bare_text, split_words
from hier_summ.punctuation.writing import FIRST_PERSON
from hier_summ.training.punctuation_text import Turn

IWSLT_MARKS = {"--": ",", ":": ",", ";": ".", "!": ".", "...": "."}


def read_iwslt(path: Path) -> list[Turn]:
    """One long turn, with split clitics ("do n't") joined again."""
    marks = {name: mark for mark, name in MARK_NAMES.items()}
    words: Turn = []
    for line in gzip.decompress(path.read_bytes()).decode().splitlines():
        token, label = line.split("\t")
        mark = marks[label]
        if words and token in ("", "'s", "n't", "'re", "'m", "'ll", "'ve", "'d"):
            first = words.pop()
            token, mark = first.key + token, mark or first.mark
        words.append(Word("", token, "", " ", token, mark))
    return [words]


def stripped(turns: Sequence[Turn]) -> list[Turn]:
    return [[Word("", word.key, "", " ", word.key, "") for word in turn] for turn in turns]


def mark_scores(punctuator: Punctuator, turns: Sequence[Turn]) -> PunctuationScores:
    return score_marks(punctuator.predict(stripped(turns)).marks, [word.mark for turn in turns for word in turn])


def capital_scores(punctuator: Punctuator, turns: Sequence[Turn]) -> tuple[Accuracy, Accuracy]:
    """Of the finished text; and of the spellings alone, for words that neither open a sentence nor are "I"."""
    bare = stripped(turns)
    words = [word for turn in turns for word in turn]
    reference = [word.text.replace("’", "'") for word in words]
    parts = punctuator.punctuate_turns([[word.written for word in turn] for turn in bare])
    written = [split_words(part)[0].text for turn in parts for part in turn]
    own_case = [
        index > 0 and shows_own_case(turn[index - 1], word) and word.key not in FIRST_PERSON
        for turn in turns
        for index, word in enumerate(turn)
    ]
    inner = (list(compress(spellings, own_case)) for spellings in (punctuator.predict(bare).spellings, reference))
    return score_capitals(written, reference), score_capitals(*inner)


def words_per_second(punctuator: Punctuator, turns: Sequence[Turn], repeats: int = 3) -> float:
    """From text to text, in the median run, by the CPU time of all threads together."""
    text, seconds = "\n".join(map(bare_text, turns)), []
    for _ in range(repeats):
        start = time.process_time()
        punctuator.punctuate(text)
        seconds.append(time.process_time() - start)
    return sum(map(len, turns)) / sorted(seconds)[repeats // 2]
