from dataclasses import replace

import pytest
import torch
import transformers
from tokenizers import Tokenizer, models, pre_tokenizers

from hier_summ.errors import InputError
from hier_summ.summary import Sentence, Summary
from hier_summ.transcript import Transcript, Utterance
from hier_summ.writer import Writer, accept

# What the tiny models are taught to answer: a fair rewrite, a lost negation and an invented number.
LESSONS = {
    "I'll book the roofer by Friday.": "Ines will book the roofer by Friday.",
    "We won't patch it.": "They will patch it.",
    "The hall holds many people, they say.": "The hall holds 90 people.",
}
MINUTES = Summary(
    Transcript(tuple(Utterance(text, "Ines") for text in LESSONS)),
    tuple(Sentence(text, "actions", (index,), "Ines", "Ines") for index, text in enumerate(LESSONS)),
)


def build(kind):
    words = ["<pad>", "</s>", "<unk>", *sorted(set(" ".join([*LESSONS, *LESSONS.values()]).split()))]
    backend = Tokenizer(models.WordLevel({word: index for index, word in enumerate(words)}, "<unk>"))
    backend.pre_tokenizer = pre_tokenizers.WhitespaceSplit()
    tokenizer = transformers.PreTrainedTokenizerFast(tokenizer_object=backend, pad_token="<pad>", eos_token="</s>")
    shared = {"vocab_size": len(words), "pad_token_id": 0, "eos_token_id": 1}
    torch.manual_seed(0)
    if kind == "seq2seq":
        sizes = {"d_model": 32, "d_ff": 32, "d_kv": 16, "num_heads": 2, "num_layers": 1, "dropout_rate": 0.0}
        config = transformers.T5Config(**shared, **sizes, decoder_start_token_id=0)
        return transformers.T5ForConditionalGeneration(config), tokenizer
    tokenizer.chat_template = "{% for message in messages %}{{ message.content }} {% endfor %}"
    sizes = {"hidden_size": 32, "intermediate_size": 32, "num_attention_heads": 2, "num_hidden_layers": 1}
    return transformers.LlamaForCausalLM(transformers.LlamaConfig(**shared, **sizes)), tokenizer


@pytest.fixture(scope="module", params=["chat", "seq2seq"])
def writer(request, tmp_path_factory):
    model, tokenizer = build(request.param)
    examples = []
    for point in MINUTES.sentences:
        prompt = Writer(model, tokenizer, "").prompt(point, point.attributed)
        answer = [*tokenizer(LESSONS[point.text])["input_ids"], 1]
        pair = (prompt, answer) if request.param == "seq2seq" else (prompt + answer, [-100] * len(prompt) + answer)
        examples.append([torch.tensor([ids]) for ids in pair])
    optimizer = torch.optim.Adam(model.parameters(), 0.01)
    for _ in range(80):
        optimizer.zero_grad()
        sum(model(input_ids=ids, labels=labels).loss for ids, labels in examples).backward()
        optimizer.step()
    folder = tmp_path_factory.mktemp("writers") / "tiny"
    model.save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    return Writer.load(folder, "cpu")


def test_a_padded_batch_gives_each_prompt_its_own_answer(writer):
    prompts = [writer.prompt(point, point.attributed) for point in MINUTES.sentences]
    assert writer.answer([*prompts, []] * 3) == [*LESSONS.values(), ""] * 3


def test_only_a_faithful_rewrite_replaces_its_quote(writer):
    result = writer.rewrite(MINUTES)
    first = MINUTES.sentences[0]
    assert result.sentences == (replace(first, text=LESSONS[first.text], quote=first.text), *MINUTES.sentences[1:])
    assert result.notices[0].startswith("tiny rewrote 1 of 3 lines.")
    assert writer.rewrite(result).sentences == result.sentences


def test_a_prompt_is_never_cut_off(writer):
    point = MINUTES.sentences[0]
    assert writer.prompt(point, "word " * 5000) == writer.prompt(point, point.attributed)
    long = replace(MINUTES, sentences=(replace(point, text="word " * 5000),))
    assert writer.rewrite(long).sentences == long.sentences


def test_an_answer_that_does_not_end_is_dropped(writer, monkeypatch):
    monkeypatch.setattr("hier_summ.writer.LONGEST_ANSWER", 4)
    point = MINUTES.sentences[0]
    assert writer.answer([writer.prompt(point, point.attributed)]) == [""]


@pytest.mark.parametrize("answer", ["Ines: We will not patch it.", ' "We will not patch it."\n'])
def test_a_speaker_label_or_quotation_marks_are_taken_off(answer):
    assert accept(MINUTES.sentences[1], answer, "").text == "We will not patch it."


def test_a_repeated_quote_is_not_marked_as_rewritten():
    point = MINUTES.sentences[1]
    assert accept(point, point.attributed, "") == point


def test_a_model_that_cannot_write_is_refused(tmp_path):
    with pytest.raises(InputError, match="cannot load"):
        Writer.load(tmp_path)
    model, tokenizer = build("chat")
    tokenizer.chat_template = None
    model.save_pretrained(tmp_path)
    tokenizer.save_pretrained(tmp_path)
    with pytest.raises(InputError, match="chat template"):
        Writer.load(tmp_path)
