"""Loading whichever summarizer a checkpoint holds."""

from pathlib import Path
from typing import Any

from transformers import AutoConfig, GenerationConfig

from hier_summ.errors import InputError
from hier_summ.hub import load_model, loading, locate
from hier_summ.models.configuration import HierSummConfig
from hier_summ.models.modeling import HierSummForConditionalGeneration, HierSummModel
from hier_summ.models.tokenization import HierSummTokenizer


def model_class_for(config: HierSummConfig) -> Any:
    return HierSummForConditionalGeneration if config.is_encoder_decoder else HierSummModel


def load_checkpoint(name: str | Path) -> tuple[Any, HierSummTokenizer]:
    """The model and tokenizer of a bundled name, a folder or a Hub id."""
    with loading(name):
        config = AutoConfig.from_pretrained(locate(name), trust_remote_code=False)
        if not isinstance(config, HierSummConfig):
            raise InputError(f"it is a {config.model_type} model, not a hier_summ summarizer")
        tokenizer = HierSummTokenizer.from_pretrained(locate(name))
        if len(tokenizer) != config.vocab_size or tokenizer.sep_token_id != config.sep_token_id:
            raise InputError("its tokenizer belongs to another model")
        if config.is_encoder_decoder:  # the model would go without a missing or broken one, and write 20 tokens
            GenerationConfig.from_pretrained(locate(name))
    return load_model(model_class_for(config), name), tokenizer
