"""Recipe files: what to train, on what, and how."""

import tomllib
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import MISSING, dataclass, field, fields
from pathlib import Path
from typing import Any

from huggingface_hub.dataclasses import type_validator

from hier_summ.errors import InputError
from hier_summ.parts import MAX_PARTS


def read_recipe(path: str | Path, overrides: Iterable[tuple[str, str]] = ()) -> dict[str, Any]:
    """The TOML file as a dict. An override is a dotted key and a TOML value; a bare word is a string."""
    try:
        recipe = tomllib.loads(Path(path).read_text("utf-8-sig"))
    except (tomllib.TOMLDecodeError, UnicodeDecodeError) as error:
        raise InputError(f"{path}: not a TOML recipe: {error}") from None
    for key, text in overrides:
        try:
            value = tomllib.loads(f"value = {text}")["value"]
        except tomllib.TOMLDecodeError:
            value = text
        _override(recipe, key, value)
    return recipe


def _override(table: Any, key: str, value: Any) -> None:
    """A number in the key picks one of a list of tables, as in train.0.path."""
    *parts, name = key.split(".")
    for part in parts:
        if isinstance(table, dict):
            table = table.setdefault(part, {})
        elif isinstance(table, list):
            table = table[int(part)] if part.isdecimal() and int(part) < len(table) else None
    if not isinstance(table, dict):
        raise InputError(f"cannot set {key}: {'.'.join(parts)} is not one table; a corpus is named like train.0")
    table[name] = value


def from_table(cls: Any, table: dict[str, Any], where: str) -> Any:
    """Build a dataclass from a recipe's table. A misspelt, missing or mistyped key is an InputError."""
    known = {each.name: each for each in fields(cls)}
    for name, value in table.items():
        if name not in known:
            raise InputError(f"{where}: no setting '{name}'")
        if not _is_of_type(value, kind := known[name].type):
            expected = kind.__name__ if isinstance(kind, type) else kind
            raise InputError(f"{where}: '{name}' should be of type {expected}, found {value!r:.40}")
    for name, each in known.items():
        if name not in table and each.default is MISSING and each.default_factory is MISSING:
            raise InputError(f"{where}: '{name}' is missing")
    try:
        return cls(**table)
    except (TypeError, ValueError) as error:
        raise InputError(f"{where}: {error}") from None


def _is_of_type(value: Any, kind: Any) -> bool:
    """A whole number also counts as a float."""
    for candidate in (value, float(value)) if type(value) is int else (value,):
        with suppress(TypeError):
            type_validator("value", candidate, kind)
            return True
    return False


@dataclass(frozen=True)
class Corpus:
    """A [[train]] or [[validation]] table. Paths start at the data folder, or at the recipe's if they begin `./`."""

    path: str
    repeat: int = 1
    line_labels: str | None = None  # a table of further labels for its utterances
    ignore_summaries: bool = False  # learn only from its utterances' labels and its topics
    infer_evidence: bool = False  # link a sentence that has no evidence to the utterances that share its words
    anonymous_share: float = 0.0  # the share of meetings whose roles are hidden, as they are in most users' files
    parts: int = 0  # learn from this many parts of each meeting, each with the sentences that it supports

    def __post_init__(self) -> None:
        if not 0 <= self.parts <= MAX_PARTS:
            raise InputError(f"parts must be from 0 to {MAX_PARTS}")
        if self.repeat < 1 or not 0 <= self.anonymous_share <= 1:
            raise InputError("repeat must be above zero, and anonymous_share between 0 and 1")


@dataclass(frozen=True)
class Recipe:
    """A summarizer's recipe. docs/training.md describes each table."""

    train: list[dict[str, Any]]
    validation: list[dict[str, Any]] = field(default_factory=list)
    task: str = "summarization"
    preset: str = "compact"
    start_from: str | None = None  # a checkpoint, whose tokenizer and sizes replace the preset's
    embeddings_from: str | None = None  # a pretrained encoder that seeds the embeddings
    frozen: list[str] = field(default_factory=list)  # parameters whose names contain one of these are not trained
    half_precision: bool = False  # of the saved weights
    model: dict[str, Any] = field(default_factory=dict)
    tokenizer: dict[str, Any] = field(default_factory=dict)
    training: dict[str, Any] = field(default_factory=dict)
    generation: dict[str, Any] = field(default_factory=dict)

    def __post_init__(self) -> None:
        if self.task != "summarization":
            raise InputError(f"no task '{self.task}'; there are summarization and punctuation")
        if not self.train:
            raise InputError("it names no [[train]] corpus")
        borrowed = self.preset == "backbone" or self.model.get("backbone")
        if unknown := self.tokenizer.keys() - {"speaker_names", "fillers" if borrowed else "lowercase"}:
            raise InputError(f"no [tokenizer] setting '{min(unknown)}' for this kind of model")
