"""Putting quoted points into prose with a chat or seq2seq model of the user's choice."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import torch
import transformers

from hier_summ.errors import InputError
from hier_summ.fidelity import find_fault
from hier_summ.hub import load_model, loading, locate
from hier_summ.summary import Sentence, Summary
from hier_summ.transcript import Transcript

INSTRUCTION = (
    "Report the point in one clear sentence, in the third person, for the minutes of the meeting. Keep its names,"
    " numbers, negations and doubts. Add nothing. Answer with the sentence only."
)
# Small chat models follow examples better than an instruction. Each is evidence, a point and an answer.
EXAMPLES = (
    (
        "Ana: So, um, the printer, I think it's not coming until, like, Monday.",
        "Ana: So the printer, I think it's not coming until Monday.",
        "Ana thinks that the printer is not coming until Monday.",
    ),
    (
        "Bo: Yeah and what we did, we moved 40 desks upstairs.\nBo: Because of the leak.",
        "Bo: And what we did, we moved 40 desks upstairs. Because of the leak.",
        "Bo said that they moved 40 desks upstairs because of the leak.",
    ),
)
BATCH_SIZE = 8
LONGEST_PROMPT, LONGEST_ANSWER = 1024, 96  # tokens


@dataclass(frozen=True)
class Writer:
    """Rewrites a summary's lines, and keeps the quote wherever a rewrite fails the checks in `fidelity`."""

    model: Any
    tokenizer: Any
    name: str

    @classmethod
    def load(cls, model: str | Path, device: str | torch.device | None = None) -> "Writer":
        """Load from a folder or the Hub, onto `device` or else a GPU if there is one."""
        with loading(model):
            config = transformers.AutoConfig.from_pretrained(locate(model), trust_remote_code=False)
            tokenizer = transformers.AutoTokenizer.from_pretrained(locate(model), trust_remote_code=False)
        if not (config.is_encoder_decoder or tokenizer.chat_template):
            raise InputError(f"{model}: a writer must be a seq2seq model or have a chat template")
        tokenizer.pad_token = tokenizer.pad_token or tokenizer.eos_token
        tokenizer.padding_side = "right" if config.is_encoder_decoder else "left"
        device = torch.device(device or torch.accelerator.current_accelerator(check_available=True) or "cpu")
        kind = transformers.AutoModelForSeq2SeqLM if config.is_encoder_decoder else transformers.AutoModelForCausalLM
        # Most CPUs are several times slower in half precision.
        loaded = load_model(kind, model, dtype=torch.float32 if device.type == "cpu" else "auto")
        return cls(loaded.to(device), tokenizer, Path(model).name if Path(model).is_dir() else str(model))

    def rewrite(self, summary: Summary) -> Summary:
        """The summary with its lines in prose. A rewritten Sentence keeps its original in `quote`."""
        if not summary.sentences:
            return summary
        quotes = [replace(line, text=line.quote or line.text, quote=None) for line in summary.sentences]
        evidence = [_evidence(quote, summary.transcript) for quote in quotes]
        answers = self.answer([self.prompt(quote, said) for quote, said in zip(quotes, evidence, strict=True)])
        sentences = tuple(map(accept, quotes, answers, evidence))
        count = sum(sentence.quote is not None for sentence in sentences)
        notice = f"{self.name} rewrote {count} of {len(sentences)} lines."
        notice += " A rewritten line can change the meaning, so check it against its evidence." if count else ""
        return replace(summary, sentences=sentences, notices=(*summary.notices, notice))

    def prompt(self, point: Sentence, evidence: str) -> list[int]:
        """The token ids that ask for one rewrite, without the evidence if that is too long; empty if nothing fits."""
        positions = getattr(self.model.config, "max_position_embeddings", None) or self.tokenizer.model_max_length
        for shown in (evidence, point.attributed):
            ids = self._encode(_request(shown, point.attributed))
            if len(ids) <= min(LONGEST_PROMPT, positions - LONGEST_ANSWER):
                return ids
        return []

    def answer(self, prompts: Sequence[list[int]]) -> list[str]:
        """The model's greedy answers, in order. An empty prompt, or an answer that does not end, gives ""."""
        answers = [""] * len(prompts)
        order = sorted((index for index, ids in enumerate(prompts) if ids), key=lambda index: len(prompts[index]))
        for first in range(0, len(order), BATCH_SIZE):
            batch = order[first : first + BATCH_SIZE]
            for index, text in zip(batch, self._generate([prompts[index] for index in batch]), strict=True):
                answers[index] = text
        return answers

    def _encode(self, request: str) -> list[int]:
        if self.model.config.is_encoder_decoder:
            return self.tokenizer(f"{INSTRUCTION}\n\n{request}", verbose=False)["input_ids"]
        turns = [turn for said, point, answer in EXAMPLES for turn in (_request(said, point), answer)] + [request]
        turns[0] = f"{INSTRUCTION}\n\n{turns[0]}"  # not a system message, which some templates refuse
        chat = [{"role": "assistant" if number % 2 else "user", "content": turn} for number, turn in enumerate(turns)]
        text = self.tokenizer.apply_chat_template(
            chat, tokenize=False, add_generation_prompt=True, enable_thinking=False
        )
        return self.tokenizer(text, add_special_tokens=False, verbose=False)["input_ids"]

    def _generate(self, prompts: list[list[int]]) -> list[str]:
        inputs = self.tokenizer.pad({"input_ids": prompts}, return_tensors="pt", verbose=False).to(self.model.device)
        ends = torch.tensor(self.model.generation_config.eos_token_id or self.tokenizer.eos_token_id).flatten()
        tokens = {"pad_token_id": self.tokenizer.pad_token_id, "eos_token_id": ends.tolist()}
        search = {"do_sample": False, "num_beams": 1, "min_length": 0, "max_new_tokens": LONGEST_ANSWER}
        rows = self.model.generate(**inputs, **tokens, **search).cpu()
        rows = rows[:, 1 if self.model.config.is_encoder_decoder else inputs["input_ids"].shape[1] :]
        texts = self.tokenizer.batch_decode(rows, skip_special_tokens=True)
        return [text if torch.isin(row, ends).any() else "" for text, row in zip(texts, rows, strict=True)]


def judge(point: Sentence, answer: str, evidence: str) -> tuple[str, str | None]:
    """The answer without any label or quotation marks around it, and why it cannot stand for the point, or None."""
    text = answer.strip().removeprefix("Point:").strip().removeprefix(f"{point.speaker}:").strip()
    if text.count('"') == 2 and text[0] == text[-1] == '"':
        text = text[1:-1]
    if _words(text) == _words(point.text):
        return text, "copy"
    return text, find_fault(text, point.text, f"{point.speaker or ''}\n{evidence}")


def accept(point: Sentence, answer: str, evidence: str) -> Sentence:
    """The point rewritten as `answer`, or unchanged if that fails a check or only repeats it."""
    text, fault = judge(point, answer, evidence)
    return point if fault else replace(point, text=text, quote=point.text)


def _words(text: str) -> list[str]:
    return re.findall(r"\w+", text.lower())


def _evidence(point: Sentence, transcript: Transcript) -> str:
    utterances = (transcript.utterances[index] for index in point.evidence)
    return "\n".join(f"{said.speaker}: {said.text}" if said.speaker else said.text for said in utterances)


def _request(evidence: str, point: str) -> str:
    return f"Transcript:\n{evidence}\n\nPoint:\n{point}\n\nReport the point in the third person."
