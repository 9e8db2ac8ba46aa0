"""Starting a small model's embeddings from a pretrained encoder's."""

from collections.abc import Sequence

import torch
from transformers import AutoModel, AutoTokenizer


def pretrained_embeddings(entries: Sequence[str], encoder: str, size: int) -> torch.Tensor:
    """A (entries, size) matrix with unit variance: the principal components of each entry's mean piece embedding."""
    tokenizer = AutoTokenizer.from_pretrained(encoder)
    table = AutoModel.from_pretrained(encoder, use_safetensors=True).get_input_embeddings().weight.detach().float()
    pieces = tokenizer(list(entries), add_special_tokens=False)["input_ids"]
    vectors = torch.stack([table[ids or [tokenizer.unk_token_id]].mean(0) for ids in pieces])
    vectors -= vectors.mean(0)
    directions = torch.linalg.svd(vectors, full_matrices=False).Vh[:size]
    projected = vectors @ directions.T
    return projected / projected.std()
