"""Which utterances support a generated sentence."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from hier_summ.summary import Sentence, Summary
from hier_summ.transcript import Transcript
from hier_summ.vocabulary import content

MOST = 6
SHARE_OF_BEST = 0.2
RARE_WORD = 4  # about what one rare word adds to an overlap


def word_overlap(texts: Sequence[str], transcript: Transcript) -> np.ndarray:
    """(texts, utterances): the content words that they share, each weighted by its rarity in the meeting."""
    users = defaultdict(list)
    for index, utterance in enumerate(transcript.utterances):
        for word in content(utterance.text):
            users[word].append(index)
    count = len(transcript.utterances)
    scores = np.zeros((len(texts), count))
    for row, text in zip(scores, texts, strict=True):
        for word in sorted(content(text) & users.keys()):
            row[users[word]] += np.log1p(count / len(users[word]))
    return scores


def combined(overlap: np.ndarray, attention: np.ndarray) -> np.ndarray:
    """Their product, softened so that neither can veto an utterance. benchmarks/evidence.py compares the three."""
    return (RARE_WORD + overlap) * np.sqrt(attention + 1 / attention.shape[-1])


def best_utterances(scores: np.ndarray) -> tuple[int, ...]:
    """The few that score near the best, in the order in which they were said."""
    best = np.argsort(-scores, kind="stable")[:MOST]
    return tuple(sorted(best[(scores[best] > 0) & (scores[best] >= SHARE_OF_BEST * scores.max())].tolist()))


def with_evidence(sentences: Sequence[Sentence], transcript: Transcript) -> tuple[Sentence, ...]:
    """Cite utterances for each sentence that has attention."""
    overlaps = word_overlap([sentence.text for sentence in sentences], transcript)
    return tuple(
        replace(one, evidence=best_utterances(combined(overlap, np.array(one.attention)))) if one.attention else one
        for one, overlap in zip(sentences, overlaps, strict=True)
    )


def with_inferred_evidence(meeting: Summary) -> Summary:
    """Training labels for a summary that was written without links: those of word overlap."""
    overlaps = word_overlap([sentence.text for sentence in meeting.sentences], meeting.transcript)
    pairs = zip(meeting.sentences, overlaps, strict=True)
    sentences = tuple(replace(one, evidence=one.evidence or best_utterances(overlap)) for one, overlap in pairs)
    return replace(meeting, sentences=sentences)
