"""The two front doors in Python: `summarize`, and the "meeting-summarization" pipeline."""

from collections.abc import Iterable, Mapping
from functools import lru_cache
from itertools import islice
from pathlib import Path
from typing import Any

from transformers import AutoModel, AutoModelForSeq2SeqLM, Pipeline
from transformers.pipelines import PIPELINE_REGISTRY

from hier_summ.errors import InputError
from hier_summ.hub import BUNDLED_NAMES, checkpoint
from hier_summ.reading import as_transcript, is_path
from hier_summ.summarizer import Summarizer
from hier_summ.summary import Summary
from hier_summ.transcript import Utterance
from hier_summ.writer import Writer

TASK = "meeting-summarization"
READING_OPTIONS = ("punctuate", "speakers", "replacements", "speech_model")
LONGEST_UTTERANCE = 200  # words; a longer string in a list is more likely a whole transcript on one line

# Only the bundled models are kept: a user's folder may have been trained again since the last call.
_bundled = lru_cache(Summarizer.load)


def summarize(
    source: Any, model: str | Path = "minutes", words: int | None = None, writer: str | None = None, **options: Any
) -> Summary:
    """Summarize a path, a transcript's text, a list of utterances or a Transcript.

    `options` are those of `read_transcript` and, for a model that generates, of generate().
    """
    transcript = as_transcript(source, **_take_reading_options(options))
    summarizer = _bundled(model) if model in BUNDLED_NAMES else Summarizer.load(model)
    summary = summarizer.summarize([transcript], words, **options)[0]
    return Writer.load(writer).rewrite(summary) if writer else summary


class MeetingSummarizationPipeline(Pipeline):
    """Gives a list with a dict for each meeting: `summary_text`, and the fields of the summary's JSON."""

    _load_processor = _load_image_processor = _load_feature_extractor = False
    _load_tokenizer = True

    def __init__(self, model: Any, *args: Any, **options: Any) -> None:
        # pipeline() falls back to AutoModel whatever stopped the whole model from loading.
        if model.config.is_encoder_decoder and not model.can_generate():
            raise InputError(f"{model.name_or_path}: the model's decoder is missing or cannot be loaded")
        super().__init__(model, *args, **options)

    def __call__(self, inputs: Any, batch_size: int | None = None, **options: Any) -> list[dict[str, Any]]:
        # Pipeline.__call__ would take a list of utterances for a batch, and pad structure ids that it does not know.
        reading, running, _ = self._sanitize_parameters(**options)
        reading, running = self._preprocess_params | reading, self._forward_params | running
        sources = iter([inputs] if _is_one_meeting(inputs) else inputs)
        results: list[dict[str, Any]] = []
        while batch := list(islice(sources, batch_size or self._batch_size or 8)):
            transcripts = [self.preprocess(source, **reading) for source in batch]
            results += map(self.postprocess, self._forward(transcripts, **running))
        return results

    def _sanitize_parameters(self, **options: Any) -> tuple[dict[str, Any], dict[str, Any], dict[str, Any]]:
        return _take_reading_options(options), options, {}

    def preprocess(self, source: Any, **reading: Any) -> Any:
        return as_transcript(source, **reading)

    def _forward(self, transcripts: Any, **running: Any) -> Any:
        return Summarizer(self.model, self.tokenizer).summarize(transcripts, **running)

    def postprocess(self, summary: Summary) -> dict[str, Any]:
        return {"summary_text": summary.text} | summary.to_dict()

    def save_pretrained(self, save_directory: str | Path, **options: Any) -> None:
        # Pipeline.save_pretrained records the task as remote code, which would then need trust_remote_code to load.
        self.model.save_pretrained(save_directory, **options)
        self.tokenizer.save_pretrained(save_directory)

    def push_to_hub(self, repo_id: str, **options: Any) -> Any:
        return self.model.push_to_hub(repo_id, tokenizer=self.tokenizer, **options)


def _take_reading_options(options: dict[str, Any]) -> dict[str, Any]:
    return {name: options.pop(name) for name in READING_OPTIONS if name in options}


def _is_one_meeting(inputs: Any) -> bool:
    """A list of utterances is one meeting, and any other collection is a batch.

    A string may be either, so the majority decides: one utterance that looks like a file name changes nothing.
    """
    if isinstance(inputs, list | tuple):
        possible = all(isinstance(item, str) or _is_utterance(item) for item in inputs)
        return possible and 2 * sum(map(_is_utterance, inputs)) > len(inputs)
    return isinstance(inputs, str | bytes | Mapping) or not isinstance(inputs, Iterable)


def _is_utterance(item: Any) -> bool:
    if isinstance(item, str):
        return not ("\n" in item.strip() or len(item.split()) > LONGEST_UTTERANCE or is_path(item))
    if isinstance(item, Mapping):
        return "text" in item and not any(
            isinstance(item.get(key), list) for key in ("utterances", "segments", "chunks")
        )
    return isinstance(item, Utterance)


PIPELINE_REGISTRY.register_pipeline(
    TASK,
    pipeline_class=MeetingSummarizationPipeline,
    pt_model=(AutoModelForSeq2SeqLM, AutoModel),
    default={"model": (checkpoint("minutes"), None)},
    type="text",
)
