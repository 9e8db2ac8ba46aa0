"""A row for each stretch of speech: CSV, TSV, and tables in Word or Markdown."""

import csv
import re
from collections.abc import Iterator, Sequence
from itertools import product
from statistics import mean
from typing import NamedTuple

from hier_summ.errors import InputError
from hier_summ.readers.fields import Fields, Time, find_fields
from hier_summ.readers.fragments import Break, Fragment
from hier_summ.readers.labels import Line
from hier_summ.readers.layout import is_direction, is_notice, plain
from hier_summ.readers.names import Likeness, likeness
from hier_summ.readers.speakers import attribute, find_labels
from hier_summ.readers.times import MISSING, WHEN, count_from_first, scale_milliseconds, seconds

DELIMITERS = "\t,;|"
HEAD = 40  # lines among which the header row is sought
NUMBER = re.compile(r"\d{1,15}(?:[.,]\d{1,20})?(?:[eE][-+]?\d{1,2})?")
GROUPED = re.compile(r"\d{1,3}(?:([.,'’ \xa0\u202f])\d{3})(?:\1\d{3}){0,3}(?:[.,]\d{1,9})?")
RANGE = re.compile(rf"[\[(]?{WHEN}[\])]?")

Row = tuple[int, list[str]]  # the line on which it starts, and its cells


class Table(NamedTuple):
    delimiter: str
    first_line: int  # the index of the first line after the header
    columns: list[str]
    fields: Fields


def cells(line: str, delimiter: str) -> list[str]:
    return [cell.strip() for cell in next(csv.reader([line[:20_000]], delimiter=delimiter, skipinitialspace=True), [])]


def find_table(lines: Sequence[str]) -> Table | None:
    """The table's shape, from its header row or else from what its columns hold."""
    head = [(index, line[:20_000]) for index, line in enumerate(lines[: HEAD * 3]) if line.strip()][:HEAD]
    for (place, (index, line)), delimiter in product(enumerate(head), DELIMITERS):
        columns = [cell.strip("*") for cell in cells(line, delimiter)] if delimiter in line else []
        fields, below = find_fields(tuple(columns)), [row for _, row in head[place + 1 :]]
        known = sum(map(bool, fields))
        if not known or max(map(len, columns)) > 40 or line.rstrip()[-1] in ".?!":
            continue
        if sum(delimiter in row for row in below) * 3 < len(below) or (
            known < 2 and not is_machine_written([line], delimiter)
        ):
            continue
        if fields.texts and (known > 1 or place == 0):
            return Table(delimiter, index + 1, columns, fields)
        if known > 1 and (table := guess_table(head[place:], delimiter)):
            return table
    return next(filter(None, (guess_table(head, delimiter) for delimiter in DELIMITERS)), None)


def is_machine_written(lines: Sequence[str], delimiter: str) -> bool:
    """Whether no comma or semicolon is followed by a space, as one in a sentence would be."""
    return delimiter in "\t|" or not any(f"{delimiter} " in re.sub('"[^"]*"', "", line) for line in lines)


def guess_table(head: Sequence[tuple[int, str]], delimiter: str) -> Table | None:
    """A table whose header is missing or in words that we do not know."""
    rows = [cells(line, delimiter) for _, line in head]
    if len(rows) < 2 or len(rows[0]) < 2 or any(len(row) != len(rows[0]) or ": " in f"{row[0]} " for row in rows[1:]):
        return None
    body = list(zip(*rows[1:], strict=True))
    roles, machine_written = column_roles(body), is_machine_written([line for _, line in head], delimiter)
    if "text" not in roles and machine_written and delimiter != "|" and len(rows) > 2:
        raise InputError(f"is a table without a column of speech, such as 'text': it has {', '.join(rows[0]):.80}")
    has_speakers = "speaker" in roles and machine_written and (delimiter == "\t" or len(rows) > 3)
    if "text" not in roles or not ("start" in roles or has_speakers):
        return None
    first = dict(zip(roles, rows[0], strict=True))
    if "start" in roles:
        has_header = not is_time(first["start"])
    else:
        has_header = first["text"].isalpha() and first["speaker"] not in body[roles.index("speaker")]
    return Table(delimiter, head[0][0] + has_header, roles, find_fields(tuple(roles)))


def column_roles(columns: Sequence[Sequence[str]]) -> list[str]:
    """For each column "start", "end", "speaker", "text", or "" if it is none of them."""
    times = [index for index, column in enumerate(columns) if all(map(is_time, column))]
    lengths = {
        index: mean(len(cell.split()) for cell in column) for index, column in enumerate(columns) if index not in times
    }
    wordy = [index for index in lengths if lengths[index] >= 2.5 and not is_names(columns[index])]
    roles = dict(zip((index for index in times if not is_counter(columns[index])), ("start", "end"), strict=False))
    roles |= dict(
        zip((index for index in lengths if index not in wordy and is_names(columns[index])), ("speaker",), strict=False)
    )
    if len(wordy) == 1:  # with two, there is no telling which is the speech
        roles[wordy[0]] = "text"
    return [roles.get(index, "") for index in range(len(columns))]


