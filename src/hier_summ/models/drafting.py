"""Sampling several drafts of a summary, whole or a part of the meeting at a time, and keeping what they agree on."""

from typing import Any

from hier_summ.consensus import consensus
from hier_summ.decoding import SeededSampler
from hier_summ.errors import InputError
from hier_summ.models.outputs import EncoderOutput
from hier_summ.models.tokenization import HierSummTokenizer
from hier_summ.parts import MAX_PARTS, excerpt, part_indices
from hier_summ.sections import into_sections
from hier_summ.summary import Sentence
from hier_summ.transcript import Transcript

MAX_DRAFTS = 64
TOKENS_PER_WORD = 1.25
TEMPERATURE, TOP_K = 0.85, 40
WHOLE_SHARE = 1 / 3  # of the drafts, when the rest are written in parts
WHOLE_ROOM = 0.75  # their share of `max_length` then: the longest would hold up the rest
PART_ROOM, LEAST_ROOM = 1.6, 80  # a part may take this many even shares of `max_length`, and at least these tokens
# A draft may be short and repeat itself: the consensus sets the length and drops repeats.
DRAFTING: dict[str, Any] = {"num_beams": 1, "do_sample": False, "length_penalty": 1.0, "min_length": 0}
DRAFTING |= {"unigram_bias": 0.0, "sentence_ngram_size": 0, "no_repeat_ngram_size": 0, "sequence_bias": None}


def drafts_wanted(stored: Any, generation: dict[str, Any]) -> int:
    """A caller who names a kind of search gets that, in place of the checkpoint's drafts."""
    searches = generation.keys() & {"num_beams", "do_sample"}
    drafts = _count("drafts", generation.get("drafts", 0 if searches else stored.drafts), MAX_DRAFTS)
    if drafts and searches:
        raise InputError(f"drafts are sampled, so {min(searches)} does not apply")
    if generation.get("parts") and not drafts:
        raise InputError("only drafts are written in parts, so set drafts too")
    return drafts


def agreed_sentences(
    model: Any,
    tokenizer: HierSummTokenizer,
    transcript: Transcript,
    memory: EncoderOutput,
    words: int | None,
    generation: dict[str, Any],
) -> list[Sentence]:
    """Unless `words` is given, their length grows with the meeting, up to `max_length`."""
    stored, sections = model.generation_config, model.config.sections
    drafts, tokens = drafts_wanted(stored, generation), generation.get("max_length", stored.max_length)
    parts = _count("parts", generation.get("parts", stored.parts), MAX_PARTS)
    whole = max(round(WHOLE_SHARE * drafts), 1) if parts else drafts

    def within(share: float) -> dict[str, Any]:
        return generation | {"max_length": min(max(round(share * tokens), LEAST_ROOM), tokens)}

    sampled = _sample(model, tokenizer, memory, whole, within(WHOLE_ROOM) if drafts > whole else generation)
    if drafts > whole:
        memory = _read_in_parts(model, tokenizer, transcript, memory, parts)
        settings = within(PART_ROOM / len(memory["input_ids"])) | {"decoder_start_token_id": tokenizer.sep_token_id}
        sampled *= round((drafts - whole) / whole)  # so that the two kinds have an equal say
        sampled += _sample(model, tokenizer, memory, drafts - whole, settings)
    longest = round(tokens / TOKENS_PER_WORD)
    usual = round(scale * transcript.word_count**0.5) if (scale := model.config.length_scale) else longest
    stock = set(model.config.stock_phrases or ())
    return consensus(sampled, transcript, sections, words or min(usual, longest), stock, in_parts=drafts > whole)


def _sample(
    model: Any, tokenizer: HierSummTokenizer, memory: EncoderOutput, drafts: int, generation: dict[str, Any]
) -> list[list[Sentence]]:
    """Each draft joins one sample for each row of `memory`."""
    settings = DRAFTING | generation
    settings["logits_processor"] = [*settings.get("logits_processor", []), SeededSampler(TEMPERATURE, TOP_K)]
    rows = model.generate(memory["input_ids"].repeat_interleave(drafts, dim=0), encoder_outputs=memory, **settings)
    lines = [map(Sentence, tokenizer.decode_sentences(row)) for row in rows[:, 1:].tolist()]
    pieces = [into_sections(own, model.config.sections) for own in lines]
    return [[sentence for piece in pieces[draft::drafts] for sentence in piece] for draft in range(drafts)]


def _read_in_parts(
    model: Any, tokenizer: HierSummTokenizer, transcript: Transcript, memory: EncoderOutput, most: int
) -> EncoderOutput:
    """The encoder's output with a row for each part."""
    if "salience" not in memory["head_logits"]:
        raise InputError("parts are chosen by the salience head, which this model lacks")
    runs = part_indices(transcript, memory["head_logits"]["salience"][0].tolist(), most)
    return model.encoder(**tokenizer([excerpt(transcript, run) for run in runs], return_tensors="pt").to(model.device))


def _count(name: str, value: Any, most: int) -> int:
    if not isinstance(value, int) or not 0 <= value <= most:
        raise InputError(f"{name} must be a whole number from 0 to {most}, not {value}")
    return value
