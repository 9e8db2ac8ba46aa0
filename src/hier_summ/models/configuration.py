"""One configuration for every summarizer, and its presets."""

from typing import Any

from huggingface_hub.dataclasses import strict
from huggingface_hub.errors import StrictDataclassError
from transformers import PreTrainedConfig

from hier_summ.errors import InputError

FORMAT_VERSION = 1
MINUTES_HEADS = (
    *("dialogue_act", "salience", "usefulness", "decision", "action", "problem", "topic_start"),
    *("keep", "title"),
)

COMPACT: dict[str, Any] = {
    "vocab_size": 6000,
    "embedding_size": 128,
    "encoder_size": 128,
    "encoder_layers": 1,
    "decoder_size": 256,
    "dropout": 0.2,
    "pooled_utterances": True,
    "meeting_features": True,
    "copying": True,
    "tie_word_embeddings": True,
}
PRESETS: dict[str, dict[str, Any]] = {
    "paper": {},
    "decoder-lm": {"attention": "none", "heads": []},
    "compact": COMPACT,
    "pointer-generator": COMPACT | {"attention": "flat"},
    "backbone": COMPACT
    | {
        "backbone": "facebook/bart-base",
        "encoder_size": 64,
        "label_smoothing": 0.0,
        "tie_word_embeddings": False,
        "read_tokens": 2000,
        "shortlist": 3000,
    },
    "minutes": COMPACT
    | {
        "vocab_size": 16000,
        "decoder_size": None,
        "copying": False,
        "tie_word_embeddings": False,
        "heads": list(MINUTES_HEADS),
        "sections": ["abstract", "decisions", "actions", "problems"],
    },
}


@strict
class HierSummConfig(PreTrainedConfig):
    """Sizes and switches of a hierarchical summarizer. The defaults are those of Manakul et al."""

    model_type = "hier_summ"

    format_version: int = FORMAT_VERSION
    vocab_size: int = 30522
    embedding_size: int = 256
    encoder_size: int = 256  # for each direction, at both levels
    encoder_layers: int = 2
    decoder_size: int | None = 512  # None: the encoder and its heads alone
    dropout: float | int = 0.1
    word_dropout: float | int = 0.0  # the share of input tokens that are blanked in training
    label_smoothing: float | int = 0.1
    pooled_utterances: bool = False  # an utterance is the mean and maximum of its words' states, not the last one
    meeting_features: bool = False  # speaker changes, position, length and the repetition of words are inputs
    attention: str = "hierarchical"  # or "flat", over all words at once, or "none", which ignores the transcript
    copying: bool = False
    tie_word_embeddings: bool = False

    # A pretrained BART or T5, as a Hub id or a folder. It reads the words and writes, in place of the GRU decoder.
    backbone: str | None = None
    lora_rank: int = 16  # 0: train the backbone's layers in full
    tune_encoder: bool = False  # train the backbone's encoder too, which is much slower
    read_tokens: int | None = None  # the backbone reads this many tokens of the most salient utterances; None or 0: all
    chunk_tokens: int = 512  # and this many at a time
    # The backbone writes only its commonest this many tokens, the transcript's and training summaries'; None or 0: any.
    shortlist: int | None = None

    heads: list[str] | None = None  # None: dialogue_act and salience
    thresholds: dict[str, float] | None = None  # the probability at which a head says yes; 0.5 if not listed
    sections: list[str] | None = None  # the sections that the model writes; None: the abstract
    # What training notes of its summaries, for the consensus of drafts:
    stock_phrases: list[str] | None = None  # those that many of them use
    length_scale: float | None = None  # their words, over the root of their transcripts' words

    # A model that knows one kind of meeting says so when under `domain_share` of a transcript is `domain_words`.
    domain: str | None = None
    domain_words: list[str] | None = None
    domain_share: float = 0.0

    pad_token_id: int | None = 0
    bos_token_id: int | None = 1
    decoder_start_token_id: int | None = 1
    eos_token_id: int | None = 2
    sep_token_id: int | None = 3  # ends each sentence of a summary
    is_encoder_decoder: bool = True

    def __post_init__(self, **kwargs: Any) -> None:
        if self.format_version > FORMAT_VERSION:
            raise InputError(f"checkpoint format {self.format_version} needs a newer release of hier_summ")
        if self.attention not in ("hierarchical", "flat", "none"):
            raise InputError(f"attention is '{self.attention}'; it must be hierarchical, flat or none")
        self.heads = ["dialogue_act", "salience"] if self.heads is None else self.heads
        self.sections = self.sections or ["abstract"]
        self.is_encoder_decoder = self.decoder_size is not None
        self.read_tokens = self.read_tokens or None
        if self.backbone:
            self._check_backbone_settings()
        super().__post_init__(**kwargs)

    def _check_backbone_settings(self) -> None:
        if self.attention != "hierarchical" or self.decoder_size is None:
            raise InputError("a model with a backbone needs a decoder and hierarchical attention")
        if min(self.lora_rank, self.read_tokens or 0, self.shortlist or 0) < 0 or self.chunk_tokens < 3:
            raise InputError("lora_rank, read_tokens and shortlist cannot be negative, nor chunk_tokens under 3")
        if self.read_tokens and "salience" not in (self.heads or ()):
            raise InputError("read_tokens needs the salience head, which chooses what is read")
        if self.shortlist and self.label_smoothing:
            raise InputError("with a shortlist, label_smoothing must be 0")
        if {"keep", "title"} & set(self.heads or ()):
            raise InputError("a model with a backbone has no heads for words, such as keep and title")

    @classmethod
    def from_preset(cls, name: str, **overrides: Any) -> "HierSummConfig":
        if name not in PRESETS:
            raise InputError(f"no preset '{name}'; there are {', '.join(PRESETS)}")
        if unknown := overrides.keys() - cls.__annotations__.keys():
            raise InputError(f"no model setting '{min(unknown)}'")
        try:
            config = cls(**(PRESETS[name] | overrides))
        except StrictDataclassError as error:
            raise InputError(f"a model setting has the wrong type: {error.__cause__}") from None
        for key, value in config.settings().items():
            if key.endswith(("_size", "_layers")) and value is not None and value < 1:
                raise InputError(f"the model setting {key} must be above zero, not {value}")
            if key.endswith(("dropout", "smoothing")) and not 0 <= value < 1:
                raise InputError(f"the model setting {key} must be from 0 to under 1, not {value}")
        return config

    def settings(self) -> dict[str, Any]:
        """The fields above, without those that transformers adds."""
        return {name: getattr(self, name) for name in type(self).__annotations__}

    def threshold(self, head: str) -> float:
        return (self.thresholds or {}).get(head, 0.5)
