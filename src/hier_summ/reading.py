"""From whatever a user has to a Transcript: text formats, recordings and Python data, punctuated where need be."""

import json
import logging
import os
import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from hier_summ import punctuation, readers
from hier_summ.audio import SPEECH_MODEL, is_audio, transcribe
from hier_summ.errors import InputError
from hier_summ.language import is_english
from hier_summ.readers.files import read_bytes
from hier_summ.readers.fragments import sentences_of
from hier_summ.readers.saved import is_saved_json, read_listed
from hier_summ.summary import Summary
from hier_summ.transcript import Transcript, Utterance

# The usual suffixes. They pick files out of a folder; a file's format is always told from its content.
SUFFIXES = (
    *(".vtt", ".srt", ".sbv", ".txt", ".md", ".docx", ".json", ".jsonl", ".jsonl.gz", ".csv", ".tsv", ".ctm", ".stm"),
    *(".wav", ".mp3", ".m4a", ".aac", ".ogg", ".opus", ".flac", ".wma", ".mp4", ".mov", ".webm", ".mkv"),
)
FILE_NAME = re.compile(r"\S*[^\s.]\.[a-z][a-z0-9]{1,3}|(?:~|\.{0,2})/\S+|[A-Za-z]:\\.*|\S+/\S+/\S*")
LONGEST_PATH = 1024
LONGEST_GIVEN_UTTERANCE = 500  # words. An utterance yields at most one line, so a longer one would be mostly lost.
INDEXED_KEYS = frozenset(("format_version", "summary", "topics"))  # a meeting with one is never split

logger = logging.getLogger(__name__)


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
    given it, except in JSON that gives its utterances one by one.
    """
    name = Transcript.id if isinstance(source, bytes) else "standard input" if source == "-" else os.fspath(source)
    content = source if isinstance(source, bytes) else _content(source)
    corrections = {"speakers": speakers, "replacements": replacements}
    if isinstance(content, Path) or is_audio(content):
        transcript = readers.transcript_from_data(transcribe(content, name, speech_model), name, **corrections)
    else:
        transcript = readers.read_transcript(content, name=name, **corrections)
        if saved := _saved_json(content):
            return _as_given(transcript, saved, name, punctuate)
    return _punctuated(transcript) if punctuate else transcript


def as_transcript(source: Any, **options: Any) -> Transcript:
    """A Transcript from a path, a transcript's text, bytes, a dict, a list of utterances, a Transcript or a Summary.

    A string is a path if it is one line and either exists or looks like a file name. The options are those of
    `read_transcript`. Utterances that are given one by one keep their indices, unless one is a whole speech.
    """
    if isinstance(source, str) and not is_path(source):
        return read_transcript(source.encode(errors="replace"), **options)
    if isinstance(source, str | os.PathLike | bytes):
        return read_transcript(source, **options)
    corrections: dict[str, Any] = {name: options.get(name) for name in ("speakers", "replacements")}
    if isinstance(source, Summary):
        source = source.transcript
    if isinstance(source, Transcript):
        return readers.correct_transcript(source, **corrections)
    if isinstance(source, Sequence):
        source = [item.to_dict() if isinstance(item, Utterance) else item for item in source]
    elif not isinstance(source, Mapping):
        raise InputError(f"expected a path, text, utterances or a Transcript, found {type(source).__name__}")
    transcript = readers.transcript_from_data(source, **corrections)
    punctuate = options.get("punctuate", True)
    if is_saved_json(source) or read_listed(source) is not None:
        return _as_given(transcript, source, transcript.id, punctuate)
    return _punctuated(transcript) if punctuate else transcript


def is_path(text: str) -> bool:
    if "\n" in text or len(text) > LONGEST_PATH:
        return False
    # Unlike Path.exists, this does not raise on a sentence too long for a file name.
    if text == "-" or os.path.exists(text):  # noqa: PTH110
        return True
    return (text.lower().endswith(SUFFIXES) and ": " not in text) or FILE_NAME.fullmatch(text) is not None


def _content(source: str | os.PathLike[str]) -> Path | bytes:
    """A file's bytes; but the path of a recording, which may be far larger than any transcript."""
    if source == "-":
        return read_bytes("-")
    path = Path(source)
    with suppress(OSError):  # read_bytes words the error
        if path.is_file():  # a pipe can be read only once
            with path.open("rb") as file:
                if is_audio(file.read(16)):
                    return path
    return read_bytes(path)


def _saved_json(data: bytes) -> Mapping[str, Any] | None:
    """The meeting, if the file is JSON in this project's shape."""
    try:
        value = json.loads(data, strict=False)
    except ValueError:
        return None
    return next(filter(is_saved_json, value if isinstance(value, list) else [value]), None)


def _as_given(transcript: Transcript, data: Any, name: str, punctuate: bool) -> Transcript:
    """Utterances given one by one stay as they are, unless one is so long that they must be turns, as in a text."""
    longest = max(len(utterance.text.split()) for utterance in transcript.utterances)
    if longest <= LONGEST_GIVEN_UTTERANCE or (isinstance(data, Mapping) and INDEXED_KEYS & data.keys()):
        return transcript
    logger.warning("%s: an utterance has %d words, so all were split into sentences and renumbered", name, longest)
    sentences = tuple(sentence for utterance in transcript.utterances for sentence in sentences_of([utterance]))
    transcript = replace(transcript, utterances=sentences)
    return _punctuated(transcript) if punctuate else transcript


def _punctuated(transcript: Transcript) -> Transcript:
    return punctuation.punctuate_transcript(transcript) if is_english(transcript) else transcript
