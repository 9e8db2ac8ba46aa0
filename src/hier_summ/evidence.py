"""Which utterances support a generated sentence."""

from dataclasses import replace

import numpy as np

from hier_summ.summary import Sentence

MOST = 6
SHARE_OF_BEST = 0.2


def with_evidence(sentence: Sentence) -> Sentence:
    """The few utterances with the most attention."""
    if sentence.attention is None:
        return sentence
    weights = np.array(sentence.attention)
    best = np.argsort(-weights, kind="stable")[:MOST]
    return replace(sentence, evidence=tuple(sorted(best[weights[best] >= SHARE_OF_BEST * weights.max()].tolist())))
