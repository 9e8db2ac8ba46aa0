"""The hierarchy on tiny random BART and T5 backbones."""

import shutil
import socket

import pytest
import torch
from huggingface_hub import constants
from hypothesis import given, settings
from hypothesis import strategies as st
from safetensors.torch import load_file, save_file
from tiny_backbones import save_backbone
from transformers import AutoModel, AutoModelForSeq2SeqLM, AutoTokenizer, pipeline

from hier_summ import HierSummConfig, HierSummForConditionalGeneration, HierSummTokenizer, InputError, Summarizer
from hier_summ.losses import loss_terms, total_loss
from hier_summ.models.backbone_attention import SharedCrossAttention
from hier_summ.models.backbone_reading import choose, chunk_sizes
from hier_summ.training.collator import MeetingCollator
from hier_summ.training.trainer import HierSummTrainer, HierSummTrainingArguments

SMALL = {"embedding_size": 16, "encoder_size": 8, "dropout": 0.0, "lora_rank": 8, "read_tokens": 25, "chunk_tokens": 20}
WEIGHTS = {"diversity": 0.01, "evidence": 1.0}


@pytest.fixture(scope="module", params=["bart", "t5"])
def backbone(request, tmp_path_factory, tiny_meetings):
    texts = [said.text for meeting in tiny_meetings for said in (*meeting.transcript.utterances, *meeting.sentences)]
    return save_backbone(request.param, texts, tmp_path_factory.mktemp(request.param))


@pytest.fixture(scope="module")
def tokenizer(backbone):
    return HierSummTokenizer.from_backbone(backbone)


def build(backbone, **options):
    torch.manual_seed(0)
    config = HierSummConfig.from_preset("backbone", backbone=backbone, **SMALL | {"shortlist": 10} | options)
    return HierSummForConditionalGeneration(config).eval()


def learn(model, batch, steps):
    optimizer = torch.optim.Adam([one for one in model.train().parameters() if one.requires_grad], lr=0.01)
    for _ in range(steps):
        optimizer.zero_grad()
        total_loss(loss_terms(model(**batch), batch, WEIGHTS), WEIGHTS).backward()
        optimizer.step()
    return model.eval()


@pytest.fixture(scope="module")
def trained(backbone, tokenizer, tiny_meetings, tmp_path_factory):
    """A model that has learnt two meetings by heart, and its folder."""
    model = build(backbone)
    learn(model, MeetingCollator(tokenizer, model.config)(tiny_meetings[:4:2]), 60)
    model.generation_config.update(max_length=50, num_beams=2)
    folder = tmp_path_factory.mktemp("trained")
    model.save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    return model, folder


def encoded(tokenizer, meetings):
    transcripts, targets = [one.transcript for one in meetings], [one.text for one in meetings]
    return tokenizer(transcripts, text_target=targets, return_tensors="pt")


def test_it_learns_each_meetings_sentences_and_evidence(trained, tiny_meetings, no_warnings):
    with no_warnings():
        summaries = Summarizer.load(trained[1]).summarize([one.transcript for one in tiny_meetings[:4:2]])
    assert [one.text for one in summaries] == [one.text for one in tiny_meetings[:4:2]]
    for summary in summaries:
        first = summary.sentences[0]
        assert 0 in first.evidence
        assert max(first.attention) == first.attention[0]


def test_the_pipeline_runs_it(trained, tiny_meetings):
    result = pipeline("meeting-summarization", model=str(trained[1]))(tiny_meetings[2].transcript, punctuate=False)
    assert result[0]["summary_text"] == tiny_meetings[2].text


