"""Rerun and plot the experiments of O'Kane et al., and score a neural punctuator. Prints Markdown tables.

    python benchmarks/punctuation.py DATA --plots docs/images --court-model runs/court

docs/punctuation.md says what DATA holds.
"""

import argparse
import time
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

import torch
from punctuation_paper import INDICES, by_size, by_tables, plot_bars, plot_sizes
from punctuation_scoring import IWSLT_MARKS, capital_scores, mark_scores, read_iwslt, words_per_second

from hier_summ.metrics.punctuation import PunctuationScores
from hier_summ.punctuation import StatisticalPunctuator, load_punctuator
from hier_summ.training.punctuation_text import merge_marks, read_turns


def print_table(heads: Sequence[str], rows: Mapping[str, Iterable[float]]) -> None:
    print(f"| {' | '.join(heads)} |\n| --- |{' ---: |' * (len(heads) - 1)}")
    for name, values in rows.items():
        print(f"| {name} | {' | '.join(f'{value:.1f}' for value in values)} |")
    print(flush=True)


def print_indices(title: str, scores: Mapping[str, PunctuationScores]) -> None:
    rows = {name: [getattr(score, index) for index in INDICES] for name, score in scores.items()}
    print_table([title, *(index.replace("_", " ").capitalize() for index in INDICES)], rows)


def print_f1(title: str, scores: Mapping[str, PunctuationScores], marks: Sequence[str]) -> None:
    rows = {
        name: [score.overall.precision, score.overall.recall, score.overall.f1]
        + [score.by_mark[mark].f1 if mark in score.by_mark else 0 for mark in marks]
        for name, score in scores.items()
    }
    print_table([title, "Precision", "Recall", "F1", *(f"F1 `{mark}`" for mark in marks)], rows)


def paper(data: Path, plots: Path, court_model: str | None) -> None:
    start = time.process_time()
    train = read_turns(data / "court/train.jsonl.gz")
    full, words = StatisticalPunctuator.train(train), sum(map(len, train))
    print(f"Statistical: trained on {words:,} words in {time.process_time() - start:.1f} s")
    court, dracula = (read_turns(data / name / "test.jsonl.gz") for name in ("court", "dracula"))
    print(f"Statistical: {words_per_second(full, court):,.0f} words a second\n")
    styles = {"Statistical, court": mark_scores(full, court), "Statistical, Dracula": mark_scores(full, dracula)}
    if court_model:
        neural = load_punctuator(court_model)
        styles |= {"Neural, court": mark_scores(neural, court), "Neural, Dracula": mark_scores(neural, dracula)}
    print_indices("Trained on court", styles)
    print_f1("Trained on court", styles, (",", ".", "?", "--"))
    print_table(["Capitals F1", "All", "Names"], {"Statistical, court": [a.f1 for a in capital_scores(full, court)]})
    plot_bars(styles, "Trained on court hearings (the paper's table 1)", plots / "punctuation-style.png")
    tables = by_tables(full, court)
    print_indices("Tables", tables)
    plot_bars(tables, "Choice of tables (the paper's figure 2)", plots / "punctuation-tables.png")
    sizes = by_size(train, court) | {words: styles["Statistical, court"]}
    print_indices("Training words", {f"{size:,}": score for size, score in sizes.items()})
    plot_sizes(sizes, plots / "punctuation-size.png")


def benchmark(data: Path, model: str) -> None:
    punctuator = load_punctuator(model)
    talks = {f"IWSLT {name}": read_iwslt(data / f"iwslt/{name}.tsv.gz") for name in ("test2011", "test2011asr")}
    talks["IWSLT dev2012 (validation)"] = read_iwslt(data / "iwslt/dev2012.tsv.gz")
    cased = {f"{name} test": read_turns(data / name / "test.jsonl.gz") for name in ("ami", "court")}
    texts = talks | {name: merge_marks(turns, IWSLT_MARKS) for name, turns in cased.items()}
    print_f1(model, {name: mark_scores(punctuator, turns) for name, turns in texts.items()}, (",", ".", "?"))
    capitals = {name: [score.f1 for score in capital_scores(punctuator, turns)] for name, turns in cased.items()}
    print_table(["Capitals F1", "All", "Names"], capitals)
    print(f"{model}: {words_per_second(punctuator, cased['court test']):,.0f} words a second")


def main(argv: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--plots", type=Path, default=Path("runs/plots"), metavar="FOLDER")
    parser.add_argument("--model", default="punctuation", help="the punctuator to score on IWSLT")
    parser.add_argument("--court-model", metavar="FOLDER", help="one trained by recipes/punctuation-court.toml")
    parser.add_argument("--only", choices=["paper", "iwslt"])
    arguments = parser.parse_args(argv)
    if arguments.only != "iwslt":
        paper(arguments.data, arguments.plots, arguments.court_model)
    if arguments.only != "paper":
        benchmark(arguments.data, arguments.model)


if __name__ == "__main__":
    torch.set_num_threads(1)  # speeds are per core
    main()
