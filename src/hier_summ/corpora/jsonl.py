"""Corpora in this project's JSON shape, and folders of transcripts with their summaries beside them."""

import gzip
import io
import json
import logging
import re
import zlib
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any, TypeVar

from hier_summ.corpora.summary_text import parse_summary
from hier_summ.errors import InputError, naming
from hier_summ.readers import decode, read_transcript
from hier_summ.readers.files import MAX_BYTES, read_bytes
from hier_summ.storage import staged
from hier_summ.summary import Sentence, Summary
from hier_summ.transcript import UTTERANCE_LABELS, Transcript

SUFFIXES = (".jsonl", ".jsonl.gz", ".json", ".json.gz")
SUMMARY_FILE = re.compile(r"(.+)\.summary\.(?:txt|md)", re.IGNORECASE)
SPLITS = {"train", "validation", "test"}
BLOCK_SIZE = 50_000_000  # characters
VISIBLE = re.compile(r"[^\s\ufeff]")  # files that were joined keep their byte-order marks
# What a value that is not valid takes up: its line or, if it opens with a lone bracket, the indented lines below.
BROKEN_VALUE = re.compile(r"[{\[][ \t]*\n(?:[ \t}\]].*\n?)*+|.*")

Parsed = TypeVar("Parsed")
Row = dict[str, Any]
logger = logging.getLogger(__name__)


def read_corpus(path: str | Path) -> list[Summary]:
    """The meetings of a .jsonl, .jsonl.gz or .json file, of a folder, or of standard input for "-".

    A folder holds such files, or transcripts in any format with a NAME.summary.txt or .md beside each.
    """
    return list(read_meetings(path, Summary.from_dict))


def read_transcripts(path: str | Path) -> Iterator[Transcript]:
    """A corpus's transcripts alone. Its labels are not read, so they may be broken."""
    return read_meetings(path, lambda row: Transcript.from_dict(row_without_labels(row)), summary_files=False)


def without_labels(transcript: Transcript) -> Transcript:
    blank: dict[str, Any] = dict.fromkeys(UTTERANCE_LABELS)
    utterances = tuple(replace(each, **blank) for each in transcript.utterances)
    return replace(transcript, utterances=utterances)


def write_corpus(summaries: Iterable[Summary], path: str | Path) -> int:
    """Write a meeting a line, compressed if the name ends in .gz, and return how many there were."""
    count = 0
    with (
        staged(path) as draft,
        gzip.GzipFile(draft, "wb", 6, mtime=0) if _is_packed(draft) else draft.open("wb") as file,
    ):
        for summary in summaries:
            file.write(f"{json.dumps(summary.to_dict(), ensure_ascii=False)}\n".encode())
            count += 1
    return count


def read_meetings(path: str | Path, parse: Callable[[Row], Parsed], summary_files: bool = True) -> Iterator[Parsed]:
    """Apply `parse` to each meeting's JSON object, adding the file and line to any InputError."""
    for place, row in read_rows(path, summary_files):
        if isinstance(row, InputError):
            raise row
        with naming(place):
            meeting = parse(row)
        yield meeting


def read_rows(path: str | Path, summary_files: bool = True) -> Iterator[tuple[str, Row | InputError]]:
    """Each meeting's place and JSON object. For a line that holds none, an error is yielded and reading goes on."""
    rows = _folder_rows(Path(path), summary_files) if Path(path).is_dir() else _file_rows(Path(path))
    place = None
    for place, default_id, row in rows:
        if isinstance(row, dict):
            yield place, row if row.get("id") is not None else row | {"id": default_id}
        elif isinstance(row, InputError):
            yield place, row
        else:
            yield place, InputError(f"{place}: expected a meeting as a JSON object, found {row!r:.40}")
    if place is None:
        raise InputError(f"{path}: holds no meetings; expected JSON lines, or transcripts with a NAME.summary.txt each")


def row_without_labels(row: Row) -> Row:
    """A meeting's JSON object with its utterances' labels blanked, valid or not."""
    utterances, blank = row.get("utterances"), dict.fromkeys(UTTERANCE_LABELS)
    if not isinstance(utterances, list):
        return row
    return row | {"utterances": [each | blank if isinstance(each, dict) else each for each in utterances]}


def _is_packed(path: Path) -> bool:
    return path.suffix.lower() == ".gz"


def _stem(path: Path) -> str:
    return Path(path.stem).stem if _is_packed(path) else path.stem


