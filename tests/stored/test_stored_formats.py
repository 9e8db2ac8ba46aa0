"""Files as each release wrote them. They must always open whole; never regenerate them."""

import json
from pathlib import Path

import pytest

from hier_summ import InputError, Sentence, Summarizer, Summary, Topic, Transcript, Utterance, read_transcript
from hier_summ.corpora.jsonl import read_corpus
from hier_summ.punctuation import load_punctuator

VERSION_1 = Path(__file__).parent / "version-1"
LABELS = {"dialogue_act": "el.inf", "salient": True, "condensed": "Can you fix the gate?"}
ASKED = Utterance(
    "Can you fix the gate by Friday?", "Ann", 1.5, 3.0, role="Chair", grades={"usefulness": 0.85}, **LABELS
)
TRANSCRIPT = Transcript((ASKED, Utterance("Yes, I'll do that.", "Zoë", line=2)), "gate")
ACTION = Sentence("Zoë will fix the gate.", "actions", (0, 1), "Zoë", "Zoë", "by Friday", True, "Yes, I'll do that.")


@pytest.mark.parametrize("name", ["summary.json", "corpus.jsonl"])
def test_summaries(name):
    assert read_corpus(VERSION_1 / name) == [Summary(TRANSCRIPT, (ACTION,), (Topic("Gate", 0, 1),), ("A notice.",))]


def test_transcript_text():
    said = [(one.speaker, one.start, one.text) for one in read_transcript(VERSION_1 / "transcript.txt").utterances]
    assert said == [(one.speaker, one.start, one.text) for one in TRANSCRIPT.utterances]


def test_summarizer_computes_what_it_did_when_saved():
    loaded = Summarizer.load(VERSION_1 / "summarizer", "cpu")
    inputs = loaded.tokenizer(TRANSCRIPT, text_target="Fix the gate.", return_tensors="pt")
    assert loaded.model(**inputs).loss.item() == pytest.approx(4.630178, abs=1e-4)
    assert loaded.model.generation_config.unigram_bias == 3.0


def test_punctuation_tables():
    punctuator = load_punctuator(VERSION_1 / "punctuation-tables")
    assert punctuator.punctuate("well yes we met ann and she agreed") == "Well, yes. We met Ann, and she agreed."


def test_neural_punctuator():
    punctuator = load_punctuator(VERSION_1 / "punctuation-neural")
    said = "we met maria in paris did you ask nasa well i think it works the code is on github and it runs"
    expected = "We met Maria in Paris. Did you ask NASA? Well, I think it works. The code is on GitHub, and it runs."
    assert punctuator.punctuate(said) == expected


def test_a_newer_version_is_refused():
    newer = json.loads((VERSION_1 / "summary.json").read_text("utf-8")) | {"format_version": 2}
    with pytest.raises(InputError, match="newer release"):
        Summary.from_dict(newer)