def test_unsteered_it_is_the_pretrained_model(backbone, tokenizer, tiny_meetings):
    model = build(backbone, read_tokens=None, chunk_tokens=128, shortlist=None, copying=False)
    for layer in model.modules():
        if isinstance(layer, SharedCrossAttention) and layer.utterance_query:
            layer.utterance_query.weight.data.zero_()
    inputs = tokenizer(tiny_meetings[0].transcript, return_tensors="pt")
    written = [tokenizer.bos_token_id, *tokenizer.encode_sentences(["The pump is broken."])[:-2]]
    ours = model(**inputs, decoder_input_ids=torch.tensor([written])).logits[0, :, :-1]

    stock = AutoModelForSeq2SeqLM.from_pretrained(backbone)
    bart = stock.config.model_type == "bart"
    said = [tokenizer.bos_token_id] * bart + inputs["input_ids"][0].tolist() + [tokenizer.eos_token_id]
    theirs = stock(torch.tensor([said]), decoder_input_ids=torch.tensor([[tokenizer.eos_token_id] * bart + written]))
    torch.testing.assert_close(ours, theirs.logits[0, int(bart) :, : ours.shape[1]], atol=1e-4, rtol=1e-4)


def test_steering_multiplies_word_attention_by_utterance_attention(trained, tokenizer, tiny_meetings):
    model = trained[0]
    layer = [one for one in model.modules() if isinstance(one, SharedCrossAttention)][-1]
    source = model(**encoded(tokenizer, tiny_meetings[2:3]), use_cache=True).cache.source
    state = torch.randn(1, 1, 32, generator=torch.Generator().manual_seed(0))
    result = layer(state, source=source)[0]

    shares = source.attention[-1][0, 0] * source.read.sum()
    factors = torch.tensor([*shares.tolist(), 1.0])[source.passage.owners[0]]
    keys, values = source.projected[layer]
    heads = []
    for head, query in enumerate(layer.query(state).view(layer.heads, -1)):
        words = (keys[0, head] @ query * layer.scaling).softmax(0) * factors ** layer.power[head, 0]
        heads.append(words / words.sum() @ values[0, head])
    torch.testing.assert_close(result[0, 0], layer.output(torch.cat(heads)), atol=1e-4, rtol=1e-4)


def test_padded_equals_alone(trained, tokenizer, tiny_meetings):
    together = trained[0](**encoded(tokenizer, tiny_meetings[3:6]))
    for row, meeting in enumerate(tiny_meetings[3:6]):
        alone = trained[0](**encoded(tokenizer, [meeting]))
        _, steps, utterances = alone.utterance_attention.shape
        ours, theirs = together.logits[row, :steps].softmax(-1), alone.logits[0].softmax(-1)
        torch.testing.assert_close(ours, theirs, atol=1e-4, rtol=1e-3)
        torch.testing.assert_close(together.utterance_attention[row, :steps, :utterances], alone.utterance_attention[0])


@pytest.mark.parametrize("beams", [1, 3])
def test_cached_equals_uncached(trained, tokenizer, tiny_meetings, beams):
    inputs = tokenizer([one.transcript for one in tiny_meetings[4:6]], return_tensors="pt")
    cached, uncached = (trained[0].generate(**inputs, num_beams=beams, use_cache=flag) for flag in (True, False))
    assert cached.tolist() == uncached.tolist()


def test_beams_share_keys_and_values(trained, tokenizer, tiny_meetings):
    inputs = tokenizer([one.transcript for one in tiny_meetings[:2]], return_tensors="pt")
    cache = trained[0](**inputs, decoder_input_ids=torch.zeros(8, 1, dtype=torch.long), use_cache=True).cache
    cache.reorder_cache(torch.tensor([3, 2, 1, 0, 4, 4, 5, 5]))
    assert [len(tensor) for pair in cache.source.projected.values() for tensor in pair] == [2] * 4


def test_only_the_most_salient_utterances_are_read(trained, tokenizer, tiny_meetings):
    output = trained[0](**encoded(tokenizer, tiny_meetings[2:3]))
    read, salience = output.utterance_attention[0].sum(0) > 0, output.head_logits["salience"][0]
    assert salience[read].min() > salience[~read].max()
    torch.testing.assert_close(output.utterance_attention.sum(2), torch.ones(output.logits.shape[:2]))


