"""The punctuator of O'Kane et al., "On the feasibility of automatic punctuation of transcribed speech"."""

import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass
from itertools import chain, islice
from pathlib import Path

import numpy as np

from hier_summ import hub
from hier_summ.errors import InputError
from hier_summ.punctuation.capitals import count_spellings, usual_spellings
from hier_summ.punctuation.punctuator import FORMAT_VERSION, Prediction, Punctuator, check_version
from hier_summ.punctuation.rules import apply_rules
from hier_summ.punctuation.table_files import FILE_NAMES, read_tables, write_tables
from hier_summ.punctuation.tables import MARKS, MAX_DISTANCE, Tables, count_tables, gap_entries
from hier_summ.punctuation.words import Word, split_words
from hier_summ.storage import staged

SETTINGS_FILE = "statistical_punctuator.json"

# How many sightings a table needs before it outweighs the estimate that it refines.
WORD_PRIOR, PAIR_PRIOR = 10.0, 2.0


@dataclass(frozen=True)
class StatisticalSettings:
    """Which tables are consulted, and how readily a mark is inserted."""

    position: bool = False
    pair: bool = True
    before: bool = True
    after: bool = True
    rules: bool = True
    threshold: float = 0.66  # how likely it must be that some mark stands in a gap

    def __post_init__(self) -> None:
        if not 0 < self.threshold < 1:
            raise InputError(f"the threshold should lie between 0 and 1, found {self.threshold}")


class StatisticalPunctuator(Punctuator):
    """Chooses marks from counts of words and word pairs. Capitals follow each word's commonest spelling."""

    def __init__(
        self, tables: Tables, spellings: Mapping[str, str] | None = None, settings: StatisticalSettings | None = None
    ) -> None:
        self.tables, self.spellings, self.settings = tables, dict(spellings or {}), settings or StatisticalSettings()
        counted = tables.after or tables.before or tables.pair
        counts = counted.counts.sum(0) + 1e-3 if counted else np.array([1.0, *_rates(tables.position)])
        self.prior = (counts / counts.sum()).astype(np.float32)
        # Verbatim records set a restart off with a dash; a text that has hardly any would use a comma.
        self.restart_mark = "--" if 10 * counts[MARKS.index("--")] > counts[MARKS.index(",")] else ","

    @classmethod
    def train(
        cls, turns: Iterable[str | Sequence[Word]], settings: StatisticalSettings | None = None
    ) -> "StatisticalPunctuator":
        """Count the tables from punctuated turns or paragraphs. One string is read as a turn a line."""
        texts = turns.splitlines() if isinstance(turns, str) else turns
        spoken = [words for turn in texts if (words := split_words(turn) if isinstance(turn, str) else turn)]
        if not any(word.mark for turn in spoken for word in turn):
            raise InputError("the training text has no punctuation to learn from")
        return cls(count_tables(spoken), usual_spellings(count_spellings(spoken)), settings)

    @classmethod
    def from_pretrained(cls, folder: str | Path) -> "StatisticalPunctuator":
        """Read a saved punctuator, or a folder with nothing but some of the paper's table files."""
        path = Path(folder, SETTINGS_FILE)
        with hub.loading(folder):
            stored = json.loads(path.read_text("utf-8-sig")) if path.exists() else {}
            check_version(stored)
            settings = StatisticalSettings(**stored.get("settings", {}))
            if missing := [name for name in stored.get("files", ()) if not Path(folder, name).is_file()]:
                raise InputError(f"{missing[0]} is missing")
            spellings = {spelling.lower(): spelling for spelling in stored.get("spellings", ())}
        tables = read_tables(Path(folder))
        if all(getattr(tables, name) is None for name in FILE_NAMES):
            raise InputError(f"{folder}: holds no entry in any of {', '.join(FILE_NAMES.values())}")
        return cls(tables, spellings, settings)

    def save_pretrained(self, folder: str | Path) -> None:
        stored = {
            "format_version": FORMAT_VERSION,
            "settings": asdict(self.settings),
            "files": [file for name, file in FILE_NAMES.items() if getattr(self.tables, name) is not None],
            "spellings": sorted(self.spellings.values()),
        }
        with staged(folder) as draft:
            draft.mkdir()
            write_tables(self.tables, draft)
            (draft / SETTINGS_FILE).write_text(json.dumps(stored, indent=1, ensure_ascii=False), encoding="utf-8")

    def predict(self, turns: Sequence[Sequence[Word]]) -> Prediction:
        entries = gap_entries(turns)
        probabilities = self._probabilities(entries)
        if self.settings.position and self.tables.position is not None:
            columns = self._choose_in_order(probabilities, self.tables.position)
        else:
            columns = self._choose(probabilities).tolist()
        marks = [MARKS[column] for column in columns]
        if self.settings.rules:
            chosen = iter(marks)
            ruled = (apply_rules(turn, list(islice(chosen, len(turn))), self.restart_mark) for turn in turns)
            marks = list(chain.from_iterable(ruled))
        return Prediction(marks, list(map(self.spellings.get, entries["after"], entries["after"])))  # type: ignore[arg-type]

    def _probabilities(self, entries: Mapping[str, list[str]]) -> np.ndarray:
        """(words, marks). The two single words count as independent evidence, and the pair's counts refine that."""
        probabilities = np.tile(self.prior, (len(entries["pair"]), 1))
        for name in ("after", "before"):
            if getattr(self.settings, name) and (table := getattr(self.tables, name)):
                probabilities *= _normalized(table.look_up(entries[name]) + WORD_PRIOR * self.prior) / self.prior
        probabilities = _normalized(probabilities)
        if self.settings.pair and self.tables.pair:
            probabilities = _normalized(self.tables.pair.look_up(entries["pair"]) + PAIR_PRIOR * probabilities)
        return probabilities

    def _choose(self, probabilities: np.ndarray) -> np.ndarray:
        marked = 1 - probabilities[..., 0] >= self.settings.threshold
        return marked * (probabilities[..., 1:].argmax(-1) + 1)

    def _choose_in_order(self, probabilities: np.ndarray, position: np.ndarray) -> list[int]:
        """Weigh each mark by how much likelier than usual it is this many words after it was last inserted."""
        chance = np.diff(position, axis=0, prepend=0)
        weights = (chance / (1 - position + chance + 1e-6) + 1e-3) / (self.prior + 1e-3)
        weights[:, 0] = weights[-1] = 1  # the table says nothing about no mark, nor about longer distances
        every, last, columns = np.arange(len(MARKS)), np.full(len(MARKS), -1), []
        for index, row in enumerate(probabilities):
            distances = np.minimum(index - last, MAX_DISTANCE)
            columns.append(int(self._choose(_normalized(row * weights[distances - 1, every]))))
            last[columns[-1]] = index
        return columns


def _normalized(scores: np.ndarray) -> np.ndarray:
    return scores / scores.sum(-1, keepdims=True)


def _rates(position: np.ndarray | None) -> np.ndarray:
    """Roughly how often each mark occurs, for want of a word table: the inverse of its mean distance."""
    if position is None:
        raise InputError("a statistical punctuator needs at least one table")
    return (position[-1] / (1 + (1 - position).sum(0)))[1:] + 1e-6
