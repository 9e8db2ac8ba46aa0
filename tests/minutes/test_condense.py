import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hier_summ.minutes.condense import condense
from hier_summ.minutes.cuts import PROTECTED
from hier_summ.vocabulary import bare


def condensed(marked):
    """A word behind ~ is one that the keep head wants deleted."""
    words = marked.split()
    return condense([word.lstrip("~") for word in words], [0.05 if word[0] == "~" else 0.95 for word in words])


@pytest.mark.parametrize(
    ("said", "expected"),
    [
        ("Um, so we, we need, uh, a new roof.", "We need a new roof."),
        ("The build is, you know, broken on on Windows.", "The build is broken on Windows."),
        ("It ~basically doubles the cost", "It doubles the cost."),
        ("~The ~thing ~is ~that we have no driver for the van.", "We have no driver for the van."),
        ("We moved the launch to the spring, ~and ~that ~was ~a ~long ~story.", "We moved the launch to the spring."),
        ("The old server, ~which ~we ~all ~love, goes off in June.", "The old server goes off in June."),
        ("We ship the new version on Friday, and.", "We ship the new version on Friday."),
        ("Is the hall free then, um?", "Is the hall free then?"),
    ],
)
def test_deletes(said, expected):
    assert condensed(said) == expected


@pytest.mark.parametrize(
    "said",
    [
        "~I ~don't ~think we should ship this on Friday.",
        "~Maybe we can ship the new version on Friday.",
        "We can ship the new version on Friday, ~if ~the ~tests ~pass.",
        "We can ship the new version on Friday, ~but ~the ~tests ~are ~red.",
        "The new roof costs a great deal, ~which ~is ~640 ~pounds.",
        "~Sam ~said ~that we have no driver for the van.",
        "It is not ~really broken.",
        "I would ~like to help as a maintainer.",
        "What ~kind ~of roof is it?",
        "Do ~you ~know the roofer?",
        "We ship the new version on Friday, ~right?",
        "The ER needs a 5 mm tube by twenty twenty.",
        "If the tests pass on the new machines ~and ~we ~are ~happy ~with ~them.",
    ],
)
def test_keeps_what_the_meaning_needs(said):
    assert condensed(said) == said.replace("~", "")


def test_a_line_that_breaks_off_shows_it():
    assert condensed("We need to look at the") == "We need to look at the …"


def test_a_long_turn_gives_its_best_sentences():
    dull = "~We ~talked ~for ~a ~while. " * 20
    assert condensed(f"{dull}The roof costs 640 pounds. It leaks. {dull}") == "The roof costs 640 pounds. It leaks."


WORDS = "um we I the roof not maybe if 12 and so, which that is like, you know costs. right? can't just but …".split()


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.lists(st.tuples(st.sampled_from(WORDS), st.floats(0, 1)), max_size=40))
def test_only_deletes_and_never_loses_a_protected_word(scored):
    words, keep = [word for word, _ in scored], [score for _, score in scored]
    kept = [bare(word) for word in condense(words, keep).split() if bare(word)]
    remaining = iter(map(bare, words))
    assert all(word in remaining for word in kept)
    assert {word for word in map(bare, words) if PROTECTED.fullmatch(word)} <= set(kept)