def test_labels_choose_what_is_read_only_in_training(backbone, tokenizer, tiny_meetings):
    model, inputs = build(backbone, read_tokens=1), encoded(tokenizer, tiny_meetings[:1])

    def read(salient):
        labels = torch.eye(4)[salient][None]
        return int(model(**inputs, salience_labels=labels).utterance_attention[0, 0].argmax())

    assert read(1) == read(3)
    model.train()
    assert [read(1), read(3)] == [1, 3]


def test_a_frozen_encoder_reads_each_chunk_once(backbone, tokenizer, tiny_meetings):
    model, calls = build(backbone), []
    model.decoder.backbone.get_encoder().register_forward_hook(lambda *unused: calls.append(1))
    batch = MeetingCollator(tokenizer, model.config)(tiny_meetings[:1])
    first = model.train()(**batch).logits
    count = len(calls)
    torch.testing.assert_close(model(**batch).logits, first)
    assert len(calls) == count > 1


def test_the_shortlist_holds_what_was_said_or_trained_on(trained, tokenizer):
    inputs = tokenizer("Ann: The carpet.", return_tensors="pt")
    logits = trained[0](**inputs, decoder_input_ids=torch.tensor([[tokenizer.bos_token_id]])).logits[0, 0]
    possible = [bool(logits[tokenizer.encode_sentences([word])[0]] > -1000) for word in ("carpet", "wants", "ladder")]
    assert possible == [True, True, False]


@pytest.mark.parametrize("options", [{}, {"tune_encoder": True}, {"lora_rank": 0, "tune_encoder": True}])
def test_a_checkpoint_holds_exactly_what_was_trained(backbone, tokenizer, tiny_meetings, tmp_path, options):
    model = build(backbone, **options)
    learn(model, MeetingCollator(tokenizer, model.config)(tiny_meetings[:2]), 2)
    model.save_pretrained(tmp_path)
    tuned = {name: one for name, one in model.named_parameters() if one.requires_grad}
    assert all(one.grad is not None for one in tuned.values())  # as DDP needs
    assert load_file(tmp_path / "model.safetensors").keys() == {*tuned, "decoder.output.written"}
    assert any("lora_" in name for name in tuned) == ("lora_rank" not in options)
    assert any(one.requires_grad for one in model.decoder.backbone.get_encoder().parameters()) == bool(options)

    inputs, loaded = encoded(tokenizer, tiny_meetings[:2]), AutoModelForSeq2SeqLM.from_pretrained(tmp_path)
    torch.testing.assert_close(loaded(**inputs).logits, model(**inputs).logits)
    assert {name for name, one in loaded.named_parameters() if one.requires_grad} == tuned.keys()


def test_the_encoder_and_tokenizer_load_alone(trained, tokenizer, tiny_meetings):
    inputs = AutoTokenizer.from_pretrained(trained[1])(["Ann: Um, the <sep> pump.\nBob: Uh."], return_tensors="pt")
    assert inputs["input_ids"].tolist() == [tokenizer("Ann: the <sep> pump.\nBob: Uh.")["input_ids"]]
    assert tokenizer.sep_token_id not in inputs["input_ids"]
    alone = AutoModel.from_pretrained(trained[1])(**inputs)
    torch.testing.assert_close(alone.head_logits, trained[0].encoder(**inputs).head_logits)


def test_an_interrupted_run_resumes_exactly(backbone, tokenizer, tiny_meetings, tmp_path, no_warnings):
    def run(checkpoint):
        options = {"max_steps": 4, "save_steps": 2, "learning_rate": 0.01, "per_device_train_batch_size": 2}
        arguments = HierSummTrainingArguments(str(tmp_path), disable_tqdm=True, **options)
        trainer = HierSummTrainer(build(backbone), arguments, processing_class=tokenizer, train_dataset=tiny_meetings)
        trainer.train(resume_from_checkpoint=checkpoint)
        return trainer.model.state_dict()

    with no_warnings():
        torch.testing.assert_close(run(None), run(str(tmp_path / "checkpoint-2")))


