"""Titling a topic with words that were said in it."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from statistics import fmean

from hier_summ.minutes.meeting import ScoredMeeting
from hier_summ.vocabulary import bare, stem

UTTERANCES_READ, LONGEST_PHRASE, LONGEST_TITLE = 12, 4, 6
MENTIONS_POWER, SPECIFIC_POWER = 0.7, 0.7
PART_OF_PHRASE = 0.5  # the worth left to words that are only part of a longer run
NO_ARTICLE = 0.5  # likewise to a run that no word marks as a noun phrase
SECOND_PHRASE = 0.55  # of the first one's score
BEFORE_NOUNS = frozenset("the a an our your their of on about for with in and is this these".split())
NOT_IN_TITLES = re.compile(
    r".{30,}|"
    r"\w+(?:al|te|ve|nt|ct|ed|us|ck|ab|ib)ly|.*(?:'ll|'re|'ve|'d)|today|tomorrow|week|time|next|last|first|half"
    r"|two|three"
)

Key = tuple[str, ...]


class Titler:
    def __init__(self, meeting: ScoredMeeting) -> None:
        self.meeting = meeting
        self.counts = self._count(range(len(meeting)))

    def title(self, span: range) -> str:
        """The best phrase, and a second if it adds something. Empty if nothing with content was said."""
        scores, spellings = self._candidates(span)
        ranked = sorted(scores, key=lambda key: -scores[key])
        seconds = [
            key
            for key in ranked[1:]
            if scores[key] >= SECOND_PHRASE * scores[ranked[0]]
            and set(key).isdisjoint(ranked[0])
            and len(key) + len(ranked[0]) <= LONGEST_TITLE
        ]
        title = ", ".join(spellings[key].most_common(1)[0][0] for key in ranked[:1] + seconds[:1])
        return title[0].upper() + title[1:] if title and title.split()[0].islower() else title

    def _count(self, span: range) -> Counter[str]:
        return Counter(stem(word) for index in span for word in self.meeting.utterances[index].text.split())

    def _candidates(self, span: range) -> tuple[dict[Key, float], dict[Key, Counter[str]]]:
        """Phrases that the `title` head favours, that recur, and that belong to this topic more than to others."""
        likeliest = sorted(span, key=lambda index: -self.meeting.scores.of_tokens("title", index).max())
        mentions: dict[Key, list[float]] = defaultdict(list)
        spellings: dict[Key, Counter[str]] = defaultdict(Counter)
        for index in likeliest[:UTTERANCES_READ]:
            for words, score in self._phrases(index):
                key = tuple(map(stem, words))
                mentions[key].append(score)
                spellings[key][" ".join(words)] += 1
        here = self._count(span)
        scores = {
            key: max(own) * (sum(own) / max(own)) ** MENTIONS_POWER * len(key)
            * fmean(here[word] / self.counts[word] for word in key) ** SPECIFIC_POWER
            for key, own in mentions.items()
        }  # fmt: skip
        return scores, spellings

    def _phrases(self, index: int) -> Iterator[tuple[list[str], float]]:
        words = self.meeting.utterances[index].text.split()
        scores = self.meeting.word_scores("title", index)
        for first, last in self._runs(words):
            marked = first > 0 and bare(words[first - 1]) in BEFORE_NOUNS
            for start in range(first, last):
                for end in range(start + 1, min(start + LONGEST_PHRASE, last) + 1):
                    phrase = [word.strip('.,;:!?…"“”()[]') for word in words[start:end]]
                    if bare(phrase[-1]).endswith(("'s", "ed")) or not any(map(str.isalpha, phrase[0])):
                        continue
                    own = scores[start:end]
                    cuts = (start > first) + (end < last)
                    yield (
                        phrase,
                        1e-9 + (min(own) * fmean(own)) ** 0.5 * PART_OF_PHRASE**cuts * NO_ARTICLE ** (not marked),
                    )

    def _runs(self, words: list[str]) -> Iterator[tuple[int, int]]:
        """The runs of content words that no mark interrupts."""
        start = 0
        for at, word in enumerate(words):
            if not stem(word) or stem(word) in self.meeting.names or NOT_IN_TITLES.fullmatch(bare(word)):
                yield start, at
                start = at + 1
            elif not word[-1].isalnum() or at + 1 == len(words) or bare(word) == bare(words[at + 1]):
                yield start, at + 1
                start = at + 1
