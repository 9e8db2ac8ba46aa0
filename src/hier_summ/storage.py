"""Writing files and folders whole or not at all."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from uuid import uuid4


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
        files = {path: target / path.name for path in draft.iterdir()} if draft.is_dir() else {draft: target}
        _set_permissions(files, Path(scratch))
        for new, old in files.items() if target.is_dir() else [(draft, target)]:
            new.replace(old)


def _set_permissions(files: dict[Path, Path], scratch: Path) -> None:
    """A file gets those of the one that it replaces, or else the umask's, which safetensors ignores."""
    ordinary = scratch / str(uuid4())
    ordinary.touch()
    for new, old in files.items():
        mode = (old if old.is_file() else ordinary).stat().st_mode
        if new.is_file() and new.stat().st_mode != mode:  # some file systems refuse any chmod
            new.chmod(mode)


def write_text(target: str | Path, text: str) -> None:
    """Write UTF-8 text whole or not at all."""
    target = Path(target)
    if target.is_char_device() or target.is_fifo():  # /dev/stdout and pipes must not be replaced
        target.write_text(text, encoding="utf-8")
        return
    with staged(target) as draft:
        draft.write_text(text, encoding="utf-8")
