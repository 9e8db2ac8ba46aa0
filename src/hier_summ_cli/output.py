"""Sending a result to standard output or to a file."""

import sys
from collections.abc import Iterable
from pathlib import Path

from hier_summ.errors import InputError
from hier_summ.storage import write_text


def refuse_to_overwrite(output: str | Path | None, inputs: Iterable[str | Path]) -> None:
    if output and Path(output).exists() and any(Path(path).exists() and Path(path).samefile(output) for path in inputs):
        raise InputError(f"{output}: is also an input, and would be overwritten")


def emit(text: str, output: str | Path | None) -> None:
    if output and output != "-":
        write_text(output, text)
    else:
        sys.stdout.buffer.write(text.encode())  # UTF-8 whatever the locale, as in files
        sys.stdout.buffer.flush()
