"""Finding where an interrupted run left off."""

import json
from pathlib import Path
from typing import Any

from hier_summ.errors import InputError
from hier_summ.storage import write_text

CHECKPOINTS = "checkpoints-in-progress"


def resume_point(output: Path, recipe: dict[str, Any]) -> str | None:
    """The last whole checkpoint of this recipe's unfinished run in `output`. A finished model is never overwritten.

    Several processes may call this at once: they write the same record, whole, and none reads it before a checkpoint.
    """
    record = output / CHECKPOINTS / "recipe.json"
    if steps := _whole_checkpoints(record.parent):
        if not record.exists() or json.loads(record.read_text("utf-8")) != recipe:
            raise InputError(f"{output}: holds an unfinished run of another recipe; choose another folder")
        return str(steps[max(steps)])
    for name, what in (("config.json", "a model"), ("README.md", "a README.md, which the model's card would replace")):
        if (output / name).exists():
            raise InputError(f"{output}: already holds {what}; choose another folder")
    write_text(record, json.dumps(recipe))
    return None


def _whole_checkpoints(folder: Path) -> dict[int, Path]:
    """By step. The Trainer writes its state last, so a checkpoint without a readable one was cut off."""
    found = {}
    for state in folder.glob("checkpoint-*/trainer_state.json"):
        try:
            found[json.loads(state.read_text("utf-8"))["global_step"]] = state.parent
        except json.JSONDecodeError:
            continue
    return found
