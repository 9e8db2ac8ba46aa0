"""The meetings that a recipe trains on."""

import json
import random
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import Any

from hier_summ.corpora.jsonl import read_corpus
from hier_summ.errors import InputError
from hier_summ.evidence import with_inferred_evidence
from hier_summ.parts import labelled_parts
from hier_summ.summary import Sentence, Summary
from hier_summ.training.labels import salience
from hier_summ.training.recipe import Corpus, from_table
from hier_summ.transcript import GRADES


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
        if corpus.parts:
            own = [part for meeting in own for part in labelled_parts(meeting, salience(meeting), corpus.parts)]
            if not own:
                raise InputError(f"{corpus.path}: parts need summary sentences with evidence; try infer_evidence")
        meetings += [
            _anonymous(one) if chance.random() < corpus.anonymous_share else one for one in own * corpus.repeat
        ]
    return meetings


def with_line_labels(meetings: list[Summary], path: Path) -> list[Summary]:
    """Add labels that are kept apart from their corpus, so that they can be shared without its text.

    A line of the JSON-lines file has a meeting's `id`; `grades`, with a string for each head that has a digit (ninths)
    or a dash for each utterance; `kept`, with a 1 or 0 for each word of some utterances, by their index; and
    `summary`, which replaces the meeting's own.
    """
    try:
        rows = {row["id"]: row for row in map(json.loads, path.read_text("utf-8").splitlines())}
        return [_labelled(one, rows[one.transcript.id]) if one.transcript.id in rows else one for one in meetings]
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        raise InputError(f"{path}: not line labels for this corpus: {error}") from None


def _labelled(meeting: Summary, row: dict[str, Any]) -> Summary:
    utterances, grades = list(meeting.transcript.utterances), row.get("grades", {})
    if any(head not in GRADES or len(digits) != len(utterances) for head, digits in grades.items()):
        raise InputError(f"{row['id']} has grades for an unknown head, or for another number of utterances")
    for index, said in enumerate(utterances):
        own = {head: int(digits[index]) / 9 for head, digits in grades.items() if digits[index] != "-"}
        kept = row.get("kept", {}).get(str(index))
        condensed = kept and " ".join(word for word, flag in zip(said.text.split(), kept, strict=True) if flag == "1")
        utterances[index] = replace(said, grades=own or said.grades, condensed=condensed or said.condensed)
    sentences = tuple(map(Sentence.from_dict, row.get("summary", ()))) or meeting.sentences
    if any(not 0 <= index < len(utterances) for sentence in sentences for index in sentence.evidence):
        raise InputError(f"{row['id']} cites an utterance that it does not have")
    return replace(meeting, transcript=replace(meeting.transcript, utterances=tuple(utterances)), sentences=sentences)


def _anonymous(meeting: Summary) -> Summary:
    utterances = tuple(replace(utterance, role=None) for utterance in meeting.transcript.utterances)
    return replace(meeting, transcript=replace(meeting.transcript, utterances=utterances))
