"""Scoring summaries, or a model, on a labelled corpus, beside baselines. Shares and ROUGE are in percent."""

import logging
from collections.abc import Collection, Sequence
from dataclasses import replace
from statistics import fmean
from typing import Any, Protocol

from tqdm import tqdm

from hier_summ.corpora.jsonl import without_labels
from hier_summ.errors import InputError
from hier_summ.metrics.baselines import canned_baselines, swap_gap_interval, swap_gaps
from hier_summ.metrics.intervals import confidence_interval
from hier_summ.metrics.labels import dialogue_act_accuracy, evidence_scores, extractive_scores, item_scores
from hier_summ.metrics.rouge import rouge_per_meeting
from hier_summ.metrics.segmentation import equal_starts, window_diff
from hier_summ.summary import SECTIONS, Summary
from hier_summ.transcript import Transcript

ITEM_SECTIONS = ("decisions", "actions", "problems")
REPORT_VERSION = 1
MEETINGS_PER_BATCH = 4

Scores = dict[str, Any]
Pair = tuple[Summary, Summary]  # prediction, reference
logger = logging.getLogger(__name__)


class Summarizing(Protocol):
    """What evaluation needs of a model. `Summarizer` has it."""

    @property
    def sections(self) -> tuple[str, ...]: ...
    def summarize(self, transcripts: Sequence[Transcript], words: int | None = None) -> list[Summary]: ...
    def tag(self, transcripts: Sequence[Transcript]) -> list[Transcript]: ...
    def diversity(self, summaries: Sequence[Summary]) -> tuple[float, float] | None: ...


def evaluate_summarizer(
    summarizer: Summarizing,
    references: Sequence[Summary],
    sections: Collection[str] | None = None,
    *,
    train: Sequence[Summary] | None = None,
    **generation: Any,
) -> Scores:
    """Run a model on a corpus's transcripts, without their labels. Adds tagging and diversity to what `score` gives.

    `sections` defaults to those that the model writes; to all, if it writes the four usual ones.
    """
    if sections is None and not set(summarizer.sections) >= set(SECTIONS):
        sections = summarizer.sections
    check_references(references, sections)  # before the model runs
    transcripts = [without_labels(reference.transcript) for reference in references]
    predictions: list[Summary] = []
    with tqdm(total=len(transcripts), desc="Summarizing", unit="meeting", disable=None) as progress:
        for start in range(0, len(transcripts), MEETINGS_PER_BATCH):
            predictions += summarizer.summarize(transcripts[start : start + MEETINGS_PER_BATCH], **generation)
            progress.update(len(predictions) - progress.n)
    scores = score(predictions, references, sections, train=train) | _score_tags(summarizer, references)
    kept = [_only(reference, sections) for reference in references]
    for name, summaries in (("teacher_forcing", kept), ("free_running", predictions)):
        written = [replace(each, transcript=without_labels(each.transcript)) for each in summaries if each.sentences]
        if written and (diversity := summarizer.diversity(written)):
            scores.setdefault("diversity", {})[name] = {"intra": diversity[0], "inter": diversity[1]}
    return scores


def score(
    predictions: Sequence[Summary],
    references: Sequence[Summary],
    sections: Collection[str] | None = None,
    *,
    train: Sequence[Summary] | None = None,
    lsum: bool = True,
) -> Scores:
    """Score each prediction, whole, against the given sections (default: all) of the reference in the same place.

    A measure is absent if either side lacks what it needs. `train` adds canned summaries as `baselines`.
    """
    if len(predictions) != len(references):
        raise InputError(f"cannot score {len(predictions)} summaries against {len(references)} references")
    check_references(references, sections)
    kept = [_only(reference, sections) for reference in references]
    pairs = list(zip(predictions, kept, strict=True))
    texts = [prediction.text for prediction, reference in pairs if reference.sentences]
    targets = [reference.text for reference in kept if reference.sentences]
    ids = [reference.transcript.id for reference in kept if reference.sentences]
    scores: Scores = {
        "format_version": REPORT_VERSION,
        "meetings": len(pairs),
        "meetings_with_reference": len(targets),
        "sections": _sections_of(kept),
        "reference_words": _mean_words(targets),
        **score_texts(texts, targets, ids, lsum=lsum),
    }
    if train is not None:
        stock = [summary for summary in (_only(each, sections) for each in train) if summary.sentences]
        canned = canned_baselines([each.text for each in stock], [each.transcript.id for each in stock], ids)
        scores["baselines"] = {name: score_texts(each, targets, ids, lsum=lsum) for name, each in canned.items()}
    # Evidence and topics are indices, which mean nothing in a transcript that was split differently.
    if all(len(ours.transcript.utterances) == len(theirs.transcript.utterances) for ours, theirs in pairs):
        scores |= _score_evidence(pairs) | _score_topics(pairs)
    elif any(prediction.transcript.utterances for prediction in predictions):
        logger.warning("Evidence, items and topics are not scored: the summaries' utterances are not the references'.")
    return scores


