"""Choosing a head's threshold on validation meetings."""

from collections.abc import Sequence
from typing import Any

import torch

from hier_summ.summary import Summary
from hier_summ.training.labels import salience


@torch.inference_mode()
def salience_threshold(model: Any, tokenizer: Any, meetings: Sequence[Summary]) -> float | None:
    """The probability, in steps of 0.05, with the best F1. None if there is no such head, or nothing is salient."""
    labels = torch.tensor([label for meeting in meetings for label in salience(meeting)])
    if "salience" not in model.config.heads or not (labels > 0).any():
        return None
    encoder = model.eval().base_model
    outputs = (encoder(**tokenizer(one.transcript, return_tensors="pt").to(model.device)) for one in meetings)
    scores = torch.cat([output.head_logits["salience"][0] for output in outputs]).sigmoid().cpu()[labels >= 0]
    truth, steps = labels[labels >= 0] > 0, torch.arange(1, 20) / 20
    chosen = scores >= steps[:, None]
    return round(float(steps[((chosen & truth).sum(1) / (chosen.sum(1) + truth.sum())).argmax()]), 2)
