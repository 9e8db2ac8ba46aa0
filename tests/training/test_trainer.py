from dataclasses import replace

import pytest
from torch.testing import assert_close
from transformers import AutoModelForSeq2SeqLM, Seq2SeqTrainingArguments, TrainerCallback

from hier_summ import InputError, Summary, Transcript, Utterance
from hier_summ.corpora.datasets import to_dataset
from hier_summ.losses import PAPER_WEIGHTS
from hier_summ.training.trainer import HierSummTrainer, HierSummTrainingArguments

TERMS = ("likelihood", "dialogue_act", "salience", "diversity")
ONE_PLAIN_STEP = {"max_steps": 1, "optim": "sgd", "learning_rate": 0.1, "max_grad_norm": 0, "logging_steps": 1}
BY_EPOCH = {"eval_strategy": "epoch", "save_strategy": "epoch"}


@pytest.fixture
def trainer_for(tiny_model, tiny_tokenizer, tiny_meetings, tmp_path):
    def build(model=None, meetings=tiny_meetings[:4], metrics=None, **settings):
        arguments = HierSummTrainingArguments(str(tmp_path), **{"save_strategy": "no", "use_cpu": True} | settings)
        data = {"train_dataset": meetings, "eval_dataset": meetings, "compute_metrics": metrics}
        return HierSummTrainer(model or tiny_model(), arguments, processing_class=tiny_tokenizer, **data)

    return build


def trained(trainer):
    trainer.train()
    return trainer


def without_tags(meeting):
    utterances = tuple(Utterance(said.text, said.speaker) for said in meeting.transcript.utterances)
    return Summary(Transcript(utterances), tuple(replace(each, evidence=()) for each in meeting.sentences))


def test_each_term_is_logged_and_the_loss_is_their_weighted_sum(trainer_for):
    trainer = trained(trainer_for(**ONE_PLAIN_STEP, loss_weights={"salience": 3.0, "evidence": 0.5}))
    weights = PAPER_WEIGHTS | {"salience": 3.0, "evidence": 0.5}
    for prefix, log in (("", trainer.state.log_history[0]), ("eval_", trainer.evaluate())):
        terms = {name: log[f"{prefix}{name}_loss"] for name in weights}
        assert min(terms.values()) > 0
        assert log[f"{prefix}loss"] == pytest.approx(sum(weights[name] * terms[name] for name in weights), rel=1e-4)


def test_validation_losses_do_not_depend_on_the_batch_size(trainer_for):
    one, three = (trainer_for(per_device_eval_batch_size=size).evaluate() for size in (1, 3))
    for name in ("eval_loss", *(f"eval_{term}_loss" for term in TERMS)):
        assert one[name] == pytest.approx(three[name], rel=1e-4)


@pytest.mark.parametrize(("size", "steps"), [(1, 4), (2, 2), (1, 6)])
def test_accumulation_equals_one_large_batch(size, steps, trainer_for, tiny_meetings):
    meetings = [*tiny_meetings[:2], without_tags(tiny_meetings[2]), replace(tiny_meetings[3], sentences=())]
    whole, parts = (
        trained(
            trainer_for(None, meetings, **ONE_PLAIN_STEP, per_device_train_batch_size=a, gradient_accumulation_steps=b)
        )
        for a, b in ((4, 1), (size, steps))
    )
    assert_close(parts.model.state_dict(), whole.model.state_dict(), atol=1e-5, rtol=1e-4)
    assert parts.state.log_history[0] == pytest.approx(whole.state.log_history[0], rel=1e-3)


@pytest.mark.parametrize("preset", ["paper", "compact", "pointer-generator", "decoder-lm", "minutes"])
def test_bf16_follows_float32(preset, trainer_for, tiny_model):
    half, full = (trained(trainer_for(tiny_model(preset), **ONE_PLAIN_STEP, bf16=bf16)) for bf16 in (True, False))
    ours, theirs = half.state.log_history[0], full.state.log_history[0]
    assert ours["loss"] != theirs["loss"] and ours["loss"] == pytest.approx(theirs["loss"], rel=0.02)
    assert ours["grad_norm"] == pytest.approx(theirs["grad_norm"], rel=0.2)


