"""The one error that users are meant to see."""

from collections.abc import Iterator
from contextlib import contextmanager


class InputError(ValueError):
    """A file, option or checkpoint cannot be used. The message is one line that names it and the cause."""


@contextmanager
def naming(name: object) -> Iterator[None]:
    """Put a file's name, or a place in it, before the cause of an InputError, and keep that to one harmless line."""
    try:
        yield
    except InputError as error:
        cause = "".join(filter(str.isprintable, " ".join(str(error).split())))
        raise InputError(f"{name}: {cause}") from None
