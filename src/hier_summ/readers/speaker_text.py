"""Text as people type it and as tools export it: with or without names, times, a header and a footer."""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace

from hier_summ.errors import InputError
from hier_summ.readers.fragments import Break, Fragment
from hier_summ.readers.labels import Line, written_labels
from hier_summ.readers.layout import document_lines, is_direction
from hier_summ.readers.names import FIELD, SECTION
from hier_summ.readers.sentences import is_finished
from hier_summ.readers.speakers import attribute, find_labels
from hier_summ.readers.times import WHEN, count_from_first, match_times, seconds

ENCLOSED_TIME = re.compile(rf"[\[(]\s?{WHEN}\s?[\])]\s*(?:[-–—|:](?:\s+|$))?")
BARE_TIME = re.compile(rf"{WHEN}(?:\s*[-–—|:](?:\s+|$)|\s+|$)")
INLINE_TIME = re.compile(r"[\[(](\d\d:\d\d:\d\d(?:\.\d{1,3})?)[\])]")
SECTION_HEADING = re.compile(rf"(?:meeting |suggested |key )?(?:{SECTION}):?", re.IGNORECASE)
TRANSCRIPT_HEADING = re.compile(r"\W{0,3}(?:(?:Full|Meeting|FULL|MEETING) )?(?:[Tt]ranscript|TRANSCRIPT):?")
CODE_MARK = re.compile(r"[{}=<>_\\|]")
LONGEST_HEADER = 400  # words


def take_times(lines: Sequence[Line]) -> list[Line]:
    """Move times from the starts of lines into their fields. A time on a line of its own goes to the next line."""
    bare = {index: match for index, line in enumerate(lines) if (match := BARE_TIME.match(line.text))}
    # "9:30 suits me" is speech, unless lines regularly start with a time.
    regular = len(bare) > 1 and len(bare) * 4 >= len(lines)
    kept, waiting = [], None
    for index, line in enumerate(lines):
        match = ENCLOSED_TIME.match(line.text)
        if not match and (match := bare.get(index)) and not regular:
            rest = line.text[match.end() :]
            precise = match["end"] or match["start"].count(":") > 1
            if not (
                precise or (not rest and len(bare) > 1) or "colon" in written_labels(rest) and not rest[0].islower()
            ):
                match = None
        if match:
            line.start, line.end = match_times(match)
            line.text, line.gap = line.text[match.end() :], Break.NONE
        elif waiting:
            line.start, line.end, line.gap = waiting.start, waiting.end, Break.NONE
        waiting = None if line.text else line
        if line.text:
            kept.append(line)
    return kept


def is_field(line: Line) -> bool:
    name, colon, _ = line.text[:40].partition(":")
    return bool(FIELD.fullmatch(name.strip()) if colon else SECTION_HEADING.fullmatch(name) and name[0].isupper())


def is_title(line: Line) -> bool:
    return line.heading or (line.text.count(" ") < 16 and not is_finished(line.text) and not line.text[0].islower())


def after_transcript_heading(lines: list[Line]) -> list[Line]:
    """Tools put their own summary, agenda and list of attendees above a heading "Transcript"."""
    for index, line in enumerate(lines[:-1]):
        if TRANSCRIPT_HEADING.fullmatch(line.text):
            mid_speech = index > 0 and len(find_labels(lines[:index])) > len(find_labels(lines[index + 1 :]))
            return lines if mid_speech else lines[index + 1 :]
    return lines


def header_length(lines: Sequence[Line], first_label: int | None) -> int:
    """How many opening lines are a title, fields or an agenda."""
    if first_label is not None:
        before = lines[:first_label]
        has_title = is_title(lines[0]) and not (first_label > 1 and lines[1].text[0].islower())
        if not has_title and not any(map(is_field, before)):
            return 0  # speech, before anybody is named
        words = [line.text.count(" ") + 1 for line in lines]
        if sum(words[:first_label]) <= max(LONGEST_HEADER, sum(words) // 10):
            return first_label
    first_time = next((index for index, line in enumerate(lines) if line.start is not None), 0)
    if (
        first_time < 12
        and not any(is_finished(line.text) for line in lines[:first_time])
        and is_title(lines[0])
        and first_time
    ):
        return first_time
    return fields_length(lines)


def fields_length(lines: Sequence[Line]) -> int:
    """The length of a header in a file that names nobody: up to the last of its fields, with their lists."""
    length = 0
    for index, line in enumerate(lines[:-1]):
        listed = line.bullet or line.text[0].isdigit() or (lines[index - 1].text[-1] == ":" and is_title(line))
        if (is_field(line) and not is_finished(line.text)) or (length == index > 0 and listed):
            length = index + 1
        elif not is_title(line) or index > length + 3:
            break
    return length


def footer_start(lines: Sequence[Line], labels: Collection[int]) -> int:
    """Where notes begin that follow the last speaker, under a heading such as "Action items"."""
    last_label = max((index for index in labels if not lines[index].bullet), default=len(lines))
    for index, line in enumerate(lines[last_label + 1 :], last_label + 1):
        set_off = line.heading or line.gap is Break.FIRM or is_finished(lines[index - 1].text)
        if set_off and SECTION_HEADING.fullmatch(line.text) and line.text[0].isupper() and line.start is None:
            return index
    return len(lines)


def split_at_times(line: Line) -> Iterator[Line]:
    """Cut a paragraph at the times that Descript and Sonix put between its words."""
    first, *rest = INLINE_TIME.split(line.text)
    yield replace(line, text=first, end=None) if rest else line
    for time, text in zip(rest[::2], rest[1::2], strict=True):
        yield Line(text, line.speaker, seconds(time), line=line.line)


def spread_times(lines: Sequence[Line], label_lines: set[int | None]) -> None:
    """Give the later lines of a timed turn its time."""
    start = None
    for line in lines:
        if line.start is None and line.line not in label_lines:
            line.start = start
        start = line.start


def read_speaker_text(raw_lines: Sequence[str]) -> list[Fragment]:
    lines = after_transcript_heading(take_times(list(document_lines(raw_lines))))
    if not lines:
        return []
    labels = find_labels(lines)
    if not labels:
        check_is_prose(" ".join(line.text for line in lines))
    first, last = header_length(lines, min(labels, default=None)), footer_start(lines, labels)
    openings = {lines[index + (not label.rest and index + 1 < len(lines))].line for index, label in labels.items()}
    speech = attribute(lines[first:last], {index - first: label for index, label in labels.items()})
    parts = [
        part for line in speech if not line.heading and not is_direction(line.text) for part in split_at_times(line)
    ]
    spread_times(parts, openings)
    count_from_first(parts)
    return list(parts)


def check_is_prose(text: str) -> None:
    sample = text[:20_000]
    if not any(map(str.isalpha, sample)) or len(CODE_MARK.findall(sample)) > max(5, len(sample) // 50):
        raise InputError("does not look like a transcript: it holds numbers, code or markup rather than speech")
