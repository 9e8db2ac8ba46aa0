"""Choosing key points: important, clear alone, spread over the topics, and not repeated."""

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from hier_summ.minutes.clarity import chance_useful
from hier_summ.minutes.lines import standalone
from hier_summ.minutes.meeting import ScoredMeeting
from hier_summ.summary import Sentence, Topic
from hier_summ.vocabulary import content, overlap

SHARE, SHORTEST, LONGEST = 1 / 9, 80, 900
ALWAYS_ROOM_FOR = 200  # words of key points, however many items there are
LEAST_CHANCE = 0.15  # low, because probabilities shift between kinds of meeting
CROWDING = 0.12  # how much each point lowers the worth of others in its topic
FIRST_IN_TOPIC = 3.0  # how much more a topic's first point is worth
OPENING, OPENING_UTTERANCES = 1.0, 5  # a topic usually opens by stating the matter; that bonus halves this quickly
COMFORTABLE_WORDS = 35
REPEAT = 0.6  # the overlap at which a line repeats another
WORDS_PER_CANDIDATE, FEWEST_CONTENT_WORDS, POINTS_PER_OVERVIEW, LONGEST_OVERVIEW = 6, 3, 5, 5


def default_length(words: int) -> int:
    return min(max(round(words * SHARE), SHORTEST), LONGEST)


def key_points(
    meeting: ScoredMeeting, topics: Sequence[Topic], items: Sequence[Sentence], length: int
) -> list[Sentence]:
    """In the order in which they were said. They get what the items leave of `length`. It is never less than half."""
    budget = max(length - sum(len(item.text.split()) for item in items), min(length, max(length // 2, ALWAYS_ROOM_FOR)))
    lines, worth = _candidates(meeting, budget // WORDS_PER_CANDIDATE + len(items) + 10)
    starts = [topic.start_index for topic in topics]
    topic_of = np.array([bisect_right(starts, line.evidence[0]) for line in lines])
    into_topic = np.array([line.evidence[0] - starts[topic - 1] for line, topic in zip(lines, topic_of, strict=True)])
    worth = worth * (1 + OPENING * 0.5 ** (into_topic / OPENING_UTTERANCES))
    used = {index for item in items for index in item.evidence}
    said = [content(item.text) for item in items]
    chosen: list[int] = []
    remaining = worth.copy()
    while budget > 0 and remaining.any():
        best = int(remaining.argmax())
        remaining[best] = 0
        line = lines[best]
        subject, size = content(line.text), len(line.text.split())
        repeats = not used.isdisjoint(line.evidence) or any(
            overlap(subject, other) >= REPEAT for other in said if len(other) > 2
        )
        if repeats or (chosen and size > 2 * budget):
            continue
        chosen.append(best)
        used.update(line.evidence)
        said.append(subject)
        budget -= size
        first = topic_of[best] not in topic_of[chosen[:-1]]
        remaining[topic_of == topic_of[best]] *= 1 / FIRST_IN_TOPIC if first else 1 - CROWDING
    overview = _overview(chosen, worth, topic_of)
    return sorted((replace(lines[at], overview=at in overview) for at in chosen), key=lambda line: line.evidence)


def _candidates(meeting: ScoredMeeting, count: int) -> tuple[list[Sentence], np.ndarray]:
    """The best lines and their worth. Only ranks within a meeting count: salience shifts between kinds of meeting."""
    salience, usefulness = meeting.scores["salience"], meeting.scores["usefulness"]
    lines, worth = [], []
    for index in np.argsort(-salience * usefulness, kind="stable")[:count].tolist():
        line = standalone(meeting, index)
        if len(content(line.text)) >= FEWEST_CONTENT_WORDS:
            chance = chance_useful(line.text, float(usefulness[index]))
            if chance >= LEAST_CHANCE:
                lines.append(line)
                brevity = min(COMFORTABLE_WORDS / len(line.text.split()), 1.0)
                worth.append(salience[index] * chance * brevity)
    return lines, np.array(worth)


def _overview(chosen: list[int], worth: np.ndarray, topic_of: np.ndarray) -> set[int]:
    """The best few points, each from another topic."""
    best_of_topic = {topic_of[at]: at for at in sorted(chosen, key=lambda at: worth[at])}
    ranked = sorted(best_of_topic.values(), key=lambda at: -worth[at])
    return set(ranked[: min(-(-len(chosen) // POINTS_PER_OVERVIEW), LONGEST_OVERVIEW)])
