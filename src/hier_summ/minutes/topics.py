"""Cutting a meeting into topics."""

import numpy as np

from hier_summ.minutes.meeting import ScoredMeeting
from hier_summ.minutes.titles import Titler
from hier_summ.summary import Topic

MOST_TOPICS = 20
WORDS_PER_TOPIC = 330  # on average at least, or the minutes would have too few points to go round
SHORTEST_TOPIC = 3.5  # times the root of the meeting's words: 250 words in a meeting of 5,000
UNTITLED = "Discussion"


def find_topics(meeting: ScoredMeeting) -> list[Topic]:
    starts = _starts(meeting)
    titler = Titler(meeting)
    topics: list[Topic] = []
    for start, end in zip(starts, [*starts[1:], len(meeting)], strict=True):
        title = titler.title(range(start, end))
        if topics and title.lower() in (topics[-1].label.lower(), ""):  # no new subject after all
            topics[-1] = Topic(topics[-1].label, topics[-1].start_index, end - 1)
        else:
            topics.append(Topic(title or UNTITLED, start, end - 1))
    return topics


def _starts(meeting: ScoredMeeting) -> list[int]:
    """The surest starts that leave no topic too short."""
    offsets = np.cumsum([0, *(len(utterance.text.split()) for utterance in meeting.utterances)])
    shortest = max(SHORTEST_TOPIC * offsets[-1] ** 0.5, offsets[-1] / MOST_TOPICS / 2)
    edges = [0, len(meeting)]
    for index in meeting.peaks("topic_start"):
        if len(edges) > min(max(offsets[-1] // WORDS_PER_TOPIC + 1, 3), MOST_TOPICS):
            break
        if np.abs(offsets[edges] - offsets[index]).min() >= shortest:
            edges.append(index)
    return sorted(edges)[:-1]
