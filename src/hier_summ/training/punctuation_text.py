"""Reading and tidying the punctuated text that a punctuator learns from."""

import random
import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import chain, groupby
from pathlib import Path

from hier_summ.corpora.jsonl import SUFFIXES, read_transcripts
from hier_summ.errors import InputError
from hier_summ.punctuation.lines import split_turns
from hier_summ.punctuation.words import SENTENCE_ENDS, Word, split_words
from hier_summ.readers import parse_transcript
from hier_summ.readers.captions import is_captions
from hier_summ.readers.files import file_text, read_bytes
from hier_summ.transcript import Transcript

Turn = list[Word]

_FILLER = re.compile(r"u+[hm]+|erm?|ah|eh|h?mm+|mm-hmm|uh-huh")


def read_turns(path: Path, id_prefixes: Sequence[str] = ("",)) -> list[Turn]:
    """The turns of a corpus, a plain text, or a folder of either. Only documents with such ids or names are read."""
    turns: list[Turn] = []
    for file in sorted(path.glob("[!.]*")) if path.is_dir() else [path]:
        turns += filter(None, map(split_words, _texts(file, tuple(id_prefixes))))
    if not any(word.mark for turn in turns for word in turn):
        among = f" in documents whose ids start with {' or '.join(id_prefixes)}" if any(id_prefixes) else ""
        raise InputError(f"{path}: has no punctuation to learn from{among}")
    return turns


def _texts(path: Path, id_prefixes: tuple[str, ...]) -> Iterator[str]:
    if path.name.lower().endswith(SUFFIXES):
        transcripts = (transcript for transcript in read_transcripts(path) if transcript.id.startswith(id_prefixes))
        yield from chain.from_iterable(map(_spoken_turns, transcripts))
    elif path.name.startswith(id_prefixes):
        text = file_text(read_bytes(path), str(path))
        if is_captions(text.splitlines()):
            yield from _spoken_turns(parse_transcript(text, str(path)))
        else:
            yield from ("".join(speech for _, speech in turn) for turn in split_turns(text))


def _spoken_turns(transcript: Transcript) -> Iterator[str]:
    for speaker, run in groupby(transcript.utterances, lambda utterance: utterance.speaker):
        texts = [utterance.text for utterance in run]
        yield from [" ".join(texts)] if speaker else texts


def merge_marks(turns: Sequence[Turn], merged: Mapping[str, str]) -> list[Turn]:
    """Count some marks as others, such as a semicolon as a full stop."""
    return [[word._replace(mark=merged[word.mark]) if word.mark in merged else word for word in turn] for turn in turns]


def without_disfluencies(turn: Turn) -> Turn:
    """A turn as an editor would leave it: no fillers, cut-off words or stutters, nor the commas around them."""
    kept: Turn = []
    for word in turn:
        if _FILLER.fullmatch(word.key) or word.closing == "-":
            if kept and word.mark in SENTENCE_ENDS and kept[-1].mark not in SENTENCE_ENDS:
                kept[-1] = kept[-1]._replace(mark=word.mark)
            elif len(kept) > 1 and kept[-1].mark == "," and kept[-2].mark not in SENTENCE_ENDS:
                kept[-1] = kept[-1]._replace(mark="")
            continue
        kept.append(word)
        for size in (1, 2, 3):
            if len(kept) >= 2 * size and kept[-1 - size].key == word.key:
                first, second = kept[-2 * size : -size], kept[-size:]
                if all(a.key == b.key and a.mark not in SENTENCE_ENDS for a, b in zip(first, second, strict=True)):
                    kept[-2 * size :] = [*first[:-1], first[-1]._replace(mark=word.mark)]
                    break
    return kept


def run_together(turns: Sequence[list], share: float, seed: int) -> list[list]:
    """Hide a share of the changes of speaker, as captions without speakers do."""
    generator = random.Random(seed)
    joined: list[list] = []
    for turn in turns:
        if joined and generator.random() < share:
            joined[-1] += turn
        else:
            joined.append(list(turn))
    return joined
