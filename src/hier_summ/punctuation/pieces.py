"""Turning a conversation's words into one stream of token ids, for any tokenizer, and naming the labels."""

from collections.abc import Sequence
from itertools import chain
from typing import Any

import numpy as np

from hier_summ.errors import InputError
from hier_summ.punctuation.capitals import CASES
from hier_summ.punctuation.words import MARK_NAMES

MAX_PIECES = 8  # the model sees this many pieces of a long word; the word itself is never cut


def label_names(marks: Sequence[str]) -> list[str]:
    """One label for each mark after a word and each case of that word, such as COMMA-CAPITAL."""
    return [f"{MARK_NAMES[mark]}-{case}" for mark in marks for case in CASES]


def marks_of(labels: Sequence[str]) -> list[str]:
    """The inverse of `label_names`."""
    marks = [mark for mark in MARK_NAMES if label_names([mark])[0] in labels]
    if list(labels) != label_names(marks) or not {"", "."} <= set(marks):
        raise InputError("its labels are not those of a punctuator made by `hier-summ train`")
    return marks


def encode_turns(tokenizer: Any, turns: Sequence[Sequence[str]]) -> tuple[np.ndarray, np.ndarray]:
    """The token ids, with a separator around each turn, and the position of each word's last piece."""
    separator = tokenizer.eos_token_id if tokenizer.sep_token_id is None else tokenizer.sep_token_id
    if separator is None:
        raise InputError(f"{tokenizer.name_or_path}: the tokenizer has no separator to put between turns")
    keys = list(dict.fromkeys(chain.from_iterable(turns)))
    # The space is for byte-level tokenizers, to which it means the start of a word.
    spaced = [f" {key}" for key in keys]
    encoded = tokenizer(spaced, add_special_tokens=False, split_special_tokens=True, verbose=False)["input_ids"]
    pieces = {key: ids[-MAX_PIECES:] or [tokenizer.unk_token_id] for key, ids in zip(keys, encoded, strict=True)}
    ids, positions = [separator], []
    for turn in turns:
        for key in turn:
            ids += pieces[key]
            positions.append(len(ids) - 1)
        ids.append(separator)
    return np.array(ids, dtype=np.int32), np.array(positions)


def window_frame(tokenizer: Any) -> tuple[list[int], list[int]]:
    """The special tokens that the encoder expects before and after a window."""
    encoded = tokenizer("a", return_special_tokens_mask=True)
    ids, special = encoded["input_ids"], encoded["special_tokens_mask"]
    return ids[: special.index(0)], ids[len(ids) - special[::-1].index(0) :]
