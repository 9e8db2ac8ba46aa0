import json

import torch
from transformers import GenerationConfig

from hier_summ.corpora.jsonl import write_corpus
from hier_summ.models import HierSummConfig, HierSummForConditionalGeneration, HierSummTokenizer
from hier_summ.summary import Sentence, Summary
from hier_summ.transcript import Transcript, Utterance
from hier_summ_cli.evaluate import describe
from hier_summ_cli.main import main

SAID = ["The pump in the cellar is broken again.", "Yes.", "I think that we should buy a new one."]


def test_the_command_runs_a_model_and_reports_its_heads_and_attention(tmp_path, capsys):
    torch.manual_seed(0)
    tokenizer = HierSummTokenizer.train(SAID, 300)
    sizes = {"embedding_size": 8, "encoder_size": 8, "decoder_size": 16}
    model = HierSummForConditionalGeneration(HierSummConfig.from_preset("compact", vocab_size=len(tokenizer), **sizes))
    model.generation_config = GenerationConfig.from_model_config(model.config)
    model.generation_config.update(max_length=12)
    model.save_pretrained(tmp_path / "model")
    tokenizer.save_pretrained(tmp_path / "model")
    utterances = tuple(Utterance(text, "Ann", dialogue_act="inf", salient=text != "Yes.") for text in SAID)
    sentences = (Sentence(SAID[0]), Sentence(SAID[2]), Sentence("Buy a pump.", "decisions"))
    write_corpus([Summary(Transcript(utterances, name), sentences) for name in "abcde"], tmp_path / "test.jsonl")

    assert main(["evaluate", str(tmp_path / "test.jsonl"), "--model", str(tmp_path / "model"), "--format", "json"]) == 0
    scores = json.loads(capsys.readouterr().out)
    assert (scores["meetings"], scores["sections"], scores["extractive"]["labelled"]) == (5, ["abstract"], 10)
    assert scores["diversity"]["teacher_forcing"]["inter"] > 0
    table = "\n".join(describe(scores))
    assert "Dialogue acts: " in table
    assert "teacher forcing" in table
