"""What a meeting's shape says about its words and utterances, whatever its subject."""

import torch
from torch import Tensor

from hier_summ.models.layout import Layout

TOKEN_FEATURES, UTTERANCE_FEATURES = 6, 7
FAR = 2000  # tokens: a repeat further away than this counts as none


def token_features(input_ids: Tensor, layout: Layout) -> Tensor:
    """(packed tokens, TOKEN_FEATURES): a token's rarity, its count in the meeting, and how near its repeats are.

    A rare word that recurs is a subject; one that starts to recur marks a new topic; a close repeat is a restart.
    """
    ids = input_ids[layout.token_mask]
    meetings = layout.token_mask.nonzero()[:, 0]
    keys, order = (ids * len(input_ids) + meetings).sort(stable=True)
    counts = keys.unique_consecutive(return_counts=True)[1]
    gaps = order.diff().masked_fill(keys.diff() != 0, FAR).clamp(max=FAR)
    edge = gaps.new_full((1,), FAR)
    by_key = torch.stack([counts.repeat_interleave(counts), torch.cat([edge, gaps]), torch.cat([gaps, edge])], dim=1)
    count, before, after = torch.empty_like(by_key).index_copy(0, order, by_key).float().unbind(1)
    rate = (count - 1) * FAR / (layout.token_mask.sum(1)[meetings] + FAR)
    rarity = (ids + 1).log() - 6  # byte-pair ids are in order of frequency
    recurrence = rate.log1p()
    columns = [rarity, recurrence, rarity.clamp(min=0) * recurrence, before.log() / 2 - 2, after.log() / 2 - 2]
    return torch.stack([*columns, 2 * (after <= 3).float()], dim=1)


def utterance_features(speaker_ids: Tensor, layout: Layout) -> Tensor:
    """(packed utterances, UTTERANCE_FEATURES): length, place in the meeting, and turn-taking."""
    meetings, position = layout.utterance_mask.nonzero().unbind(1)
    count = layout.utterance_mask.sum(1)[meetings]
    speakers = speaker_ids[layout.token_mask][layout.last_tokens] * len(speaker_ids) + meetings
    remaining = count - 1 - position
    columns = [
        layout.lengths.log() - 2,
        2 * position / count - 1,
        (-position / 10).exp(),
        (-remaining / 10).exp(),
        (speakers != speakers.roll(1)) | (position == 0),
        (speakers != speakers.roll(-1)) | (remaining == 0),
        torch.bincount(speakers)[speakers] / count,
    ]
    return torch.stack([column.float() for column in columns], dim=1)
