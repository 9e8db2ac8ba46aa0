"""The tables of docs/reproduction.md. Its prose is in reproduction.md.jinja."""

import platform
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from statistics import fmean, stdev

from jinja2 import StrictUndefined, Template
from reproduction_claims import TAGS, claims, judge, values
from reproduction_runs import HIERARCHICAL, ROUGES, Result, Runs, per_meeting

from hier_summ import HierSummConfig
from hier_summ.metrics.baselines import swap_gap_interval
from hier_summ.metrics.intervals import confidence_interval
from hier_summ.storage import write_text

Row = Sequence[str]
ROUGE_COLUMNS = ("ROUGE-1", "ROUGE-2", "ROUGE-L", "Swap gap", "Words", "Paper")
CANNED = {"canned": "Canned: one summary for all", "canned_by_phase": "Canned: one for each phase"}
# The paper's table 3: its scores without bias, its best bias, and its scores with that.
PUBLISHED = {
    "HIER": ("39.1 / 13.0 / 36.8", 20, "42.4 / 11.6 / 39.3"),
    "HIER+MT": ("40.1 / 13.6 / 38.0", 5, "42.7 / 13.9 / 39.9"),
    "HIER+DIV": ("41.9 / 12.9 / 39.3", 1, "42.8 / 12.9 / 39.8"),
    "HIER+MT+DIV": ("44.5 / 14.5 / 41.1", 0.25, "44.4 / 14.6 / 41.1"),
}


def table(columns: Row, rows: Iterable[Row]) -> str:
    return "\n".join(f"| {' | '.join(row)} |" for row in (columns, ["---"] * len(columns), *rows))


def cell(results: list[Result], name: str, digits: int = 1) -> str:
    """The mean, the spread over several seeds, and the interval over meetings."""
    own = values(results, name)
    low, high = (swap_gap_interval if name == "swap_gap" else confidence_interval)(own)
    spread = f" ± {stdev(values([one], name).mean() for one in results):.{digits}f}" if len(results) > 1 else ""
    return f"{own.mean():z.{digits}f}{spread} ({low:z.{digits}f} to {high:z.{digits}f})"


def scores(results: list[Result], paper: str = "") -> list[str]:
    words = f"{per_meeting(results, 'words').mean():.0f}"
    return [*(cell(results, name) for name in (*ROUGES, "swap_gap")), words, paper]


def table_1(runs: Runs) -> Iterator[Row]:
    for name, results, paper in (
        ("Teacher forcing", runs.teacher_forced("HIER"), "0.0131 / 0.0066"),
        ("Free running", runs.decoded("HIER", 0), "0.0133 / 0.0054"),
        ("Unigram bias, β = 20", runs.decoded("HIER", 20), "0.0133 / 0.0059"),
    ):
        yield name, cell(results, "intra", 4), cell(results, "inter", 4), paper


def table_2(runs: Runs) -> Iterator[Row]:
    yield "DecoderLM", *scores(runs.decoded("DecoderLM", 0), "26.0 / 8.3 / 24.8")
    if runs.flat:
        yield "Flat pointer-generator", *scores(runs.decoded("PGN", 0), "29.9 / 10.4 / 28.2")
    yield "HIER", *scores(runs.decoded("HIER", 0), "33.1 / 10.9 / 31.8")
    for name, results in runs.canned().items():
        yield CANNED[name], *scores(results)


def table_3(runs: Runs) -> Iterator[Row]:
    for system in HIERARCHICAL:
        (without, their_beta, best), beta = PUBLISHED[system], runs.best_beta(system)
        yield system, "0", *scores(runs.decoded(system, 0), without)
        yield system, f"{beta:g}", *scores(runs.decoded(system, beta), f"{best} at β = {their_beta}")


def attention_by_system(runs: Runs) -> Iterator[Row]:
    for system in HIERARCHICAL:
        yield system, *(cell(runs.decoded(system, 0), name, 4) for name in ("intra", "inter"))


