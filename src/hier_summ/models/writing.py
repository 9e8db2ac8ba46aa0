"""Running a decoder over transcripts. What comes out holds no tensors."""

from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor

from hier_summ.errors import InputError
from hier_summ.losses import diversity_scores, sentence_attention, sentence_ids_of
from hier_summ.models.drafting import TOKENS_PER_WORD, agreed_sentences, drafts_wanted
from hier_summ.models.inference import batches
from hier_summ.models.outputs import EncoderOutput
from hier_summ.models.tokenization import HierSummTokenizer
from hier_summ.sections import target_lines
from hier_summ.summary import Sentence
from hier_summ.transcript import Transcript

MAX_WORDS = 700


@torch.inference_mode()
def write_lines(
    model: Any, tokenizer: HierSummTokenizer, transcripts: Sequence[Transcript], words: int | None, **generation: Any
) -> list[list[Sentence]]:
    """Generate each transcript's whole sentences, with their mean attention (equation 6)."""
    if generation.get("num_return_sequences", 1) != 1 or generation.get("return_dict_in_generate"):
        raise InputError("this gives one summary a meeting; for several sequences or their scores, call generate()")
    if words and words > MAX_WORDS:
        raise InputError(f"this model writes at most {MAX_WORDS} words")
    drafts = drafts_wanted(model.generation_config, generation)
    written = []
    for batch in [[one] for one in transcripts] if drafts else batches(transcripts):
        memory = model.encoder(**tokenizer(batch, return_tensors="pt").to(model.device))
        if drafts:
            agreed = agreed_sentences(model, tokenizer, batch[0], memory, words, generation)
            lines = target_lines(agreed, model.config.sections)
            labels = memory["input_ids"].new_tensor([tokenizer.encode_sentences(line.text for line in lines)])
        else:
            settings = _lengths(words) | generation
            labels = model.generate(memory["input_ids"], encoder_outputs=memory, **settings)[:, 1:]
        written += _with_attention(model, tokenizer, batch, memory, labels)
    return written


def _lengths(words: int | None) -> dict[str, int]:
    tokens = TOKENS_PER_WORD * (words or 0)
    return {"min_length": int(0.8 * tokens), "max_length": int(tokens) + 30} if words else {}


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
