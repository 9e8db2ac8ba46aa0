"""The hierarchical models. Importing this package registers them with the Auto classes."""

from transformers import AutoConfig, AutoModel, AutoModelForSeq2SeqLM, AutoTokenizer

from hier_summ.models.configuration import HierSummConfig
from hier_summ.models.modeling import HierSummForConditionalGeneration, HierSummModel
from hier_summ.models.tokenization import HierSummTokenizer

AutoConfig.register(HierSummConfig.model_type, HierSummConfig)
AutoModel.register(HierSummConfig, HierSummModel)
AutoModelForSeq2SeqLM.register(HierSummConfig, HierSummForConditionalGeneration)
AutoTokenizer.register(HierSummConfig, HierSummTokenizer)

__all__ = ["HierSummConfig", "HierSummForConditionalGeneration", "HierSummModel", "HierSummTokenizer"]
