"""Recipe files: what to train, on what, and how."""

import tomllib
from collections.abc import Iterable
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Any

from hier_summ.errors import InputError


def read_recipe(path: str | Path, overrides: Iterable[tuple[str, str]] = ()) -> dict[str, Any]:
    """The TOML file as a dict. An override is a dotted key and a TOML value; a bare word is a string."""
    try:
        recipe = tomllib.loads(Path(path).read_text("utf-8-sig"))
    except (tomllib.TOMLDecodeError, UnicodeDecodeError) as error:
        raise InputError(f"{path}: not a TOML recipe: {error}") from None
    for key, text in overrides:
        *tables, name = key.split(".")
        table = recipe
        for part in tables:
            table = table.setdefault(part, {})
        try:
            table[name] = tomllib.loads(f"value = {text}")["value"]
        except tomllib.TOMLDecodeError:
            table[name] = text
    return recipe


def from_table(cls: Any, table: dict[str, Any], where: str) -> Any:
    """Build a dataclass from a recipe's table. A misspelt or missing key is an InputError."""
    if unknown := table.keys() - {known.name for known in fields(cls)}:
        raise InputError(f"{where}: no setting '{min(unknown)}'")
    try:
        return cls(**table)
    except (TypeError, ValueError) as error:
        raise InputError(f"{where}: {error}") from None


@dataclass(frozen=True)
class Corpus:
    """A [[train]] or [[validation]] table. Paths start at the data folder, or at the recipe's if they begin `./`."""

    path: str
    repeat: int = 1
    line_labels: str | None = None  # a table of further labels for its utterances
    ignore_summaries: bool = False  # learn only from its utterances' labels and its topics
    anonymous_share: float = 0.0  # the share of meetings whose roles are hidden, as they are in most users' files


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
