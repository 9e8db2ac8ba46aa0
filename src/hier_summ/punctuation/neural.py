"""Punctuating with a token classifier, on overlapping windows."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch
from transformers import AutoConfig, AutoModelForTokenClassification, AutoTokenizer

from hier_summ import hub
from hier_summ.errors import InputError
from hier_summ.punctuation.capitals import CAPITAL, CASES, LOWER, in_case
from hier_summ.punctuation.pieces import encode_turns, marks_of, window_frame
from hier_summ.punctuation.punctuator import Prediction, Punctuator, check_version
from hier_summ.punctuation.words import TURN_ENDS, Word
from hier_summ.storage import staged

MARGIN = 32  # tokens at each edge of a window that serve only as context
BATCH_TOKENS = 8192


class NeuralPunctuator(Punctuator):
    """Runs any token classifier made by `hier-summ train`. Its settings are in `model.config.punctuation`."""

    def __init__(self, model: Any, tokenizer: Any) -> None:
        self.model, self.tokenizer = model.eval(), tokenizer
        self.marks = _marks_of(model.config)
        self.settings = model.config.punctuation

    @classmethod
    def from_pretrained(cls, name: str | Path) -> "NeuralPunctuator":
        with hub.loading(name):
            config = AutoConfig.from_pretrained(hub.locate(name), trust_remote_code=False)
            _marks_of(config)
            tokenizer = AutoTokenizer.from_pretrained(hub.locate(name), trust_remote_code=False)
            if not len(tokenizer.all_special_ids) < len(tokenizer) <= config.vocab_size:
                raise InputError("its tokenizer is missing, or belongs to another model")
        return cls(hub.load_model(AutoModelForTokenClassification, name), tokenizer)

    def save_pretrained(self, folder: str | Path) -> None:
        with staged(folder) as draft:
            self.model.save_pretrained(draft)
            self.tokenizer.save_pretrained(draft)

    def predict(self, turns: Sequence[Sequence[Word]]) -> Prediction:
        return self.decide(turns, self.probabilities(turns))

    def probabilities(self, turns: Sequence[Sequence[Word]]) -> np.ndarray:
        """(words, marks, cases)"""
        ids, positions = encode_turns(self.tokenizer, [[word.key for word in turn] for turn in turns])
        return self._classify(ids)[positions].reshape(len(positions), len(self.marks), len(CASES))

    def decide(self, turns: Sequence[Sequence[Word]], probabilities: np.ndarray) -> Prediction:
        """The likeliest mark, with "no mark" held back by the penalty. A turn ends in a mark that can end it."""
        scores = probabilities.sum(2)
        scores[:, 0] *= np.exp(-self.settings["no_mark_penalty"])
        ends = np.cumsum([len(turn) for turn in turns]) - 1
        scores[np.ix_(ends, [mark not in TURN_ENDS for mark in self.marks])] = -1
        keys = (word.key for turn in turns for word in turn)
        cases = probabilities.sum(1).argmax(1).tolist()
        spellings = [key if case == LOWER else self._spell(key, case) for key, case in zip(keys, cases, strict=True)]
        return Prediction([self.marks[index] for index in scores.argmax(1).tolist()], spellings)

    def _spell(self, key: str, case: int) -> str:
        mixed = self.settings["spellings"].get(key) if case == CAPITAL else None
        return mixed or in_case(key, case)

    @torch.inference_mode()
    def _classify(self, ids: np.ndarray) -> np.ndarray:
        """(tokens, labels). The last window ends where the text does, so none is padded."""
        size = min(self.settings["window"], len(ids))
        margin = min(MARGIN, size // 4)
        starts = [*range(0, len(ids) - size, size - 2 * margin), len(ids) - size]
        before, after = window_frame(self.tokenizer)
        probabilities = np.empty((len(ids), self.model.config.num_labels), dtype=np.float32)
        rows = max(1, BATCH_TOKENS // size)
        for first in range(0, len(starts), rows):
            batch = starts[first : first + rows]
            windows = [[*before, *ids[start : start + size].tolist(), *after] for start in batch]
            input_ids = torch.tensor(windows, device=self.model.device)
            logits = self.model(input_ids=input_ids, attention_mask=torch.ones_like(input_ids)).logits
            for start, window in zip(batch, logits[:, len(before) :].float().softmax(-1).cpu().numpy(), strict=True):
                skipped = margin if start else 0  # the next window overwrites this one's other margin
                probabilities[start + skipped : start + size] = window[skipped:size]
        return probabilities


def _marks_of(config: Any) -> list[str]:
    if not hasattr(config, "punctuation"):
        raise InputError(f"it is a {config.model_type} model that `hier-summ train` has not taught to punctuate")
    check_version(config.punctuation)
    return marks_of([config.id2label[index] for index in range(config.num_labels)])
