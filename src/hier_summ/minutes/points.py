"""Choosing key points: important, clear alone, spread over the topics, and not repeated."""

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from hier_summ.minutes.clarity import chance_useful
from hier_summ.minutes.coverage import Coverage
from hier_summ.minutes.lines import REPEAT, completed, longest_run, standalone
from hier_summ.minutes.meeting import ScoredMeeting
from hier_summ.summary import Sentence, Topic
from hier_summ.vocabulary import content, overlap

SHARE, SHORTEST, LONGEST = 1 / 8, 80, 900  # doubtful lines are left out, so the minutes come to about a ninth
ALWAYS_ROOM_FOR = 200  # words of key points, however many items there are
LEAST_CHANCE = 0.08  # low, because probabilities shift between kinds of meeting
FAIR_CHANCE = 0.55  # what a line needs once half the length is filled, unless the user set that length
FIRST_IN_TOPIC = 20.0  # how much more a topic's first point is worth
OPENING, OPENING_UTTERANCES = 1.0, 5  # a topic usually opens by stating the matter; that bonus halves this quickly
COMFORTABLE_WORDS, COMFORTABLE_RUN = 22, 15  # a longer run without a mark is more often misheard
WORDS_PER_CANDIDATE, FEWEST_CONTENT_WORDS, POINTS_PER_OVERVIEW, LONGEST_OVERVIEW = 10, 3, 5, 5


@dataclass(frozen=True)
class Candidate:
    line: Sentence
    topic: int
    salience: float
    chance: float  # of being useful
    worth: float  # before anything else is chosen


def default_length(words: int) -> int:
    return min(max(round(words * SHARE), SHORTEST), LONGEST)


def key_points(
    meeting: ScoredMeeting, topics: Sequence[Topic], items: Sequence[Sentence], length: int, fill: bool
) -> list[Sentence]:
    """In the order in which they were said. They get what the items leave of `length`, and at least half of it.

    Unless they must `fill` it, they stop short where only doubtful lines are left.
    """
    budget = max(length - sum(len(item.text.split()) for item in items), min(length, max(length // 2, ALWAYS_ROOM_FOR)))
    candidates = _candidates(meeting, topics, budget // WORDS_PER_CANDIDATE + len(items) + 10)
    chosen = _choose(candidates, items, budget, budget if fill else max(budget // 2, ALWAYS_ROOM_FOR))
    overview = _overview(chosen)
    return sorted((replace(one.line, overview=one in overview) for one in chosen), key=lambda line: line.evidence)


def _candidates(meeting: ScoredMeeting, topics: Sequence[Topic], count: int) -> list[Candidate]:
    """The best lines. Only ranks within a meeting count: salience shifts between kinds of meeting."""
    salience, usefulness = meeting.scores["salience"], meeting.scores["usefulness"]
    starts, candidates = [topic.start_index for topic in topics], []
    for index in np.argsort(-salience * usefulness, kind="stable")[:count].tolist():
        line = standalone(meeting, index)
        if len(content(line.text)) < FEWEST_CONTENT_WORDS:
            continue
        chance = chance_useful(line.text, float(usefulness[index]), meeting.starts_midway(line.evidence[0]))
        if chance >= LEAST_CHANCE:
            topic = bisect_right(starts, index) - 1
            opening = 1 + OPENING * 0.5 ** ((index - starts[topic]) / OPENING_UTTERANCES)
            brevity = min(COMFORTABLE_WORDS / len(line.text.split()), 1.0)
            brevity *= min(COMFORTABLE_RUN / longest_run(line.text), 1.0)
            worth = salience[index] * chance**2 * opening * brevity
            candidates.append(Candidate(completed(meeting, line), topic, float(salience[index]), chance, float(worth)))
    return candidates


def _choose(candidates: list[Candidate], items: Sequence[Sentence], budget: int, lenient: int) -> list[Candidate]:
    """Greedily, by worth and by what each adds. After `lenient` words, only lines with a fair chance are taken."""
    coverage = Coverage([one.line.text for one in candidates], [one.salience for one in candidates])
    topics, remaining = np.array([one.topic for one in candidates]), np.array([one.worth for one in candidates])
    used, said = {index for item in items for index in item.evidence}, [content(item.text) for item in items]
    chosen: list[Candidate] = []
    spent = 0
    while spent < budget and remaining.any():
        at = int((remaining * coverage.news**2).argmax())
        best, remaining[at] = candidates[at], 0
        subject, size = content(best.line.text), len(best.line.text.split())
        repeats = not used.isdisjoint(best.line.evidence) or any(
            overlap(subject, other) >= REPEAT for other in said if len(other) > 2
        )
        if repeats or (chosen and size > 2 * (budget - spent)) or (spent >= lenient and best.chance < FAIR_CHANCE):
            continue
        if all(one.topic != best.topic for one in chosen):
            remaining[topics == best.topic] /= FIRST_IN_TOPIC
        chosen.append(best)
        used.update(best.line.evidence)
        said.append(subject)
        coverage.add(at)
        spent += size
    return chosen


def _overview(chosen: list[Candidate]) -> list[Candidate]:
    """The best few points, each from another topic."""
    best_of_topic = {one.topic: one for one in sorted(chosen, key=lambda one: one.worth)}
    ranked = sorted(best_of_topic.values(), key=lambda one: -one.worth)
    return ranked[: min(-(-len(chosen) // POINTS_PER_OVERVIEW), LONGEST_OVERVIEW)]
