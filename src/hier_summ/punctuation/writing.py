"""Writing predicted marks and capitals into a text, and changing nothing else."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache

from hier_summ.punctuation.words import SENTENCE_ENDS, Word, is_address

FIRST_PERSON = {key: key.capitalize() for key in ("i", "i'm", "i'd", "i'll", "i've")}

_LATIN = re.compile(r"[0-9A-Za-zÀ-ɏ]")


def write_turn(words: Sequence[Word], marks: Sequence[str], spellings: Sequence[str] | None = None) -> Iterator[str]:
    """Each word as written, with its new mark and, given `spellings`, its capitals."""
    opens, last = True, len(words) - 1
    for index, (word, mark) in enumerate(zip(words, marks, strict=True)):
        opening, text, closing, gap, key, present = word
        if spellings and (opens or spellings[index] != key or key in FIRST_PERSON):
            text = _with_capitals(text, FIRST_PERSON.get(key, spellings[index]), opens)
        # English marks do not belong in other scripts, nor between a word and a symbol, as in "Tom & Jerry".
        if mark and not present and (index == last or not gap.strip()) and _LATIN.search(text):
            present, symbols = mark, gap.rstrip()
            closing, gap = closing + symbols + _as_written(mark, closing), gap[len(symbols) :]
        opens = present in SENTENCE_ENDS
        yield opening + text + closing + gap


def _as_written(mark: str, closing: str) -> str:
    if mark == "--":
        return " --"
    return "" if mark == "." and closing.endswith(".") else mark  # an abbreviation's full stop serves twice


@lru_cache(maxsize=1 << 14)
def _with_capitals(text: str, spelling: str, opens_sentence: bool) -> str:
    if text != text.lower() or is_address(text) or not _LATIN.search(text):
        return text
    if len(spelling) != len(text):  # "ß" has no capital of its own
        spelling = text
    if opens_sentence and spelling == spelling.lower() and len(spelling[0].upper()) == 1:
        spelling = spelling[0].upper() + spelling[1:]
    return "".join(new if new.lower() == old else old for old, new in zip(text, spelling, strict=True))
