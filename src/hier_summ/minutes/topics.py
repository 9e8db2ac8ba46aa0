"""Cutting a meeting into topics, and titling each with words that were said in it."""

from collections import Counter, defaultdict
from collections.abc import Iterator

import numpy as np

from hier_summ.minutes.meeting import ScoredMeeting
from hier_summ.summary import Topic
from hier_summ.vocabulary import bare, stem

MOST_TOPICS = 30
SHORTEST_TOPIC = 0.25  # times the root of the meeting's words, times ten: 180 words in a meeting of 5,000
TITLE_UTTERANCES, LONGEST_PHRASE, LONGEST_TITLE = 40, 4, 6
SECOND_PHRASE = 0.55  # of the first one's score
UNTITLED = "Discussion"


def find_topics(meeting: ScoredMeeting) -> list[Topic]:
    starts = _starts(meeting)
    names = {stem(part) for one in meeting.utterances if one.speaker for part in one.speaker.split()}
    topics: list[Topic] = []
    for start, end in zip(starts, [*starts[1:], len(meeting)], strict=True):
        title = _title(meeting, range(start, end), names)
        if topics and title.lower() in (topics[-1].label.lower(), ""):  # no new subject after all
            topics[-1] = Topic(topics[-1].label, topics[-1].start_index, end - 1)
        else:
            topics.append(Topic(title or UNTITLED, start, end - 1))
    return topics


def _starts(meeting: ScoredMeeting) -> list[int]:
    """The surest starts that leave no topic too short."""
    offsets = np.cumsum([0, *(len(utterance.text.split()) for utterance in meeting.utterances)])
    shortest = max(10 * SHORTEST_TOPIC * offsets[-1] ** 0.5, offsets[-1] / MOST_TOPICS / 2)
    edges = [0, len(meeting)]
    for index in meeting.peaks("topic_start"):
        if len(edges) > MOST_TOPICS:
            break
        if np.abs(offsets[edges] - offsets[index]).min() >= shortest:
            edges.append(index)
    return sorted(edges)[:-1]


def _title(meeting: ScoredMeeting, span: range, names: set[str]) -> str:
    """The phrase that the `title` head favours most over all its mentions, and a second if it adds something."""
    likeliest = sorted(span, key=lambda index: -meeting.scores.of_tokens("title", index).max())[:TITLE_UTTERANCES]
    scores: dict[tuple[str, ...], float] = defaultdict(float)
    spellings: dict[tuple[str, ...], Counter[str]] = defaultdict(Counter)
    for index in likeliest:
        for words, score in _phrases(meeting, index, names):
            key = tuple(map(stem, words))
            scores[key] += score**2  # one sure mention, as in "next is the budget", outweighs many in passing
            spellings[key][" ".join(words)] += 1
    ranked = sorted(scores, key=lambda key: -scores[key])
    chosen = ranked[:1]
    for key in ranked[1:]:
        if scores[key] < SECOND_PHRASE**2 * scores[ranked[0]]:
            break
        if set(key).isdisjoint(ranked[0]) and len(key) + len(ranked[0]) <= LONGEST_TITLE:
            chosen.append(key)
            break
    title = ", ".join(spellings[key].most_common(1)[0][0] for key in chosen)
    return title[0].upper() + title[1:] if title and title.split()[0].islower() else title


def _phrases(meeting: ScoredMeeting, index: int, names: set[str]) -> Iterator[tuple[list[str], float]]:
    """Each short run of content words, scored by its weakest word and favoured for its length."""
    run: list[tuple[str, float]] = []
    for word, score in zip(meeting.utterances[index].text.split(), meeting.word_scores("title", index), strict=True):
        plain = word.strip('.,;:!?…"“”()[]')
        if not stem(word) or stem(word) in names or (run and bare(word) == bare(run[-1][0])):
            run = []
            continue
        run = [*run[1 - LONGEST_PHRASE :], (plain, score)]
        for start in range(len(run)):
            words, scores = zip(*run[start:], strict=True)
            yield list(words), len(words) * (min(scores) * float(np.mean(scores))) ** 0.5
        if not word.endswith(plain):
            run = []
