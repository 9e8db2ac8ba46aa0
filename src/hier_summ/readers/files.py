"""From a path or bytes to text."""

import math
import re
import sys
from pathlib import Path

import charset_normalizer

from hier_summ.errors import InputError, naming
from hier_summ.readers.word import word_text

MAX_BYTES = 300_000_000
ENCODINGS = ["utf_8", "utf_16", "cp1252"]
OTHER_FILES = {
    b"%PDF-": "is a PDF; export the transcript as text, .docx or .vtt",
    b"\xd0\xcf\x11\xe0": "is an old or password-protected Office file; save it as .docx, CSV or text",
    b"{\\rtf": "is an RTF file; save it as .docx or text",
    b"\x1f\x8b": "is compressed with gzip; unpack it first",
}
CONTROL = re.compile(r"[\x00-\x08\x0e-\x19]")


def read_bytes(source: str | Path) -> bytes:
    """The content of a file, or of standard input for "-"."""
    try:
        if source == "-":
            return sys.stdin.buffer.read(MAX_BYTES + 1)
        if Path(source).stat().st_size > MAX_BYTES:
            raise InputError(f"{source}: is larger than the limit of {MAX_BYTES // 10**6} MB")
        with Path(source).open("rb") as file:
            return file.read(MAX_BYTES + 1)
    except OSError as error:
        raise InputError(f"{source!s:.200}: {(error.strerror or 'cannot be read').lower()}") from None


def decode(data: bytes, name: str) -> str:
    """The text of UTF-8, UTF-16 or Windows-1252 bytes. Anything else is an InputError that says what it is."""
    if len(data) > MAX_BYTES:
        raise InputError(f"{name}: is larger than the limit of {MAX_BYTES // 10**6} MB")
    for signature, cause in OTHER_FILES.items():
        if data.startswith(signature):
            raise InputError(f"{name}: {cause}")
    # The library's measure of plausibility rejects short texts that are rich in accents, and can rank Windows-1252
    # above UTF-8 that holds Chinese. So it is switched off, and the order of ENCODINGS decides.
    matches = charset_normalizer.from_bytes(data, cp_isolation=ENCODINGS, threshold=math.inf)
    match = min(matches, key=lambda found: ENCODINGS.index(found.encoding), default=None)
    text = str(match)
    if match is None or len(CONTROL.findall(text[:4000])) * 50 > len(text[:4000]):
        raise InputError(f"{name}: is a binary file, or text in another encoding than UTF-8, UTF-16 or Windows-1252")
    return text


def file_text(data: bytes, name: str) -> str:
    """The text of a Word file or a text file."""
    if not data.startswith(b"PK\x03\x04"):
        return decode(data, name)
    with naming(name):
        return word_text(data)
