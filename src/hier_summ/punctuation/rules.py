"""The paper's second pass: simple rules over the marks that the tables chose."""

import re
from collections.abc import Iterator, Sequence
from itertools import compress, count
from operator import eq

from hier_summ.punctuation.words import SENTENCE_ENDS, TURN_ENDS, Word

_AUXILIARY = r"(?:(?:is|are|was|were|does|did|has|could|would|should)(?:n't)?|can|can't|will|won't|am|may|shall)"
_SUBJECT = r"(?:i|you|we|he|she|it|they|there|that|this|these|those|the|your|any)"
_ASKING = r"(?:what|who|which|where|when|why|how)"
# How a question opens: "so why did ...", "what's ...", "how many ...", "are you ...". "What I said ..." is none.
_QUESTION = re.compile(
    rf"(?:(?:and|but|so|well|now|then|okay) )*"
    rf"(?:{_ASKING}(?:'s| {_AUXILIARY}| do| don't| have| about| if|$)|how (?:many|much|long|often)"
    rf"|{_AUXILIARY} {_SUBJECT}|(?:do|don't|have|haven't) (?:i|you|we|they))\b"
)
_OPENING_WORDS = 5
_REPLIES = frozenset(("yes", "yeah", "well", "okay", "oh", "however", "again", "now"))


def apply_rules(turn: Sequence[Word], marks: Sequence[str], restart_mark: str) -> list[str]:
    """Mark restarts, end the turn, put a comma after a reply that opens a sentence, and end a question as one."""
    keys = [word.key for word in turn]
    marks = [word.mark or mark for word, mark in zip(turn, marks, strict=True)]
    for first, last in _restarts(keys):
        if not any(marks[first : last + 1]):
            marks[last] = restart_mark
    if marks[-1] not in TURN_ENDS:
        marks[-1] = "."
    start = 0
    for end in [index for index, mark in enumerate(marks) if mark in SENTENCE_ENDS]:
        if not marks[start] and keys[start] in _REPLIES:
            marks[start] = ","
        if marks[end] == "." and _QUESTION.match(" ".join(keys[start : min(end + 1, start + _OPENING_WORDS)])):
            marks[end] = "?"
        start = end + 1
    return marks


def _restarts(keys: list[str]) -> Iterator[tuple[int, int]]:
    """The first and last word of each phrase of two or three words that is said again at once."""
    for size in (2, 3):
        for start in compress(count(), map(eq, keys, keys[size:])):
            if keys[start : start + size] == keys[start + size : start + 2 * size]:
                yield start, start + size - 1
