"""hier-summ prepare: a public corpus as a folder of JSON lines, a file for each split."""

import argparse
from collections.abc import Iterable, Mapping
from pathlib import Path

from hier_summ.corpora.jsonl import write_corpus
from hier_summ.errors import InputError
from hier_summ.storage import staged
from hier_summ.summary import Summary


def run(arguments: argparse.Namespace) -> None:
    output = Path(arguments.output)
    if output.exists() and not output.is_dir():
        raise InputError(f"{output}: is a file, but the output is a folder")
    if arguments.source == "-":
        raise InputError("the source must be a file or folder, not standard input")
    splits = read_splits(arguments.corpus, arguments.source)
    counts = {}
    with staged(output) as draft:
        for split, summaries in splits.items():
            counts[f"{split}.jsonl.gz"] = write_corpus(summaries, draft / f"{split}.jsonl.gz")
    for name, count in counts.items():
        print(f"{output / name}: {count}")


def read_splits(corpus: str, source: str | None) -> Mapping[str, Iterable[Summary]]:
    if corpus == "ami":
        from hier_summ.corpora.ami import read_ami

        return read_ami(source)
    from hier_summ.corpora.news import load_cnn_dailymail  # importing `datasets` is slow

    return {split: map(Summary.from_dict, rows) for split, rows in load_cnn_dailymail(source).items()}
