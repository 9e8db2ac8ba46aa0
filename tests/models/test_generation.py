import pytest
import reference
import torch
from transformers import AutoModelForSeq2SeqLM, GenerationConfig

from hier_summ import InputError, Summarizer, UnigramBiasLogitsProcessor

PRESETS = ["paper", "compact", "pointer-generator", "decoder-lm"]
SEARCHES = [{}, {"num_beams": 3}, {"do_sample": True, "top_k": 5}, {"do_sample": True, "num_beams": 2}]


@pytest.fixture
def encode(tiny_tokenizer, tiny_meetings):
    return lambda *numbers: tiny_tokenizer([tiny_meetings[n].transcript for n in numbers], return_tensors="pt")


@pytest.fixture(scope="module")
def trained(tiny_checkpoint):
    return AutoModelForSeq2SeqLM.from_pretrained(tiny_checkpoint)


@pytest.mark.parametrize("search", SEARCHES, ids=str)
@pytest.mark.parametrize("preset", PRESETS)
def test_cached_equals_uncached(preset, search, tiny_model, encode):
    model, results = tiny_model(preset), []
    for use_cache in (True, False):
        torch.manual_seed(1)
        results.append(model.generate(**encode(0, 1), **search, max_length=12, unigram_bias=3.0, use_cache=use_cache))
    assert results[0].tolist() == results[1].tolist()


@pytest.mark.parametrize("beams", [1, 4])
@pytest.mark.parametrize("preset", PRESETS[:3])
@torch.no_grad()
def test_generate_equals_the_plain_beam_search(preset, beams, tiny_model, encode):
    model = tiny_model(preset)
    model.decoder.output.bias[model.config.sep_token_id] = -1e4  # the plain search has no rules for sentence ends
    expected = reference.beam_search(model, reference.encode(model, encode(1)), beams, 14, beta=2.0, size=4)
    found = model.generate(**encode(1), num_beams=beams, max_new_tokens=14, unigram_bias=2.0)
    assert found[0].tolist() == expected


@pytest.mark.parametrize("beams", [1, 3])
def test_a_batch_equals_its_meetings_alone(beams, trained, tiny_tokenizer, encode):
    def texts(*numbers):
        ids = trained.generate(**encode(*numbers), num_beams=beams)
        return tiny_tokenizer.batch_decode(ids, skip_special_tokens=True)

    assert texts(0, 1, 5) == [*texts(0), *texts(1), *texts(5)]
    assert texts(0) == ["The pump is broken.\nBob wants a new one."]


def test_beams_share_one_copy_of_the_memory_and_take_one_token_a_step(tiny_model, encode):
    model, seen = tiny_model(), set()

    def record(module, arguments):
        ids, memory, _ = arguments
        seen.add((*ids.shape, *{len(memory[name]) for name in ("last_hidden_state", "utterance_states", "input_ids")}))

    model.decoder.register_forward_pre_hook(record)
    assert len(model.generate(**encode(0, 1), num_beams=5, num_return_sequences=3, max_length=6)) == 6
    assert seen == {(10, 1, 2)}


def test_samples_differ_and_each_reads_its_own_meeting(trained, tiny_tokenizer, encode):
    torch.manual_seed(0)
    options = {"do_sample": True, "num_beams": 1, "num_return_sequences": 6}
    cool, hot = (trained.generate(**encode(0, 1), **options, temperature=heat) for heat in (0.1, 3.0))
    assert [text.split()[1] for text in tiny_tokenizer.batch_decode(cool, skip_special_tokens=True)] == (
        ["pump"] * 6 + ["roof"] * 6
    )
    assert len(hot.unique(dim=0)) > 6


def test_the_setting_is_the_processor_however_it_is_given(tiny_model, encode):
    model, inputs = tiny_model(), encode(0)
    expected = model.generate(**inputs, max_length=15, logits_processor=[UnigramBiasLogitsProcessor(20)]).tolist()
    assert model.generate(**inputs, max_length=15).tolist() != expected
    assert model.generate(**inputs, max_length=15, unigram_bias=20).tolist() == expected
    model.generation_config.unigram_bias = 20
    assert model.generate(**inputs, generation_config=GenerationConfig(max_length=15)).tolist() == expected


def test_no_sentence_shares_a_4gram_with_an_earlier_one(trained, encode):
    def shared(size):
        ids = trained.generate(**encode(1), min_length=70, max_length=80, unigram_bias=0, sentence_ngram_size=size)
        tokens = ids[0].tolist()
        return any(tokens[end] in reference.rejected_tokens(tokens[:end], 4, 3) for end in range(len(tokens)))

    assert shared(0) and not shared(4)


@pytest.mark.parametrize("beams", [1, 4])
def test_a_summary_ends_on_a_whole_sentence_at_any_limit(beams, trained, tiny_tokenizer, tiny_meetings):
    summarizer, transcript = Summarizer(trained, tiny_tokenizer), tiny_meetings[1].transcript
    for limit in range(8, 20):
        assert summarizer.summarize([transcript], max_length=limit, num_beams=beams)[0].text.endswith(".")


def test_each_sentence_carries_the_utterances_of_its_mean_attention(trained, tiny_tokenizer, tiny_meetings):
    meeting = tiny_meetings[0]
    summary = Summarizer(trained, tiny_tokenizer).summarize([meeting.transcript, tiny_meetings[2].transcript])[0]
    assert summary.text == meeting.text
    assert 0 in summary.sentences[0].evidence and 2 in summary.sentences[1].evidence
    inputs = tiny_tokenizer(meeting.transcript, text_target=meeting.text, return_tensors="pt")
    labels = inputs["labels"][0].tolist()
    attention = reference.teacher_force(trained, reference.encode(trained, inputs), labels)[1]
    for sentence, steps in zip(summary.sentences, reference.sentences_of(labels, 3), strict=True):
        assert sentence.attention == pytest.approx(attention[list(steps)].mean(0).tolist(), abs=1e-4)


def test_a_model_in_bfloat16_writes_the_same(tiny_checkpoint, trained, encode):
    half = AutoModelForSeq2SeqLM.from_pretrained(tiny_checkpoint, dtype=torch.bfloat16)
    assert half.generate(**encode(0, 1)).tolist() == trained.generate(**encode(0, 1)).tolist()


@pytest.mark.parametrize("options", [{}, {"max_new_tokens": 9}, {"num_beams": 1}, {"do_sample": True}], ids=str)
def test_generating_is_silent(options, tiny_checkpoint, encode, no_warnings, capsys):
    with no_warnings():
        model = AutoModelForSeq2SeqLM.from_pretrained(tiny_checkpoint)
        model.generation_config.length_penalty = 2.0
        assert model.generate(**encode(0, 1), **options).shape[1] <= options.get("max_new_tokens", 39) + 1
    assert capsys.readouterr().out == ""


@pytest.mark.parametrize("options", [{"unigram_bias": -1}, {"sentence_ngram_size": -2}], ids=str)
def test_a_senseless_setting_is_refused(options, trained, encode):
    with pytest.raises(InputError, match="must be"):
        trained.generate(**encode(0), **options)
