"""What the models return."""

from dataclasses import dataclass
from typing import Any

from torch import Tensor
from transformers.utils import ModelOutput

from hier_summ.models.layout import Layout


@dataclass(frozen=True)
class Passage:
    """The utterances that a backbone has read, with the markers around each chunk."""

    states: Tensor  # (batch, tokens, the backbone's width)
    ids: Tensor  # (batch, tokens)
    owners: Tensor  # (batch, tokens) each token's utterance; markers and padding point one past the last
    mask: Tensor  # (batch, tokens)


@dataclass
class EncoderOutput(ModelOutput):
    last_hidden_state: Tensor | None = None  # (batch, tokens, width) from the word level
    utterance_states: Tensor | None = None  # (batch, utterances, width)
    # dialogue_act: (batch, utterances, 15); keep and title: (batch, tokens); the others: (batch, utterances)
    head_logits: dict[str, Tensor] | None = None
    input_ids: Tensor | None = None  # for copying
    layout: Layout | None = None
    passage: Passage | None = None  # added when a backbone's decoder first needs it; the heads do not


@dataclass
class SummarizerOutput(ModelOutput):
    loss: Tensor | None = None  # the likelihood term alone; losses.loss_terms adds the others
    logits: Tensor | None = None  # (batch, steps, vocabulary)
    cache: Any = None
    utterance_attention: Tensor | None = None  # (batch, steps, utterances), equation 1
    head_logits: dict[str, Tensor] | None = None
