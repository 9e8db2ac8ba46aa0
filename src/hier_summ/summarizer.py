"""A loaded model that turns transcripts into summaries."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
import torch

from hier_summ.domain import domain_share
from hier_summ.errors import InputError
from hier_summ.evidence import with_evidence
from hier_summ.language import is_english
from hier_summ.minutes import draft_minutes
from hier_summ.models import HierSummTokenizer
from hier_summ.models.inference import score_heads
from hier_summ.models.loading import load_checkpoint
from hier_summ.models.writing import attention_diversity, write_lines
from hier_summ.sections import into_sections, target_lines
from hier_summ.summary import Summary
from hier_summ.transcript import DIALOGUE_ACTS, MAX_WORDS, Transcript

# A decoder attends to every word at every step, so its memory grows with both lengths.
MAX_WORDS_FOR_DECODER = 100_000


@dataclass(frozen=True)
class Summarizer:
    model: Any
    tokenizer: HierSummTokenizer

    @classmethod
    def load(cls, model: str | Path = "minutes", device: str | torch.device | None = None) -> "Summarizer":
        """`model` is a bundled name, a folder or a Hub id. It runs on a CUDA GPU if there is one."""
        loaded, tokenizer = load_checkpoint(model)
        return cls(loaded.to(device or ("cuda" if torch.cuda.is_available() else "cpu")), tokenizer)

    @property
    def sections(self) -> tuple[str, ...]:
        return tuple(self.model.config.sections)

    def summarize(
        self, transcripts: Sequence[Transcript], words: int | None = None, **generation: Any
    ) -> list[Summary]:
        """`words` is the length to aim for. Other options go to generate()."""
        if words is not None and words < 1:
            raise InputError(f"words must be above zero, not {words}")
        for transcript in transcripts:
            self._check(transcript)
        if self.model.config.is_encoder_decoder:
            summaries = self._generate(transcripts, words, generation)
        elif generation:
            raise InputError(f"this model does not generate, so '{min(generation)}' does not apply")
        else:
            scores = score_heads(self.model, self.tokenizer, transcripts)
            pairs = zip(transcripts, scores, strict=True)
            summaries = [draft_minutes(one, own, self.tokenizer, self.model.config, words) for one, own in pairs]
        return [replace(one, notices=one.notices + self._domain_notice(one.transcript)) for one in summaries]

    def tag(self, transcripts: Sequence[Transcript]) -> list[Transcript]:
        """The transcripts with predicted `dialogue_act` and `salient`, each None if the model has no such head."""
        config, tagged = self.model.config, []
        scored = score_heads(self.model.base_model, self.tokenizer, transcripts) if config.heads else None
        for position, transcript in enumerate(transcripts):
            acts: list[Any] = [None] * len(transcript.utterances)
            salient = acts
            if scored and "dialogue_act" in config.heads:
                acts = [DIALOGUE_ACTS[act] for act in scored[position]["dialogue_act"].argmax(1)]
            if scored and "salience" in config.heads:
                salient = (scored[position]["salience"] >= config.threshold("salience")).tolist()
            labelled = zip(transcript.utterances, acts, salient, strict=True)
            utterances = tuple(replace(one, dialogue_act=act, salient=flag) for one, act, flag in labelled)
            tagged.append(replace(transcript, utterances=utterances))
        return tagged

    def diversity(self, summaries: Sequence[Summary]) -> tuple[float, float] | None:
        """Mean intra- and inter-sentence diversity of attention on these summaries; None if the model has none."""
        if not self.model.config.is_encoder_decoder or self.model.config.attention == "none":
            return None
        texts = [
            (one.transcript, [line.text for line in target_lines(one.sentences, self.sections)]) for one in summaries
        ]
        scores = [attention_diversity(self.model, self.tokenizer, one, lines) for one, lines in texts if lines]
        return tuple(np.mean(scores, axis=0).tolist()) if scores else None

    def _check(self, transcript: Transcript) -> None:
        limit = MAX_WORDS_FOR_DECODER if self.model.config.is_encoder_decoder else MAX_WORDS
        count = transcript.word_count
        if not count:
            raise InputError(f"{transcript.id}: there is no speech in it")
        if max(count, len(transcript.utterances)) > limit:
            raise InputError(f"{transcript.id}: has {count:,} words, and this model reads at most {limit:,}")
        if not is_english(transcript):
            raise InputError(f"{transcript.id}: does not seem to be in English, the only language that the models know")

    def _generate(
        self, transcripts: Sequence[Transcript], words: int | None, settings: dict[str, Any]
    ) -> list[Summary]:
        summaries = []
        written = write_lines(self.model, self.tokenizer, transcripts, words, **settings)
        for transcript, lines in zip(transcripts, written, strict=True):
            sentences = with_evidence(into_sections(lines, self.sections), transcript)
            notices = () if sentences else ("The model finished no sentence within its length limit.",)
            summaries.append(Summary(transcript, sentences, notices=notices))
        return summaries

    def _domain_notice(self, transcript: Transcript) -> tuple[str, ...]:
        config = self.model.config
        if not config.domain_words or domain_share(transcript, config.domain_words) >= config.domain_share:
            return ()
        return (
            f"This model knows only {config.domain}. This transcript is unlike them, so the summary is probably "
            "invented. The default model, minutes, suits any meeting.",
        )
