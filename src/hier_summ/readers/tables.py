"""A row for each stretch of speech: CSV, TSV, and tables in Word or Markdown."""

import csv
import re
from collections.abc import Iterator, Sequence
from itertools import product
from statistics import mean
from typing import Final, NamedTuple

from hier_summ.errors import InputError
from hier_summ.readers.fields import Fields, Time, find_fields
from hier_summ.readers.fragments import Break, Fragment
from hier_summ.readers.labels import Line
from hier_summ.readers.layout import is_direction, is_notice, plain
from hier_summ.readers.names import Likeness, likeness
from hier_summ.readers.sentences import is_finished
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
        has_rows = sum(delimiter in row for row in below) * 3 >= len(below)
        # A table below a dialogue, such as a list of actions, is not the transcript.
        is_appendix = sum(": " in above and is_finished(above) for _, above in head[:place]) > 1
        if not has_rows or is_appendix or (known < 2 and not is_machine_written([line], delimiter)):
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
    roles: list[str] = []
    choices: tuple[str, ...]
    for column in columns:
        if all(map(is_time, column)):
            choices = () if is_counter(column) else ("start", "end")
        elif is_names(column):
            choices = ("speaker",)
        else:
            choices = ("text", "more text") if mean(len(cell.split()) for cell in column) >= 2.5 else ()
        roles.append(next((role for role in choices if role not in roles), ""))
    # With two columns of prose, there is no telling which is the speech.
    return [""] * len(roles) if "more text" in roles else roles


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
    well_quoted = is_quoted(body, table.delimiter)
    # Whisper's TSV and Markdown's tables quote nothing, so there a quotation mark is part of the speech.
    quoting: Final = csv.QUOTE_MINIMAL if well_quoted or table.delimiter in ",;" else csv.QUOTE_NONE
    # The blank line at the end makes a quotation that is left open on the last line span two.
    reader = csv.reader(
        (f"{line}\n" for line in [*body, ""]), delimiter=table.delimiter, quoting=quoting, skipinitialspace=True
    )
    first = 0
    for row in reader:
        number = table.first_line + first + 1
        if (
            not well_quoted
            and reader.line_num > first + 1
            and not is_quoted(body[first : reader.line_num], table.delimiter)
        ):
            raise InputError(f"is cut off, or a quotation mark that opens on line {number} is never closed")
        yield number, [cell.strip() for cell in row]
        first = reader.line_num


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
    last_line = max(number for number, line in enumerate(lines, 1) if line.strip())
    for number, row in read_rows(lines, table):
        if any(row[len(table.columns) :]) or (text == width - 1 and any(row[width:])):
            if text != width - 1:
                raise InputError(f"line {number}: has more cells than the header; put the text in quotation marks")
            row[text:] = [f"{table.delimiter} ".join(filter(None, row[text:]))]  # typed without quotation marks
        if len(row) > text:
            if row[text].strip("-: ") and row[text] != table.columns[text]:
                yield number, dict(zip(table.columns, row + [""] * (width - len(row)), strict=False))
        elif len(row) > 1 and all(row) and number == last_line:
            raise InputError(f"is cut off at line {number}, in the middle of a row")
        elif any(map(is_finished, row)) and number < last_line and table.delimiter != "|":
            raise InputError(f"line {number}: has fewer cells than the header")


def groups_thousands(times: Sequence[str]) -> bool:
    """In "31", "2,434" the comma groups thousands: decimals would not be missing only from numbers below 1,000."""
    whole = [cell for cell in times if not GROUPED.fullmatch(cell)]
    return all(cell.isdecimal() and len(cell) < 4 for cell in whole) and (
        bool(whole) or not all(map(NUMBER.fullmatch, times))
    )


def row_line(number: int, row: dict[str, str], table: Table, grouped: bool) -> Line:
    fields = table.fields
    columns = (fields.start, fields.end, None if fields.end else fields.duration)
    start, end, length = (cell_time(row[time.key], time, grouped, number) if time else None for time in columns)
    text = plain(row[fields.texts[0]]) if table.delimiter == "|" else row[fields.texts[0]]
    speaker = next((row[key].strip("*").removesuffix(":") for key in fields.speakers if row[key]), None)
    if start is None:
        return Line(text, speaker, line=number, gap=Break.WEAK if text[:1].islower() else Break.FIRM)
    end = start + length if length else end
    return Line(text, speaker, start, end, gap=Break.WEAK if end is None else Break.NONE)


def read_table(lines: Sequence[str], table: Table) -> list[Fragment]:
    limit = csv.field_size_limit(2**31 - 1)  # the module's default would refuse a cell with an hour of speech
    try:
        rows, fields = list(records(lines, table)), table.fields
    finally:
        csv.field_size_limit(limit)
    times = [row[time.key] for _, row in rows for time in (fields.start, fields.end) if time and row[time.key]]
    unit = fields.start.unit if fields.start else None
    grouped = groups_thousands(times) if unit is None else unit < 1
    spoken = [row_line(number, row, table, grouped) for number, row in rows]
    spoken = [line for line in spoken if line.text and not is_notice(line.text)]
    if not fields.speakers:
        spoken = attribute(spoken, find_labels(spoken))
    if unit is None and not any(":" in cell for cell in times):
        scale_milliseconds(spoken)
    count_from_first(spoken)
    return [line for line in spoken if not is_direction(line.text)]
