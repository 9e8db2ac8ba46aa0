"""Making users' text and times fit to be shown."""

import re

# Terminal controls, lone surrogates (from undecodable file names), and overrides that reverse the text after them.
UNPRINTABLE = re.compile("[\x00-\x08\x0e-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufeff]")


def printable(text: str) -> str:
    """The text on one line, without control characters."""
    return " ".join(UNPRINTABLE.sub("", " ".join(text.split())).split())


def clock(seconds: float) -> str:
    """A time as 4:05 or 1:04:05."""
    minutes, second = divmod(max(0, int(seconds)), 60)
    hour, minute = divmod(minutes, 60)
    return f"{hour}:{minute:02}:{second:02}" if hour else f"{minute}:{second:02}"
