"""What both kinds of punctuator promise."""

import re
import textwrap

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hier_summ.errors import InputError
from hier_summ.punctuation import load_punctuator
from hier_summ_cli.main import main

BARE = "we met maria in paris did you ask nasa well i think it works the code is on github and it runs"
RESTORED = "We met Maria in Paris. Did you ask NASA? Well, I think it works. The code is on GitHub, and it runs."
AWKWARD = (
    *("3.5", "50%", "don't", "don’t", "https://a.org/x?y=1", "bo@b.co", "привет", "你好", "straße", "ßa", "ǆ", "İz"),
    *("iPhone", "U.S.", "(yes)", '"no"', "&", "--", "a--b", "[SEP]", "👍", "x" * 300, "so,", "why?", "Ann:"),
)


def test_marks_and_capitals_are_restored(punctuator):
    assert punctuator.punctuate(BARE) == RESTORED
    assert punctuator.punctuate(BARE, capitals=False) == RESTORED.lower()


@settings(derandomize=True, max_examples=100, deadline=None)
@given(st.lists(st.tuples(st.sampled_from((*BARE.split(), *AWKWARD)), st.sampled_from([" ", "  ", "\n", "\r\n\n"]))))
def test_stripping_what_was_added_gives_back_the_input(punctuator, pairs):
    text = "".join(word + space for word, space in pairs)
    result = punctuator.punctuate(text)
    assert re.findall(r"\s+", result) == re.findall(r"\s+", text)
    for old, new in zip(text.split(), result.split(), strict=True):
        kept, added = new[: len(old)], new[len(old) :]
        assert added in ("", ",", ".", "?")
        assert all(before in (after, after.lower()) for before, after in zip(old, kept, strict=True))


@settings(derandomize=True, max_examples=100, deadline=None)
@given(st.text())
def test_any_text_keeps_its_characters(punctuator, text):
    rest = iter(punctuator.punctuate(text))
    assert all(any(old in (new, new.lower()) for new in rest) for old in text)


@pytest.mark.parametrize("word", ["https://a.org/b", "bo@b.co", "iPhone", "привет"])
def test_some_words_take_no_capital(punctuator, word):
    assert punctuator.punctuate(f"{word} thanks for coming").startswith(word)


def test_existing_marks_and_capitals_stay(punctuator):
    assert punctuator.punctuate("we MET maria in paris! thanks for coming") == (
        "We MET Maria in Paris! Thanks for coming."
    )
    assert punctuator.punctuate(RESTORED) == RESTORED
    assert punctuator.punctuate("你好 世界") == "你好 世界"


def test_labels_and_blank_lines_are_not_speech(punctuator):
    text = "[00:01] LAWYER 1: did you ask nasa\r\n\r\n- thanks for coming"
    assert punctuator.punctuate(text) == "[00:01] LAWYER 1: Did you ask NASA?\r\n\r\n- Thanks for coming."


def test_a_sentence_runs_through_the_lines_of_wrapped_text(punctuator):
    result = punctuator.punctuate(textwrap.fill(" ".join([BARE] * 3), 40))
    assert result.split() == RESTORED.split() * 3


def test_a_text_far_longer_than_a_window(punctuator):
    assert punctuator.punctuate(" ".join([BARE] * 500)).split() == RESTORED.split() * 500


def test_turns_come_back_in_their_parts(punctuator):
    turns = [["we met maria", "", "in paris did", "you ask nasa"], [], ["..."]]
    assert punctuator.punctuate_turns(turns) == [["We met Maria", "", "in Paris. Did", "you ask NASA?"], [], ["..."]]
    with pytest.raises(InputError, match="list of strings"):
        punctuator.punctuate_turns(["we met"])


def test_the_command_uses_a_saved_punctuator(punctuator, tmp_path, capsys):
    punctuator.save_pretrained(tmp_path / "model")
    (tmp_path / "in.txt").write_text(f"{BARE}\n\n", encoding="utf-16")
    command = ["punctuate", str(tmp_path / "in.txt"), "--model", str(tmp_path / "model")]
    assert main(command) == 0
    assert capsys.readouterr().out == f"{RESTORED}\n\n"
    assert main([*command, "--no-capitals", "-o", str(tmp_path / "out.txt")]) == 0
    assert (tmp_path / "out.txt").read_text() == f"{RESTORED.lower()}\n\n"


def test_the_command_refuses_captions(tmp_path, capsys):
    (tmp_path / "a.vtt").write_text("WEBVTT\n\n00:01.000 --> 00:02.000\nhello there\n")
    assert main(["punctuate", str(tmp_path / "a.vtt")]) == 2
    assert "hier-summ transcript" in capsys.readouterr().err


def test_a_checkpoint_that_lacks_a_file_is_refused(punctuator, tmp_path):
    punctuator.save_pretrained(tmp_path)
    for name in ("pair.dat", "tokenizer.json"):
        (tmp_path / name).unlink(missing_ok=True)
    with pytest.raises(InputError, match="cannot load"):
        load_punctuator(tmp_path)


def test_a_newer_format_is_refused(punctuator, tmp_path):
    punctuator.save_pretrained(tmp_path)
    for path in tmp_path.glob("*.json"):
        path.write_text(path.read_text().replace('"format_version": 1', '"format_version": 99'))
    with pytest.raises(InputError, match="newer release"):
        load_punctuator(tmp_path)
