"""Transcripts to flat token ids with their structure, and summaries to ids and back."""

import re
from collections.abc import Iterable, Sequence
from itertools import groupby, takewhile
from typing import Any

from tokenizers import Tokenizer, decoders, models, normalizers, pre_tokenizers, trainers
from transformers import AutoTokenizer, BatchEncoding, TokenizersBackend

from hier_summ.errors import InputError
from hier_summ.models.backbone import backbone_folder
from hier_summ.transcript import Transcript, Utterance
from hier_summ.vocabulary import FILLERS, bare

IGNORED = -100
SPECIAL_TOKENS = {"pad_token": "<pad>", "bos_token": "<s>", "eos_token": "</s>", "sep_token": "<sep>"}
LABELLED_LINE = re.compile(r"([^\s:]{1,30}(?: [^\s:]{1,30}){0,3}):\s+(.*)")


def transcript_of_lines(text: str) -> Transcript:
    """An utterance a line. The lines have speakers if most are `Name: text`."""
    lines = [line.strip() for line in text.splitlines() if line.strip()]
    matches = [LABELLED_LINE.fullmatch(line) for line in lines]
    labelled = 2 * sum(map(bool, matches)) > len(lines)
    pairs = zip(lines, matches, strict=True)
    return Transcript(tuple(Utterance(m[2], m[1]) if labelled and m else Utterance(line) for line, m in pairs))


