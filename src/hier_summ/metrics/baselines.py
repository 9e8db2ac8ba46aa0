"""Checks that a summarizer reads its input: the swap gap, and canned summaries that ignore the transcript."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from statistics import fmean

from hier_summ.errors import InputError
from hier_summ.metrics.intervals import confidence_interval
from hier_summ.metrics.rouge import CachedTokenizer, rouge, rouge_per_meeting

# Both checks compare every meeting with every other. These limits keep a large corpus linear.
MAX_SWAPS = 50
MAX_CANDIDATES = 500


def phase(meeting_id: str) -> str | None:
    """The letter a to d of an AMI scenario meeting, which fixes its agenda. None for any other meeting."""
    match = re.fullmatch(r"(?:ES|IS|TS)\d{4}([a-d])", meeting_id)
    return match[1] if match else None


def swap_gaps(
    predictions: Sequence[str], references: Sequence[str], ids: Sequence[str] | None = None
) -> dict[str, list[float]]:
    """For each meeting, the mean ROUGE-1 and 2 that it and another meeting lose by swapping their summaries.

    The others are those of the same phase, if `ids` names AMI meetings. A meeting with no other is left out.
    Scoring both halves of a swap cancels out how easy each reference is.
    """
    own = rouge_per_meeting(predictions, references, lsum=False)
    names = ids or [""] * len(references)
    if len(names) != len(references):
        raise InputError(f"there are {len(names)} ids for {len(references)} references")
    losses: dict[str, dict[int, list[float]]] = defaultdict(lambda: defaultdict(list))
    for first, second in _swaps(names):
        crossed = rouge([predictions[first], predictions[second]], [references[second], references[first]], lsum=False)
        for name, swapped in crossed.items():
            for index in (first, second):
                losses[name][index].append((own[name][first] + own[name][second]) / 2 - swapped)
    return {name: [fmean(each[index]) for index in sorted(each)] for name, each in losses.items()}


def _swaps(ids: Sequence[str]) -> set[frozenset[int]]:
    """Pairs of meetings of one phase: all of them, or in a large corpus those that are near, as if in a ring."""
    groups = defaultdict(list)
    for index, name in enumerate(ids):
        groups[phase(name)].append(index)
    return {
        frozenset((index, group[(place + step) % len(group)]))
        for group in groups.values()
        for place, index in enumerate(group)
        for step in range(1, min(len(group), MAX_SWAPS // 2 + 1))
    }


def swap_gap(
    predictions: Sequence[str], references: Sequence[str], ids: Sequence[str] | None = None
) -> dict[str, float]:
    """ROUGE minus ROUGE against other meetings: zero for a summary that ignores its meeting. Empty for one meeting."""
    return {name: fmean(gaps) for name, gaps in swap_gaps(predictions, references, ids).items()}


def swap_gap_interval(gaps: Sequence[float]) -> tuple[float, float]:
    """The 95% interval of a mean of `swap_gaps`. A mean over pairs moves twice as far as its per-meeting means do."""
    low, high = confidence_interval(gaps)
    return 2 * low - fmean(gaps), 2 * high - fmean(gaps)


def canned_summary(summaries: Sequence[str]) -> str:
    """The most typical summary: the one with the highest mean ROUGE-1 against the others."""
    if not summaries:
        raise InputError("there is no training summary to use as a canned one")
    candidates = summaries[:MAX_CANDIDATES]
    bags = [Counter(CachedTokenizer.tokenize(text)) for text in candidates]
    sizes = [bag.total() for bag in bags]
    totals = [0.0] * len(bags)
    for first, bag in enumerate(bags):
        for second in range(first):
            f1 = 2 * (bag & bags[second]).total() / max(sizes[first] + sizes[second], 1)
            totals[first] += f1
            totals[second] += f1
    return candidates[totals.index(max(totals))]


def canned_baselines(summaries: Sequence[str], train_ids: Sequence[str], ids: Sequence[str]) -> dict[str, list[str]]:
    """A summary for each of `ids`, taken from training summaries: `canned`, and on AMI also `canned_by_phase`."""
    baselines = {"canned": [canned_summary(summaries)] * len(ids)}
    by_phase = defaultdict(list)
    for name, text in zip(train_ids, summaries, strict=True):
        by_phase[phase(name)].append(text)
    phases = [phase(name) for name in ids]
    if all(letter and letter in by_phase for letter in phases):
        canned = {letter: canned_summary(by_phase[letter]) for letter in set(phases)}
        baselines["canned_by_phase"] = [canned[letter] for letter in phases]
    return baselines
