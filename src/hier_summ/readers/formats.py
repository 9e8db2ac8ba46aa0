"""Recognising a transcript's format by its content, and handing it to its reader."""

import gc
import json
import logging
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import Any

from hier_summ.errors import InputError, naming
from hier_summ.readers.captions import is_captions, read_captions
from hier_summ.readers.corrections import correct_transcript
from hier_summ.readers.files import file_text, read_bytes
from hier_summ.readers.fragments import Fragment, tidy, to_utterances, visible
from hier_summ.readers.loops import drop_loops
from hier_summ.readers.nist import find_nist, read_nist
from hier_summ.readers.recognisers import read_recogniser
from hier_summ.readers.saved import is_saved_json, read_listed, read_saved_json, read_saved_text
from hier_summ.readers.speaker_text import read_speaker_text
from hier_summ.readers.tables import find_table, read_table
from hier_summ.transcript import MAX_WORDS, Transcript

logger = logging.getLogger(__name__)

Corrections = Mapping[str, str] | None

JSON_PREFACE = re.compile(r"(?:\s*+(?:```|//|#|/\*).*+\n){0,20}")
JSON_OPENING = re.compile(
    r"""\s*+(?:\{\s*+(?:["'}]|$)|\[\s*+(?:[{"\]]|\[\s*[\W\d]|$|[-\d.]++\s*+,[-\d.,\s]*+\]?\s*+$)|(?:null|true|false)\s*$)"""
)
MARKUP_OPENING = re.compile(r"\s*<(?:\?xml|!doctype|html|tt\s)", re.IGNORECASE)
LINE_END = re.compile(r"\r{0,2}\n|[\r\x0b\x85\u2028\u2029]")
LETTERED_WORD = re.compile(r"(?<!\S)[^\W\d]")
NOT_SPACE = re.compile(r"\S")
TOO_LONG = f"holds more than the limit of {MAX_WORDS:,} words; split it into parts"


