"""The targets of each head, from a labelled meeting. IGNORED marks what the meeting does not label."""

from collections.abc import Callable, Sequence
from difflib import SequenceMatcher
from functools import partial

from hier_summ.models.tokenization import IGNORED
from hier_summ.summary import Summary
from hier_summ.transcript import DIALOGUE_ACTS
from hier_summ.vocabulary import FORMAL_VOTE, bare, content, stem

ACT_IDS = {act: index for index, act in enumerate(DIALOGUE_ACTS)}
QUOTED_SHARE = 0.9  # of a sentence's words that must be its evidence's, in order, for it to count as a quote


def dialogue_acts(meeting: Summary) -> list[int]:
    return [ACT_IDS.get(utterance.dialogue_act or "", IGNORED) for utterance in meeting.transcript.utterances]


def salience(meeting: Summary) -> list[float]:
    """The given labels or, failing those, whether an utterance is evidence for any sentence."""
    evidence = {index for sentence in meeting.sentences for index in sentence.evidence}
    return [
        float(utterance.salient) if utterance.salient is not None else float(index in evidence) if evidence else IGNORED
        for index, utterance in enumerate(meeting.transcript.utterances)
    ]


def graded(head: str, derive: Callable[[Summary], Sequence[float]] | None, meeting: Summary) -> list[float]:
    """Each utterance's grade, or the label derived from the meeting. With both, their mean: they are two opinions."""
    utterances = meeting.transcript.utterances
    derived = derive(meeting) if derive else [IGNORED] * len(utterances)
    pairs = zip(derived, ((one.grades or {}).get(head, IGNORED) for one in utterances), strict=True)
    return [max(pair) if IGNORED in pair else sum(pair) / 2 for pair in pairs]


def items(section: str, meeting: Summary) -> list[float]:
    """One for the evidence that says what an item is about. Its other evidence, such as a "yes", is neither.

    Formal votes are left to rules: a head that learns them takes every announced item for a decision.
    """
    utterances = meeting.transcript.utterances
    labels = [0.0 if any(sentence.evidence for sentence in meeting.sentences) else IGNORED] * len(utterances)
    for sentence in meeting.section(section):
        subject = content(sentence.text)
        shared = {index: len(subject & content(utterances[index].text)) for index in sentence.evidence}
        voted = section == "decisions" and any(FORMAL_VOTE.search(utterances[index].text) for index in shared)
        for index, count in shared.items():
            says_what = not voted and count >= 0.7 * max(shared.values())
            labels[index] = 1.0 if labels[index] == 1 or says_what else IGNORED
    return labels


def topic_starts(meeting: Summary) -> list[float]:
    """The neighbours of a start are neither, since it could as well have been put there."""
    labels = [0.0 if meeting.topics else IGNORED] * len(meeting.transcript.utterances)
    starts = {topic.start_index for topic in meeting.topics} - {0}
    for start in starts:
        for neighbour in {start - 1, min(start + 1, len(labels) - 1)} - starts:
            labels[neighbour] = IGNORED
        labels[start] = 1.0
    return labels


def kept_words(meeting: Summary) -> dict[int, list[float]]:
    """By utterance: which words its `condensed` text keeps, or a summary sentence that quotes it."""
    utterances = meeting.transcript.utterances
    quotes = {one.evidence[0]: one.quote or one.text for one in meeting.sentences if len(one.evidence) == 1}
    quotes |= {index: one.condensed for index, one in enumerate(utterances) if one.condensed}
    labels = {}
    for index, quote in quotes.items():
        kept = alignment(utterances[index].text, quote)
        if sum(kept) >= QUOTED_SHARE * len(quote.split()):
            labels[index] = kept
    return labels


def alignment(text: str, quote: str) -> list[float]:
    """For each word of `text`, whether `quote` has it. Matched from the end, as a restart keeps its last attempt."""
    said, quoted = ([bare(word) for word in reversed(one.split())] for one in (text, quote))
    kept = [0.0] * len(said)
    for start, _, size in SequenceMatcher(None, said, quoted, autojunk=False).get_matching_blocks():
        kept[start : start + size] = [1.0] * size
    return kept[::-1]


def title_words(meeting: Summary) -> dict[int, list[float]]:
    """By utterance: which words are in the title of its topic."""
    labels = {}
    for topic in meeting.topics:
        title = content(topic.label)
        for index in range(topic.start_index, topic.end_index + 1):
            labels[index] = [float(stem(word) in title) for word in meeting.transcript.utterances[index].text.split()]
    return labels


UTTERANCE_TARGETS: dict[str, Callable[[Summary], Sequence[float]]] = {
    "dialogue_act": dialogue_acts,
    "salience": partial(graded, "salience", salience),
    "usefulness": partial(graded, "usefulness", None),
    "decision": partial(graded, "decision", partial(items, "decisions")),
    "action": partial(graded, "action", partial(items, "actions")),
    "problem": partial(graded, "problem", partial(items, "problems")),
    "topic_start": topic_starts,
}
WORD_TARGETS = {"keep": kept_words, "title": title_words}