def test_a_checkpoint_that_lacks_lora_weights_is_refused(trained, tmp_path):
    path = shutil.copytree(trained[1], tmp_path / "copy") / "model.safetensors"
    save_file({name: one for name, one in load_file(path).items() if "lora_B" not in name}, path, {"format": "pt"})
    with pytest.raises(InputError, match=r"lacks weights, such as .*lora_B"):
        Summarizer.load(path.parent)


def test_a_missing_backbone_is_named_without_retrying(monkeypatch):
    with pytest.raises(InputError, match="backbone some/bart is not on this machine"):
        build("some/bart")  # offline mode
    with socket.socket() as unanswered:  # ours, and bound but not listening, so it refuses
        unanswered.bind(("127.0.0.1", 0))
        address = f"http://127.0.0.1:{unanswered.getsockname()[1]}/{{repo_id}}/{{revision}}/{{filename}}"
        monkeypatch.setattr(constants, "HUGGINGFACE_CO_URL_TEMPLATE", address)
        monkeypatch.setattr(constants, "HF_HUB_OFFLINE", False)
        monkeypatch.setenv("NO_PROXY", "127.0.0.1")
        monkeypatch.setattr("time.sleep", lambda seconds: pytest.fail("it waited to try again"))
        with pytest.raises(InputError, match=r"cannot be downloaded \(ConnectError\)"):
            build("some/bart")


def test_another_architecture_is_refused(tmp_path):
    (tmp_path / "config.json").write_text('{"model_type": "gpt2"}')
    with pytest.raises(InputError, match="is a gpt2 model; it must be bart or t5"):
        build(str(tmp_path))


@pytest.mark.parametrize(
    "options", [{"attention": "flat"}, {"heads": []}, {"label_smoothing": 0.1}, {"lora_rank": -1}, {"chunk_tokens": 2}]
)
def test_settings_that_cannot_work_are_refused(options):
    with pytest.raises(InputError):
        HierSummConfig.from_preset("backbone", **options)


@pytest.mark.parametrize("backbone", ["bart"], indirect=True)
def test_bart_reads_past_its_positions_but_refuses_to_write_past_them(backbone, tokenizer):
    model, long = build(backbone, read_tokens=None, chunk_tokens=512), "The pump is broken. " * 60
    assert model(**tokenizer(long, text_target="Yes.", return_tensors="pt")).loss.isfinite()
    with pytest.raises(InputError, match="longer than the 128 tokens"):
        model(**tokenizer("Yes.", text_target=long, return_tensors="pt"))


@settings(derandomize=True, deadline=None)
@given(st.lists(st.integers(1, 30), min_size=1, max_size=20), st.integers(1, 25))
def test_chunks_cover_everything_and_split_only_what_cannot_fit(lengths, limit):
    sizes = chunk_sizes(lengths, limit)
    assert sum(sizes) == sum(lengths)
    assert 0 < min(sizes) <= max(sizes) <= limit
    cuts, ends = torch.tensor(sizes).cumsum(0), torch.tensor(lengths).cumsum(0)
    assert all(
        length > limit for length, end in zip(lengths, ends, strict=True) if any((end - length < cuts) & (cuts < end))
    )


@settings(derandomize=True, deadline=None)
@given(st.lists(st.tuples(st.integers(1, 30), st.integers(0, 9)), min_size=1, max_size=20), st.integers(1, 200))
def test_the_best_utterances_fill_the_budget(pairs, budget):
    lengths, priorities = torch.tensor(pairs).T
    kept = choose(lengths, priorities, budget)
    assert kept.all() or priorities[kept].min() >= priorities[~kept].max()
    assert min(budget, lengths.sum()) <= lengths[kept].sum() < budget + lengths.max()