class HierSummTokenizer(TokenizersBackend):
    """Adds `utterance_ids` and `speaker_ids`, shaped like `input_ids`. It never truncates.

    With `speaker_names`, each utterance's role or speaker is also read as text, so that a summary can name it.
    """

    model_input_names = ["input_ids", "attention_mask", "utterance_ids", "speaker_ids"]

    @classmethod
    def train(
        cls, texts: Iterable[str], vocab_size: int, lowercase: bool = False, speaker_names: bool = True
    ) -> "HierSummTokenizer":
        """Learn a byte-level vocabulary: no word is unknown, and capitals and spacing survive decoding."""
        backend = Tokenizer(models.BPE())
        if lowercase:
            backend.normalizer = normalizers.Sequence([normalizers.Replace("’", "'"), normalizers.Lowercase()])
        backend.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=True)
        backend.decoder = decoders.ByteLevel()
        trainer = trainers.BpeTrainer(
            vocab_size=vocab_size,
            special_tokens=list(SPECIAL_TOKENS.values()),
            initial_alphabet=pre_tokenizers.ByteLevel.alphabet(),
            show_progress=False,
        )
        backend.train_from_iterator(texts, trainer)
        return cls(tokenizer_object=backend, speaker_names=speaker_names, split_special_tokens=True, **SPECIAL_TOKENS)

    @classmethod
    def from_backbone(cls, name: str, speaker_names: bool = True, fillers: bool = False) -> "HierSummTokenizer":
        """A backbone's vocabulary, and a separator. Without `fillers`, "um" and its like are not read."""
        source = AutoTokenizer.from_pretrained(backbone_folder(name), trust_remote_code=False)
        backend = source.backend_tokenizer
        backend.no_truncation()
        backend.no_padding()
        if isinstance(backend.pre_tokenizer, pre_tokenizers.ByteLevel):
            backend.pre_tokenizer.add_prefix_space = True  # a line's first word is the same token as elsewhere
        start = source.bos_token or source.pad_token  # T5 starts from padding
        tokens = SPECIAL_TOKENS | {"pad_token": source.pad_token, "bos_token": start, "eos_token": source.eos_token}
        options = {"speaker_names": speaker_names, "fillers": fillers, "split_special_tokens": True}
        return cls(tokenizer_object=backend, **options, **tokens)

    def __call__(
        self,
        text: str | Transcript | Sequence[str | Transcript] | None = None,
        text_target: str | Sequence[str] | None = None,
        padding: bool | str = False,
        truncation: bool = False,
        return_tensors: str | None = None,
    ) -> BatchEncoding:
        """Encode transcripts (an utterance a line) and summaries (`text_target`, a sentence a line, as `labels`)."""
        if truncation:
            raise InputError("this tokenizer never truncates: the model reads transcripts of any length")
        single = isinstance(text_target if text is None else text, str | Transcript)
        columns: dict[str, list[list[int]]] = {}
        for source in [] if text is None else [text] if isinstance(text, str | Transcript) else text:
            transcript = transcript_of_lines(source) if isinstance(source, str) else source
            for name, values in self._encode_transcript(transcript).items():
                columns.setdefault(name, []).append(values)
        if text_target is not None:
            targets = [text_target] if isinstance(text_target, str) else text_target
            columns["labels"] = [self.encode_sentences(target.splitlines()) for target in targets]
        if padding or return_tensors:
            fill = {"input_ids": self.pad_token_id, "labels": IGNORED}
            for name, rows in columns.items():
                longest = max(map(len, rows))
                columns[name] = [row + [fill.get(name, 0)] * (longest - len(row)) for row in rows]
        if single and not return_tensors:
            return BatchEncoding({name: rows[0] for name, rows in columns.items()})
        return BatchEncoding(columns, tensor_type=return_tensors)

    def _encode_transcript(self, transcript: Transcript) -> dict[str, list[int]]:
        if not transcript.utterances:
            raise InputError(f"{transcript.id}: there is no speech in it")
        columns: dict[str, list[int]] = {name: [] for name in self.model_input_names}
        speakers: dict[str | None, int] = {}
        texts = [self._spoken(utterance) for utterance in transcript.utterances]
        encodings = self.backend_tokenizer.encode_batch_fast(texts, add_special_tokens=False)
        for index, (utterance, encoding) in enumerate(zip(transcript.utterances, encodings, strict=True)):
            ids = encoding.ids or [self.sep_token_id]  # an empty utterance keeps its index
            columns["input_ids"] += ids
            columns["utterance_ids"] += [index] * len(ids)
            columns["speaker_ids"] += [speakers.setdefault(utterance.speaker, len(speakers))] * len(ids)
        columns["attention_mask"] = [1] * len(columns["input_ids"])
        return columns

    def _spoken(self, utterance: Utterance) -> str:
        name = self.init_kwargs.get("speaker_names", True) and (utterance.role or utterance.speaker)
        text = utterance.text
        if not self.init_kwargs.get("fillers", True):
            text = " ".join(word for word in text.split() if bare(word) not in FILLERS) or text
        return f"{name}: {text}" if name else text

    def token_words(self, utterance: Utterance) -> list[int]:
        """For each token of an utterance, the index of its word in `text.split()`; -1 within the speaker's name."""
        spoken = self._spoken(utterance)
        word_at = [-1] * (len(spoken) - len(utterance.text))
        for index, word in enumerate(re.findall(r"\s*\S+", utterance.text)):
            word_at += [index] * len(word)
        offsets = self.backend_tokenizer.encode(spoken, add_special_tokens=False).offsets
        return [word_at[end - 1] if 0 < end <= len(word_at) else -1 for _, end in offsets] or [-1]

    def encode_sentences(self, sentences: Iterable[str]) -> list[int]:
        """A summary's ids: a separator after each sentence, then the end token."""
        texts = [sentence.strip() for sentence in sentences if sentence.strip()]
        encodings = self.backend_tokenizer.encode_batch_fast(texts, add_special_tokens=False)
        return [token for encoding in encodings for token in (*encoding.ids, self.sep_token_id)] + [self.eos_token_id]

    def decode_sentences(self, ids: Sequence[int]) -> list[str]:
        """The whole sentences in ids that follow the start token: one for each separator before the end token."""
        sentences, start = [], 0
        for position, token in enumerate(takewhile(lambda token: token != self.eos_token_id, ids)):
            if token == self.sep_token_id:
                sentences.append(self._decode(list(ids[start:position]), skip_special_tokens=True))
                start = position + 1
        return sentences

    def _decode(self, token_ids: int | list[int], skip_special_tokens: bool = False, **kwargs: Any) -> str:
        # Skipping the separator like any other special token would run a summary's sentences together.
        if not skip_special_tokens or not isinstance(token_ids, list):
            return super()._decode(token_ids, skip_special_tokens, **kwargs)
        runs = groupby(token_ids, lambda token: token == self.sep_token_id)
        sentences = [[token for token in run if token != IGNORED] for is_separator, run in runs if not is_separator]
        return "\n".join(filter(None, map(str.strip, self.backend_tokenizer.decode_batch(sentences))))
