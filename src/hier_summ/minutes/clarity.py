"""The chance that a finished line is useful: the `usefulness` head's view, corrected for what the line looks like.

The weights are those of a logistic regression on 500 model-judged lines from validation meetings, rounded.
"""

import math
import re

from hier_summ.minutes.lines import HALF_SENTENCE, REFERS_BACK
from hier_summ.vocabulary import bare

FAULTS = (
    (REFERS_BACK, 0.7),
    (HALF_SENTENCE, 1.0),
    (re.compile(r"(?:Yes|No)\b,"), 0.7),  # its question is missing
    (re.compile(r".*\?$"), 2.0),  # its answer may be missing
    (re.compile(r".*(?:…|\.\.\.)$"), 0.6),  # it breaks off
    (re.compile(r".*\b(?:you can see|as you see|this slide|right here|over here|on the screen)\b", re.I), 0.6),
)
PERSONAL = frozenset({"i", "i'm", "you", "your"})  # many of these make a line an aside or a demonstration
BIAS, HEAD, PERSONAL_SHARE = 0.5, 0.95, 10.0
# Lines that were read out so that people could join. Minutes travel further than a meeting does.
SECRET = re.compile(r"\b(?:password|passcode|pin(?: code| number)?|access code)\b.{0,12}(?:\bis\b|:)", re.I)


def chance_useful(text: str, usefulness: float) -> float:
    if SECRET.search(text):
        return 0.0
    words = [bare(word) for word in text.split()]
    logit = BIAS + HEAD * math.log((usefulness + 1e-6) / (1 - usefulness + 1e-6))
    logit -= PERSONAL_SHARE * sum(word in PERSONAL for word in words) / len(words)
    logit -= sum(weight for fault, weight in FAULTS if fault.match(text))
    return 1 / (1 + math.exp(-logit))
