"""Checks that a rewrite says what its quote said. They compare words, so they catch many faults but not all."""

import re

from hier_summ.vocabulary import FUNCTION_WORDS

UNITS = "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen"
UNITS += " seventeen eighteen nineteen"
TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
NUMBER_WORDS = (
    {word: str(value) for value, word in enumerate(UNITS.split())}
    | {word: str(10 * value) for value, word in enumerate(TENS.split(), 2)}
    | {word: word for word in ("hundred", "thousand", "million", "billion", "dozen", "half", "twice", "double")}
    | {"$": "$", "dollar": "$", "bucks": "$", "£": "£", "pound": "£", "€": "€", "euro": "€", "%": "%", "percent": "%"}
)
NUMBER = re.compile(r"\d+(?:[.,:]\d+)*|[$£€%]|[^\W\d_]+")
WORD = re.compile(r"[^\W\d_]+")
# Besides function words: what WORD leaves of a contraction, and the verbs that a report adds.
EMPTY_WORDS = FUNCTION_WORDS | frozenset("s t d m ll re ve thinks asks asked noted stated mentioned explained".split())
# Markers of meaning that a rewrite may neither lose nor gain.
NEGATION = re.compile(r"n't\b|\b(?:not|cannot|never|none|nobody|nothing|neither|without|unable|no(?= \w))\b")
QUALIFIERS = {
    "hedge": re.compile(
        r"\b(?:maybe|may|might|could|perhaps|possibl[ey]|probably|(?:un)?likely|potentially|apparently|hopefully"
        r"|(?:think|guess|suppose|believe|hope|seem|suggest|propose)s?|suggested|proposed|unsure)\b"
    ),
    "approximation": re.compile(r"\b(?:(?:about|around|like) [$£€]?\d|roughly|approximately|nearly|almost)"),
    "condition": re.compile(r"\b(?:if|unless|provided that|assuming|as long as)\b"),
    "question": re.compile(r"\?|\b(?:asks|asked|wonders|wondered)\b"),
}
SENTENCE = re.compile(r"[^\n<>*#`|{}\[\]]+[.?!][\"'”’)]?")
CONTEXT = re.compile(r"^\[[^\]]*\] ")
STEM_LETTERS = 4
LEAST_SUPPORT, LEAST_COVERAGE = 0.7, 0.5


def find_fault(rewrite: str, quote: str, evidence: str) -> str | None:
    """Why `rewrite` cannot stand for `quote`, or None. `evidence` is what was said, with the speakers' names."""
    source = f"{evidence}\n{quote}"
    own_words = CONTEXT.sub("", quote)
    if not SENTENCE.fullmatch(rewrite) or not 3 <= len(rewrite.split()) <= 1.5 * len(quote.split()) + 10:
        return "malformed"
    if _numbers(rewrite) - _numbers(source):
        return "number"
    if _new_names(rewrite, source):
        return "name"
    # The context in brackets may be worked in or left out, so it sets only the upper bound.
    least, found, most = (text.lower().replace("’", "'") for text in (own_words, rewrite, quote))
    if not len(NEGATION.findall(least)) <= len(NEGATION.findall(found)) <= len(NEGATION.findall(most)):
        return "negation"
    for name, marker in QUALIFIERS.items():
        if not bool(marker.search(least)) <= bool(marker.search(found)) <= bool(marker.search(most)):
            return name
    stems = _stems(rewrite)
    if _share(stems, _stems(source)) < LEAST_SUPPORT or _share(_stems(own_words), stems) < LEAST_COVERAGE:
        return "subject"
    return None


def _numbers(text: str) -> set[str]:
    return {
        token.replace(",", "") if token[0].isdigit() else NUMBER_WORDS.get(token) or NUMBER_WORDS.get(token[:-1], "")
        for token in NUMBER.findall(text.lower())
        if token[0].isdigit() or token in NUMBER_WORDS or (token.endswith("s") and token[:-1] in NUMBER_WORDS)
    }


def _new_names(rewrite: str, source: str) -> list[str]:
    known = set(WORD.findall(source.lower())) | EMPTY_WORDS
    return [word for word in WORD.findall(rewrite) if not word.islower() and word.lower() not in known]


def _stems(text: str) -> set[str]:
    return {word[:STEM_LETTERS] for word in WORD.findall(text.lower()) if word not in EMPTY_WORDS}


def _share(stems: set[str], among: set[str]) -> float:
    return len(stems & among) / len(stems) if stems else 1.0
