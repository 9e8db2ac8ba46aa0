"""The entry point: parse, hand over to a subcommand, and turn failures into one line and an exit status."""

import importlib
import os
import sys
from collections.abc import Sequence
from pathlib import Path

from hier_summ_cli.arguments import build_parser
from hier_summ_cli.complaints import BAD_INPUT, complain

INTERRUPTED, CLOSED_PIPE = 130, 141


def main(argv: Sequence[str] | None = None) -> int:
    arguments = build_parser().parse_args(argv)
    files = getattr(arguments, "files", [])
    if files and not any(file == "-" or Path(file).exists() for file in files):
        for file in files:
            complain(f"{file}: no such file or folder")
        return BAD_INPUT
    try:
        from hier_summ.errors import InputError
        from hier_summ_cli.quiet import silence_libraries

        silence_libraries()
        try:
            status = importlib.import_module(f"hier_summ_cli.{arguments.command}").run(arguments)
            sys.stdout.flush()
            return status or 0
        except BrokenPipeError:
            # Python flushes standard output again on exit, which would fail in the same way.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            return CLOSED_PIPE
        except (InputError, OSError) as error:
            complain(error)
            return BAD_INPUT
    except KeyboardInterrupt:
        return INTERRUPTED
