"""Random BART and T5 checkpoints, small enough to train in a test."""

import torch
from tokenizers import Tokenizer, decoders, models, pre_tokenizers, trainers
from transformers import AutoModelForSeq2SeqLM, BartConfig, BartTokenizer, T5Config, T5Tokenizer


def save_backbone(kind, texts, folder):
    torch.manual_seed(0)
    tokenizer, config = {"bart": _bart, "t5": _t5}[kind](texts)
    AutoModelForSeq2SeqLM.from_config(config).save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    return str(folder)


def _bart(texts):
    backend = Tokenizer(models.BPE())
    backend.pre_tokenizer, backend.decoder = pre_tokenizers.ByteLevel(add_prefix_space=True), decoders.ByteLevel()
    special, alphabet = ["<s>", "<pad>", "</s>", "<unk>", "<mask>"], pre_tokenizers.ByteLevel.alphabet()
    trainer = trainers.BpeTrainer(
        vocab_size=450, special_tokens=special, initial_alphabet=alphabet, show_progress=False
    )
    backend.train_from_iterator(texts, trainer)
    tokenizer = BartTokenizer(tokenizer_object=backend)
    sides = {"layers": 2, "attention_heads": 2, "ffn_dim": 32}
    sizes = {f"{side}_{name}": value for side in ("encoder", "decoder") for name, value in sides.items()}
    options = {"d_model": 32, "max_position_embeddings": 128, "dropout": 0.0, "init_std": 0.2}
    return tokenizer, BartConfig(vocab_size=len(tokenizer), **options, **sizes)


def _t5(texts):
    words = sorted({f"▁{word.strip('.,?')}" for text in texts for word in text.split()})
    letters = sorted({*"".join(texts), *"▁:ABCDEFGHIJKLMNOPQRSTUVWXYZ"} - {" "})
    pieces = [(piece, -1.0) for piece in ("<pad>", "</s>", "<unk>", *words, *letters)]
    tokenizer = T5Tokenizer(vocab=pieces, extra_ids=0)
    sizes = {"d_model": 32, "d_kv": 8, "d_ff": 32, "num_layers": 2, "num_heads": 2}
    # As in the real T5, the output layer has spare rows, and the heads are not d_model wide together.
    return tokenizer, T5Config(vocab_size=len(tokenizer) + 5, dropout_rate=0.0, decoder_start_token_id=0, **sizes)
