"""Running a decoder over transcripts. What comes out holds no tensors."""

from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor

from hier_summ.consensus import consensus
from hier_summ.decoding import SeededSampler
from hier_summ.errors import InputError
from hier_summ.losses import diversity_scores, sentence_attention, sentence_ids_of
from hier_summ.models.inference import batches
from hier_summ.models.outputs import EncoderOutput
from hier_summ.models.tokenization import HierSummTokenizer
from hier_summ.sections import into_sections, target_lines
from hier_summ.summary import Sentence
from hier_summ.transcript import Transcript

MAX_WORDS, MAX_DRAFTS = 700, 64
TOKENS_PER_WORD = 1.25
TEMPERATURE, TOP_K = 0.85, 40
# A draft may be short and repeat itself: the consensus sets the length and drops repeats.
DRAFTING: dict[str, Any] = {"num_beams": 1, "do_sample": False, "length_penalty": 1.0, "min_length": 0}
DRAFTING |= {"unigram_bias": 0.0, "sentence_ngram_size": 0, "no_repeat_ngram_size": 0, "sequence_bias": None}


@torch.inference_mode()
def write_lines(
    model: Any, tokenizer: HierSummTokenizer, transcripts: Sequence[Transcript], words: int | None, **generation: Any
) -> list[list[Sentence]]:
    """Generate each transcript's whole sentences, with their mean attention (equation 6)."""
    if generation.get("num_return_sequences", 1) != 1 or generation.get("return_dict_in_generate"):
        raise InputError("this gives one summary a meeting; for several sequences or their scores, call generate()")
    if words and words > MAX_WORDS:
        raise InputError(f"this model writes at most {MAX_WORDS} words")
    drafts = _drafts_wanted(model.generation_config, generation)
    written = []
    for batch in [[one] for one in transcripts] if drafts else batches(transcripts):
        memory = model.encoder(**tokenizer(batch, return_tensors="pt").to(model.device))
        if drafts:
            labels = _agreed_labels(model, tokenizer, batch[0], memory, drafts, words, generation)
        else:
            labels = model.generate(memory["input_ids"], encoder_outputs=memory, **(_lengths(words) | generation))[
                :, 1:
            ]
        written += _with_attention(model, tokenizer, batch, memory, labels)
    return written


def _drafts_wanted(stored: Any, generation: dict[str, Any]) -> int:
    """A caller who names a kind of search gets that, in place of the checkpoint's drafts."""
    searches = generation.keys() & {"num_beams", "do_sample"}
    drafts = generation.get("drafts", 0 if searches else getattr(stored, "drafts", 0))
    if not isinstance(drafts, int) or not 0 <= drafts <= MAX_DRAFTS:
        raise InputError(f"drafts must be a whole number from 0 to {MAX_DRAFTS}, not {drafts}")
    if drafts and searches:
        raise InputError(f"drafts are sampled, so {min(searches)} does not apply")
    return drafts


def _lengths(words: int | None) -> dict[str, int]:
    tokens = TOKENS_PER_WORD * (words or 0)
    return {"min_length": int(0.8 * tokens), "max_length": int(tokens) + 30} if words else {}


def _agreed_labels(
    model: Any,
    tokenizer: HierSummTokenizer,
    transcript: Transcript,
    memory: EncoderOutput,
    drafts: int,
    words: int | None,
    generation: dict[str, Any],
) -> Tensor:
    """(1, steps). Unless `words` is given, its length grows with the meeting, up to `max_length`."""
    settings, sections = DRAFTING | generation, model.config.sections
    settings["logits_processor"] = [*settings.get("logits_processor", []), SeededSampler(TEMPERATURE, TOP_K)]
    rows = model.generate(memory["input_ids"].expand(drafts, -1), encoder_outputs=memory, **settings)[:, 1:].tolist()
    sampled = [into_sections(map(Sentence, tokenizer.decode_sentences(row)), sections) for row in rows]
    longest = round(generation.get("max_length", model.generation_config.max_length) / TOKENS_PER_WORD)
    usual = round(scale * transcript.word_count**0.5) if (scale := model.config.length_scale) else longest
    length = words or min(usual, longest)
    agreed = consensus(sampled, transcript, sections, length, set(model.config.stock_phrases or ()))
    ids = tokenizer.encode_sentences(line.text for line in target_lines(agreed, sections))
    return memory["input_ids"].new_tensor([ids])


def _with_attention(
    model: Any, tokenizer: HierSummTokenizer, batch: list[Transcript], memory: EncoderOutput, labels: Tensor
) -> list[list[Sentence]]:
    texts = [tokenizer.decode_sentences(row) for row in labels.tolist()]
    attention = model(encoder_outputs=memory, labels=labels).get("utterance_attention")
    if attention is None:
        return [[Sentence(text) for text in own] for own in texts]
    means = sentence_attention(attention, sentence_ids_of(labels, tokenizer.sep_token_id))[0]
    return [
        [
            Sentence(text, attention=tuple(row))
            for text, row in zip(own, rows[:, : len(one.utterances)].tolist(), strict=False)
        ]
        for own, rows, one in zip(texts, means, batch, strict=True)
    ]


@torch.inference_mode()
def attention_diversity(
    model: Any, tokenizer: HierSummTokenizer, transcript: Transcript, lines: Sequence[str]
) -> tuple[float, float]:
    """Intra- and inter-sentence diversity while the decoder reads these lines."""
    inputs = tokenizer(transcript, text_target="\n".join(lines), return_tensors="pt").to(model.device)
    intra, inter = diversity_scores(
        model(**inputs).utterance_attention, sentence_ids_of(inputs["labels"], tokenizer.sep_token_id)
    )
    return float(intra), float(inter)