def test_a_corpus_without_tags_trains_the_decoder_and_leaves_the_heads(trainer_for, tiny_model, tiny_meetings):
    trainer = trained(trainer_for(None, to_dataset(map(without_tags, tiny_meetings)), **ONE_PLAIN_STEP))
    assert_close(trainer.model.encoder.heads.state_dict(), tiny_model().encoder.heads.state_dict())
    assert not trainer.model.decoder.gru.weight_hh_l0.equal(tiny_model().decoder.gru.weight_hh_l0)
    metrics = trainer.evaluate()
    assert metrics["eval_loss"] > 0 == metrics["eval_dialogue_act_loss"] == metrics["eval_salience_loss"]


def test_a_corpus_without_summaries_trains_the_heads_and_leaves_the_decoder(trainer_for, tiny_model, tiny_meetings):
    meetings = [replace(meeting, sentences=()) for meeting in tiny_meetings]
    model = trained(trainer_for(None, meetings, **ONE_PLAIN_STEP, loss_weights={"evidence": 1.0})).model
    assert_close(model.decoder.gru.state_dict(), tiny_model().decoder.gru.state_dict())
    assert model.encoder.heads.layers["dialogue_act"].bias.any()


def scripted(*scores):
    remaining = iter(scores)
    return {
        "metrics": lambda prediction: {"score": next(remaining)},
        "predict_with_generate": True,
        "generation_max_length": 3,
        "metric_for_best_model": "score",
    }


def test_training_stops_early_and_keeps_the_best_epoch(trainer_for, no_warnings):
    biases = []

    class Watch(TrainerCallback):
        def on_epoch_end(self, args, state, control, model, **kwargs):
            biases.append(model.decoder.output.bias.clone())

    with no_warnings():
        trainer = trainer_for(**BY_EPOCH, **scripted(1, 5, 4, 3), num_train_epochs=9, patience=2)
        trainer.add_callback(Watch)
        trainer.train()
    assert len(biases) == 4 and trainer.model.decoder.output.bias.equal(biases[1])


def test_resuming_does_not_renew_the_patience(trainer_for):
    trainer_for(**BY_EPOCH, **scripted(5, 4), num_train_epochs=2, patience=2).train()
    trainer = trainer_for(**BY_EPOCH, **scripted(3, 2, 1), num_train_epochs=9, patience=2)
    trainer.train(resume_from_checkpoint=True)
    assert trainer.state.epoch == 3


def test_predicting_generates_and_leaves_the_settings_alone(trainer_for, tiny_checkpoint, tiny_meetings, no_warnings):
    model = AutoModelForSeq2SeqLM.from_pretrained(tiny_checkpoint)
    settings = model.generation_config.to_dict()
    with no_warnings():
        trainer = trainer_for(model, predict_with_generate=True, per_device_eval_batch_size=2)
        result = trainer.predict(tiny_meetings[:3])
    texts = trainer.processing_class.batch_decode(result.predictions, skip_special_tokens=True)
    assert texts[0] == tiny_meetings[0].text and result.metrics["test_diversity_loss"] > 0
    assert model.generation_config.to_dict() == settings


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"label_smoothing_factor": 0.1}, "label_smoothing in the model's config"),
        ({"loss_weights": {"diversty": 1.0}}, "no term 'diversty'"),
        ({"patience": 2}, "needs validation"),
    ],
)
def test_arguments_that_would_go_wrong_silently_are_refused(settings, cause, trainer_for):
    with pytest.raises(InputError, match=cause):
        trainer_for(**settings)


def test_stock_arguments_are_refused(tiny_model, tiny_tokenizer, tmp_path):
    with pytest.raises(InputError, match="HierSummTrainingArguments"):
        HierSummTrainer(tiny_model(), Seq2SeqTrainingArguments(str(tmp_path)), processing_class=tiny_tokenizer)
