"""Tiny real models and invented meetings. No test reaches the network."""

import os

os.environ["HF_HUB_OFFLINE"] = "1"  # read when huggingface_hub is first imported

import logging
import warnings
from contextlib import contextmanager

import pytest
import torch
import transformers

from hier_summ import HierSummConfig, HierSummTokenizer, Sentence, Summary, Transcript, Utterance
from hier_summ.models.loading import model_class_for

torch.set_num_threads(1)  # threads only slow models this small

THINGS = ("pump", "roof", "boiler", "fence", "gutter", "ladder", "window", "carpet")
SIZES = {"embedding_size": 16, "encoder_size": 8}


def invented_meeting(number):
    """Fully labelled. Meetings differ in their subject and in the length of their transcript and summary."""
    thing = THINGS[number % len(THINGS)]
    said = [
        ("Ann", f"The {thing} in the old hall is broken again.", "inf", True),
        ("Bob", "Yes.", "bck", False),
        ("Bob", f"I think that we should buy a new {thing} before the winter.", "sug", True),
        ("Cy", "How much would that cost us?", "el.inf", False),
        ("Ann", "About two hundred pounds, and I will ask the shop on Monday.", "inf", True),
        ("Cy", "That is good.", "ass", False),
    ][: 4 + number % 3]
    utterances = tuple(Utterance(text, who, dialogue_act=act, salient=flag) for who, text, act, flag in said)
    sentences = (Sentence(f"The {thing} is broken.", evidence=(0,)), Sentence("Bob wants a new one.", evidence=(2,)))
    extra = (Sentence("Cy asked about the cost.", evidence=(3,)),) * (number % 2)
    return Summary(Transcript(utterances, f"meeting-{number}"), sentences + extra)


@pytest.fixture(scope="session")
def tiny_meetings():
    return [invented_meeting(number) for number in range(8)]


@pytest.fixture(scope="session")
def tiny_tokenizer(tiny_meetings):
    texts = [said.text for meeting in tiny_meetings for said in (*meeting.transcript.utterances, *meeting.sentences)]
    return HierSummTokenizer.train(texts, 400)


@pytest.fixture(scope="session")
def tiny_model(tiny_tokenizer):
    """Builds a seeded, untrained model of a preset, without dropout."""

    def build(preset="compact", **settings):
        torch.manual_seed(0)
        sizes = SIZES | {"vocab_size": len(tiny_tokenizer), "dropout": 0.0}
        decoder = {} if preset == "minutes" else {"decoder_size": 16 if preset == "paper" else 24}
        config = HierSummConfig.from_preset(preset, **sizes | decoder | settings)
        return model_class_for(config)(config).eval()

    return build


@pytest.fixture(scope="session")
def tiny_checkpoint(tmp_path_factory, tiny_model, tiny_tokenizer, tiny_meetings):
    """The folder of a compact model that has learnt the meetings by heart, so that it writes whole sentences."""
    from hier_summ.losses import loss_terms, total_loss
    from hier_summ.training.collator import MeetingCollator

    model, weights = tiny_model(label_smoothing=0.0), {"evidence": 1.0}
    batch = MeetingCollator(tiny_tokenizer, model.config)(tiny_meetings)
    optimizer = torch.optim.Adam(model.parameters(), lr=0.03)
    for _ in range(60):
        total_loss(loss_terms(model(**batch), batch, weights), weights).backward()
        optimizer.step()
        optimizer.zero_grad()
    model.generation_config.update(max_length=40, num_beams=2, unigram_bias=0.5, sentence_ngram_size=4)
    folder = tmp_path_factory.mktemp("checkpoints") / "tiny"
    model.save_pretrained(folder)
    tiny_tokenizer.save_pretrained(folder)
    return folder


@pytest.fixture
def no_warnings():
    """A context that fails on any Python warning, and on any that transformers logs."""

    @contextmanager
    def watch():
        records, handler = [], logging.Handler(logging.WARNING)
        handler.emit = records.append
        verbosity = transformers.logging.get_verbosity()  # the command's tests lower it
        transformers.logging.set_verbosity_warning()
        transformers.logging.warning_once.cache_clear()
        transformers.logging.add_handler(handler)
        try:
            with warnings.catch_warnings(record=True) as caught:
                warnings.simplefilter("always")
                yield
        finally:
            transformers.logging.remove_handler(handler)
            transformers.logging.set_verbosity(verbosity)
        assert [record.getMessage() for record in records] + [str(each.message) for each in caught] == []

    return watch