def table_4(runs: Runs, model: str) -> Iterator[Row]:
    inputs = {"test": "Manual", "asr": "Recognised", "punctuated": "Recognised, punctuated"}
    paper = {"test": "44.4 / 14.6 / 41.1", "asr": "41.2 / 12.7 / 38.4", "punctuated": ""}
    for split, name in inputs.items():
        yield (
            "HIER+MT+DIV",
            name,
            *scores(runs.decoded("HIER+MT+DIV", runs.best_beta("HIER+MT+DIV"), split), paper[split]),
        )
    for split, name in inputs.items():
        yield f"`{model}`", name, *scores(runs.ready_made(model, split))


def table_5(runs: Runs) -> Iterator[Row]:
    for name, systems, paper in (
        ("Each head alone", ("acts-alone", "salience-alone"), "63.4 / 54.5"),
        ("HIER+MT, heads weighted 10", ("HIER+MT10",) * 2, "64.3 / 56.1"),
        ("HIER+MT+DIV, heads weighted 10", ("HIER+MT10+DIV",) * 2, "63.1 / 56.1"),
    ):
        yield name, *(cell(runs.tagged(system), tag) for system, tag in zip(systems, TAGS, strict=True)), paper


def further_findings(runs: Runs, model: str) -> Iterator[Row]:
    """What the paper did not ask."""
    best = runs.decoded("HIER+MT+DIV", runs.best_beta("HIER+MT+DIV"))
    for name, results in runs.canned().items():
        yield f"HIER+MT+DIV at its best β beats “{CANNED[name]}”", *judge(best, results, "rouge1")
    manual, heard, punctuated = (runs.ready_made(model, split) for split in ("test", "asr", "punctuated"))
    yield f"`{model}` does better on manual transcripts than on recognised ones", *judge(manual, heard, "rouge1", True)
    yield f"Punctuating recognised transcripts helps `{model}`", *judge(punctuated, heard, "rouge1", True)


def _stubs(results: list[Result]) -> int:
    """How many summaries have under 50 words."""
    return sum(words < 50 for result in results for words in result["words"])


def write_page(runs: Runs, model: str, path: Path) -> None:
    tables = {
        "table_1": table(("Decoding", "Intra", "Inter", "Paper"), table_1(runs)),
        "table_3": table(("System", "β", *ROUGE_COLUMNS), table_3(runs)),
        "attention": table(("System, β = 0", "Intra", "Inter"), attention_by_system(runs)),
        "table_2": table(("System", *ROUGE_COLUMNS), table_2(runs)),
        "table_5": table(("System", "Dialogue-act accuracy", "Extractive F1", "Paper"), table_5(runs)),
        "table_4": table(("System", "Transcript", *ROUGE_COLUMNS), table_4(runs, model)),
        "claims": table(("Claim", "Paper", "Here", "Verdict"), claims(runs)),
        "findings": table(("Statement", "Here", "Verdict"), further_findings(runs, model)),
    }
    seed, final = runs.seeds[0], [runs.decoded(system, runs.best_beta(system)) for system in HIERARCHICAL]
    recipe = runs.recipe("HIER+MT+DIV", seed)
    template = Template(Path(__file__).with_name("reproduction.md.jinja").read_text("utf-8"), undefined=StrictUndefined)
    page = template.render(
        tables,
        runs=runs,
        model=model,
        recipe=recipe,
        config=HierSummConfig.from_pretrained(runs.model_folder("HIER+MT+DIV", seed)),
        tagging_epochs=runs.recipe("HIER+MT10", seed)["training"]["num_train_epochs"],
        parameters=runs.trained("HIER+MT+DIV", seed)["parameters"],
        meetings=[len(runs.meetings(split)) for split in ("train", "validation", "test")],
        reference_words=round(fmean(len(meeting.text.split()) for meeting in runs.meetings("test"))),
        readers=[
            system
            for system, results in zip(HIERARCHICAL, final, strict=True)
            if swap_gap_interval(per_meeting(results, "swap_gap"))[0] > 0
        ],
        inter={system: per_meeting(runs.decoded(system, 0), "inter").mean() for system in HIERARCHICAL},
        stubs={system: _stubs(runs.decoded(system, 0)) for system in HIERARCHICAL},
        tuned_stubs=sum(map(_stubs, final)),
        machine=platform.machine(),
    )
    write_text(path, page + "\n")
