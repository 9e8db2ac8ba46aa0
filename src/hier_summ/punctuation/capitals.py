"""The case that a word has wherever it stands, as against the capital that opens a sentence."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import pairwise

from hier_summ.punctuation.words import Word

CASES = ("LOWER", "CAPITAL", "UPPER")
LOWER, CAPITAL, UPPER = range(3)

_POSSESSIVE = re.compile(r"['’]s$")


def case_of(text: str) -> int:
    """Mixed spellings, such as "GitHub", count as CAPITAL."""
    if text == text.lower():
        return LOWER
    return UPPER if len(stem := _POSSESSIVE.sub("", text)) > 1 and stem.isupper() else CAPITAL


def in_case(key: str, case: int) -> str:
    """Spell a lower-case word in one of CASES."""
    if case == UPPER:
        stem = _POSSESSIVE.sub("", key)
        return stem.upper() + key[len(stem) :]
    return key[:1].upper() + key[1:] if case == CAPITAL else key


def shows_own_case(previous: Word, word: Word) -> bool:
    """Whether a word stands where nothing but the word itself could call for a capital."""
    return previous.mark in ("", ",", ";") and not word.opening


def count_spellings(turns: Iterable[Sequence[Word]]) -> Counter[str]:
    """How often each spelling occurs inside a sentence."""
    spellings = (word.text for turn in turns for previous, word in pairwise(turn) if shows_own_case(previous, word))
    return Counter(spelling.replace("’", "'") for spelling in spellings)


def usual_spellings(counts: Counter[str]) -> dict[str, str]:
    """The commonest spelling of each word for which that is not lower case."""
    commonest = {spelling.lower(): spelling for spelling, _ in reversed(counts.most_common())}
    return {key: spelling for key, spelling in commonest.items() if key != spelling}


def mixed_spellings(counts: Counter[str], minimum_count: int = 3) -> dict[str, str]:
    """Spellings such as "GitHub" and "APIs", which CASES cannot express."""
    cased = Counter({text: count for text, count in counts.items() if count >= minimum_count and case_of(text)})
    usual = usual_spellings(cased)
    return {key: usual[key] for key in sorted(usual) if usual[key] != in_case(key, case_of(usual[key]))}
