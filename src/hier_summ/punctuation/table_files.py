"""The paper's table files. A line is `word1 word2 | punct | count | total`, with one word in bef.dat and aft.dat."""

from collections.abc import Callable, Iterator
from functools import cache
from pathlib import Path
from typing import TypeVar

import numpy as np

from hier_summ.errors import InputError
from hier_summ.punctuation.tables import END, MARKS, MAX_DISTANCE, CountTable, Tables
from hier_summ.punctuation.words import mark_in
from hier_summ.readers import decode

FILE_NAMES = {"position": "pos.dat", "pair": "pair.dat", "before": "bef.dat", "after": "aft.dat"}
NO_MARK = "NULL"  # on the one line of an entry that never had a mark, whose total is evidence too

Row = TypeVar("Row")


def write_tables(tables: Tables, folder: Path) -> None:
    for name, file_name in FILE_NAMES.items():
        if (table := getattr(tables, name)) is not None:
            lines = _position_lines(table) if name == "position" else _count_lines(table)
            (folder / file_name).write_text("".join(lines), encoding="utf-8")


def read_tables(folder: Path) -> Tables:
    """Read whichever of the four files are there."""
    paths = {name: folder / file_name for name, file_name in FILE_NAMES.items()}
    return Tables(
        _read_position(paths["position"]),
        _read_counts(paths["pair"], words=2),
        _read_counts(paths["before"], words=1),
        _read_counts(paths["after"], words=1),
    )


def _count_lines(table: CountTable) -> Iterator[str]:
    entries, totals = list(table.rows), table.counts.sum(1)
    shown = table.counts > 0
    shown[:, 0] = table.counts[:, 0] == totals
    rows, columns = np.nonzero(shown)
    cells = (rows, columns, table.counts[rows, columns], totals[rows])
    for row, column, count, total in zip(*(cell.tolist() for cell in cells), strict=True):
        yield f"{entries[row]} | {MARKS[column] or NO_MARK} | {count} | {total}\n"


def _position_lines(position: np.ndarray) -> Iterator[str]:
    for column, mark in enumerate(MARKS[1:], start=1):
        for distance, probability in enumerate(position[:, column], start=1):
            yield f"{distance} | {mark} | {probability:.6f}\n"


def _rows(path: Path, parse: Callable[[str], Row], shape: str) -> Iterator[Row]:
    for number, line in enumerate(decode(path.read_bytes(), str(path)).splitlines(), start=1):
        try:
            if line.strip():
                yield parse(line)
        except ValueError:
            raise InputError(f"{path}: line {number}: expected `{shape}`, found {line!r:.60}") from None


@cache
def _column(punct: str) -> int:
    mark = mark_in(f" {punct.strip()}")
    if not mark and punct.strip() != NO_MARK:
        raise ValueError(punct)
    return MARKS.index(mark)


def _read_counts(path: Path, words: int) -> CountTable | None:
    def parse(line: str) -> tuple[str, int, int, int]:
        entry, punct, count, total = line.rsplit("|", 3)
        keys = [key if key == END else key.lower() for key in entry.split()]
        if len(keys) != words or not 0 <= int(count) <= int(total) < 2**53:
            raise ValueError(line)
        return " ".join(keys), _column(punct), int(count), int(total)

    shape = f"{'word1 word2' if words == 2 else 'word'} | punct | count | total"
    if not (path.is_file() and (rows := list(_rows(path, parse, shape)))):
        return None
    entries, columns, counts, totals = zip(*rows, strict=True)
    table = CountTable.count(entries, np.array(columns), np.array(counts))
    total_of = dict(zip(entries, totals, strict=True))
    table.counts[:, 0] = (np.array(list(total_of.values())) - table.counts[:, 1:].sum(1)).clip(min=0)
    return table


def _read_position(path: Path) -> np.ndarray | None:
    def parse(line: str) -> tuple[int, int, float]:
        distance, punct, probability = line.split("|")
        if int(distance) < 1 or not 0 <= float(probability) <= 1:
            raise ValueError(line)
        return int(distance), _column(punct), float(probability)

    if not path.is_file():
        return None
    position = np.zeros((MAX_DISTANCE, len(MARKS)))
    for distance, column, probability in sorted(_rows(path, parse, "distance | punct | probability")):
        position[distance - 1 :, column] = probability
    return position
