"""Corpora in this project's JSON shape."""

import gzip
import json
from collections.abc import Iterator
from pathlib import Path

from hier_summ.summary import Summary
from hier_summ.transcript import Transcript


def read_corpus(path: str | Path) -> list[Summary]:
    data = Path(path).read_bytes()
    data = gzip.decompress(data) if str(path).endswith(".gz") else data
    return [Summary.from_dict(json.loads(line)) for line in data.splitlines() if line.strip()]


def read_transcripts(path: str | Path) -> Iterator[Transcript]:
    for summary in read_corpus(path):
        rows = [u.to_dict() | {"dialogue_act": None, "salient": None} for u in summary.transcript.utterances]
        yield Transcript.from_dict({"id": summary.transcript.id, "utterances": rows})
