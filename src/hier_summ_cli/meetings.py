"""Finding the meetings in the files, folders and corpora named on the command line."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

from hier_summ.corpora.jsonl import read_rows, row_without_labels
from hier_summ.errors import InputError
from hier_summ.readers.corrections import plain_form
from hier_summ.reading import SUFFIXES, as_transcript
from hier_summ.transcript import FORMAT_VERSION, Transcript

CORPUS_SUFFIXES = (".jsonl", ".jsonl.gz")
MOST_BAD_LINES = 20  # in a row; beyond that the file is something else than a corpus
REPORT_MARK = ".minutes"  # in the name of a report that lies among its inputs, so that the next run passes it over


@dataclass(frozen=True)
class Meeting:
    """A meeting that is read only by the process that summarizes it."""

    name: str  # for messages
    stem: str  # for the name of its report
    read: Callable[[], Transcript]
    in_corpus: bool = False


def is_corpus(file: str) -> bool:
    return file.lower().endswith(CORPUS_SUFFIXES)


def list_folder(folder: Path) -> tuple[list[str], list[str]]:
    """The files under a folder that are to be read, and those whose suffix is unknown.

    Hidden files, Word's lock files and earlier reports are in neither list.
    """
    files = [
        path
        for path in sorted(folder.rglob("*"))
        if path.is_file()
        and not any(part.startswith((".", "~$")) for part in path.relative_to(folder).parts)
        and not path.stem.endswith(REPORT_MARK)
    ]
    known = {path: path.name.lower().endswith(SUFFIXES) for path in files}
    return [str(path) for path in files if known[path]], [str(path) for path in files if not known[path]]


def find_meetings(files: Sequence[str], speakers: Mapping[str, str], **options: Any) -> Iterator[Meeting]:
    """A meeting for each file, and for each line of a corpus. A fault is raised when its meeting is read."""

    def read(source: Any) -> Transcript:
        if len(files) == 1 and not is_corpus(files[0]):
            return as_transcript(source, speakers=speakers, **options)
        # Among several meetings, a speaker to be renamed need not be in each.
        transcript = as_transcript(source, **options)
        present = {plain_form(utterance.speaker or "") for utterance in transcript.utterances} if speakers else ()
        return as_transcript(
            transcript, speakers={old: new for old, new in speakers.items() if plain_form(old) in present}
        )

    for file in files:
        whole = Meeting(file, Path(file).stem, partial(read, Path(file)))
        if file == "-":
            yield Meeting("standard input", Transcript.id, partial(read, file))
        elif is_corpus(file):
            yield from _corpus_meetings(whole, read)
        else:
            yield whole


def _corpus_meetings(whole: Meeting, read: Callable[[Any], Transcript]) -> Iterator[Meeting]:
    number = last_good = 0
    try:
        for number, (_, row) in enumerate(read_rows(whole.name), 1):
            if isinstance(row, InputError):
                if number - last_good > MOST_BAD_LINES:
                    raise row
                yield replace(whole, read=partial(_fail, row))
            elif not last_good and "utterances" not in row and "text" in row:  # one meeting, with an utterance a line
                yield whole
                return
            else:
                last_good, name = number, f"{whole.name}: meeting {number} ({row['id']!s:.80})"
                yield Meeting(name, str(row["id"]), partial(read, _without_labels(row)), in_corpus=True)
    except InputError as error:
        fault = InputError(f"{error}; the rest of the file was not read") if number else error
        yield replace(whole, read=partial(_fail, fault))


def _without_labels(row: dict[str, Any]) -> dict[str, Any]:
    """The meeting as given. The version makes the readers take it for our own shape, and so keep its indices."""
    return {"format_version": FORMAT_VERSION} | row_without_labels(row)


def _fail(error: Exception) -> Transcript:
    raise error
