import io
import subprocess
import sys
import wave

import numpy as np
import pytest
import torch
import transformers
from hypothesis import given, settings
from hypothesis import strategies as st
from tokenizers import pre_tokenizers

from hier_summ import audio
from hier_summ.audio import RATE, decode_audio, is_audio, split_at_pauses
from hier_summ.errors import InputError
from hier_summ.reading import read_transcript


def tone(seconds):
    return (8000 * np.sin(np.arange(int(seconds * RATE)) / 5)).astype("<i2")


def silence(seconds):
    return np.zeros(int(seconds * RATE), "<i2")


def wav(*parts):
    buffer = io.BytesIO()
    with wave.open(buffer, "wb") as file:
        file.setparams((1, 2, RATE, 0, "NONE", ""))
        file.writeframes(np.concatenate(parts).tobytes())
    return buffer.getvalue()


@pytest.fixture(scope="module")
def ffmpeg():
    try:
        return audio._find_ffmpeg("")
    except InputError:
        pytest.skip("needs ffmpeg")


@pytest.fixture(scope="module")
def whisper(ffmpeg, tmp_path_factory):
    """A tiny Whisper that hears "Hi." in the first second of anything."""
    special = ["<|endoftext|>", "<|startoftranscript|>", "<|en|>", "<|transcribe|>", "<|notimestamps|>"]
    times = [f"<|{step / 50:.2f}|>" for step in range(1501)]
    vocabulary = {token: index for index, token in enumerate(sorted(pre_tokenizers.ByteLevel.alphabet()))}
    tokenizer = transformers.WhisperTokenizer(vocab=vocabulary | {special[0]: len(vocabulary)}, merges=[])
    tokenizer.add_special_tokens({"additional_special_tokens": special[1:]})
    tokenizer.add_tokens(times)
    end, start, english, task, untimed = tokenizer.convert_tokens_to_ids(special)
    tokens = {"pad_token_id": end, "bos_token_id": end, "eos_token_id": end, "decoder_start_token_id": start}
    sizes = {"layers": 1, "attention_heads": 1, "ffn_dim": 16}
    sizes = {f"{side}_{name}": size for side in ("encoder", "decoder") for name, size in sizes.items()}
    torch.manual_seed(0)
    config = transformers.WhisperConfig(vocab_size=len(tokenizer), d_model=16, **sizes, **tokens)
    model = transformers.WhisperForConditionalGeneration(config)
    model.generation_config = transformers.GenerationConfig(
        **tokens,
        is_multilingual=True,
        lang_to_id={"<|en|>": english},
        task_to_id={"transcribe": task},
        no_timestamps_token_id=untimed,
    )
    said = tokenizer.convert_tokens_to_ids(["<|0.00|>", "H", "i", ".", "<|1.00|>"])
    optimizer = torch.optim.Adam(model.parameters(), 0.02)
    for _ in range(100):
        optimizer.zero_grad()
        labels = torch.tensor([[english, task, *said, end]])
        model(encoder_outputs=(torch.randn(1, 2, 16),), labels=labels).loss.backward()
        optimizer.step()
    folder = tmp_path_factory.mktemp("whisper")
    model.save_pretrained(folder)
    transformers.WhisperProcessor(transformers.WhisperFeatureExtractor(), tokenizer).save_pretrained(folder)
    return str(folder)


def test_a_recording_is_known_by_its_content_and_timed_from_its_start(whisper, tmp_path):
    path = tmp_path / "call.txt"
    path.write_bytes(wav(silence(40), tone(2)))
    transcript = read_transcript(path, punctuate=False, speech_model=whisper, replacements={"hi": "Hello"})
    assert transcript.id == "call"
    assert [(each.text, each.start, each.end) for each in transcript.utterances] == [("Hello.", 40, 41)]


def test_times_run_on_through_the_pieces_of_a_long_recording(whisper):
    heard = audio.transcribe(wav(tone(2), silence(1298), tone(2)), "call", whisper)
    assert [chunk["timestamp"] for chunk in heard["chunks"]] == [[0, 1], [1300, 1301]]


@pytest.mark.parametrize("suffix", ["mp3", "m4a", "ogg", "flac", "webm", "aac", "aiff", "wma", "mov"])
def test_usual_formats_are_recognised_and_decoded(ffmpeg, tmp_path, suffix):
    path = tmp_path / f"call.{suffix}"
    subprocess.run([ffmpeg, "-v", "error", "-i", "-", "-ac", "2", "-ar", "48000", path], input=wav(tone(1)), check=True)
    assert is_audio(path.read_bytes()[:16])
    assert len(decode_audio(path.read_bytes(), "call")) == pytest.approx(RATE, rel=0.1)


@pytest.mark.parametrize("text", ["ID3: Hello.", "OggS: Hello.", "RIFF: Is it on?", "WEBVTT", "The ftyp box.", ""])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be"])
def test_text_is_no_recording(text, encoding):
    assert not is_audio(text.encode(encoding))


@pytest.mark.parametrize(
    ("data", "cause"), [(wav(tone(1))[:20], "damaged"), (wav(silence(1)), "no speech")], ids=["cut", "silent"]
)
def test_a_useless_recording_is_refused_before_any_model_loads(ffmpeg, tmp_path, data, cause):
    (tmp_path / "call.wav").write_bytes(data)
    with pytest.raises(InputError, match=rf"call\.wav: .*{cause}"):
        read_transcript(tmp_path / "call.wav", speech_model=str(tmp_path))


def test_a_cut_off_recording_is_read_with_a_warning(ffmpeg, tmp_path, caplog):
    path = tmp_path / "call.webm"
    subprocess.run([ffmpeg, "-v", "error", "-i", "-", path], input=wav(tone(4)), check=True)
    decode_audio(path, "call")
    assert not caplog.text
    assert 0 < len(decode_audio(path.read_bytes()[: path.stat().st_size // 2], "call")) < 3 * RATE
    assert "call: the recording is damaged" in caplog.text


def test_without_ffmpeg_the_error_says_what_to_install(monkeypatch):
    monkeypatch.setenv("PATH", "")
    monkeypatch.setitem(sys.modules, "imageio_ffmpeg", None)
    with pytest.raises(InputError, match=r"needs ffmpeg.*hier-summ\[audio\]"):
        read_transcript(wav(tone(1)))


@settings(derandomize=True, max_examples=15, deadline=None)
@given(st.floats(18, 19.4), st.floats(3, 45))
def test_pieces_cover_the_recording_and_end_in_a_pause(before, after):
    samples = np.concatenate([tone(before), silence(0.6), tone(after)])
    pieces = list(split_at_pauses(samples, 20))
    assert [0, *(last for _, last in pieces)] == [*(first for first, _ in pieces), len(samples)]
    assert all(0 < last - first <= 20 * RATE for first, last in pieces)
    assert before < pieces[0][1] / RATE < before + 0.6
