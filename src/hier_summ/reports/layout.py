"""What a report shows and in which order, whatever its format. All text here is already printable."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from hier_summ.reports.display import clock, printable
from hier_summ.summary import Sentence, Summary
from hier_summ.transcript import Transcript

HEADINGS = {"decisions": "Decisions", "actions": "Actions", "problems": "Open problems"}
FEWEST_POINTS_FOR_OVERVIEW = 6
NOTHING_FOUND = "No key points, decisions or actions were found."


@dataclass(frozen=True)
class Line:
    """A sentence as it is shown. What is unknown is an empty string."""

    text: str
    speaker: str
    place: str  # a time or a line number
    anchor: int | None  # the utterance at that place
    evidence: tuple[int, ...]
    assignment: str  # an action's owner and due date
    quote: str  # if `text` is a rewrite


@dataclass(frozen=True)
class Block:
    """A heading and its lines. A topic also has a place."""

    kind: str  # "overview", "topic" or a section's name
    heading: str
    lines: tuple[Line, ...]
    place: str = ""
    anchor: int | None = None


@dataclass(frozen=True)
class Report:
    title: str
    facts: str  # length and speakers
    notices: tuple[str, ...]
    blocks: tuple[Block, ...]


def lay_out(summary: Summary) -> Report:
    notices = tuple(map(printable, summary.notices)) + (() if summary.sentences else (NOTHING_FOUND,))
    blocks = (*_overview(summary), *_sections(summary), *_topics(summary))
    name = printable(summary.transcript.id)
    title = "Minutes" if name in ("", Transcript.id, "standard input") else f"Minutes: {name}"
    return Report(title, _facts(summary.transcript), notices, blocks)


def place_of(transcript: Transcript, index: int) -> str:
    """Where a reader finds an utterance: its time, or else its line in the file, or else its number from 1."""
    utterance = transcript.utterances[index]
    if utterance.start is not None:
        return clock(utterance.start)
    return f"utterance {index + 1}" if utterance.line is None else f"line {utterance.line}"


def _facts(transcript: Transcript) -> str:
    utterances = transcript.utterances
    speakers = [printable(name) for name in dict.fromkeys(utterance.speaker for utterance in utterances) if name]
    times = [time for utterance in utterances for time in (utterance.start, utterance.end) if time is not None]
    minutes = round((max(times) - min(times)) / 60) if times else 0
    words = transcript.word_count
    facts = [f"{minutes:,} min" if minutes else "", f"{words:,} word{'' if words == 1 else 's'}"]
    facts.append(", ".join(speakers) if len(speakers) <= 8 else f"{len(speakers)} speakers")
    return " · ".join(filter(None, facts))


def _overview(summary: Summary) -> Iterator[Block]:
    points = summary.section("abstract")
    chosen = [point for point in points if point.overview]
    if chosen and len(points) >= max(FEWEST_POINTS_FOR_OVERVIEW, 2 * len(chosen)):
        yield Block("overview", "Overview", _lines(chosen, summary))


def _sections(summary: Summary) -> Iterator[Block]:
    for name in dict.fromkeys([*HEADINGS, *(sentence.section for sentence in summary.sentences)]):
        if name != "abstract" and (sentences := summary.section(name)):
            yield Block(name, HEADINGS.get(name, printable(name).capitalize()), _lines(sentences, summary))


def _topics(summary: Summary) -> Iterator[Block]:
    topics = sorted(summary.topics, key=lambda topic: topic.start_index)
    starts = [topic.start_index for topic in topics]
    grouped: list[list[Sentence]] = [[] for _ in range(len(topics) + 1)]  # the first has the points with no topic
    for point in summary.section("abstract"):
        grouped[bisect_right(starts, min(point.evidence)) if point.evidence else 0].append(point)
    if grouped[0]:
        yield Block("abstract", "Key points", _lines(grouped[0], summary))
    for number, (topic, points) in enumerate(zip(topics, grouped[1:], strict=True), 1):
        label = printable(topic.label) or f"Topic {number}"
        yield Block(
            "topic", label, _lines(points, summary), place_of(summary.transcript, topic.start_index), topic.start_index
        )


def _lines(sentences: Iterable[Sentence], summary: Summary) -> tuple[Line, ...]:
    return tuple(line_of(sentence, summary.transcript) for sentence in sentences)


def line_of(sentence: Sentence, transcript: Transcript) -> Line:
    own = [index for index in sentence.evidence if transcript.utterances[index].speaker == sentence.speaker]
    anchor = min(own or sentence.evidence, default=None)
    assigned = (("Owner", sentence.owner), ("Due", sentence.due))
    return Line(
        text=printable(sentence.text),
        speaker=printable(sentence.speaker or ""),
        place="" if anchor is None else place_of(transcript, anchor),
        anchor=anchor,
        evidence=sentence.evidence,
        assignment=" · ".join(f"{label}: {printable(value)}" for label, value in assigned if value),
        quote=printable(sentence.quote or ""),
    )
