"""A meeting's most salient utterances, cut into consecutive parts.

A decoder that is given a whole meeting writes what such meetings usually hold. Given a part, it has to read.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from hier_summ.summary import Summary
from hier_summ.transcript import Transcript

READ_WORDS, MAX_PARTS = 2000, 16
EVIDENCE_SHARE = 1 / 3  # of a sentence's evidence that a part must hold for the sentence to be about it


class Part(Summary):
    """A part with its summary. The decoder starts it from the separator, to tell it from a whole meeting's."""


def part_indices(transcript: Transcript, priorities: Sequence[float], most: int) -> list[list[int]]:
    """The best utterances, up to READ_WORDS, in runs of even length. A short meeting has fewer than `most` runs."""
    lengths = np.array([max(len(utterance.text.split()), 1) for utterance in transcript.utterances])
    order = np.argsort(-np.array(priorities), kind="stable")
    chosen = np.sort(order[lengths[order].cumsum() - lengths[order] < READ_WORDS])
    sizes = lengths[chosen]
    count = min(-(-most * sizes.sum() // READ_WORDS), most)
    places = (sizes.cumsum() - sizes / 2) * count // sizes.sum()
    return [chosen[places == place].tolist() for place in np.unique(places)]


def excerpt(transcript: Transcript, indices: Sequence[int]) -> Transcript:
    return replace(transcript, utterances=tuple(transcript.utterances[index] for index in indices))


def labelled_parts(meeting: Summary, salience: Sequence[float], most: int) -> list[Part]:
    """Each part with the sentences that it supports. Among equally salient utterances, the longer come first."""
    lengths = [len(utterance.text.split()) for utterance in meeting.transcript.utterances]
    priorities = np.clip(salience, 0, 1) * max(lengths) + lengths
    runs = part_indices(meeting.transcript, priorities.tolist(), most)
    read = {index for run in runs for index in run}
    parts = []
    for run in runs:
        places = {index: place for place, index in enumerate(run)}
        sentences = []
        for sentence in meeting.sentences:
            evidence = tuple(places[index] for index in sentence.evidence if index in places)
            if evidence and len(evidence) >= EVIDENCE_SHARE * len(read.intersection(sentence.evidence)):
                sentences.append(replace(sentence, evidence=evidence))
        if sentences:
            parts.append(Part(excerpt(meeting.transcript, run), tuple(sentences)))
    return parts
