"""CNN/DailyMail (Hermann et al., 2015; See et al., 2017) as meetings of one speaker, a sentence an utterance."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from datasets import Dataset, DatasetDict, load_dataset
from datasets.exceptions import DatasetsError

from hier_summ.corpora.datasets import FEATURES, to_row
from hier_summ.errors import InputError
from hier_summ.readers import split_sentences
from hier_summ.summary import Sentence, Summary
from hier_summ.transcript import Transcript, Utterance

HUB_ID, VERSION = "abisee/cnn_dailymail", "3.0.0"
COLUMNS = ("id", "article", "highlights")


def load_cnn_dailymail(source: str | Path | None = None) -> DatasetDict:
    """Its splits, with the features of every corpus: from the Hub, or from a local Parquet or JSON file or folder."""
    name = source or HUB_ID
    try:
        splits = load_dataset(HUB_ID, VERSION) if source is None else _load_copy(Path(source).resolve())
    except (OSError, ValueError, DatasetsError) as error:
        raise InputError(f"{name}: cannot load the corpus: {error.__cause__ or error}") from error
    for rows in splits.values():
        if missing := [column for column in COLUMNS if column not in rows.column_names]:
            raise InputError(f"{name}: has no column '{missing[0]}', so it is not CNN/DailyMail")
    return DatasetDict(
        {
            str(split): rows.map(_convert, remove_columns=rows.column_names, features=FEATURES, desc="Converting")
            for split, rows in splits.items()
        }
    )


def _load_copy(source: Path) -> DatasetDict:
    if source.is_dir():  # a clone of the Hub's repository has a folder for each version
        return load_dataset(str(source / VERSION if (source / VERSION).is_dir() else source))
    split = next((name for name in ("validation", "test") if name in source.name), "train")
    read = Dataset.from_parquet if source.suffix.lower() == ".parquet" else Dataset.from_json
    return DatasetDict({split: read(str(source))})


def _convert(row: Mapping[str, Any]) -> dict[str, Any]:
    utterances = tuple(Utterance(text, "article") for text in split_sentences(row["article"] or ""))
    highlights = (line.strip() for line in (row["highlights"] or "").splitlines() if line.strip())
    sentences = tuple(Sentence(f"{line[:-2]}." if line.endswith(" .") else line) for line in highlights)
    return to_row(Summary(Transcript(utterances, str(row["id"])), sentences))