@contextmanager
def collector_paused() -> Iterator[None]:
    """Reading makes many objects and no cycles. The collector's passes over them grow faster than the file does."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()


def check_size(words: Iterator[object]) -> None:
    """Refuse a text that is too long before any work is done on it."""
    if next(islice(words, MAX_WORDS, None), None) is not None:
        raise InputError(TOO_LONG)


def assemble(fragments: Sequence[Fragment], name: str, recognised: bool = False) -> Transcript:
    fragments = tidy(fragments)
    if sum(fragment.text.count(" ") + 1 for fragment in fragments) > MAX_WORDS:
        raise InputError(TOO_LONG)
    # Timed speech without names is a recogniser's too. What a person typed is never taken for a loop.
    timed = any(fragment.end is not None for fragment in fragments)
    if timed and (recognised or all(fragment.speaker is None for fragment in fragments)):
        fragments, dropped = drop_loops(fragments)
        if dropped:
            logger.warning("%s: left out %d words that the recogniser repeated in a loop", name, dropped)
    return Transcript(tuple(to_utterances(fragments)))


def load_json(text: str, position: int) -> Any:
    """A JSON value, or a list of them if several follow each other, as in JSON lines."""
    values, decoder = [], json.JSONDecoder(strict=False)
    try:
        while following := NOT_SPACE.search(text, position):
            value, position = decoder.raw_decode(text, following.start())
            values.append(value)
    except json.JSONDecodeError as error:
        if error.msg.startswith("Unterminated") or not re.search(r"[,}\]]", text[error.pos :]):
            raise InputError(f"is JSON that is cut off at line {error.lineno}") from None
        raise InputError(f"is not valid JSON: {error.msg} at line {error.lineno}, column {error.colno}") from None
    except (RecursionError, ValueError):
        raise InputError("is JSON that is nested too deeply or holds an overlong number") from None
    return values[0] if len(values) == 1 else values


def from_data(data: Any, name: str) -> Transcript:
    if is_saved_json(data):
        return read_saved_json(data)
    if isinstance(data, list | tuple):
        if data and all(isinstance(item, str) for item in data):
            lines = [" ".join(item.split()) for item in data]
            return assemble(read_speaker_text(lines), name)
        if data and is_saved_json(data[0]):
            if len(data) > 1:
                raise InputError(f"holds {len(data)} meetings, where one transcript is expected")
            return read_saved_json(data[0])
        if any(isinstance(item, str) for item in data):
            data = [{"text": item} if isinstance(item, str) else item for item in data]
    fragments = read_recogniser(data)
    if len(fragments) == 1 and fragments[0].start is None and fragments[0].speaker is None:
        check_size(LETTERED_WORD.finditer(fragments[0].text))
        return assemble(read_speaker_text(LINE_END.split(fragments[0].text)), name)
    if not fragments:
        keys = f" (its keys are {', '.join(map(str, data)):.80})" if isinstance(data, Mapping) and data else ""
        raise InputError(f"is JSON that holds no speech in a known shape{keys}; expected segments with a 'text'")
    return assemble(fragments, name, recognised=True)


def from_text(text: str, name: str) -> Transcript:
    text = text.lstrip("\ufeff").rstrip("\x1a\0")
    if not text.strip():
        raise InputError("is empty")
    # JSON that was copied from a chat or an editor may stand in a code fence or under comments.
    preface = JSON_PREFACE.match(text)
    if preface and JSON_OPENING.match(text, preface.end()):
        return from_data(load_json(text.rstrip().removesuffix("```"), preface.end()), name)
    if MARKUP_OPENING.match(text):
        raise InputError("is HTML or XML; export the transcript as text, .docx or .vtt")
    pattern = find_nist(LINE_END.split(text[:20_000]))
    if len(text) > 2 * MAX_WORDS:
        check_size(LINE_END.finditer(text) if pattern else LETTERED_WORD.finditer(text))
    lines = LINE_END.split(visible(text).replace("\xa0", " ").replace("\u202f", " "))
    if (utterances := read_saved_text(lines)) is not None:
        return Transcript(tuple(utterances))
    if pattern:
        return assemble(read_nist(lines, pattern), name)
    if is_captions(lines):
        return assemble(read_captions(lines), name)
    table = find_table(lines)
    return assemble(read_table(lines, table) if table else read_speaker_text(lines), name)


def finish(transcript: Transcript, name: str, speakers: Corrections, replacements: Corrections) -> Transcript:
    words = transcript.word_count
    if not 0 < words <= MAX_WORDS:
        raise InputError(TOO_LONG if words else "holds no speech")
    if transcript.id == Transcript.id:
        transcript = replace(transcript, id=visible(Path(name).stem))
    return correct_transcript(transcript, speakers=speakers, replacements=replacements)


@collector_paused()
def transcript_from_data(
    data: Any, name: str = "transcript", *, speakers: Corrections = None, replacements: Corrections = None
) -> Transcript:
    """Read parsed JSON: a recogniser's output, our own shape, or a list of utterances as objects or strings.

    Our own shape and such a list keep their utterances, index for index.
    """
    with naming(name):
        return finish(read_listed(data) or from_data(data, name), name, speakers, replacements)


@collector_paused()
def parse_transcript(
    text: str, name: str = "transcript", *, speakers: Corrections = None, replacements: Corrections = None
) -> Transcript:
    """Read a transcript from its text. `name` stands in error messages, and its stem becomes the id."""
    with naming(name):
        return finish(from_text(text, name), name, speakers, replacements)


@collector_paused()
def read_transcript(
    source: str | Path | bytes,
    *,
    name: str | None = None,
    speakers: Corrections = None,
    replacements: Corrections = None,
) -> Transcript:
    """Read a file, "-" for standard input, or a file's bytes. Missing punctuation is not restored."""
    if isinstance(source, bytes):
        data, name = source, name or "transcript"
    else:
        data, name = read_bytes(source), name or ("standard input" if source == "-" else str(source))
    return parse_transcript(file_text(data, name), name, speakers=speakers, replacements=replacements)
