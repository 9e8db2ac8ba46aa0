"""Writing files and folders whole or not at all."""

import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


@contextmanager
def staged(target: str | Path) -> Iterator[Path]:
    """Yield a path at which to write a file or folder, and move it to `target` if the block succeeds.

    A folder is merged into an existing one, a whole file at a time, so that the user's other files there survive.
    """
    target = Path(target).resolve()
    target.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=target.parent, prefix=".partial-") as scratch:
        draft = Path(scratch, target.name)
        yield draft
        if draft.is_dir() and target.is_dir():
            for path in draft.iterdir():
                path.replace(target / path.name)
            return
        if target.is_file():
            shutil.copymode(target, draft)  # a private file stays private
        draft.replace(target)


def write_text(target: str | Path, text: str) -> None:
    """Write UTF-8 text whole or not at all."""
    target = Path(target)
    if target.is_char_device() or target.is_fifo():  # /dev/stdout and pipes must not be replaced
        target.write_text(text, encoding="utf-8")
        return
    with staged(target) as draft:
        draft.write_text(text, encoding="utf-8")
