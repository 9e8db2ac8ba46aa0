"""The terms of equation 12.

Each is a mean within a meeting, then over meetings. So it does not depend on how meetings are split between batches,
accumulation steps or processes. A meeting that lacks a label adds zero, with a gradient, as DDP needs.
"""

from collections.abc import Mapping
from typing import Any

import torch
from torch import Tensor
from torch.nn import functional

PAPER_WEIGHTS = {"likelihood": 1.0, "dialogue_act": 0.2, "salience": 0.2, "diversity": 1.0}


def _meeting_means(values: Tensor, mask: Tensor) -> Tensor:
    return (values * mask).sum(1) / mask.sum(1).clamp(min=1)


def likelihood_loss(logits: Tensor, labels: Tensor, smoothing: float = 0.0) -> Tensor:
    """Cross-entropy of (batch, positions, classes) against (batch, positions), where -100 is unlabelled."""
    values = functional.cross_entropy(
        logits.flatten(0, 1).float(), labels.flatten(), reduction="none", label_smoothing=smoothing
    )
    return _meeting_means(values.view_as(labels), labels >= 0).mean()


def binary_loss(logits: Tensor, labels: Tensor) -> Tensor:
    """Labels are between 0 and 1, or -100 for unlabelled."""
    values = functional.binary_cross_entropy_with_logits(logits.float(), labels.float().clamp(min=0), reduction="none")
    return _meeting_means(values, labels >= 0).mean()


def sentence_ids_of(labels: Tensor, separator_id: int) -> Tensor:
    """(batch, steps): the sentence of each token. A separator is in the sentence that it ends; what follows is -1."""
    separators = (labels == separator_id).long()
    before = separators.cumsum(1) - separators
    return before.masked_fill(before == separators.sum(1, keepdim=True), -1)


def sentence_attention(attention: Tensor, sentence_ids: Tensor) -> tuple[Tensor, Tensor]:
    """Equation 6: the mean attention, (batch, sentences, utterances), and the mask (batch, sentences, steps)."""
    sentences = torch.arange(int(sentence_ids.max()) + 1, device=sentence_ids.device)
    members = sentence_ids[:, None, :] == sentences[:, None]
    return (members / members.sum(2, keepdim=True).clamp(min=1)) @ attention.float(), members


def _distances(rows: Tensor) -> Tensor:
    """L2 distances between all rows. The floor keeps the root's gradient finite at zero."""
    rows = rows - rows.mean(1, keepdim=True)  # nearly equal rows would lose their difference to rounding
    products = rows @ rows.mT
    norms = products.diagonal(dim1=1, dim2=2)
    return (norms[:, :, None] + norms[:, None, :] - 2 * products).clamp(min=1e-14).sqrt()


def diversity_scores(attention: Tensor, sentence_ids: Tensor) -> tuple[Tensor, Tensor]:
    """Equations 4 to 7, with the paper's L2 distances: intra- and inter-sentence diversity, each (batch,).

    `attention` is (batch, steps, utterances). A one-token sentence, and a one-sentence summary, count as zero.
    """
    with torch.autocast(attention.device.type, enabled=False):
        means, members = sentence_attention(attention, sentence_ids)
        sizes = members.sum(2)
        same = (sentence_ids[:, :, None] == sentence_ids[:, None, :]).triu(1)
        sums = (members * (_distances(attention.float()) * same).sum(2)[:, None, :]).sum(2)
        intra = _meeting_means(sums / (sizes * (sizes - 1) / 2).clamp(min=1), sizes > 0)
        pairs = ((sizes > 0)[:, :, None] & (sizes > 0)[:, None, :]).triu(1)
        return intra, _meeting_means(_distances(means).flatten(1), pairs.flatten(1))


def diversity_loss(attention: Tensor, sentence_ids: Tensor) -> Tensor:
    """Intra over inter. A summary with one sentence has none."""
    intra, inter = diversity_scores(attention, sentence_ids)
    return (intra / (inter + 1e-6) * (sentence_ids.amax(1) > 0)).mean()


def evidence_loss(attention: Tensor, sentence_ids: Tensor, evidence: Tensor) -> Tensor:
    """Minus the log of each sentence's attention on its labelled evidence, a (batch, sentences, utterances) mask."""
    means, _ = sentence_attention(attention, sentence_ids)
    return _meeting_means(-((means * evidence).sum(2) + 1e-6).log(), evidence.any(2)).mean()


def loss_terms(
    outputs: Mapping[str, Any], batch: Mapping[str, Tensor], weights: Mapping[str, float]
) -> dict[str, Tensor]:
    """The unweighted terms for a model's outputs on a batch from MeetingCollator."""
    terms = {"likelihood": outputs["loss"]} if "loss" in outputs else {}
    for head, logits in outputs.get("head_logits", {}).items():
        loss = likelihood_loss if head == "dialogue_act" else binary_loss
        labels = batch.get(f"{head}_labels")
        terms[head] = 0 * logits.float().sum() if labels is None else loss(logits, labels)
    attention = outputs.get("utterance_attention")
    if attention is not None and weights.get("diversity"):
        terms["diversity"] = diversity_loss(attention, batch["sentence_ids"])
    if attention is not None and weights.get("evidence"):
        terms["evidence"] = evidence_loss(attention, batch["sentence_ids"], batch["evidence_labels"])
    return terms


def total_loss(terms: Mapping[str, Tensor], weights: Mapping[str, float]) -> Tensor:
    """Equation 12. A term that `weights` does not list has weight one."""
    return torch.stack([weights.get(name, 1.0) * term for name, term in terms.items()]).sum()
