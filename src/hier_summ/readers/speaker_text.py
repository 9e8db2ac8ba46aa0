"""Text as people type it and as tools export it: with or without names, times, a header and a footer."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import pairwise

from hier_summ.errors import InputError
from hier_summ.readers.fragments import Break, Fragment
from hier_summ.readers.labels import Label, Line, written_labels
from hier_summ.readers.layout import document_lines, is_direction
from hier_summ.readers.names import FIELD, SECTION, Likeness, likeness
from hier_summ.readers.sentences import is_finished, is_open
from hier_summ.readers.speakers import attribute, find_labels
from hier_summ.readers.times import WHEN, count_from_first, match_times, seconds

ENCLOSED_TIME = re.compile(rf"[\[(]\s?{WHEN}\s?[\])]\s*(?:[-–—|:](?:\s+|$))?")
BARE_TIME = re.compile(rf"{WHEN}(?:\s*[-–—|:](?:\s+|$)|\s+|$)")
AMOUNT_OF_TIME = re.compile(r"(?:\d+ [a-z]+ )++\D")  # "5 minutes is enough"
INLINE_TIME = re.compile(r"[\[(](\d\d:\d\d:\d\d(?:\.\d{1,3})?)[\])]")
SECTION_HEADING = re.compile(rf"(?:meeting |suggested |key )?(?:{SECTION}):?", re.IGNORECASE)
TRANSCRIPT_HEADING = re.compile(r"\W{0,3}(?:(?:Full|Meeting|FULL|MEETING) )?(?:[Tt]ranscript|TRANSCRIPT):?")
INLINE_NAME = re.compile(r"(?<=[.?!] )([^\s:.?!,]{1,20}(?: [^\s:.?!,]{1,20}){0,2}): ")
TAG = re.compile(r"[{<]\w{1,20}[}>]")  # such as <unk>
CODE_MARK = re.compile(r"[{}=<>\\|]|\w\(")
LONGEST_HEADER = 400  # words


def is_stamp(match: re.Match[str], others: int) -> bool:
    """Whether a time that opens a line cannot be speech, as "9:30 suits me" is."""
    rest = match.string[match.end() :]
    if match["start"].count(":") > 1:
        return True
    if rest[:1].islower():
        return False
    return "colon" in written_labels(rest) or (others > 1 and (not rest or likeness(rest[:80]) is Likeness.NAME))


def take_times(lines: Sequence[Line]) -> list[Line]:
    """Move times from the starts of lines into their fields. A time on a line of its own goes to the next line."""
    matches = (BARE_TIME.match(line.text) for line in lines)
    bare = {index: match for index, match in enumerate(matches) if match and not AMOUNT_OF_TIME.match(match.string)}
    regular = len(bare) * 4 >= len(lines) and len(bare) > 2
    kept, waiting = [], None
    for index, line in enumerate(lines):
        match = ENCLOSED_TIME.match(line.text)
        if index in bare and (regular or is_stamp(bare[index], len(bare))):
            match = bare[index]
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


def word_count(lines: Sequence[Line]) -> int:
    return sum(line.text.count(" ") + 1 for line in lines)


def after_transcript_heading(lines: list[Line]) -> list[Line]:
    """Tools put their own summary, agenda and list of attendees above a heading "Transcript"."""
    for index, line in enumerate(lines[:-1]):
        if index == 0 and line.text.lower() == "text":  # the header of a table with one column
            return lines[1:]
        if TRANSCRIPT_HEADING.fullmatch(line.text) and not (index and is_open(lines[index - 1].text)):
            above, below = lines[:index], lines[index + 1 :]
            sizes = [(len(find_labels(part)), word_count(part)) for part in (above, below)]
            return lines if sizes[0] > sizes[1] and (sizes[0][0] or sizes[0][1] > LONGEST_HEADER) else below
    return lines


def header_length(lines: Sequence[Line], first_label: int | None) -> int:
    """How many opening lines are a title, fields or an agenda. Other words before the first name or time are speech."""
    first_time = next((index for index, line in enumerate(lines[:12]) if line.start is not None), None)
    if first_label is None and first_time is None:
        return fields_length(lines)
    before = lines[: first_time if first_label is None else first_label]
    if word_count(before) > LONGEST_HEADER:
        return fields_length(before)
    if any(is_field(line) or line.bullet for line in before):
        return len(before)
    for index, line in enumerate(before):
        continued = index + 1 < len(before) and before[index + 1].text[0].islower()
        if continued or line.start is not None or not (is_title(line) or is_direction(line.text)):
            return index
    return len(before)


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


def spread_times(lines: Sequence[Fragment], label_lines: set[int | None]) -> None:
    """Give the later lines of a timed turn its time."""
    start = None
    for line in lines:
        if line.start is None and line.line not in label_lines:
            line.start = start
        start = line.start


def split_at_names(line: Line) -> list[Line]:
    """A dialogue that has lost its line breaks, a turn a line."""
    starts = [match.start() for match in INLINE_NAME.finditer(line.text) if likeness(match[1]) is Likeness.NAME]
    if not starts or not INLINE_NAME.match(f". {line.text[:60]}", 2):
        return [line]
    return [replace(line, text=line.text[start:end].strip()) for start, end in pairwise([0, *starts, None])]


def blank_repeated_names(lines: Sequence[Line], labels: Mapping[int, Label]) -> None:
    """Text copied from Teams or Slack has the name or its initials once more above each label."""
    for index, label in labels.items():
        echoes = (label.name, "".join(word[0] for word in label.name.split()))
        for above in range(index - 1, max(-1, index - 3), -1):
            if label.rest or above in labels or above - 1 in labels or lines[above].text not in echoes:
                break
            lines[above].text = ""


def check_is_prose(text: str) -> None:
    sample = TAG.sub("", text[:20_000])
    if not any(map(str.isalpha, sample)) or len(CODE_MARK.findall(sample)) > max(5, len(sample) // 50):
        raise InputError("does not look like a transcript: it holds numbers, code or markup rather than speech")


def read_speaker_text(raw_lines: Sequence[str]) -> list[Fragment]:
    lines = after_transcript_heading(take_times(list(document_lines(raw_lines))))
    if len(lines) <= 1:
        lines = [part for line in lines for part in split_at_names(line)]
    if not lines:
        return []
    labels = find_labels(lines)
    if len(labels) < 2:
        check_is_prose(" ".join(line.text for line in lines))
    first, last = header_length(lines, min(labels, default=None)), footer_start(lines, labels)
    openings = {lines[index + (not label.rest and index + 1 < len(lines))].line for index, label in labels.items()}
    blank_repeated_names(lines, labels)
    speech = attribute(lines[first:last], {index - first: label for index, label in labels.items()})
    speech = [line for line in speech if not line.heading and not is_direction(line.text)]
    parts: list[Fragment] = [part for line in speech for part in split_at_times(line)]
    spread_times(parts, openings)
    count_from_first(parts)
    return parts
