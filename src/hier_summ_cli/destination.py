"""Where reports go: one after another to standard output or a file, or each to its own file in a folder."""

import gzip
import os
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import chain, count, repeat
from pathlib import Path

from hier_summ.errors import InputError
from hier_summ.reports import FORMATS, render
from hier_summ.reports.data import render_json_line
from hier_summ.reports.display import printable
from hier_summ.storage import staged, write_text
from hier_summ.summary import Summary
from hier_summ_cli.meetings import REPORT_MARK, is_corpus
from hier_summ_cli.output import emit, refuse_to_overwrite

SUFFIX_FORMATS = {f".{name}": name for name in FORMATS} | {".htm": "html", ".markdown": "md"}
UNSAFE = re.compile(r'[/\\:*?"<>|]')
LONGEST_STEM = 200  # bytes; file systems allow 255


@dataclass(frozen=True)
class Destination:
    path: Path | None  # None is standard output
    format: str
    is_folder: bool
    json_lines: bool
    inputs: Sequence[str]
    mark: str = ""  # goes before the suffix of each file in a folder

    @classmethod
    def choose(
        cls, output: str | None, format: str | None, named: Sequence[str], inputs: Sequence[str]
    ) -> "Destination":
        """`named` is what the user typed, and `inputs` the files found there. Refuses what could not be written."""
        name = "" if output in (None, "-") else str(output)
        path = Path(name) if name else None
        format = format or _format_of(name)
        folders = [Path(each).resolve() for each in named if each != "-" and Path(each).is_dir()]
        several = len(named) > 1 or bool(folders)
        many = several or any(map(is_corpus, inputs))
        if path and _means_folder(name, several or (many and format != "json")):
            beside = path.resolve() in {Path(file).parent.resolve() for file in inputs if file != "-"}
            among_inputs = beside or any(map(path.resolve().is_relative_to, folders))
            return cls(path, format, True, False, inputs, REPORT_MARK if among_inputs else "")
        if many and format == "html":
            raise InputError("an HTML page holds one meeting; name a folder for the pages, as in -o minutes/")
        refuse_to_overwrite(path, ("/dev/stdin" if file == "-" else file for file in inputs))
        return cls(path, format, False, format == "json" and (many or is_corpus(name)), inputs)

    def render(self, summary: Summary) -> str:
        return render_json_line(summary) if self.json_lines else render(summary, self.format)

    @contextmanager
    def open(self) -> Iterator[Callable[[str, str], None]]:
        """Yield a function that takes a meeting's stem and report. A single file appears at the end, if not empty."""
        if self.path and self.is_folder:
            names = FileNames(self.path, f"{self.mark}.{self.format}", self.inputs)
            yield lambda stem, report: write_text(names.take(stem), report)
            return
        gaps = chain([""], repeat("" if self.json_lines else "\n"))
        if not self.path:
            yield lambda stem, report: emit(next(gaps) + report, None)
            return
        reports: list[str] = []
        yield lambda stem, report: reports.append(next(gaps) + report)
        if reports and self.path.suffix.lower() == ".gz":
            with staged(self.path) as draft:
                draft.write_bytes(gzip.compress("".join(reports).encode()))
        elif reports:
            write_text(self.path, "".join(reports))


def _format_of(output: str) -> str:
    suffix = Path(output).suffix.lower()
    if suffix in (".pdf", ".doc", ".docx", ".odt", ".rtf"):
        raise InputError(f"{output}: cannot write {suffix} files; the formats are {', '.join(FORMATS)}")
    return "json" if is_corpus(output) else SUFFIX_FORMATS.get(suffix, "md")


def _means_folder(output: str, many: bool) -> bool:
    path, slash = Path(output), output.endswith(("/", os.sep))
    if slash and path.is_file():
        raise InputError(f"{path}: is a file, not a folder")
    return slash or path.is_dir() or (many and not path.suffix and not path.exists())


class FileNames:
    """Names for the reports in a folder, which differ from each other and from every input."""

    def __init__(self, folder: Path, suffix: str, inputs: Sequence[str]) -> None:
        self.folder, self.suffix = folder, suffix
        self.taken = {self._identity(Path(file)) for file in inputs}

    def take(self, stem: str) -> Path:
        # A corpus's ids may hold anything, such as slashes.
        safe = UNSAFE.sub("_", printable(stem)).encode()[:LONGEST_STEM].decode(errors="ignore").strip(". ") or "meeting"
        paths = (self.folder / f"{safe}{f'-{number}' if number > 1 else ''}{self.suffix}" for number in count(1))
        path = next(path for path in paths if self._identity(path) not in self.taken)
        self.taken.add(self._identity(path))
        return path

    @staticmethod
    def _identity(path: Path) -> str:
        """Without case, as on macOS and Windows. Links are resolved, because writing would follow them."""
        return str(path.resolve()).casefold()
