"""How well a condensed line reads alone, by the faults that condensing could not remove."""

import re
from itertools import pairwise

from hier_summ.minutes.lines import REFERS_BACK
from hier_summ.vocabulary import bare

# Each fault, and the share of its worth that it leaves a line.
FAULTS = (
    (REFERS_BACK, 0.6),
    (re.compile(r".*\?$"), 0.6),  # its answer may be missing
    (re.compile(r".*(?:…|\.\.\.)$"), 0.3),  # it breaks off
    (re.compile(r".*(?:…|\.\.\.) "), 0.7),  # it restarts
    (
        re.compile(
            r"(?:Which|Or|Because|Is|Are|Was|Have|Has|Of|Than|Where|That (?:we|I|you"
            r"|they))\b[^?]*$"
        ),
        0.4,
    ),  # half a sentence
    (re.compile(r".*\b(?:you can see|as you see|this slide|right here|over here|on the screen)\b", re.I), 0.6),
)
COMFORTABLE_WORDS, PER_EXTRA_WORD, PER_RESTART, UNPUNCTUATED_WORDS, RUN_ON = 32, 0.985, 0.85, 24, 0.7


def clarity(text: str) -> float:
    """From 0 to 1."""
    words = text.split()
    value = PER_EXTRA_WORD ** max(len(words) - COMFORTABLE_WORDS, 0)
    for fault, share in FAULTS:
        value *= share if fault.match(text) else 1
    pairs = list(pairwise(map(bare, words)))
    restarts = sum(pair in pairs[at + 1 : at + 6] for at, pair in enumerate(pairs))
    runs_on = any(len(part.split()) > UNPUNCTUATED_WORDS for part in re.split(r"[,.;:?!] ", text))
    return value * PER_RESTART**restarts * RUN_ON**runs_on
