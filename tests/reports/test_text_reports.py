import json
import unicodedata
from dataclasses import replace

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from hier_summ.errors import InputError
from hier_summ.reports import FORMATS, render
from hier_summ.reports.data import render_json_line
from hier_summ.reports.display import clock, printable
from hier_summ.summary import Sentence, Summary, Topic
from hier_summ.transcript import Transcript, Utterance

TRANSCRIPT = Transcript(
    (
        Utterance("The roof leaks.", "Ines", 3, 5),
        Utterance("Can you book the roofer?", "Maren", 65, 68),
        Utterance("Yes, I'll do that by Friday.", "Ines", 70, 73),
        Utterance("The hall is free in April.", "Maren", 3700, 3723),
    ),
    "club",
)
MINUTES = Summary(
    TRANSCRIPT,
    (
        Sentence("The hall is free in April.", evidence=(3,), speaker="Maren", quote="Hall's free, April."),
        Sentence("The roof leaks.", evidence=(0, 3), speaker="Ines", overview=True),
        Sentence(
            "[Maren: Can you book the roofer?] Yes, I'll do that.", "actions", (1, 2), "Ines", "Ines", "by Friday"
        ),
    ),
    (Topic("roof", 0, 2), Topic("hall", 3, 3)),
    ("Check the names.",),
)
MARKUP = st.lists(
    st.sampled_from(
        [*"\\`*_~<>&#[]()!-+=|.:;1ax \n\t\x1b\x9b\u202e\ud800é😀", "amp;", "http://a.b", "<b>", "[x] ", "1. "]
    ),
    max_size=8,
).map("".join)


def everywhere(text, name):
    transcript = Transcript((Utterance(text, name, line=1),), text)
    sentences = (Sentence(text, "actions", (0,), name, name, text), Sentence(text, evidence=(0,)), Sentence(text, name))
    return Summary(transcript, sentences, (Topic(text, 0, 0),), (text,))


def headings(summary):
    return [line[3:] for line in render(summary).splitlines() if line.startswith("## ")]


def test_markdown():
    assert render(MINUTES, "md").split("\n\n") == [
        "# Minutes: club",
        "62 min · 20 words · Ines, Maren",
        "> **Note:** Check the names.",
        "## Actions",
        "- **Ines:** [Maren: Can you book the roofer?] Yes, I'll do that. (1:10)\n  - Owner: Ines · Due: by Friday",
        "## roof (0:03)",
        "- **Ines:** The roof leaks. (0:03)",
        "## hall (1:01:40)",
        "- **Maren:** The hall is free in April. (1:01:40, rewritten)\n",
    ]


def test_text_is_wrapped_and_not_escaped():
    summary = replace(MINUTES, sentences=(Sentence("*very* " * 30, "decisions", (0,), "Ines"),))
    text = render(summary, "txt")
    assert "Decisions\n---------\n- Ines: *very* *very*" in text
    assert text.count("*very*") == 30
    assert max(map(len, text.splitlines())) <= 100


def test_sections_come_in_order_and_an_overview_needs_enough_points():
    points = tuple(Sentence(f"Point {number}.", evidence=(0,), overview=number < 2) for number in range(6))
    items = tuple(Sentence("Item.", name) for name in ("progress", "problems", "actions", "decisions"))
    expected = ["Overview", "Decisions", "Actions", "Open problems", "Progress", "Key points"]
    assert headings(Summary(TRANSCRIPT, items + points)) == expected
    assert headings(Summary(TRANSCRIPT, points[:5])) == ["Key points"]


def test_a_point_outside_every_topic_is_still_shown():
    summary = Summary(TRANSCRIPT, (Sentence("Early.", evidence=(0,)), Sentence("Nowhere.")), (Topic("", 2, 3),))
    assert "## Key points\n\n- Early. (0:03)\n- Nowhere.\n\n## Topic 1 (1:10)\n" in render(summary)


@pytest.mark.parametrize(
    ("utterance", "place"),
    [
        (Utterance("Hi.", start=0, line=7), "0:00"),
        (Utterance("Hi.", line=7), "line 7"),
        (Utterance("Hi."), "utterance 1"),
    ],
)
def test_a_line_has_a_time_or_else_a_number(utterance, place):
    assert f"- Hi. ({place})" in render(Summary(Transcript((utterance,)), (Sentence("Hi.", evidence=(0,)),)))


def test_clock():
    assert [clock(seconds) for seconds in (0, 59.9, 60, 3600, -1)] == ["0:00", "0:59", "1:00", "1:00:00", "0:00"]


@pytest.mark.parametrize("format", ["md", "txt", "html"])
@pytest.mark.parametrize("utterances", [(), (Utterance("Um."),)])
def test_an_empty_summary_says_so(format, utterances):
    assert "No key points, decisions or actions were found." in render(Summary(Transcript(utterances)), format)


def test_an_unknown_format_is_refused():
    with pytest.raises(InputError, match="pdf: no such format"):
        render(MINUTES, "pdf")


def test_harmless_punctuation_is_not_escaped():
    text = r"R&D said 2 * 3 < 7 > 5 [laughs] (twice), in snake_case, C#, C:\temp, $5 - 10%!"
    assert text in render(Summary(TRANSCRIPT, (Sentence(text),)))


@settings(derandomize=True, max_examples=400, deadline=None)
@given(MARKUP, MARKUP)
@example("[a]: b", "")
@example("---", "")
@example("a #", "a\\")
@example("1) [a](b) ![a](b) &#35; ~~a~~", "*")
def test_markdown_shows_what_plain_text_shows(text, name):
    summary = everywhere(text, name)
    tokens = MarkdownIt("commonmark").enable(["table", "strikethrough"]).parse(render(summary, "md"))
    assert {token.tag for token in tokens} <= {"", "h1", "h2", "p", "ul", "li", "blockquote"}
    spans = [span for token in tokens for span in token.children or ()]
    assert {span.type for span in spans} <= {"text", "strong_open", "strong_close"}
    shown = " ".join("".join(span.content for span in token.children or ()) for token in tokens).split()
    assert words(shown) == words(render(summary, "txt").split())
    if printable(text):
        assert printable(text) in ["".join(span.content for span in token.children or ()) for token in tokens]


def words(tokens):
    """Without bullets and underlining."""
    return [token for token in tokens if token.strip("-") and token.strip("=")]


@settings(derandomize=True, max_examples=25, deadline=None)
@given(st.text(st.characters(max_codepoint=0xA0)) | MARKUP)
@example("\x1b]0;title\x07\x9b2J\r\u202e\udc80\u2028")
def test_no_format_lets_a_control_character_through(text):
    for format in FORMATS:
        report = render(everywhere(text, text), format).encode().decode()
        assert {character for character in report if unicodedata.category(character) in ("Cc", "Zl")} == {"\n"}
        assert "\u202e" not in report


@pytest.mark.parametrize("summary", [MINUTES, everywhere('a\x9b\u2028"\udc80\n😀', "名前")])
def test_json_reads_back_the_same(summary):
    assert json.loads(render(summary, "json")) == json.loads(render_json_line(summary)) == summary.to_dict()
    assert len(render_json_line(summary).splitlines()) == 1
