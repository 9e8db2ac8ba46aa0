"""The two PreTrainedModels: the encoder with its heads, and the summarizer that adds a decoder."""

from typing import Any

import torch
from safetensors.torch import load_file
from torch import Tensor, nn
from transformers import PreTrainedModel
from transformers import initialization as init
from transformers.utils import SAFE_WEIGHTS_NAME, cached_file

from hier_summ.errors import InputError
from hier_summ.losses import likelihood_loss
from hier_summ.models.backbone import BorrowedEmbeddings, load_backbone
from hier_summ.models.backbone_decoder import BackboneDecoder
from hier_summ.models.configuration import HierSummConfig
from hier_summ.models.decoder import GRUDecoder
from hier_summ.models.encoder import Heads, UtteranceEncoder, WordEncoder
from hier_summ.models.generation import OWN_SETTINGS, HierSummGenerationMixin, generation_config_for
from hier_summ.models.layout import Layout
from hier_summ.models.outputs import EncoderOutput, SummarizerOutput
from hier_summ.models.publishing import PublishingMixin
from hier_summ.models.tokenization import HierSummTokenizer

HUB_OPTIONS = ("cache_dir", "local_files_only", "revision", "subfolder", "token")


class HierSummPreTrainedModel(PublishingMixin, PreTrainedModel):
    config_class = HierSummConfig
    decoder: Any
    base_model_prefix = "encoder"
    accepts_loss_kwargs = False  # our losses are means, which the Trainer must divide by its accumulation steps

    @torch.no_grad()
    def _init_weights(self, module: nn.Module) -> None:
        if isinstance(module, nn.Embedding) and self.config.pooled_utterances:
            init.normal_(module.weight)  # the scale of pretrained_embeddings, which tied outputs assume
        elif isinstance(module, nn.Embedding | nn.Linear | nn.GRU):
            for parameter in module.parameters():
                (init.xavier_normal_ if parameter.dim() > 1 else init.zeros_)(parameter)

    @classmethod
    def from_pretrained(cls, name: Any, *args: Any, output_loading_info: bool = False, **options: Any) -> Any:
        """As in transformers, but from safetensors only, and missing weights are an error instead of random."""
        strict = {"use_safetensors": True, "ignore_mismatched_sizes": True}  # so as to name the weight below
        model, report = super().from_pretrained(name, *args, output_loading_info=True, **(options | strict))
        if report["mismatched_keys"] and not options.get("ignore_mismatched_sizes"):
            raise InputError(f"the weights do not fit its config, such as {min(report['mismatched_keys'])[0]}")
        if model.config.backbone:
            path = cached_file(name, SAFE_WEIGHTS_NAME, **{key: options[key] for key in HUB_OPTIONS if key in options})
            model._attach_backbone()
            report["missing_keys"] = model._load_trained(load_file(path))
        if report["missing_keys"]:
            raise InputError(f"the checkpoint lacks weights, such as {min(report['missing_keys'])}")
        if model.can_generate():
            model.generation_config._from_model_config = False  # or the next save and load would drop our settings
            for setting, off in OWN_SETTINGS.items():  # generate() refuses a setting that its config lacks
                setattr(model.generation_config, setting, getattr(model.generation_config, setting, off))
        return (model, report) if output_loading_info else model

    def _finish(self) -> None:
        """Ends __init__. Under from_pretrained no weights exist yet, so the backbone is attached afterwards."""
        if self.config.backbone:
            self._keys_to_ignore_on_load_unexpected = [r"^decoder\.", r"words\.embeddings\."]
        self.post_init()
        if self.config.backbone and self.device.type != "meta":
            tokenizer = HierSummTokenizer.from_backbone(self.config.backbone)
            ids = {f"{name}_token_id": getattr(tokenizer, f"{name}_token_id") for name in ("pad", "bos", "eos", "sep")}
            self.config.update(ids | {"decoder_start_token_id": tokenizer.bos_token_id, "vocab_size": len(tokenizer)})
            self._attach_backbone()

    def _attach_backbone(self) -> None:
        device, dtype = self.device, self.dtype
        backbone = load_backbone(self.config.backbone, dtype)
        self.base_model.words.embeddings = BorrowedEmbeddings(self.config, backbone)
        if self.can_generate():
            self.decoder = BackboneDecoder(self.config, backbone)
        self.to(device, dtype).train(self.training)

    def _load_trained(self, weights: dict[str, Tensor]) -> list[str]:
        """Returns the names that `weights` lacks."""
        if self.base_model is self:
            weights = {name.removeprefix("encoder."): tensor for name, tensor in weights.items()}
        return self.load_state_dict(weights, strict=False).missing_keys


