import numpy as np
import pytest

from hier_summ.errors import InputError
from hier_summ.punctuation import StatisticalPunctuator, StatisticalSettings, load_punctuator
from hier_summ.punctuation.rules import apply_rules
from hier_summ.punctuation.words import split_words

NOTHING = {"position": False, "pair": False, "before": False, "after": False, "rules": False}


def trained(text, **switches):
    return StatisticalPunctuator.train([text] * 50, StatisticalSettings(**NOTHING | switches))


@pytest.mark.parametrize(
    ("table", "expected"),
    [("pair", "red, but x red x but x"), ("after", "red, but x red, x but x"), ("before", "red, but x red x, but x")],
)
def test_each_word_table_works_alone(table, expected):
    punctuator = trained("a b red, but c d e f", **{table: True})
    assert punctuator.punctuate("red but x red x but x", capitals=False) == expected


def test_the_position_table_learns_a_rhythm():
    punctuator = trained("a a a, a a a, a a a,", position=True, threshold=0.5)
    assert punctuator.punctuate("x x x x x x x", capitals=False) == "x x x, x x x, x"


def test_a_well_known_pair_overrules_its_words():
    punctuator = StatisticalPunctuator.train(["So yes, a b. Oh, sir c d."] * 200 + ["e yes sir f g."] * 30)
    assert punctuator.punctuate("x yes sir x yes x", capitals=False) == "x yes sir x yes, x."


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("so why did you go. we left", "so why did you go? we left."),
        ("what i said. is that right", "what i said. is that right?"),
        ("yes we can we can go", "yes, we can-- we can go."),
        ("did you --", "did you--"),
    ],
)
def test_the_second_pass(text, expected):
    words = split_words(text)
    marks = apply_rules(words, [""] * len(words), restart_mark="--")
    assert " ".join(word.key + mark for word, mark in zip(words, marks, strict=True)) == expected


def test_tables_are_written_in_the_papers_format_and_read_back(tmp_path):
    punctuator = StatisticalPunctuator.train(["Yes, sir.", "Yes, sir -- a|b", "Yes sir?"])
    punctuator.save_pretrained(tmp_path)
    assert {"yes sir | , | 2 | 3", "sir <END> | ? | 1 | 2"} <= set((tmp_path / "pair.dat").read_text().splitlines())
    assert "sir | , | 2 | 3" in (tmp_path / "bef.dat").read_text().splitlines()
    assert "a|b | NULL | 1 | 1" in (tmp_path / "aft.dat").read_text().splitlines()
    loaded = load_punctuator(tmp_path).tables
    assert np.allclose(loaded.position, punctuator.tables.position)
    for name in ("pair", "before", "after"):
        assert getattr(loaded, name).rows == getattr(punctuator.tables, name).rows
        assert np.array_equal(getattr(loaded, name).counts, getattr(punctuator.tables, name).counts)


def test_a_lone_table_typed_by_hand(tmp_path):
    (tmp_path / "pair.dat").write_text("\ufeffHere aren't|,|40|41\r\n\r\nof the | , | 1 | 900\r\n")
    assert load_punctuator(tmp_path).punctuate("you are here aren't you") == "You are here, aren't you."


@pytest.mark.parametrize("line", ["one | , | 1 | 2", "a b | , | 3 | 2", "a b | x | 1 | 2", "a b , 1 2"])
def test_a_broken_table_names_its_line(tmp_path, line):
    (tmp_path / "pair.dat").write_text(f"a c | . | 1 | 1\n{line}\n")
    with pytest.raises(InputError, match=r"pair\.dat: line 2"):
        load_punctuator(tmp_path)


def test_training_needs_punctuation():
    with pytest.raises(InputError, match="no punctuation"):
        StatisticalPunctuator.train("just bare words")
