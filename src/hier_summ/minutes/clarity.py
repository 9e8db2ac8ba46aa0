"""The chance that a finished line is useful: the `usefulness` head's view, corrected for what the line looks like.

The weights are those of a logistic regression on 1,700 model-judged lines from held-out meetings, rounded.
"""

import math
import re
from statistics import fmean

from hier_summ.minutes.lines import HALF_SENTENCE, REFERS_BACK, longest_run
from hier_summ.vocabulary import bare

FAULTS = (
    (REFERS_BACK, 0.3),
    (HALF_SENTENCE, 0.9),
    (re.compile(r".*\?$"), 0.5),  # its answer may be missing
    (re.compile(r".*(?:…|\.\.\.)$"), 0.2),  # it breaks off
    (re.compile(r".*\b(?:you can see|as you see|this slide|right here|over here|on the screen)\b", re.I), 0.5),
)
PERSONAL = frozenset({"i", "i'm", "you", "your"})  # many of these make a line an aside or a demonstration
POINTING = frozenset("it it's this that that's these those they them here there".split())
BIAS, HEAD, PERSONAL_SHARE, POINTING_SHARE, NUMBER, MIDWAY = -3.0, 0.85, -4.5, -3.2, 0.5, -0.55
LENGTH, RUN, SHORT, LONG = 1.35, -0.45, 15, 45  # weights of the log of words, and the lengths that were judged
# Lines that were read out so that people could join. Minutes travel further than a meeting does.
SECRET = re.compile(r"\b(?:password|passcode|pin(?: code| number)?|access code)\b.{0,12}(?:\bis\b|:)", re.I)


def chance_useful(text: str, usefulness: float, starts_midway: bool = False) -> float:
    if SECRET.search(text):
        return 0.0
    words = [bare(word) for word in text.split()]
    logit = BIAS + HEAD * math.log((usefulness + 1e-6) / (1 - usefulness + 1e-6))
    logit += LENGTH * math.log(min(max(len(words), SHORT), LONG)) + RUN * math.log(max(longest_run(text), SHORT))
    logit += fmean(PERSONAL_SHARE * (word in PERSONAL) + POINTING_SHARE * (word in POINTING) for word in words)
    logit += NUMBER * any(map(str.isdigit, text)) + MIDWAY * starts_midway
    logit -= sum(weight for fault, weight in FAULTS if fault.match(text))
    return 1 / (1 + math.exp(-logit))
