"""The word level, the utterance level, and the heads on top of them."""

import torch
from torch import Tensor, nn

from hier_summ.models.configuration import HierSummConfig
from hier_summ.models.features import TOKEN_FEATURES, UTTERANCE_FEATURES, token_features, utterance_features
from hier_summ.models.layout import Layout
from hier_summ.models.recurrent import BiGRU
from hier_summ.transcript import DIALOGUE_ACTS

TOKEN_HEADS = ("keep", "title")


def outer_dropout(config: HierSummConfig) -> nn.Dropout:
    """The paper's model drops units only between stacked layers; a single layer needs it around itself."""
    return nn.Dropout(config.dropout if config.encoder_layers == 1 else 0.0)


class WordEncoder(nn.Module):
    """Reads each utterance on its own."""

    def __init__(self, config: HierSummConfig) -> None:
        super().__init__()
        self.config = config
        self.width = 2 * config.encoder_size
        # A backbone's embeddings take this place when it is attached.
        self.embeddings = nn.Module() if config.backbone else nn.Embedding(config.vocab_size, config.embedding_size)
        self.dropout = outer_dropout(config)
        inputs = config.embedding_size + TOKEN_FEATURES * config.meeting_features
        self.gru = BiGRU(inputs, config.encoder_size, config.encoder_layers, config.dropout, spread=2)

    def forward(self, input_ids: Tensor, layout: Layout) -> Tensor:
        """-> (packed tokens, width)."""
        vectors = self.dropout(self.embeddings(input_ids[layout.token_mask]))
        if self.training and self.config.word_dropout:
            vectors = vectors * (torch.rand_like(vectors[:, :1]) >= self.config.word_dropout)
        if self.config.meeting_features:
            vectors = torch.cat([vectors, token_features(input_ids, layout).to(vectors.dtype)], dim=1)
        return self.gru(vectors, layout.lengths)


class UtteranceEncoder(nn.Module):
    """Reads the meeting, an utterance a step."""

    def __init__(self, config: HierSummConfig, word_width: int) -> None:
        super().__init__()
        self.config = config
        self.width = 2 * config.encoder_size
        self.dropout = outer_dropout(config)
        inputs = word_width * (1 + config.pooled_utterances) + UTTERANCE_FEATURES * config.meeting_features
        self.gru = BiGRU(inputs, config.encoder_size, config.encoder_layers, config.dropout, spread=8)
        # Lets the heads see an utterance itself, however much of its context the GRU mixes in.
        self.shortcut = nn.Linear(inputs, self.width) if config.pooled_utterances else None

    def forward(self, word_states: Tensor, speaker_ids: Tensor, layout: Layout) -> Tensor:
        """(packed tokens, word_width) -> (packed utterances, width)."""
        pooled = self.config.pooled_utterances
        vectors = self.dropout(layout.pool(word_states) if pooled else word_states[layout.last_tokens])
        if self.config.meeting_features:
            vectors = torch.cat([vectors, utterance_features(speaker_ids, layout).to(vectors.dtype)], dim=1)
        states = self.gru(vectors, layout.utterance_mask.sum(1))
        return states if self.shortcut is None else states + self.shortcut(vectors).tanh()


class Heads(nn.Module):
    """A linear layer a label (equations 10 and 11). TOKEN_HEADS label tokens; the others label utterances."""

    def __init__(self, config: HierSummConfig, word_width: int, utterance_width: int) -> None:
        super().__init__()
        self.dropout = outer_dropout(config)
        shapes = {"dialogue_act": (utterance_width, len(DIALOGUE_ACTS))} | dict.fromkeys(TOKEN_HEADS, (word_width, 1))
        names = config.heads or ()
        self.layers = nn.ModuleDict({name: nn.Linear(*shapes.get(name, (utterance_width, 1))) for name in names})

    def forward(self, word_states: Tensor, utterance_states: Tensor) -> dict[str, Tensor]:
        utterance_states = self.dropout(utterance_states)
        return {
            name: layer(word_states if name in TOKEN_HEADS else utterance_states).squeeze(-1)
            for name, layer in self.layers.items()
        }
