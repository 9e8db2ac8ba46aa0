"""The geometry of the HTML page's timeline and attention map. Their size does not grow with the transcript's."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import accumulate, groupby, pairwise

from hier_summ.transcript import Transcript

COLUMNS = 1000  # the width of every chart, in its own units
LANES = 6
SHADES = 8


@dataclass(frozen=True)
class Lane:
    """When one speaker, or all the quieter ones, spoke."""

    speakers: tuple[str, ...]
    share: float  # of the words
    path: str  # SVG


def positions(transcript: Transcript) -> list[float]:
    """Where each utterance starts on the timeline, and where the last ends: by time if all have one, or by words."""
    utterances = transcript.utterances
    marks = [utterance.start for utterance in utterances if utterance.start is not None]
    if marks and len(marks) == len(utterances) and marks == sorted(marks) and marks[-1] > marks[0]:
        marks.append(max(utterances[-1].end or 0, marks[-1] + (marks[-1] - marks[0]) / len(marks)))
    else:
        marks = list(accumulate((len(utterance.text.split()) or 1 for utterance in utterances), initial=0))
    return [COLUMNS * (mark - marks[0]) / (marks[-1] - marks[0] or 1) for mark in marks]


def speaker_lanes(transcript: Transcript, edges: Sequence[float]) -> list[Lane]:
    """A lane for each of those who said most, and one for the rest. `edges` come from `positions`."""
    words: Counter[str] = Counter()
    columns: dict[str, set[int]] = {}
    for utterance, (start, end) in zip(transcript.utterances, pairwise(edges), strict=True):
        if utterance.speaker:
            words[utterance.speaker] += len(utterance.text.split())
            columns.setdefault(utterance.speaker, set()).update(range(int(start), max(int(end), int(start) + 1)))
    ranked = [speaker for speaker, _ in words.most_common()]
    groups = [[speaker] for speaker in ranked[: LANES - 1]] + [ranked[LANES - 1 :]]
    return [
        Lane(
            speakers=tuple(group),
            share=sum(words[speaker] for speaker in group) / (words.total() or 1),
            path=_path(column for speaker in group for column in columns[speaker]),
        )
        for group in groups
        if group
    ]


def attention_shades(attention: Sequence[float]) -> list[tuple[float, str]]:
    """One sentence's row of the map, as SVG paths with their opacities. A column shows its strongest utterance."""
    peak, count = max(attention, default=0), len(attention)
    shades = [0] * COLUMNS
    for index, weight in enumerate(attention if peak > 0 else ()):
        first = index * COLUMNS // count
        for column in range(first, max((index + 1) * COLUMNS // count, first + 1)):
            shades[column] = max(shades[column], round(SHADES * weight / peak))
    return [
        (shade / SHADES, _path(column for column in range(COLUMNS) if shades[column] == shade))
        for shade in sorted(set(shades) - {0})
    ]


def _path(columns: Iterable[int]) -> str:
    """A rectangle one unit high for each run of adjacent columns."""
    runs = (list(run) for _, run in groupby(enumerate(sorted(set(columns))), key=lambda pair: pair[1] - pair[0]))
    return "".join(f"M{run[0][1]} 0h{len(run)}v1h-{len(run)}z" for run in runs)
