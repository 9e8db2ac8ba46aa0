"""Labelled meetings to padded batches."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import torch
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from hier_summ.losses import sentence_ids_of
from hier_summ.models import HierSummConfig, HierSummTokenizer
from hier_summ.models.tokenization import IGNORED
from hier_summ.parts import Part
from hier_summ.sections import target_lines
from hier_summ.summary import Summary
from hier_summ.training.labels import UTTERANCE_TARGETS, WORD_TARGETS


@dataclass
class MeetingCollator:
    """Takes Summary objects, or rows in their JSON shape. Labels that a meeting lacks add nothing to the loss."""

    tokenizer: HierSummTokenizer
    config: HierSummConfig

    def __call__(self, rows: Sequence[Summary | Mapping[str, Any]]) -> dict[str, Tensor]:
        meetings = [row if isinstance(row, Summary) else Summary.from_dict(row) for row in rows]
        batch = dict(self.tokenizer([meeting.transcript for meeting in meetings], return_tensors="pt"))
        heads = self.config.heads or []
        for head in UTTERANCE_TARGETS.keys() & heads:
            dtype = torch.long if head == "dialogue_act" else torch.float
            batch[f"{head}_labels"] = _padded(
                [torch.tensor(UTTERANCE_TARGETS[head](one), dtype=dtype) for one in meetings]
            )
        if word_heads := WORD_TARGETS.keys() & heads:
            words = [[self.tokenizer.token_words(said) for said in one.transcript.utterances] for one in meetings]
            for head in word_heads:
                labels = map(WORD_TARGETS[head], meetings)
                batch[f"{head}_labels"] = _padded(list(map(_token_targets, labels, words)))
        return batch | (self._summary_targets(meetings) if self.config.is_encoder_decoder else {})

    def _summary_targets(self, meetings: Sequence[Summary]) -> dict[str, Tensor]:
        lines = [target_lines(meeting.sentences, self.config.sections or ()) for meeting in meetings]
        ids = [self.tokenizer.encode_sentences(line.text for line in own) if own else [IGNORED] for own in lines]
        labels = _padded([torch.tensor(row) for row in ids])
        utterances = max(len(meeting.transcript.utterances) for meeting in meetings)
        evidence = torch.zeros(len(meetings), max(map(len, lines)), utterances, dtype=torch.bool)
        for row, own in enumerate(lines):
            for column, line in enumerate(own):
                evidence[row, column, list(line.evidence)] = True
        sentence_ids = sentence_ids_of(labels, self.tokenizer.sep_token_id)
        targets = {"labels": labels, "sentence_ids": sentence_ids, "evidence_labels": evidence}
        if any(isinstance(meeting, Part) for meeting in meetings):
            config = self.config
            starts = [
                [config.sep_token_id if isinstance(one, Part) else config.decoder_start_token_id] for one in meetings
            ]
            shifted = torch.cat([torch.tensor(starts), labels[:, :-1]], dim=1)
            targets["decoder_input_ids"] = shifted.masked_fill(shifted < 0, config.pad_token_id or 0)
        return targets


def _token_targets(word_labels: dict[int, list[float]], token_words: list[list[int]]) -> Tensor:
    """Give each token its word's label."""
    labels = [
        word_labels[index][word] if index in word_labels and word >= 0 else IGNORED
        for index, words in enumerate(token_words)
        for word in words
    ]
    return torch.tensor(labels, dtype=torch.float)


def _padded(rows: list[Tensor]) -> Tensor:
    return pad_sequence(rows, batch_first=True, padding_value=IGNORED)
