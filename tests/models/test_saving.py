import json
import shutil

import pytest
import torch
from huggingface_hub import ModelCard
from safetensors.torch import load_file, save_file
from torch.testing import assert_close
from transformers import AutoModel, AutoModelForSeq2SeqLM, AutoTokenizer, GenerationConfig, GPT2Config

from hier_summ import HierSummModel, HierSummTokenizer, InputError, Summarizer
from hier_summ.hub import store_in_half_precision

TEXT = "Ann: The café's pump costs £200 <sep> or so.\nBob: Yes."


@pytest.fixture
def folder(tiny_checkpoint, tmp_path):
    return shutil.copytree(tiny_checkpoint, tmp_path / "copy")


def edit_json(path, **changes):
    path.write_text(json.dumps(json.loads(path.read_text()) | changes))


@pytest.mark.parametrize("preset", ["paper", "compact", "pointer-generator", "decoder-lm"])
def test_reloaded_equals_saved(preset, tiny_model, tiny_tokenizer, tmp_path, no_warnings):
    model, inputs = tiny_model(preset), tiny_tokenizer(TEXT, text_target="It is broken.", return_tensors="pt")
    with no_warnings():
        model.save_pretrained(tmp_path)
        reloaded = AutoModelForSeq2SeqLM.from_pretrained(tmp_path)
    assert_close(reloaded.state_dict(), model.state_dict(), atol=0, rtol=0)
    assert_close(reloaded(**inputs).logits, model(**inputs).logits)
    assert reloaded.num_parameters() == model.num_parameters()  # what was tied is tied


def test_the_tokenizer_reloads_and_keeps_capitals_and_spacing(tiny_checkpoint, tiny_tokenizer):
    reloaded = AutoTokenizer.from_pretrained(tiny_checkpoint)
    assert isinstance(reloaded, HierSummTokenizer) and reloaded(TEXT) == tiny_tokenizer(TEXT)
    assert reloaded.decode(reloaded(text_target=TEXT)["labels"], skip_special_tokens=True) == TEXT


def test_automodel_takes_the_encoder_out_of_a_summarizer(tiny_checkpoint, tiny_tokenizer, no_warnings):
    with no_warnings():
        encoder = AutoModel.from_pretrained(tiny_checkpoint)
    whole, inputs = AutoModelForSeq2SeqLM.from_pretrained(tiny_checkpoint), tiny_tokenizer(TEXT, return_tensors="pt")
    assert isinstance(encoder, HierSummModel)
    assert_close(encoder(**inputs).head_logits, whole.encoder(**inputs).head_logits)


def test_our_generation_settings_survive_repeated_saves(tiny_model, tmp_path):
    model = tiny_model()
    model.generation_config.update(unigram_bias=7.5, sentence_ngram_size=4)
    for name in "ab":
        model.save_pretrained(tmp_path / name)
        model = AutoModelForSeq2SeqLM.from_pretrained(tmp_path / name)
    assert (model.generation_config.unigram_bias, model.generation_config.sentence_ngram_size) == (7.5, 4)


@pytest.mark.parametrize("stock", [True, False])
def test_a_checkpoint_without_our_settings_accepts_and_keeps_them(stock, folder, tiny_tokenizer):
    (folder / "generation_config.json").unlink()
    if stock:
        GenerationConfig(max_length=20, decoder_start_token_id=1, eos_token_id=2).save_pretrained(folder)
    model = AutoModelForSeq2SeqLM.from_pretrained(folder)
    assert model.generate(**tiny_tokenizer(TEXT, return_tensors="pt"), unigram_bias=1.0, max_length=5).shape == (1, 5)
    model.generation_config.unigram_bias = 3.0
    model.save_pretrained(folder)
    assert AutoModelForSeq2SeqLM.from_pretrained(folder).generation_config.unigram_bias == 3.0


def test_half_precision_weights_load_as_float32(folder, tiny_meetings):
    size = (folder / "model.safetensors").stat().st_size
    store_in_half_precision(folder)
    summarizer = Summarizer.load(folder)
    assert (folder / "model.safetensors").stat().st_size < 0.6 * size and summarizer.model.dtype == torch.float32
    assert summarizer.summarize([tiny_meetings[0].transcript])[0].text == tiny_meetings[0].text


def test_a_card_is_generated_and_a_users_own_is_kept(tiny_model, tmp_path):
    model = tiny_model(domain="meetings about pumps")
    model.save_pretrained(tmp_path)
    card = ModelCard.load(tmp_path / "README.md")
    assert card.data.library_name == "transformers"
    assert "knows only meetings about pumps" in card.text and f"{model.num_parameters():,} parameters" in card.text
    (tmp_path / "README.md").write_text("Mine.")
    model.save_pretrained(tmp_path)
    assert (tmp_path / "README.md").read_text() == "Mine."


def cut(path):
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])


def drop_a_weight(folder):
    weights = load_file(folder / "model.safetensors")
    del weights["decoder.gru.weight_hh_l0"]
    save_file(weights, folder / "model.safetensors", metadata={"format": "pt"})


def pickle_the_weights(folder):
    torch.save(load_file(folder / "model.safetensors"), folder / "pytorch_model.bin")
    (folder / "model.safetensors").unlink()


DAMAGE = {
    "no folder": (shutil.rmtree, "cannot load"),
    "no weights": (lambda at: (at / "model.safetensors").unlink(), "model.safetensors"),
    "pickled weights": (pickle_the_weights, "model.safetensors"),
    "cut weights": (lambda at: cut(at / "model.safetensors"), "incomplete"),
    "a weight short": (drop_a_weight, "lacks weights, such as decoder.gru.weight_hh_l0"),
    "other sizes": (lambda at: edit_json(at / "config.json", decoder_size=32), "do not fit its config"),
    "cut config": (lambda at: cut(at / "config.json"), "not a valid JSON"),
    "newer format": (lambda at: edit_json(at / "config.json", format_version=99), "newer release"),
    "another model": (lambda at: GPT2Config().save_pretrained(at), "a gpt2 model"),
    "no tokenizer": (lambda at: (at / "tokenizer.json").unlink(), "tokenizer"),
    "cut tokenizer": (lambda at: cut(at / "tokenizer.json"), "cannot load"),
    "another tokenizer": (lambda at: HierSummTokenizer.train(["a b"], 300).save_pretrained(at), "another model"),
    "cut settings": (lambda at: cut(at / "generation_config.json"), "generation_config.json"),
}


@pytest.mark.parametrize("damage", DAMAGE)
def test_a_damaged_checkpoint_is_refused_in_one_line(damage, folder):
    harm, cause = DAMAGE[damage]
    harm(folder)
    with pytest.raises(InputError, match=cause) as refusal:
        Summarizer.load(folder)
    assert str(refusal.value).startswith(str(folder)) and "\n" not in str(refusal.value)