def _open(path: Path) -> gzip.GzipFile | io.BufferedReader:
    if str(path) == "-":
        return io.BufferedReader(io.BytesIO(read_bytes("-")))
    return gzip.open(path) if _is_packed(path) else path.open("rb")


def _blocks(path: Path) -> Iterator[str]:
    """A JSON file's text. JSON lines come in blocks of whole lines, so the size limit applies to a block of them."""
    size = BLOCK_SIZE if ".jsonl" in path.name.lower() else MAX_BYTES
    try:
        with _open(path) as file:
            text = io.TextIOWrapper(file, json.detect_encoding(file.peek(4)[:4]))
            while block := text.read(size):
                block += text.readline(MAX_BYTES + 1 - len(block))
                if len(block) > MAX_BYTES:
                    raise InputError(f"{path}: is over {MAX_BYTES // 10**6} MB; use .jsonl, with a meeting a line")
                yield block
    except UnicodeError:
        raise InputError(f"{path}: is not JSON in UTF-8 or UTF-16; if it is text, save it as UTF-8") from None
    except (OSError, EOFError, zlib.error) as error:
        raise InputError(f"{path}: cannot be read: {getattr(error, 'strerror', None) or error}") from None


def _json_values(path: Path) -> Iterator[tuple[int, Any]]:
    """Each JSON value, or an InputError in its stead, and the line where it starts. A value may take many lines."""
    line, decoder = 1, json.JSONDecoder()
    for text in _blocks(path):
        start = end = 0
        while visible := VISIBLE.search(text, end):
            line += text.count("\n", start, visible.start())
            start = visible.start()
            try:
                value, end = decoder.raw_decode(text, start)
            except json.JSONDecodeError as error:
                fault = line + text[start : error.pos + 1].rstrip().count("\n")
                origin = f" of the value that starts on line {line}" if fault != line else ""
                value = InputError(f"{path}: line {fault}{origin}: not valid JSON: {error.msg}")
            except (RecursionError, ValueError):
                value = InputError(f"{path}: line {line}: is nested too deeply, or has too long a number")
            if isinstance(value, InputError):
                end = next(BROKEN_VALUE.finditer(text, start)).end()
            yield line, value
        line += text.count("\n", start)


def _file_rows(path: Path) -> Iterator[tuple[str, str, Any]]:
    """The place, default id and JSON value of each meeting."""
    count = 0
    for line, value in _json_values(path):
        is_list = isinstance(value, list)
        for number, row in enumerate(value if is_list else [value], start=1):
            count += 1
            place = f"{path}: line {line}" + (f", meeting {number} of the list" if is_list else "")
            yield place, _stem(path) + (f"-{count}" if count > 1 else ""), row


def _folder_rows(folder: Path, summary_files: bool) -> Iterator[tuple[str, str, Any]]:
    # Editors and file managers leave hidden files and lock files behind.
    files = sorted(path for path in folder.iterdir() if path.is_file() and not path.name.startswith((".", "~$")))
    summaries: dict[str, list[Path]] = defaultdict(list)
    others: dict[str, list[Path]] = defaultdict(list)
    for path in files:
        match = SUMMARY_FILE.fullmatch(path.name)
        (summaries[match[1]] if match else others[_stem(path)]).append(path)
    if len(splits := sorted(SPLITS & others.keys() - summaries.keys())) > 1:
        raise InputError(f"{folder}: holds the splits {', '.join(splits)}, which must not be mixed; name one file")
    for name in sorted(summaries.keys() | others.keys()):
        if name in summaries:
            transcript, summary = _pair(summaries[name], others[name])
            sentences = _read_summary(summary) if summary_files else ()
            yield str(transcript), name, Summary(replace(read_transcript(transcript), id=name), sentences).to_dict()
            continue
        for path in others[name]:
            if path.name.lower().endswith(SUFFIXES):
                yield from _file_rows(path)
            else:
                logger.warning("%s: left out, as there is no %s.summary.txt beside it", path, name)


def _read_summary(path: Path) -> tuple[Sentence, ...]:
    if sentences := parse_summary(decode(read_bytes(path), str(path))):
        return sentences
    raise InputError(f"{path}: has no sentences")


def _pair(summaries: list[Path], transcripts: list[Path]) -> tuple[Path, Path]:
    if len(summaries) > 1:
        raise InputError(f"{summaries[0]}: {summaries[1].name} summarizes the same meeting; keep one")
    if len(transcripts) != 1:
        found = ", ".join(path.name for path in transcripts) or "none"
        raise InputError(f"{summaries[0]}: needs one transcript of the same name beside it, found {found}")
    return transcripts[0], summaries[0]
