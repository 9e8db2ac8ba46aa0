"""From whatever a user has to a Transcript: text formats, recordings and Python data, punctuated where need be."""

import json
import os
import re
import sys
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from hier_summ import readers
from hier_summ.audio import SPEECH_MODEL, is_audio, transcribe
from hier_summ.errors import InputError
from hier_summ.language import is_english
from hier_summ.punctuation import punctuate_transcript
from hier_summ.summary import Summary
from hier_summ.transcript import Transcript, Utterance

FILE_NAME = re.compile(
    r".*\.(?:vtt|srt|sbv|txt|md|docx?|pdf|jsonl?|gz|[ct]sv|[cs]tm|wav|mp[34]|m4a|ogg|opus|flac|webm|mkv|mov)"
    r"|\S*[^\s.]\.[a-z][a-z0-9]{1,3}|(?:~|\.{0,2})/\S+|[a-z]:\\.*|\S+/\S+/\S*",
    re.IGNORECASE,
)
LONGEST_PATH = 1024


def read_transcript(
    source: str | os.PathLike[str] | bytes,
    *,
    punctuate: bool = True,
    speakers: Mapping[str, str] | None = None,
    replacements: Mapping[str, str] | None = None,
    speech_model: str = SPEECH_MODEL,
) -> Transcript:
    """Read a transcript or a recording from a path, from standard input ("-") or from a file's bytes.

    `speakers` renames speakers and `replacements` corrects misheard words. English text that lacks punctuation is
    given it, except in this project's own JSON, whose utterances stay as they are.
    """
    content = source if isinstance(source, bytes) else sys.stdin.buffer.read() if source == "-" else Path(source)
    path = content if isinstance(content, Path) else None
    if path and (path.is_fifo() or path.is_char_device()):  # can be read only once
        content = path.read_bytes()
    head = _head(content)
    if is_audio(head):
        name = str(path or "recording")
        heard = json.dumps(transcribe(content, name, speech_model))
        transcript = readers.parse_transcript(heard, name, speakers=speakers, replacements=replacements)
        transcript = replace(transcript, id=Path(name).stem)
    else:
        transcript = readers.read_transcript(content, speakers=speakers, replacements=replacements)
    return _punctuated(transcript) if punctuate and b'"format_version"' not in head else transcript


def as_transcript(source: Any, **options: Any) -> Transcript:
    """A Transcript from a path, a transcript's text, bytes, a dict, a list of utterances, a Transcript or a Summary.

    A string is a path if it is one line and either exists or looks like a file name. The options are those of
    `read_transcript`. Utterances that are given one by one keep their indices, and are not punctuated.
    """
    if isinstance(source, str) and not _is_path(source):
        return read_transcript(source.encode(errors="replace"), **options)
    if isinstance(source, str | os.PathLike | bytes):
        return read_transcript(source, **options)
    if isinstance(source, Summary):
        source = source.transcript
    if isinstance(source, Transcript):
        return source
    if isinstance(source, Sequence):
        source = [item.to_dict() if isinstance(item, Utterance) else item for item in source]
    elif not isinstance(source, Mapping):
        raise InputError(f"expected a path, text, utterances or a Transcript, found {type(source).__name__}")
    return readers.transcript_from_data(source)


def _is_path(text: str) -> bool:
    if "\n" in text or len(text) > LONGEST_PATH:
        return False
    # Unlike Path.exists, this does not raise on a sentence too long for a file name.
    return text == "-" or os.path.exists(text) or FILE_NAME.fullmatch(text) is not None  # noqa: PTH110


def _head(content: Path | bytes) -> bytes:
    if isinstance(content, bytes):
        return content[:64]
    try:
        with content.open("rb") as file:
            return file.read(64)
    except OSError as error:
        raise InputError(f"{content}: {str(error.strerror).lower()}") from None


def _punctuated(transcript: Transcript) -> Transcript:
    return punctuate_transcript(transcript) if is_english(transcript) else transcript
