"""The vectorised models against the plain equations, and padded against alone."""

import pytest
import reference
import torch
from hypothesis import given, settings
from hypothesis import strategies as st
from torch.testing import assert_close

from hier_summ import HierSummConfig, HierSummForConditionalGeneration, InputError, Transcript, Utterance
from hier_summ.losses import PAPER_WEIGHTS, loss_terms, total_loss
from hier_summ.models.recurrent import BiGRU
from hier_summ.training.collator import MeetingCollator

READING_PRESETS = ["paper", "compact", "pointer-generator"]


def shaken(model):
    """With sharper attention than at the start of training, and biases that are not zero."""
    for parameter in model.parameters():
        parameter.data += 0.3 * torch.randn_like(parameter)
    return model


def test_the_paper_preset_has_the_papers_53_million_parameters():
    with torch.device("meta"):
        model = HierSummForConditionalGeneration(HierSummConfig.from_preset("paper"))
    assert round(model.num_parameters() / 1e6, 1) == 53.0
    assert model.decoder.output.weight.shape == (30522, 1024)


@settings(derandomize=True, deadline=None, max_examples=15)
@given(st.lists(st.integers(1, 20), min_size=1, max_size=6))
def test_the_bigru_equals_torchs_on_each_sequence_alone(lengths):
    torch.manual_seed(0)
    ours, theirs = BiGRU(3, 4, layers=2, dropout=0, spread=2), torch.nn.GRU(3, 4, 2, bidirectional=True)
    for suffix, layers in (("", ours.forwards), ("_reverse", ours.backwards)):
        for depth, layer in enumerate(layers):
            for name, weight in layer.named_parameters():
                getattr(theirs, f"{name[:-1]}{depth}{suffix}").data.copy_(weight)
    inputs = torch.randn(sum(lengths), 3)
    assert_close(ours(inputs, torch.tensor(lengths)), torch.cat([theirs(part)[0] for part in inputs.split(lengths)]))


@pytest.mark.parametrize("preset", READING_PRESETS)
@torch.no_grad()
def test_each_row_of_a_padded_batch_equals_the_equations(preset, tiny_model, tiny_tokenizer, tiny_meetings):
    model, meetings = shaken(tiny_model(preset)), tiny_meetings[:3]
    collate = MeetingCollator(tiny_tokenizer, model.config)
    output = model(**collate(meetings))
    for row, meeting in enumerate(meetings):
        alone = collate([meeting])
        memory = reference.encode(model, alone)
        scores, attention = reference.teacher_force(model, memory, alone["labels"][0].tolist())
        steps, count = attention.shape
        assert_close(output.logits[row, :steps].log_softmax(-1), scores, atol=1e-4, rtol=1e-4)
        assert_close(output.utterance_attention[row, :steps, :count], attention, atol=1e-5, rtol=1e-4)
        assert not output.utterance_attention[row, :, count:].any()
        for head, layer in model.encoder.heads.layers.items():
            assert_close(output.head_logits[head][row, :count], layer(memory.utterances).squeeze(-1))


@pytest.mark.parametrize("preset", READING_PRESETS)
def test_the_loss_and_its_gradients_are_those_of_equation_12(preset, tiny_model, tiny_tokenizer, tiny_meetings):
    model, meetings = shaken(tiny_model(preset)), tiny_meetings[:2]
    collate = MeetingCollator(tiny_tokenizer, model.config)
    batch = collate(meetings)
    ours = total_loss(loss_terms(model(**batch), batch, PAPER_WEIGHTS), PAPER_WEIGHTS)
    plain = sum(reference.loss(model, collate([meeting]), PAPER_WEIGHTS) for meeting in meetings) / 2
    assert_close(ours, plain, atol=0, rtol=1e-3)
    gradients = [torch.autograd.grad(loss, list(model.parameters())) for loss in (ours, plain)]
    for found, expected in zip(*gradients, strict=True):
        assert (found - expected).norm() <= 0.01 * expected.norm() + 1e-6


def test_the_decoder_lm_ignores_the_transcript(tiny_model, tiny_tokenizer, tiny_meetings):
    transcripts = [meeting.transcript for meeting in tiny_meetings[:2]]
    output = tiny_model("decoder-lm")(**tiny_tokenizer(transcripts, ["It is broken."] * 2, return_tensors="pt"))
    assert_close(output.logits[0], output.logits[1])
    assert output.utterance_attention is None


def test_copying_can_write_a_token_that_the_output_layer_rules_out(tiny_model, tiny_tokenizer):
    model, inputs = tiny_model(), tiny_tokenizer("pump", text_target="pump", return_tensors="pt")
    (pump,) = inputs["input_ids"][0]
    model.decoder.output.bias.data[pump] = -1e4
    probabilities = model(**inputs).logits[0, 0].exp().detach()
    assert probabilities.argmax() == pump and probabilities.sum() == pytest.approx(1, abs=1e-4)


@torch.no_grad()
def test_nothing_is_cut_at_the_papers_64_words_or_1500_utterances(tiny_model, tiny_tokenizer):
    model = tiny_model("paper")

    def last_state(word):
        utterances = (Utterance("Yes."),) * 1600 + (Utterance("the " * 300 + word),)
        states = model.encoder(**tiny_tokenizer(Transcript(utterances), return_tensors="pt")).utterance_states
        assert states.shape[1] == 1601
        return states[0, -1]

    assert not last_state("pump").allclose(last_state("roof"))


def test_the_encoder_is_a_model_of_its_own(tiny_model, tiny_tokenizer):
    inputs = tiny_tokenizer("Ann: It is broken.\n\nBob: Yes.", return_tensors="pt")
    logits = tiny_model("minutes")(**inputs).head_logits
    assert logits["dialogue_act"].shape == (1, 2, 15) and logits["salience"].shape == (1, 2)
    assert logits["keep"].shape == inputs["input_ids"].shape


def test_ids_without_their_utterances_are_refused(tiny_model):
    with pytest.raises(InputError, match="utterance_ids is missing"):
        tiny_model().generate(torch.tensor([[5, 6]]))
