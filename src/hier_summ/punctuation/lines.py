"""Finding the turns in plain text: a line is one, unless the text is hard-wrapped."""

import re
from itertools import pairwise

_TIME = r"[\[(]?\d{1,2}:\d\d(?::\d\d)?(?:[.,]\d{1,3})?[\])]?"
_NAME = r"[^\s:]{1,30}(?: [^\s:]{1,30}){0,3}"
# What may stand before a line's speech: a bullet or number, a time, and a speaker's name of up to four words.
_LABEL = re.compile(rf"[ \t]*+(?:(?:[-*•]|\d{{1,3}}[.)])\s+)?(?:{_TIME}\s+)?(?:{_NAME}(?: {_TIME})?:(?:\s+|$))?")
_WIDTHS = range(30, 133)
_FEWEST_BREAKS = 3


def split_turns(text: str) -> list[list[tuple[str, str]]]:
    """The lines of each turn, each as its label, which is not speech, and the rest. Nothing is left out."""
    lines = text.splitlines(keepends=True)
    labels = [_LABEL.match(line)[0] for line in lines]  # type: ignore[index]  # matches the empty string too
    wrapped = _is_wrapped(lines, labels)
    turns: list[list[tuple[str, str]]] = []
    for previous, line, label in zip(["", *lines], lines, labels, strict=False):
        if not (wrapped and previous.strip() and not label.strip()):
            turns.append([])
        turns[-1].append((label, line[len(label) :]))
    return turns


def _is_wrapped(lines: list[str], labels: list[str]) -> bool:
    """Whether nearly every line inside a paragraph ends because the next word would hardly have fitted."""
    width = max((len(line.rstrip()) for line in lines), default=0)
    full = [
        len(line.rstrip()) + 1 + len(following.split()[0]) > 0.85 * width
        for (line, _), (following, label) in pairwise(zip(lines, labels, strict=True))
        if line.strip() and following.strip() and not label.strip()
    ]
    return width in _WIDTHS and len(full) >= _FEWEST_BREAKS and sum(full) >= 0.8 * len(full)
