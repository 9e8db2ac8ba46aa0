"""The geometry of the HTML page's timeline and attention map. Their size does not grow with the transcript's."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import accumulate, groupby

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


def spans(transcript: Transcript) -> list[tuple[float, float]]:
    """Where each utterance lies on the timeline: by time if all have one, in order, or else by words."""
    utterances = transcript.utterances
    starts = [utterance.start for utterance in utterances if utterance.start is not None]
    if starts and len(starts) == len(utterances) and starts == sorted(starts) and starts[-1] > starts[0]:
        following = [*starts[1:], starts[-1] + (starts[-1] - starts[0]) / len(starts)]
        ends = [utterance.end or later for utterance, later in zip(utterances, following, strict=True)]
    else:
        marks = list(accumulate((len(utterance.text.split()) or 1 for utterance in utterances), initial=0.0))
        starts, ends = marks[:-1], marks[1:]
    first, last = min(starts, default=0), max(starts + ends, default=1)
    scale = COLUMNS / (last - first)
    return [((start - first) * scale, (end - first) * scale) for start, end in zip(starts, ends, strict=True)]


def speaker_lanes(transcript: Transcript, extents: Sequence[tuple[float, float]]) -> list[Lane]:
    """A lane for each of those who said most, and one for the rest. `extents` come from `spans`."""
    words: Counter[str] = Counter()
    columns: dict[str, set[int]] = {}
    for utterance, (start, end) in zip(transcript.utterances, extents, strict=True):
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
