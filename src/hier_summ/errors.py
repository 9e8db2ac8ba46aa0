"""The one error that users are meant to see."""


class InputError(ValueError):
    """A file, option or checkpoint cannot be used. The message is one line that names it and the cause."""
