"""Stored summaries to be scored: this project's JSON, or another system's `{"id", "summary": text}`."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from hier_summ.corpora.jsonl import Row, read_meetings
from hier_summ.corpora.summary_text import split_lines
from hier_summ.errors import InputError
from hier_summ.summary import Sentence, Summary
from hier_summ.transcript import Transcript, typed_field


def read_predictions(path: str | Path, references: Sequence[Summary]) -> list[Summary]:
    """The summary of each reference's meeting, found by id. Those of other meetings are ignored."""
    transcripts = {reference.transcript.id: reference.transcript for reference in references}

    def parse(row: Row) -> Summary:
        name, summary = str(row["id"]), typed_field(row, "summary", list, str, required=True)
        if isinstance(summary, str):
            return Summary(Transcript((), name), tuple(map(Sentence, split_lines(summary))))
        if name not in transcripts:
            return Summary(Transcript((), name))
        return Summary.from_dict(row if row.get("utterances") else row | transcripts[name].to_dict())

    predictions = list(read_meetings(path, parse))
    for side, summaries in ((path, predictions), ("the references", references)):
        name, count = Counter(summary.transcript.id for summary in summaries).most_common(1)[0]
        if count > 1:
            raise InputError(f"{side}: {count} meetings have the id {name!r}, by which summaries are paired")
    by_id = {prediction.transcript.id: prediction for prediction in predictions}
    if missing := [name for name in transcripts if name not in by_id]:
        raise InputError(f"{path}: has no summary of {len(missing)} of the meetings, such as {missing[0]!r}")
    return [by_id[name] for name in transcripts]
