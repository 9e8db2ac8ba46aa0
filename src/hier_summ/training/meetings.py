"""The meetings that a recipe trains on."""

import json
import random
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import Any

from hier_summ.corpora.jsonl import read_corpus
from hier_summ.evidence import with_inferred_evidence
from hier_summ.summary import Summary
from hier_summ.training.recipe import Corpus, from_table


def load_meetings(tables: Iterable[dict[str, Any]], data: Path, beside_recipe: Path) -> list[Summary]:
    def located(path: str) -> Path:
        return (beside_recipe if path.startswith("./") else data) / path

    meetings, chance = [], random.Random(0)
    for table in tables:
        corpus = from_table(Corpus, table, "a corpus of the recipe")
        own = read_corpus(located(corpus.path))
        if corpus.line_labels:
            own = with_line_labels(own, located(corpus.line_labels))
        if corpus.infer_evidence:
            own = list(map(with_inferred_evidence, own))
        if corpus.ignore_summaries:
            own = [replace(meeting, sentences=()) for meeting in own]
        meetings += [
            _anonymous(one) if chance.random() < corpus.anonymous_share else one for one in own * corpus.repeat
        ]
    return meetings


def with_line_labels(meetings: list[Summary], path: Path) -> list[Summary]:
    """Add labels that are kept apart from their corpus, so that they can be shared without its text.

    A line of the JSON-lines file is {"id": meeting, "lines": [[utterance, usefulness, kept], ...]}, where `kept` is
    null or has a 1 or 0 for each word.
    """
    labels = {row["id"]: row["lines"] for row in map(json.loads, path.read_text("utf-8").splitlines())}
    labelled = []
    for meeting in meetings:
        utterances = list(meeting.transcript.utterances)
        for index, usefulness, kept in labels.get(meeting.transcript.id, ()):
            words = utterances[index].text.split()
            condensed = kept and " ".join(word for word, flag in zip(words, kept, strict=True) if flag == "1")
            utterances[index] = replace(utterances[index], usefulness=usefulness, condensed=condensed)
        labelled.append(replace(meeting, transcript=replace(meeting.transcript, utterances=tuple(utterances))))
    return labelled


def _anonymous(meeting: Summary) -> Summary:
    utterances = tuple(replace(utterance, role=None) for utterance in meeting.transcript.utterances)
    return replace(meeting, transcript=replace(meeting.transcript, utterances=utterances))
