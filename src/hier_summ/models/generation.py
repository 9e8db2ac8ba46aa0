"""Every override of generate()'s private methods."""

from typing import Any

from torch import Tensor
from transformers import GenerationConfig, GenerationMixin, LogitsProcessor, LogitsProcessorList

from hier_summ.decoding import (
    RareTokenLogitsProcessor,
    SentenceNGramLogitsProcessor,
    UnigramBiasLogitsProcessor,
    WholeSentenceLogitsProcessor,
)
from hier_summ.errors import InputError
from hier_summ.models.configuration import HierSummConfig

# Our own generation settings, at the values that switch them off. generate() itself ignores the last two.
OWN_SETTINGS = {"unigram_bias": 0.0, "sentence_ngram_size": 0, "rare_token_penalty": 0.0, "drafts": 0, "parts": 0}


def generation_config_for(config: HierSummConfig, **settings: Any) -> GenerationConfig:
    """A fresh config: one that transformers derives from the model's loses our settings when it is reloaded."""
    if unknown := settings.keys() - {*GenerationConfig().to_dict(), *OWN_SETTINGS}:
        raise InputError(f"no generation setting '{min(unknown)}'")
    ids = {f"{name}_token_id": getattr(config, f"{name}_token_id") for name in ("pad", "bos", "eos", "decoder_start")}
    return GenerationConfig(**(OWN_SETTINGS | ids | {"max_length": 300, "use_cache": True} | settings))


def own_processors(settings: GenerationConfig, config: HierSummConfig) -> list[LogitsProcessor]:
    processors: list[LogitsProcessor] = []
    if beta := getattr(settings, "unigram_bias", 0):
        processors.append(UnigramBiasLogitsProcessor(beta))
    if (separator := config.sep_token_id) is not None:
        if penalty := getattr(settings, "rare_token_penalty", 0):
            processors.append(RareTokenLogitsProcessor(penalty, separator))
        if size := getattr(settings, "sentence_ngram_size", 0):
            processors.append(SentenceNGramLogitsProcessor(size, separator))
        if (end := config.eos_token_id) is not None:
            processors.append(WholeSentenceLogitsProcessor(separator, end, settings.max_length))
    return processors


class HierSummGenerationMixin(GenerationMixin):
    config: HierSummConfig

    @classmethod
    def _supports_default_dynamic_cache(cls) -> bool:
        # The decoder makes its own cache; the default one holds a transformer's keys and values for each beam.
        return False

    def _expand_inputs_for_generation(
        self, expand_size: int = 1, is_encoder_decoder: bool = False, input_ids: Tensor | None = None, **kwargs: Any
    ) -> tuple[Tensor | None, dict[str, Any]]:
        # The original also copies the encoder's outputs for each beam.
        return None if input_ids is None else input_ids.repeat_interleave(expand_size, dim=0), kwargs

    def _prepare_generated_length(self, generation_config: GenerationConfig, **kwargs: Any) -> GenerationConfig:
        # The original warns a caller who passes max_new_tokens, because our checkpoints store a max_length.
        kwargs["has_default_max_length"] |= generation_config.max_new_tokens is not None
        return super()._prepare_generated_length(generation_config=generation_config, **kwargs)

    def _get_logits_processor(
        self, generation_config: GenerationConfig, logits_processor: LogitsProcessorList | None = None, **kwargs: Any
    ) -> LogitsProcessorList:
        # The only place where settings of our own can become processors.
        processors = LogitsProcessorList([*own_processors(generation_config, self.config), *(logits_processor or [])])
        return super()._get_logits_processor(generation_config=generation_config, logits_processor=processors, **kwargs)
