import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hier_summ.corpora.summary_text import parse_summary

POINT, SECOND = "Dr. Lee showed the new figures for the second quarter to Ann and Bob.", "Sales rose by 3.5%."
DECISION, ACTION = "Ship on Friday.", "Bob will write the notes."
EXPECTED = [("abstract", POINT), ("abstract", SECOND), ("decisions", DECISION), ("actions", ACTION)]


def parsed(text):
    return [(sentence.section, sentence.text) for sentence in parse_summary(text)]


@pytest.mark.parametrize(
    "text",
    [
        f"{POINT}\n{SECOND}\nDecisions\n{DECISION}\nActions\n{ACTION}",
        f"{POINT}  {SECOND}\r\n\r\nDECISIONS:\r\n• {DECISION}\r\n\r\nAction items :\r\n1) {ACTION}\r\nProblems: none",
        f"# Sync\n## Summary\n{POINT} {SECOND}\n\n## Decisions ##\n* {DECISION}\n## To-do\n### Bob\n- [ ] {ACTION}",
        f"{POINT}\n{SECOND}\n\n**Decisions:**\n- **{DECISION}**\n\nActions\n-------\n1. {ACTION}\n\n_Problems_\nN/A",
        f"- {POINT}\n- {SECOND}\n- Decision: {DECISION}\n- **Action**: {ACTION}",
        POINT.replace("to Ann", "to\nAnn") + f" Sales rose\nby 3.5%.\n1. Decisions\n{DECISION}\n2. Actions\n{ACTION}",
    ],
)
def test_ways_of_typing_one_summary(text):
    assert parsed(text) == EXPECTED


def test_lines_without_full_stops_stay_apart():
    assert parsed("budget is fine\nactions were reviewed") == [
        ("abstract", "budget is fine"),
        ("abstract", "actions were reviewed"),
    ]


def test_a_section_ends_at_another_heading_and_a_label_with_its_line():
    assert [section for section, _ in parsed("## Actions\nCall.\n## Budget\nFine.\nAction: Pay.\nDone.")] == [
        *("actions", "abstract", "actions", "abstract")
    ]


@settings(derandomize=True, max_examples=100, deadline=None)
@given(st.lists(st.sampled_from(["Ann", "left", "3.5", "it.", "now?", " ", "\n", "\n\n", "\r\n"])))
def test_prose_keeps_every_word_in_order(pieces):
    text = " ".join(pieces)
    assert " ".join(line for _, line in parsed(text)).split() == text.split()
