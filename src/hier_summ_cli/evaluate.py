"""hier-summ evaluate: a model, or stored summaries, against a corpus's references."""

import argparse
import json
from collections.abc import Iterator
from typing import Any

from hier_summ.corpora.jsonl import read_corpus
from hier_summ.corpora.predictions import read_predictions
from hier_summ.errors import naming
from hier_summ.evaluation import ITEM_SECTIONS, Scores, check_references, evaluate_summarizer, score
from hier_summ.summarizer import Summarizer
from hier_summ_cli.output import emit

COLUMNS = {
    "rouge1": "ROUGE-1",
    "rouge2": "ROUGE-2",
    "rougeLsum": "ROUGE-Lsum",
    "swap_gap_rouge1": "swap gap 1",
    "swap_gap_rouge2": "swap gap 2",
    "words": "words",
}


def run(arguments: argparse.Namespace) -> None:
    references = read_corpus(arguments.corpus)
    sections = arguments.sections and [name for each in arguments.sections for name in each.lower().split(",") if name]
    with naming(arguments.corpus):
        check_references(references, sections)
    train = read_corpus(arguments.train) if arguments.train else None
    if arguments.predictions:
        scores = score(read_predictions(arguments.predictions, references), references, sections, train=train)
    else:
        scores = evaluate_summarizer(Summarizer.load(arguments.model), references, sections, train=train)
    lines = [json.dumps(scores, indent=2)] if arguments.format == "json" else describe(scores)
    emit("\n".join(lines) + "\n", None)


def describe(scores: Scores) -> Iterator[str]:
    sections = "".join(filter(str.isprintable, ", ".join(scores["sections"])))
    yield f"Meetings: {scores['meetings']}. References: {sections}; {scores['reference_words']:.0f} words on average."
    if lacking := scores["meetings"] - scores["meetings_with_reference"]:
        yield f"Left out of ROUGE, having nothing in these sections: {lacking}."
    yield ""
    yield row("", *COLUMNS.values())
    for name, system in {"summaries": scores, **scores.get("baselines", {})}.items():
        yield row(name.replace("_", " "), *(system.get(column, "-") for column in COLUMNS))
        if intervals := system["intervals"]:
            yield row("  95% interval", *("{:z.1f}..{:z.1f}".format(*intervals[c]) for c in COLUMNS if c in intervals))
    if names := [name for name in (*ITEM_SECTIONS, "evidence", "extractive") if name in scores]:
        yield ""
        yield row("", "precision", "recall", "F1", "predicted", "labelled")
        yield from (row(name, *scores[name].values()) for name in names)
    if "diversity" in scores:
        yield ""
        yield row("diversity", "intra", "inter")
        for name, pair in scores["diversity"].items():
            yield row(name.replace("_", " "), f"{pair['intra']:.4g}", f"{pair['inter']:.4g}")
    if "dialogue_act_accuracy" in scores:
        yield f"\nDialogue acts: {scores['dialogue_act_accuracy']:.1f}% right."
    if topics := scores.get("window_diff"):
        predicted, equal = topics["predicted"], topics["equal_length"]
        yield f"\nTopics: WindowDiff {predicted:.1f}, against {equal:.1f} for equal-length segments (lower is better)."


def row(name: str, *cells: Any) -> str:
    return f"{name:16}" + "".join(f"{cell:>z13.1f}" if isinstance(cell, float) else f"{cell:>13}" for cell in cells)
