"""Splitting text into words and the marks between them, without losing a character."""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

# Each mark and its name. Their order is that of a model's labels.
MARK_NAMES = {
    "": "O",
    ",": "COMMA",
    ".": "PERIOD",
    "?": "QUESTION",
    "--": "DASH",
    ";": "SEMICOLON",
    ":": "COLON",
    "!": "EXCLAMATION",
    "...": "ELLIPSIS",
}
SENTENCE_ENDS = (".", "?", "!")
TURN_ENDS = (*SENTENCE_ENDS, "--", "...")  # a speaker may also be cut off, or trail away

_OPENING = "\"'“‘„«([{¿¡*…—–♪"
_CLOSING = "\"'”’»)]}*♪.,?!;:…—–-。，、？！；：؟،।"
# Where several marks follow a word, the first of these that matches is the one that counts.
_MARK_PATTERNS = [
    (mark, re.compile(pattern))
    for mark, pattern in (
        ("?", r"[?？؟]"),
        ("!", r"[!！]"),
        ("...", r"\.\s?\.|…"),
        (".", r"[.。।]"),
        (";", r"[;；]"),
        (":", r"[:：]"),
        (",", r"[,，、،]"),
        ("--", r"--|[—–]|\s-(?!\S)"),
    )
]
_INITIALS = re.compile(r"(?:[a-z]\.)+[a-z]|ph\.d", re.IGNORECASE)
_ABBREVIATION = re.compile(rf"mrs?|ms|dr|prof|st|jr|sr|vs|inc|corp|ltd|[a-hj-z]|{_INITIALS.pattern}", re.IGNORECASE)
_SYMBOLS = r"(?:[^\w\s]|_)++(?!\S)"
_PREFIX = re.compile(rf"\s*+(?:{_SYMBOLS}\s*+)*+")
_CHUNK = re.compile(rf"\S++\s*+(?:{_SYMBOLS}\s*+)*+")  # a word, then everything up to the next word
_ADDRESS = re.compile(r"[/@\\_=]|\w\.\w")
_INNER_DASH = re.compile(r"(?:(?<=[^\s-]--)|(?<=\S[—…]))(?=[\"“]?[^\W_])")


class Word(NamedTuple):
    """A word with its surroundings: `opening + text + closing + gap` is exactly what was written."""

    opening: str  # quotes and brackets
    text: str
    closing: str  # marks, quotes and brackets that touch the word
    gap: str  # white space, and symbols that stand alone
    key: str  # what models see: the text in lower case
    mark: str  # the mark after the word, as in MARK_NAMES

    @property
    def written(self) -> str:
        return self.opening + self.text + self.closing + self.gap


def split_words(text: str) -> list[Word]:
    """The words of a text. Together they hold all of it, unless it has no letter or digit."""
    start = _PREFIX.match(text).end()  # type: ignore[union-attr]  # matches the empty string too
    words = [word for chunk in _CHUNK.findall(text, start) for word in _parse_chunk(chunk)]
    if words and start:
        words[0] = words[0]._replace(opening=text[:start] + words[0].opening)
    if words and not words[-1].mark and words[-1].closing.startswith("."):  # an abbreviation that ends the text
        words[-1] = words[-1]._replace(mark=".")
    return words


def is_address(text: str) -> bool:
    """Whether a word is a URL, e-mail address, path or identifier, whose case and dashes are part of it."""
    return _ADDRESS.search(text) is not None and not _INITIALS.fullmatch(text)


def bare_text(words: Iterable[Word]) -> str:
    """The words as a recogniser would give them: no marks and no capitals."""
    return " ".join(word.key for word in words)


def mark_in(symbols: str) -> str:
    """The mark that counts among the symbols between two words, if any."""
    return next((mark for mark, pattern in _MARK_PATTERNS if pattern.search(symbols)), "")


@lru_cache(maxsize=1 << 17)
def _parse_chunk(chunk: str) -> tuple[Word, ...]:
    token = chunk.split(maxsplit=1)[0]
    parts = [token] if is_address(token) else _INNER_DASH.split(token)
    if not all(any(map(str.isalnum, part)) for part in parts):
        parts = [token]
    return (*(_parse_word(part, "") for part in parts[:-1]), _parse_word(parts[-1], chunk[len(token) :]))


def _parse_word(token: str, gap: str) -> Word:
    opened = token.lstrip(_OPENING)
    text = opened.rstrip(_CLOSING)
    closing = opened[len(text) :]
    after = (closing + gap).rstrip()
    if closing.startswith(".") and not closing.startswith("..") and _ABBREVIATION.fullmatch(text):
        after = after[1:]
    mark = mark_in(after) if after else ""
    return Word(token[: len(token) - len(opened)], text, closing, gap, text.lower().replace("’", "'"), mark)
