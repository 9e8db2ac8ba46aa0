"""A small recurrent token classifier for marks and capitals."""

from typing import Any

import torch
from torch import nn
from transformers import AutoConfig, AutoModelForTokenClassification, PreTrainedConfig, PreTrainedModel, initialization
from transformers.modeling_outputs import TokenClassifierOutput


class PunctuationConfig(PreTrainedConfig):
    model_type = "hier_summ_punctuation"

    vocab_size: int = 20_000
    embedding_size: int = 128
    hidden_size: int = 128  # of each direction
    num_hidden_layers: int = 2
    dropout: float = 0.1
    word_dropout: float = 0.03  # the share of tokens blanked in training, which stand for misheard words


class PunctuationForTokenClassification(PreTrainedModel):
    """Bidirectional GRUs, and a head that reads the states on both sides of the gap after each token."""

    config_class = PunctuationConfig
    accepts_loss_kwargs = False

    def __init__(self, config: PunctuationConfig) -> None:
        super().__init__(config)
        width = 2 * config.hidden_size
        self.embeddings = nn.Embedding(config.vocab_size, config.embedding_size)
        sizes = [config.embedding_size] + [width] * (config.num_hidden_layers - 1)
        self.layers = nn.ModuleList(nn.GRU(size, config.hidden_size, bidirectional=True) for size in sizes)
        self.norms = nn.ModuleList(nn.LayerNorm(width) for _ in sizes)
        self.gap = nn.Linear(2 * width, config.hidden_size)
        self.classifier = nn.Linear(config.hidden_size, config.num_labels)
        self.post_init()

    def _init_weights(self, module: nn.Module) -> None:
        if isinstance(module, nn.Embedding):
            initialization.normal_(module.weight)
        elif isinstance(module, nn.GRU | nn.Linear):
            for parameter in module.parameters():
                bound = parameter.shape[-1] ** -0.5
                initialization.uniform_(parameter, -bound, bound)
        else:
            super()._init_weights(module)

    def get_input_embeddings(self) -> nn.Embedding:
        return self.embeddings

    def forward(
        self,
        input_ids: torch.Tensor,  # (batch, tokens)
        attention_mask: torch.Tensor | None = None,
        labels: torch.Tensor | None = None,
        **kwargs: Any,
    ) -> TokenClassifierOutput:
        if attention_mask is None or attention_mask.all():
            logits = self._classify(input_ids)
        else:
            # Row by row, since padding would reach the backward states and packed sequences are slow on a CPU.
            logits = self.classifier.weight.new_zeros(*input_ids.shape, self.config.num_labels)
            for row, real in enumerate(attention_mask.bool()):
                if real.any():
                    logits[row, real] = self._classify(input_ids[row, real][None])[0]
        loss = None if labels is None else nn.functional.cross_entropy(logits.flatten(0, 1), labels.flatten())
        return TokenClassifierOutput(loss=loss, logits=logits)

    def _classify(self, input_ids: torch.Tensor) -> torch.Tensor:
        states = self.embeddings(input_ids.T)  # (tokens, batch, width)
        if self.training:
            states = states * (torch.rand_like(states[..., :1]) >= self.config.word_dropout)
        for depth, (layer, norm) in enumerate(zip(self.layers, self.norms, strict=True)):
            output = layer(self._drop(states))[0]
            states = norm(output + states if depth else output)
        states = self._drop(states)
        following = torch.cat([states[1:], torch.zeros_like(states[:1])])
        hidden = self.gap(torch.cat([states, following], dim=-1)).relu()
        return self.classifier(hidden).transpose(0, 1)

    def _drop(self, states: torch.Tensor) -> torch.Tensor:
        """Dropout with one mask for a whole window, which suits recurrent layers and draws few random numbers."""
        if not self.training:
            return states
        return states * nn.functional.dropout(torch.ones_like(states[:1]), self.config.dropout)


AutoConfig.register(PunctuationConfig.model_type, PunctuationConfig, exist_ok=True)
AutoModelForTokenClassification.register(PunctuationConfig, PunctuationForTokenClassification, exist_ok=True)
