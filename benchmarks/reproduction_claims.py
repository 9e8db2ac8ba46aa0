"""The paper's claims, each judged by one rule from the results."""

from collections.abc import Iterator

import numpy as np
from reproduction_runs import Result, Runs, per_meeting

from hier_summ.metrics.intervals import confidence_interval

TAGS = ("dialogue_act", "salience")
# The largest spread over seeds that the paper reports for its hierarchical models.
SEED_SPREAD = {"rouge1": 2.45, "dialogue_act": 0.82, "salience": 3.75}


def values(results: list[Result], name: str) -> np.ndarray:
    """A number for each meeting, whose mean is the score. For a ratio of sums, they are its linear approximation."""
    if name not in TAGS:
        return per_meeting(results, name)
    above, below = per_meeting(results, name).T
    ratio = above.sum() / max(below.sum(), 1)
    return 100 * (ratio + (above - ratio * below) / max(below.mean(), 1))


def judge(more: list[Result], less: list[Result], name: str, same_model: bool = False) -> tuple[str, str]:
    """The paired difference with its interval, and whether `more` is really above `less`."""
    differences = values(more, name) - values(less, name)
    mean, (low, high) = differences.mean(), confidence_interval(differences)
    if len(more) > 1:
        pairs = zip(more, less * (len(more) // len(less)), strict=True)
        steady = all((values([a], name) - values([b], name)).mean() * mean > 0 for a, b in pairs)
    else:
        steady = same_model or abs(mean) > SEED_SPREAD[name]
    verdict = "cannot be told" if low <= 0 <= high or not steady else "**holds**" if mean > 0 else "**does not hold**"
    digits = 4 if name == "inter" else 1
    return f"{mean:+.{digits}f} ({low:+.{digits}f} to {high:+.{digits}f})", verdict


def claims(runs: Runs) -> Iterator[tuple[str, ...]]:
    """Rows of: the claim, the paper's difference, ours, and the verdict."""

    def plain(system: str) -> list[Result]:
        return runs.decoded(system, 0)

    def tuned(system: str) -> list[Result]:
        return runs.decoded(system, runs.best_beta(system))

    hier, biased, forced = plain("HIER"), runs.decoded("HIER", 20), runs.teacher_forced("HIER")
    yield (
        "Teacher forcing has more inter-sentence diversity than free running",
        "+0.0012",
        *judge(forced, hier, "inter", True),
    )
    yield "Unigram bias (β = 20) raises inter-sentence diversity", "+0.0005", *judge(biased, hier, "inter", True)
    yield "Unigram bias (β = 20) raises HIER's ROUGE-1", "+3.3", *judge(biased, hier, "rouge1", True)
    for claim, paper, more, less in (
        ("HIER beats DecoderLM", "+7.1", hier, plain("DecoderLM")),
        ("HIER beats the flat pointer-generator", "+3.2", hier, plain("PGN") if runs.flat else []),
        ("Multitask training helps (β = 0)", "+1.0", plain("HIER+MT"), hier),
        ("The diversity loss helps (β = 0)", "+2.8", plain("HIER+DIV"), hier),
        ("Both together help (β = 0)", "+5.3", plain("HIER+MT+DIV"), hier),
        ("Both together help (each at its best β)", "+2.0", tuned("HIER+MT+DIV"), tuned("HIER")),
    ):
        yield claim, paper, *(judge(more, less, "rouge1") if less else ("", "not run"))
    heard = runs.decoded("HIER+MT+DIV", runs.best_beta("HIER+MT+DIV"), "asr")
    yield "Manual transcripts beat recognised ones", "+3.1", *judge(tuned("HIER+MT+DIV"), heard, "rouge1", True)
    for claim, paper, alone, name in (
        ("Summarizing improves dialogue-act accuracy", "+0.9", "acts-alone", "dialogue_act"),
        ("Summarizing improves extractive F1", "+1.6", "salience-alone", "salience"),
    ):
        yield claim, paper, *judge(runs.tagged("HIER+MT10"), runs.tagged(alone), name)