def is_names(column: Sequence[str]) -> bool:
    names = set(filter(None, column))
    return bool(names) and all(likeness(name) >= Likeness.ODD and not name.endswith((".", "?")) for name in names)


def is_time(cell: str) -> bool:
    return bool(NUMBER.fullmatch(cell) or RANGE.fullmatch(cell))


def is_counter(column: Sequence[str]) -> bool:
    return len(column) > 1 and all(
        cell.isdecimal() and int(cell) - index == int(column[0]) for index, cell in enumerate(column)
    )


def read_rows(lines: Sequence[str], table: Table) -> Iterator[Row]:
    body = lines[table.first_line :]
    # Whisper's TSV and Markdown's tables quote nothing, so there a quotation mark is part of the speech.
    quoted = table.delimiter in ",;" or is_quoted(body, table.delimiter)
    reader = csv.reader(
        (line + "\n" for line in [*body, "", "\0"]),
        delimiter=table.delimiter,
        quoting=csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE,
        skipinitialspace=True,
    )
    number = table.first_line + 1
    try:
        for row in reader:
            if row == ["\0"]:
                return
            yield number, [cell.strip() for cell in row] if not (row and "\0" in row[-1]) else []
            last, number = number, table.first_line + reader.line_num + 1
    except csv.Error as error:
        raise InputError(f"line {number}: {error}") from None
    raise InputError(f"is cut off, or a quotation mark that opens on line {last} is never closed")


def is_quoted(lines: Sequence[str], delimiter: str) -> bool:
    try:
        return all(True for _ in csv.reader((line + "\n" for line in lines), delimiter=delimiter, strict=True))
    except csv.Error:
        return False


def cell_time(cell: str, time: Time, grouped: bool, number: int) -> float | None:
    if cell.lower() in MISSING:
        return None
    if (match := GROUPED.fullmatch(cell)) and (grouped or not NUMBER.fullmatch(cell)):
        cell = cell.replace(match[1], "")
    if NUMBER.fullmatch(cell):
        return float(cell.replace(",", ".")) * (time.unit or 1.0)
    clock = seconds(match["start"] if (match := RANGE.fullmatch(cell)) else cell)
    if clock is None:
        raise InputError(f"line {number}: cannot read {cell[:40]!r} in the column {time.key!r} as a time")
    return clock


def records(lines: Sequence[str], table: Table) -> Iterator[tuple[int, dict[str, str]]]:
    """The rows that hold speech, by column."""
    text = table.columns.index(table.fields.texts[0])
    width = max(index for index, column in enumerate(table.columns) if column) + 1
    for number, row in read_rows(lines, table):
        if any(row[len(table.columns) :]) or (text == width - 1 and any(row[width:])):
            if text != width - 1:
                raise InputError(f"line {number}: has more cells than the header; put the text in quotation marks")
            row[text:] = [f"{table.delimiter} ".join(filter(None, row[text:]))]  # typed without quotation marks
        if len(row) > text and row[text].strip("-: ") and row[text] != table.columns[text]:
            yield number, dict(zip(table.columns, row + [""] * (width - len(row)), strict=False))
        elif 1 < len(row) <= text and all(row) and not any(lines[number:]) and table.delimiter != "|":
            raise InputError(f"is cut off at line {number}, in the middle of a row")


def read_table(lines: Sequence[str], table: Table) -> list[Fragment]:
    limit = csv.field_size_limit(2**31 - 1)  # the module's default would refuse a cell with an hour of speech
    try:
        rows, fields = list(records(lines, table)), table.fields
    finally:
        csv.field_size_limit(limit)
    times = [row[time.key] for _, row in rows for time in (fields.start, fields.end) if time and row[time.key]]
    # In "31", "2,434" the comma groups thousands, since a column of decimals would not lack them only below 1,000.
    grouped = all(GROUPED.fullmatch(cell) or (cell.isdecimal() and len(cell) < 4) for cell in times)
    spoken = []
    for number, row in rows:
        start, end, length = (
            time and cell_time(row[time.key], time, grouped, number)
            for time in (fields.start, fields.end, None if fields.end else fields.duration)
        )
        text = plain(row[fields.texts[0]]) if table.delimiter == "|" else row[fields.texts[0]]
        speaker = next((row[key].strip("*").removesuffix(":") for key in fields.speakers if row[key]), None)
        gap = Break.NONE if start is not None else Break.WEAK if text[:1].islower() else Break.FIRM
        if text and not is_notice(text):
            spoken.append(
                Line(text, speaker, start, start + length if start is not None and length else end, number, gap)
            )
    if not fields.speakers:
        spoken = attribute(spoken, find_labels(spoken))
    scale_milliseconds(spoken)
    count_from_first(spoken)
    return [line for line in spoken if not is_direction(line.text)]
