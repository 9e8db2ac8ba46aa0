"""The model and tokenizer that a recipe starts from."""

from collections.abc import Iterator, Sequence
from typing import Any

import torch

from hier_summ.embeddings import pretrained_embeddings
from hier_summ.errors import InputError
from hier_summ.models import HierSummConfig, HierSummTokenizer
from hier_summ.models.generation import generation_config_for
from hier_summ.models.loading import load_checkpoint, model_class_for
from hier_summ.summary import Summary
from hier_summ.training.recipe import Recipe


def initial_model(recipe: Recipe, meetings: Sequence[Summary]) -> tuple[Any, HierSummTokenizer]:
    model, tokenizer = _from_checkpoint(recipe) if recipe.start_from else _from_scratch(recipe, meetings)
    if model.can_generate():
        settings = model.generation_config.to_diff_dict() | recipe.generation
        model.generation_config = generation_config_for(model.config, **settings)
    for name, parameter in model.named_parameters():
        if any(part in name for part in recipe.frozen):
            parameter.requires_grad_(False)
    return model, tokenizer


def _from_scratch(recipe: Recipe, meetings: Sequence[Summary]) -> tuple[Any, HierSummTokenizer]:
    config = HierSummConfig.from_preset(recipe.preset, **recipe.model)
    if config.backbone:
        if recipe.embeddings_from:
            raise InputError("the recipe: a model with a backbone uses its embeddings, so omit embeddings_from")
        return model_class_for(config)(config), HierSummTokenizer.from_backbone(config.backbone, **recipe.tokenizer)
    tokenizer = HierSummTokenizer.train(_texts(meetings), config.vocab_size, **recipe.tokenizer)
    config.vocab_size = len(tokenizer)  # a small corpus runs out of merges
    model = model_class_for(config)(config)
    if recipe.embeddings_from:
        entries = tokenizer.batch_decode([[token] for token in range(len(tokenizer))])
        table = pretrained_embeddings(entries, recipe.embeddings_from, config.embedding_size)
        # Entries that differ only in case or spacing would otherwise start, and stay, indistinguishable.
        model.get_input_embeddings().weight.data.copy_(table + 0.1 * torch.randn_like(table))
    return model, tokenizer


def _from_checkpoint(recipe: Recipe) -> tuple[Any, HierSummTokenizer]:
    """Transfer: the checkpoint's weights under the recipe's settings. Only a new head starts untrained."""
    source, tokenizer = load_checkpoint(recipe.start_from or "")
    inherited = source.config.settings() | {"domain": None, "domain_words": None}
    config = HierSummConfig.from_preset("paper", **(inherited | recipe.model))
    model = model_class_for(config)(config)
    weights = source.state_dict()
    for name, tensor in model.state_dict().items():
        if "heads." not in name and (name not in weights or weights[name].shape != tensor.shape):
            raise InputError(f"the recipe's [model] settings do not fit {recipe.start_from}: {name} differs")
    model.load_state_dict(weights, strict=False)
    if source.can_generate():
        model.generation_config = source.generation_config
    return model, tokenizer


def _texts(meetings: Sequence[Summary]) -> Iterator[str]:
    for meeting in meetings:
        yield from (f"{one.role}: {one.text}" if one.role else one.text for one in meeting.transcript.utterances)
        # A summary is short beside its transcript, but its words are the ones that the decoder must spell.
        yield from [sentence.text for sentence in meeting.sentences] * 3
