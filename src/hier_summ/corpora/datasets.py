"""Corpora as `datasets.Dataset`, with the same features whatever labels a corpus has."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

from datasets import Dataset, Features, List, Value

from hier_summ.corpora.jsonl import read_corpus
from hier_summ.summary import Summary
from hier_summ.transcript import GRADES

TEXT, INDEX, NUMBER, FLAG = Value("string"), Value("int64"), Value("float64"), Value("bool")
UTTERANCE = {"speaker": TEXT, "start": NUMBER, "end": NUMBER, "text": TEXT, "line": INDEX, "role": TEXT}
SENTENCE = {"text": TEXT, "section": TEXT, "evidence": List(INDEX), "speaker": TEXT, "owner": TEXT, "due": TEXT}
LABELS = {"dialogue_act": TEXT, "salient": FLAG, "grades": dict.fromkeys(GRADES, NUMBER), "condensed": TEXT}
FEATURES = Features(
    id=TEXT,
    utterances=List(UTTERANCE | LABELS),
    topics=List({"label": TEXT, "start_index": INDEX, "end_index": INDEX}),
    summary=List(SENTENCE | {"overview": FLAG, "quote": TEXT}),
)


def to_row(summary: Summary) -> dict[str, Any]:
    """A row with `FEATURES`. `Summary.from_dict` turns it back."""
    row = summary.to_dict()
    return {name: row[name] for name in FEATURES}


def to_dataset(summaries: Iterable[Summary]) -> Dataset:
    """Held in memory, so that no transcript is left behind in a cache."""
    rows = list(map(to_row, summaries))
    return Dataset.from_dict({name: [row[name] for row in rows] for name in FEATURES}, features=FEATURES)


def load_corpus(path: str | Path) -> Dataset:
    """Anything that `read_corpus` reads, a meeting a row. Missing labels are None."""
    return to_dataset(read_corpus(path))
