"""Recordings, transcribed by a Whisper pipeline. Whisper gives times but no speakers."""

import logging
import re
import shutil
import subprocess
import tempfile
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np
import torch
import transformers

from hier_summ.errors import InputError
from hier_summ.hub import load_model, loading
from hier_summ.readers.files import MAX_BYTES

logger = logging.getLogger(__name__)

SPEECH_MODEL = "openai/whisper-base"
RATE = 16_000  # samples a second, for every Whisper
PIECE_SECONDS = 600  # the spectrogram of a whole meeting would take gigabytes
WINDOW_SECONDS = 30  # what Whisper hears at a time
SILENCE = 1e-3  # of full scale

# Each signature includes a byte that text does not have, so that a speaker called "ID3" is no recording.
SIGNATURES = re.compile(
    rb"(?:RIFF|RF64)....(?:WAVE|AVI )|FORM....AIF[FC]|OggS\x00|fLaC[\x00\x80]|ID3[\x02-\x04]|caff\x00|#!AMR(?:-WB)?\n"
    rb"|\x00...ftyp(?!hei|avif|mif1)"  # MP4, M4A and MOV, but not pictures
    rb"|\x1a\x45\xdf\xa3|\x30\x26\xb2\x75"  # WebM and Matroska; WMA
    rb"|\xff[\xe2\xe3\xf0-\xfd]",  # a bare MP3 or AAC frame; FF FE starts UTF-16 text
    re.DOTALL,
)


def is_audio(head: bytes) -> bool:
    """Whether a file that starts with these bytes (16 are enough) is an audio or video recording."""
    return SIGNATURES.match(head) is not None


def transcribe(source: Path | bytes, name: str, model: str = SPEECH_MODEL) -> dict[str, Any]:
    """The recording's text, shaped like the output of a speech recognition pipeline: `text` and timed `chunks`."""
    samples = decode_audio(source, name)
    pieces = [piece for first, last in split_at_pauses(samples) if (piece := _without_silence(samples, first, last))]
    chunks = list(_recognise(samples, pieces, _load_recogniser(model))) if pieces else []
    text = "".join(chunk["text"] for chunk in chunks)
    if not text.strip():
        raise InputError(f"{name}: no speech was heard in the recording")
    return {"text": text, "chunks": chunks}


def decode_audio(source: Path | bytes, name: str) -> np.ndarray:
    """Mono 16-bit samples at RATE."""
    with tempfile.TemporaryDirectory() as scratch:
        if isinstance(source, bytes) and len(source) > MAX_BYTES:  # a pipe is read only that far
            raise InputError(f"{name}: a recording of over {MAX_BYTES // 10**6} MB must be given as a file")
        if isinstance(source, bytes):  # MP4 often has its index at the end, which ffmpeg cannot reach in a pipe
            data, source = source, Path(scratch, "recording")
            source.write_bytes(data)
        reading = ["-nostdin", "-loglevel", "error", "-protocol_whitelist", "file", "-i", f"file:{source}"]
        writing = ["-vn", "-ac", "1", "-ar", str(RATE), "-f", "s16le", "-"]
        result = subprocess.run([_find_ffmpeg(name), *reading, *writing], capture_output=True, check=False)
    if result.returncode or not result.stdout:
        raise InputError(f"{name}: the recording is damaged or has no sound track")
    if result.stderr:  # ffmpeg passes over what it cannot decode
        logger.warning("%s: the recording is damaged, so parts of it may be missing", name)
    return np.frombuffer(result.stdout, dtype="<i2")


def split_at_pauses(samples: np.ndarray, seconds: int = PIECE_SECONDS) -> Iterator[tuple[int, int]]:
    """Ranges of at most `seconds` that cover the samples, each cut at the quietest moment of its last tenth."""
    first, length, moment = 0, seconds * RATE, RATE // 4
    while len(samples) - first > length:
        earliest = first + length - length // 10
        last = earliest + int(_loudness(samples[earliest : first + length], moment).argmin()) * moment + moment // 2
        yield first, last
        first = last
    yield first, len(samples)


def _without_silence(samples: np.ndarray, first: int, last: int) -> tuple[int, int] | None:
    """The range without its silent ends, for which Whisper would make up words."""
    audible = np.abs(_scaled(samples[first:last])) > SILENCE
    return (first + int(audible.argmax()), last - int(audible[::-1].argmax())) if audible.any() else None


def _recognise(samples: np.ndarray, pieces: list[tuple[int, int]], recogniser: Any) -> Iterator[dict[str, Any]]:
    options = _generation_options(recogniser, samples)
    for first, last in pieces:
        heard = recogniser(_scaled(samples[first:last]), return_timestamps=True, generate_kwargs=dict(options))
        length = (last - first) / RATE
        for chunk in heard["chunks"]:
            start, end = chunk["timestamp"]
            times = [round(first / RATE + min(time, length), 2) for time in (start or 0, end or length)]
            yield {"text": chunk["text"], "timestamp": times}


def _find_ffmpeg(name: str) -> str:
    if installed := shutil.which("ffmpeg"):
        return installed
    try:
        import imageio_ffmpeg

        return imageio_ffmpeg.get_ffmpeg_exe()
    except (ImportError, RuntimeError):
        raise InputError(f"{name}: a recording needs ffmpeg; install it, or `pip install 'hier-summ[audio]'`") from None


@lru_cache(maxsize=1)
def _load_recogniser(name: str) -> Any:
    model = load_model(transformers.AutoModelForSpeechSeq2Seq, name, dtype=torch.float32)
    if model.config.model_type != "whisper":
        raise InputError(f"{name}: is not a Whisper model")
    with loading(name):
        processor = transformers.WhisperProcessor.from_pretrained(name)
    parts = {"tokenizer": processor.tokenizer, "feature_extractor": processor.feature_extractor}
    return transformers.pipeline("automatic-speech-recognition", model=model, **parts)


def _generation_options(recogniser: Any, samples: np.ndarray) -> dict[str, Any]:
    model = recogniser.model
    # The pipeline's own limit of 256 tokens would cut off fast speech. Four positions go to Whisper's prompt.
    options: dict[str, Any] = {"num_beams": 1, "max_new_tokens": model.config.max_target_positions - 4}
    if not getattr(model.generation_config, "is_multilingual", False):
        return options
    # Whisper would judge the language by the first window, which in a meeting is often silent.
    window = min(WINDOW_SECONDS * RATE, len(samples))
    first = int(_loudness(samples, window).argmax()) * window
    heard = recogniser.feature_extractor(_scaled(samples[first : first + window]), sampling_rate=RATE)
    with torch.no_grad():
        token = model.detect_language(torch.tensor(np.array(heard.input_features), device=model.device))
    return options | {"task": "transcribe", "language": recogniser.tokenizer.convert_ids_to_tokens(int(token))}


def _loudness(samples: np.ndarray, window: int) -> np.ndarray:
    starts = range(0, len(samples) - window + 1, window)
    return np.array([np.abs(_scaled(samples[start : start + window])).mean() for start in starts])


def _scaled(samples: np.ndarray) -> np.ndarray:
    return samples.astype(np.float32) / 2**15