def score_texts(predictions: Sequence[str], references: Sequence[str], ids: Sequence[str], lsum: bool = True) -> Scores:
    """Mean ROUGE, swap gaps and length, with the 95% intervals of the first two under `intervals`."""
    values = rouge_per_meeting(predictions, references, lsum=lsum)
    intervals = {name: list(confidence_interval(each)) for name, each in values.items() if len(each) > 1}
    for name, gaps in swap_gaps(predictions, references, ids).items():
        values[f"swap_gap_{name}"] = gaps
        if len(gaps) > 2:  # two meetings make a single swap
            intervals[f"swap_gap_{name}"] = list(swap_gap_interval(gaps))
    means = {name: fmean(each) for name, each in values.items()}
    return {**means, "words": _mean_words(predictions), "intervals": intervals}


def check_references(references: Sequence[Summary], sections: Collection[str] | None) -> None:
    """Refuse an unlabelled meeting, a misspelt section, and sections that hold nothing."""
    for reference in references:
        if not reference.sentences:
            raise InputError(f"meeting {reference.transcript.id!r} has no reference summary")
    known = _sections_of(references)
    if unknown := sorted(set(sections or ()) - {*known, *SECTIONS}):
        raise InputError(f"there is no section {unknown[0]!r}; the references have {known}")
    if not any(sections is None or name in sections for name in known):
        raise InputError(f"no reference has a sentence in {', '.join(sections or ['any section'])}")


def _mean_words(texts: Sequence[str]) -> float:
    return fmean(len(text.split()) for text in texts)


def _sections_of(summaries: Sequence[Summary]) -> list[str]:
    found = {sentence.section for summary in summaries for sentence in summary.sentences}
    return [name for name in SECTIONS if name in found] + sorted(found - set(SECTIONS))


def _only(summary: Summary, sections: Collection[str] | None) -> Summary:
    sentences = tuple(sentence for sentence in summary.sentences if sections is None or sentence.section in sections)
    return replace(summary, sentences=sentences)


def _score_evidence(pairs: Sequence[Pair]) -> Scores:
    cited, linked = (
        [{index for sentence in summary.sentences for index in sentence.evidence} for summary in side]
        for side in zip(*pairs, strict=True)
    )
    linked_meetings = [number for number, indices in enumerate(linked) if indices]
    if not any(cited) or not linked_meetings:
        return {}
    scores = {"evidence": evidence_scores([cited[n] for n in linked_meetings], [linked[n] for n in linked_meetings])}
    for section in ITEM_SECTIONS:
        found, labelled = (
            [[sentence.evidence for sentence in summary.section(section)] for summary in side]
            for side in zip(*pairs, strict=True)
        )
        if any(evidence for items in labelled for evidence in items):
            scores[section] = item_scores(found, labelled)
    return scores


def _score_topics(pairs: Sequence[Pair]) -> Scores:
    labelled = [(prediction, reference) for prediction, reference in pairs if reference.topics]
    if not any(prediction.topics for prediction, _ in labelled):
        return {}
    predicted, equal = [], []
    for prediction, reference in labelled:
        length = len(reference.transcript.utterances)
        starts, truth = ({0, *(topic.start_index for topic in each.topics)} for each in (prediction, reference))
        predicted.append(window_diff(starts, truth, length))
        equal.append(window_diff(equal_starts(len(starts), length), truth, length))
    return {"window_diff": {"predicted": fmean(predicted), "equal_length": fmean(equal)}}


def _score_tags(summarizer: Summarizing, references: Sequence[Summary]) -> Scores:
    truth = [utterance for reference in references for utterance in reference.transcript.utterances]
    acts, salience = [each.dialogue_act for each in truth], [each.salient for each in truth]
    if not any(acts) and not any(salience):
        return {}
    tagged = summarizer.tag([without_labels(reference.transcript) for reference in references])
    guesses = [utterance for transcript in tagged for utterance in transcript.utterances]
    scores: Scores = {}
    if any(acts) and any(each.dialogue_act for each in guesses):  # a model without the head gives None
        scores["dialogue_act_accuracy"] = dialogue_act_accuracy([each.dialogue_act for each in guesses], acts)
    if any(salience) and any(each.salient is not None for each in guesses):
        scores["extractive"] = extractive_scores([each.salient for each in guesses], salience)
    return scores
