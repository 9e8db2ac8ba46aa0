"""Noticing that a transcript is unlike the meetings that a model knows."""

import re
from collections.abc import Collection

from hier_summ.transcript import Transcript


def domain_share(transcript: Transcript, domain_words: Collection[str]) -> float:
    """The share of a transcript's words that are typical of the domain."""
    typical = set(domain_words)
    words = re.findall(r"\w+", " ".join(utterance.text for utterance in transcript.utterances).lower())
    return sum(word in typical for word in words) / max(len(words), 1)
