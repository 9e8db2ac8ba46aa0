"""What a recipe with `task = "punctuation"` may say."""

import math
from dataclasses import dataclass, field
from typing import Any

from hier_summ.errors import InputError
from hier_summ.punctuation.words import MARK_NAMES
from hier_summ.training.recipe import from_table

KINDS = ("statistical", "recurrent", "pretrained")
SHORTEST_WINDOW = 8


@dataclass(frozen=True)
class Source:
    """A [[train]] table."""

    path: str  # a corpus, a plain text with a turn or paragraph a line, or a folder of them
    id_prefixes: list[str] = field(default_factory=lambda: [""])  # read only the documents whose ids start so
    passes: float = 1.0  # over this text in one epoch of a neural model

    def __post_init__(self) -> None:
        if not 0 < self.passes < math.inf:
            raise InputError("'passes' should be above zero")


@dataclass(frozen=True)
class PunctuationRecipe:
    kind: str  # one of KINDS
    train: list[dict[str, Any]]
    task: str = "punctuation"
    merged_marks: dict[str, str] = field(default_factory=dict)  # marks to be learned as others
    model: dict[str, Any] = field(default_factory=dict)  # StatisticalSettings, or fields of the model's config
    # The rest is for neural models.
    start_from: str = ""  # pretrained: any encoder, or a neural punctuator to train further
    embeddings_from: str = ""  # recurrent: an encoder that supplies the first embeddings
    window: int = 64  # tokens in a training example
    tidied_share: float = 0.0  # of the passes, made with fillers and stutters removed
    hidden_turns: float = 0.3  # the share of changes of speaker that the model is not shown
    no_mark_penalty: float = 0.0  # stored with the model; above zero it inserts more marks
    half_precision: bool = False  # of the saved weights
    training: dict[str, Any] = field(default_factory=dict)  # TrainingArguments

    def __post_init__(self) -> None:
        if self.kind not in KINDS:
            raise InputError(f"'kind' should be one of {', '.join(KINDS)}")
        if (self.kind == "pretrained") != bool(self.start_from):
            raise InputError("'start_from' and the kind 'pretrained' go together")
        if not self.train:
            raise InputError("there is no [[train]] table")
        if self.window < SHORTEST_WINDOW or not (0 <= self.tidied_share <= 1 and 0 <= self.hidden_turns <= 1):
            raise InputError(f"'window' should be at least {SHORTEST_WINDOW}, and shares between 0 and 1")
        for old, new in self.merged_marks.items():
            if old in ("", ".") or old not in MARK_NAMES or new not in self.marks:
                raise InputError(f"cannot merge '{old}' into '{new}'; the marks are{' '.join(MARK_NAMES)}")

    @property
    def marks(self) -> list[str]:
        return [mark for mark in MARK_NAMES if mark not in self.merged_marks]

    @property
    def sources(self) -> list[Source]:
        return [from_table(Source, table, "the recipe's [[train]]") for table in self.train]
