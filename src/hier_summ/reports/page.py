"""One self-contained HTML page: the minutes beside the transcript, under a timeline."""

import base64
import hashlib
import re
from bisect import bisect_right
from importlib.resources import files
from typing import NamedTuple

from jinja2 import Environment, StrictUndefined

from hier_summ.reports import charts
from hier_summ.reports.display import printable
from hier_summ.reports.layout import lay_out, line_of, place_of
from hier_summ.summary import Summary
from hier_summ.transcript import Transcript

ROWS_PER_SHEET = 100  # the browser lays out only the sheets in view
CONTEXT = re.compile(r"(\[[^\]]*\] )?(.*)")


class Row(NamedTuple):
    """An utterance as it is shown."""

    number: int
    place: str
    speaker: str
    continues: bool  # the row before has the same speaker
    lane: int
    text: str


def render_page(summary: Summary) -> str:
    transcript, report = summary.transcript, lay_out(summary)
    spans = charts.spans(transcript)
    starts = [start for start, _ in spans]
    lanes = charts.speaker_lanes(transcript, spans)
    topics = [block for block in report.blocks if block.anchor is not None]
    bounds = [starts[block.anchor or 0] for block in topics] + [charts.COLUMNS]
    script = _asset("page.js")
    environment = Environment(autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True)
    environment.filters |= {"printable": printable, "split_context": lambda text: CONTEXT.findall(text)[0]}
    page = environment.from_string(_asset("page.jinja")).render(
        report=report,
        rows=_rows(transcript, lanes),
        rows_per_sheet=ROWS_PER_SHEET,
        columns=charts.COLUMNS,
        utterance_at=[bisect_right(starts, column + 0.5) - 1 for column in range(charts.COLUMNS)],
        lanes=lanes,
        topics=list(zip(topics, bounds, bounds[1:], strict=False)),
        attention=[
            (line_of(sentence, transcript), charts.attention_shades(sentence.attention))
            for sentence in summary.sentences
            if sentence.attention
        ],
        style=_asset("page.css"),
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )
    return page + "\n"


def _rows(transcript: Transcript, lanes: list[charts.Lane]) -> list[Row]:
    lane_of = {speaker: number for number, lane in enumerate(lanes) for speaker in lane.speakers}
    rows, previous = [], None
    for index, utterance in enumerate(transcript.utterances):
        speaker = printable(utterance.speaker or ("Unnamed" if lanes else ""))
        place = place_of(transcript, index).split()[-1]  # the margin has room for the number only
        lane = lane_of.get(utterance.speaker or "", charts.LANES - 1)
        rows.append(Row(index, place, speaker, speaker == previous, lane, printable(utterance.text)))
        previous = speaker
    return rows


def _asset(name: str) -> str:
    return files(__package__).joinpath(name).read_text(encoding="utf-8")
