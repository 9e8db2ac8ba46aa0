"""Minutes from the heads' scores: what was said, selected and condensed by deletion only."""

from dataclasses import replace

from hier_summ.errors import InputError
from hier_summ.minutes.items import find_items
from hier_summ.minutes.meeting import ScoredMeeting
from hier_summ.minutes.points import default_length, key_points
from hier_summ.minutes.topics import find_topics
from hier_summ.models import HierSummConfig, HierSummTokenizer
from hier_summ.models.configuration import MINUTES_HEADS
from hier_summ.models.inference import HeadScores
from hier_summ.summary import Summary
from hier_summ.transcript import Transcript


def draft_minutes(
    transcript: Transcript, scores: HeadScores, tokenizer: HierSummTokenizer, config: HierSummConfig, words: int | None
) -> Summary:
    """Decisions, actions and problems come first; key points fill what is left of `words`."""
    if missing := set(MINUTES_HEADS) - set(config.heads or ()):
        raise InputError(f"a model with no decoder needs the head '{min(missing)}' to write minutes")
    meeting = ScoredMeeting(transcript.utterances, scores, tokenizer, config)
    length = words or default_length(transcript.word_count)
    topics, items = find_topics(meeting), find_items(meeting)
    summary = Summary(
        transcript, (*key_points(meeting, topics, items, length, fill=bool(words)), *items), tuple(topics)
    )
    return summary if summary.sentences else replace(summary, notices=("Nothing of substance was found.",))
