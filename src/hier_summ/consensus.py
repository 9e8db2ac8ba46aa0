"""One summary from several sampled drafts: the sentences on which they most agree.

This is minimum Bayes risk decoding over sentences. What a model has read recurs in its drafts,
and what it has made up varies.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from itertools import pairwise

import numpy as np

from hier_summ.summary import Sentence
from hier_summ.transcript import Transcript
from hier_summ.vocabulary import bare, content, stem

SAID, OFTEN = 0.5, 8  # the extra worth of a word that the meeting used this often
OVERHEAD = 2  # words charged for each sentence, or the shortest would always win
REPEAT = 0.7  # the share of their content at which two sentences say the same
STOCK, STOCK_SHARE = 0.5, 1 / 3  # the worth left to a phrase that this share of training summaries use
STOCK_IN_PARTS = 0.2
FEWEST_STOCK_USES = 10  # or a few private summaries would be spelt out in the config


def consensus(
    drafts: Sequence[Sequence[Sentence]],
    transcript: Transcript,
    sections: Sequence[str],
    words: int,
    stock: Collection[str] = (),
    in_parts: bool = False,
) -> list[Sentence]:
    """Greedily takes the sentence that adds most agreed words and word pairs for its length, up to `words`.

    `stock` phrases count for less: drafts agree on them whatever the meeting. If drafts were written `in_parts`, they
    lack what every summary says, so those phrases count for more.
    """
    sentences = [sentence for draft in drafts for sentence in draft]
    places = [place / len(draft) for draft in drafts for place in range(len(draft))]
    grams = [_grams(sentence.text) for sentence in sentences]
    subjects = [content(sentence.text) for sentence in sentences]
    lengths = np.array([len(sentence.text.split()) for sentence in sentences])
    worth = _worth_of_each_use(drafts, transcript)
    for gram, use in worth:
        if gram in stock:
            worth[gram, use] = worth[gram, use] + STOCK_IN_PARTS if in_parts else worth[gram, use] * STOCK
    chosen: list[int] = []
    used: Counter[str] = Counter()
    left = list(range(len(sentences)))

    def gain(at: int) -> float:
        added = sum(worth[gram, used[gram] + use] for gram, count in grams[at].items() for use in range(count))
        return added / (lengths[at] + OVERHEAD)

    while left and lengths[chosen].sum() < words:
        best = max(left, key=gain)
        chosen.append(best)
        used += grams[best]
        left = [at for at in left if len(subjects[at] & subjects[best]) < REPEAT * len(subjects[at] | subjects[best])]
    return [sentences[at] for at in sorted(chosen, key=lambda at: (sections.index(sentences[at].section), places[at]))]


def stock_phrases(summaries: Sequence[Sequence[Sentence]]) -> list[str]:
    """The words and word pairs, as stems, that many of these summaries use."""
    uses = Counter(gram for summary in summaries for gram in {gram for one in summary for gram in _grams(one.text)})
    return sorted(gram for gram, count in uses.items() if count >= max(STOCK_SHARE * len(summaries), FEWEST_STOCK_USES))


def _grams(text: str) -> Counter[str]:
    words = [stem(word) or bare(word) for word in text.split()]
    return Counter([*words, *map(" ".join, pairwise(words))])


def _worth_of_each_use(drafts: Sequence[Sequence[Sentence]], transcript: Transcript) -> dict[tuple[str, int], float]:
    """For a gram and a count of earlier uses: the share of drafts that use it once more."""
    worth: dict[tuple[str, int], float] = defaultdict(float)
    for draft in drafts:
        for gram, count in sum((_grams(sentence.text) for sentence in draft), Counter()).items():
            for use in range(count):
                worth[gram, use] += 1 / len(drafts)
    said = Counter(stem(word) for utterance in transcript.utterances for word in utterance.text.split())
    for word in said.keys() - {""}:
        worth[word, 0] += SAID * min(said[word] / OFTEN, 1)
    return worth