class HierSummModel(HierSummPreTrainedModel):
    """The hierarchical encoder and its heads."""

    _keys_to_ignore_on_load_unexpected = [r"^decoder\."]

    def __init__(self, config: HierSummConfig, alone: bool = True) -> None:
        """Unless it is `alone`, the summarizer around it attaches any backbone."""
        super().__init__(config)
        self.words = WordEncoder(config)
        self.utterances = UtteranceEncoder(config, self.words.width)
        self.heads = Heads(config, self.words.width, self.utterances.width)
        if alone:
            self._finish()
        else:
            self.post_init()

    def get_input_embeddings(self) -> nn.Module:
        return self.words.embeddings

    def forward(
        self,
        input_ids: Tensor,
        attention_mask: Tensor | None = None,
        utterance_ids: Tensor | None = None,
        speaker_ids: Tensor | None = None,
        **kwargs: Any,
    ) -> EncoderOutput:
        """All inputs are (batch, tokens), as the tokenizer gives them."""
        if utterance_ids is None:
            raise InputError("utterance_ids is missing: pass all that the tokenizer returns, as in model(**inputs)")
        layout = Layout.of(utterance_ids, attention_mask)
        words = self.words(input_ids, layout)
        utterances = self.utterances(words, torch.zeros_like(input_ids) if speaker_ids is None else speaker_ids, layout)
        words, utterances = layout.pad_tokens(words), layout.pad_utterances(utterances)
        return EncoderOutput(words, utterances, self.heads(words, utterances), input_ids, layout)


class NoEncoder(nn.Module):
    """Stands in for the encoder of the DecoderLM baseline, which never reads the transcript."""

    main_input_name = "input_ids"

    def forward(self, input_ids: Tensor, *args: Any, **kwargs: Any) -> EncoderOutput:
        return EncoderOutput(input_ids=input_ids, head_logits={})


class HierSummForConditionalGeneration(HierSummPreTrainedModel, HierSummGenerationMixin):
    """The summarizer of Manakul et al."""

    def __init__(self, config: HierSummConfig) -> None:
        super().__init__(config)
        if config.decoder_size is None:
            raise InputError("this model selects what was said and has no decoder: load it with AutoModel")
        reads = config.attention != "none"
        self.encoder = HierSummModel(config, alone=False) if reads else NoEncoder()
        if not config.backbone:
            self.decoder = GRUDecoder(config, config.decoder_size)
            shared = ["decoder.embeddings.weight", "decoder.output.weight"]
            source = "encoder.words.embeddings.weight" if reads else shared.pop(0)
            self._tied_weights_keys = dict.fromkeys(shared, source)
        self._finish()
        self.generation_config = generation_config_for(config)

    def get_input_embeddings(self) -> nn.Module:
        return self.decoder.embeddings

    def forward(
        self,
        input_ids: Tensor | None = None,
        attention_mask: Tensor | None = None,
        utterance_ids: Tensor | None = None,
        speaker_ids: Tensor | None = None,
        decoder_input_ids: Tensor | None = None,
        encoder_outputs: EncoderOutput | None = None,
        cache: Any = None,
        labels: Tensor | None = None,
        use_cache: bool | None = None,
        salience_labels: Tensor | None = None,
        **kwargs: Any,
    ) -> SummarizerOutput:
        """`labels` is (batch, steps), with -100 for padding. `salience_labels` guide a backbone in training."""
        if encoder_outputs is None:
            encoder_outputs = self.encoder(input_ids, attention_mask, utterance_ids, speaker_ids)
        if self.config.backbone and encoder_outputs.passage is None:
            encoder_outputs["passage"] = self.decoder.read(encoder_outputs, salience_labels, self.training)
        if decoder_input_ids is None:
            if labels is None:
                raise InputError("pass labels or decoder_input_ids, or call generate()")
            decoder_input_ids = self.prepare_decoder_input_ids_from_labels(labels)
        logits, attention, cache = self.decoder(decoder_input_ids, encoder_outputs, cache)
        return SummarizerOutput(
            loss=None if labels is None else likelihood_loss(logits, labels, self.config.label_smoothing),
            logits=logits,
            cache=cache if use_cache else None,
            utterance_attention=attention,
            head_logits=encoder_outputs.head_logits,
        )

    def prepare_decoder_input_ids_from_labels(self, labels: Tensor) -> Tensor:
        shifted = nn.functional.pad(labels[:, :-1], (1, 0), value=self.config.decoder_start_token_id)
        return shifted.masked_fill(shifted < 0, self.config.pad_token_id or 0)
