"""Finding, loading and shrinking checkpoints."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from safetensors.torch import load_file, save_file
from transformers.utils.logging import set_tqdm_hook

from hier_summ.errors import InputError
from hier_summ.storage import staged

BUNDLED = Path(__file__).parent / "checkpoints"
BUNDLED_NAMES = ("minutes", "ami", "ami-bart", "punctuation")


def checkpoint(name: str) -> str:
    """The folder of a bundled checkpoint."""
    if name not in BUNDLED_NAMES:
        raise InputError(f"{name}: no such bundled model; there are {', '.join(BUNDLED_NAMES)}")
    return str(BUNDLED / name)


def locate(model: str | Path) -> str:
    """What from_pretrained needs for a bundled name, a folder or a Hub id. `./ami` is a folder, `ami` is bundled."""
    return checkpoint(model) if isinstance(model, str) and model in BUNDLED_NAMES else str(model)


@contextmanager
def loading(model: str | Path) -> Iterator[None]:
    """Turn a failure to load any part of a checkpoint into one line, and hide the bar of reading weights."""
    previous = set_tqdm_hook(lambda bar, args, options: bar(*args, **(options | {"disable": True})))
    try:
        yield
    except Exception as error:  # tokenizers and safetensors raise classes of their own, or a bare Exception
        reason = (str(error).strip().splitlines() or [type(error).__name__])[0]
        raise InputError(f"{model}: cannot load the model: {reason}") from error
    finally:
        set_tqdm_hook(previous)


def load_model(model_class: Any, model: str | Path, **options: Any) -> Any:
    """Load a model from safetensors. Anything short of a complete checkpoint is an InputError."""
    with loading(model):
        loaded, report = model_class.from_pretrained(
            locate(model), use_safetensors=True, trust_remote_code=False, output_loading_info=True, **options
        )
    if report["missing_keys"]:
        raise InputError(f"{model}: the checkpoint lacks weights, such as {min(report['missing_keys'])}")
    return loaded


def store_in_half_precision(folder: str | Path) -> None:
    """Halve a saved checkpoint. Its config still says float32, so that is what it loads as."""
    path = Path(folder, "model.safetensors")
    weights = {
        name: tensor.half() if tensor.is_floating_point() else tensor for name, tensor in load_file(path).items()
    }
    with staged(path) as draft:
        save_file(weights, draft, metadata={"format": "pt"})
