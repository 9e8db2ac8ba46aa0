"""Telling the user what went wrong. Imports nothing heavy."""

import sys

BAD_INPUT = 2  # the exit status


def complain(message: object) -> None:
    """One line on standard error. A file's name or contents must not reach the terminal as control characters."""
    print("hier-summ:", "".join(filter(str.isprintable, " ".join(str(message).split()))), file=sys.stderr)
