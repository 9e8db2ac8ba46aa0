"""Running the encoder and its heads over transcripts. What comes out holds no tensors."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import torch

from hier_summ.models.encoder import TOKEN_HEADS
from hier_summ.models.tokenization import HierSummTokenizer
from hier_summ.transcript import Transcript

# Words in one forward pass, padding included: about three hours of speech. It bounds memory.
BATCH_WORDS = 30_000


@dataclass(frozen=True)
class HeadScores:
    """The heads' probabilities for one transcript: a row an utterance or, for TOKEN_HEADS, a row a token."""

    probabilities: dict[str, np.ndarray]
    token_ends: np.ndarray  # where each utterance's tokens end

    def __getitem__(self, head: str) -> np.ndarray:
        return self.probabilities[head]

    def of_tokens(self, head: str, utterance: int) -> np.ndarray:
        return self[head][self.token_ends[utterance - 1] if utterance else 0 : self.token_ends[utterance]]


def batches(transcripts: Sequence[Transcript]) -> Iterator[list[Transcript]]:
    """Consecutive transcripts that fit in one forward pass."""
    batch: list[Transcript] = []
    longest = 0
    for transcript in transcripts:
        words = transcript.word_count
        if batch and max(longest, words) * (len(batch) + 1) > BATCH_WORDS:
            yield batch
            batch, longest = [], 0
        batch.append(transcript)
        longest = max(longest, words)
    if batch:
        yield batch


def _parts(transcript: Transcript) -> list[Transcript]:
    """The fewest even stretches of whole utterances that each fit in about one pass."""
    ends = np.cumsum([len(utterance.text.split()) + 1 for utterance in transcript.utterances])
    cuts = np.unique(np.searchsorted(ends, np.linspace(0, ends[-1], ends[-1] // BATCH_WORDS + 2)[:-1]))
    return [
        replace(transcript, utterances=transcript.utterances[a:b]) for a, b in zip(cuts, [*cuts[1:], None], strict=True)
    ]


@torch.inference_mode()
def _score_batch(
    encoder: Any, tokenizer: HierSummTokenizer, batch: list[Transcript]
) -> Iterator[tuple[dict, np.ndarray]]:
    output = encoder(**tokenizer(batch, return_tensors="pt").to(encoder.device))
    layout = output.layout
    for row, lengths in enumerate(layout.lengths.split(layout.utterance_mask.sum(1).tolist())):
        probabilities = {}
        for head, logits in output.head_logits.items():
            own = logits[row, : int(lengths.sum()) if head in TOKEN_HEADS else len(lengths)].float()
            probabilities[head] = (own.softmax(-1) if head == "dialogue_act" else own.sigmoid()).cpu().numpy()
        yield probabilities, lengths.cpu().numpy()


def score_heads(encoder: Any, tokenizer: HierSummTokenizer, transcripts: Sequence[Transcript]) -> list[HeadScores]:
    """Score every utterance. A very long transcript is read in parts."""
    parts = [_parts(transcript) for transcript in transcripts]
    flat = batches([part for own in parts for part in own])
    scored = (result for batch in flat for result in _score_batch(encoder, tokenizer, batch))
    scores = []
    for own in parts:
        pieces, lengths = zip(*(next(scored) for _ in own), strict=True)
        joined = {head: np.concatenate([piece[head] for piece in pieces]) for head in pieces[0]}
        scores.append(HeadScores(joined, np.concatenate(lengths).cumsum()))
    return scores
