import contextlib
import csv
import io
import json
import textwrap
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hier_summ.errors import InputError
from hier_summ.readers import parse_transcript, read_transcript, split_sentences, transcript_from_data
from hier_summ.reports.transcripts import render_transcript, timestamp
from hier_summ.transcript import Transcript, Utterance

SAMPLES = sorted(path for path in (Path(__file__).parent / "samples").iterdir() if path.stat().st_size < 5000)
quick = settings(derandomize=True, deadline=None, database=None, max_examples=25)
thorough = settings(quick, max_examples=200)

WORDS = ["we", "the", "Roof", "4.5", "Dr.", "well,", "done.", "why?", "&", "café", '"so"', "it's", "a;b", "9:30", "I"]


@st.composite
def meetings(draw):
    """(speaker, start, text) for each turn. A word with a number follows each drawn one, so that nothing is a loop."""
    words = st.lists(st.sampled_from(WORDS), min_size=1, max_size=60)
    turns = draw(st.lists(st.tuples(st.sampled_from(["Ann Lee", "Bob", "Zoë Ray"]), words), min_size=1, max_size=6))
    return [
        (speaker, 100 * turn, "So " + " ".join(f"{word} w{turn}x{place}" for place, word in enumerate(said)))
        for turn, (speaker, said) in enumerate(turns)
    ]


def timed_words(meeting):
    return [(who, start + n / 2, word) for who, start, text in meeting for n, word in enumerate(text.split())]


def cue(start, text, length=1):
    return f"{timestamp(start)} --> {timestamp(start + length)}\n{text}\n\n"


def pieces(meeting):
    return [(who, start + n, line) for who, start, text in meeting for n, line in enumerate(textwrap.wrap(text, 30))]


def rolling(meeting):
    lines = ["", *(line for _, _, line in pieces(meeting)), ""]
    return "".join(
        cue(2 * n, f"{lines[n]}\n{lines[n + 1]}".strip()) + cue(2 * n + 1, lines[n + 1], 0.01)
        for n in range(len(lines) - 2)
    )


def table(meeting, delimiter):
    saved = io.StringIO()
    csv.writer(saved, delimiter=delimiter).writerows([("speaker", "start", "text"), *meeting])
    return saved.getvalue()


NAMED = {
    "text": lambda meeting: "".join(f"{who}: {text}\n" for who, _, text in meeting),
    "wrapped": lambda meeting: "".join(textwrap.fill(f"{who}: {text}", 50) + "\n" for who, _, text in meeting),
    "otter": lambda meeting: "".join(
        f"{who}  {start // 60}:{start % 60:02}\n{text}\n\n" for who, start, text in meeting
    ),
    "zoom": lambda meeting: "".join(cue(start, f"{who}: {text}") for who, start, text in pieces(meeting)),
    "teams": lambda meeting: "".join(cue(start, f"<v {who}>{text}</v>") for who, start, text in pieces(meeting)),
    "csv": lambda meeting: table(meeting, ","),
    "tsv": lambda meeting: table(meeting, "\t"),
    "segments": lambda meeting: json.dumps([{"speaker": w, "start": s, "text": t} for w, s, t in pieces(meeting)]),
    "words": lambda meeting: json.dumps([{"speaker": w, "start": s, "word": t} for w, s, t in timed_words(meeting)]),
}
UNNAMED = {
    "bare": lambda meeting: "\n".join(text for _, _, text in meeting),
    "captions": lambda meeting: "".join(cue(start, text) for _, start, text in pieces(meeting)),
    "rolling": rolling,
    "ctm": lambda meeting: "".join(f"a A {start} 0.5 {word}\n" for _, start, word in timed_words(meeting)),
    "stm": lambda meeting: "".join(f"a A unknown {start}.0 {start + 9} {text}\n" for _, start, text in meeting),
}


@pytest.mark.parametrize("layout", [*NAMED, *UNNAMED])
@quick
@given(meeting=meetings())
def test_no_word_is_lost_repeated_moved_or_misattributed(layout, meeting):
    utterances = parse_transcript((NAMED | UNNAMED)[layout](meeting)).utterances
    expected = [(who if layout in NAMED else None, word) for who, _, word in timed_words(meeting)]
    assert [(utterance.speaker, word) for utterance in utterances for word in utterance.text.split()] == expected
    starts = [utterance.start for utterance in utterances if utterance.start is not None]
    assert starts == sorted(starts)


@thorough
@given(st.lists(st.sampled_from([*WORDS, "...", ".", "and", "A."]), max_size=300))
def test_sentences_are_the_words_in_order(words):
    sentences = split_sentences(" ".join(words))
    assert " ".join(sentences).split() == words
    assert all(0 < len(sentence.split()) <= 80 for sentence in sentences)


def check(read, source):
    with contextlib.suppress(InputError):
        transcript = read(source)
        assert Transcript.from_dict(json.loads(render_transcript(transcript, "json").encode())) == transcript


@thorough
@given(st.sampled_from(SAMPLES), st.integers(0, 3000), st.integers(0, 3000), st.binary(max_size=4))
def test_damaged_files_raise_only_our_error(path, start, length, noise):
    data = path.read_bytes()
    check(read_transcript, data[:start] + noise + data[start + length :])


SYNTAX = [
    *(
        "\n",
        "\n",
        "\n\n",
        " ",
        "\t",
        ",",
        ";",
        "|",
        '"',
        ":",
        ": ",
        "-",
        "- ",
        "# ",
        "**",
        "[",
        "]",
        "(",
        ")",
        ">>",
        ".",
    ),
    *(
        "Ann",
        "Ann: ",
        "Bob: ",
        "yes",
        "1",
        "2 ",
        "0:03",
        "00:00:01.000",
        " --> ",
        "00:01.000 --> 00:02.000\n",
        "<v Ann>",
    ),
    *(
        "WEBVTT\n",
        "NOTE ",
        "text",
        "start",
        "speaker",
        "Transcript",
        "Agenda",
        "Q. ",
        "。",
        "@",
        "²",
        "\x00",
        "\\",
        "\x0c",
    ),
]


@thorough
@given(st.lists(st.sampled_from(SYNTAX), max_size=25))
def test_jumbled_syntax_raises_only_our_error(parts):
    check(parse_transcript, "".join(parts))


KEYS = st.sampled_from(
    [
        *(
            "text",
            "start",
            "end",
            "speaker",
            "timestamp",
            "segments",
            "words",
            "utterances",
            "results",
            "items",
            "type",
        ),
        *("alternatives", "channels", "speaker_labels", "offsets", "segs", "duration", "format_version", "id"),
    ]
)
SCALARS = (
    st.none() | st.booleans() | st.integers() | st.floats() | st.sampled_from(["", "Hi.", "0:03", "\ud800", "punct"])
)
DATA = st.recursive(SCALARS, lambda inner: st.lists(inner, max_size=3) | st.dictionaries(KEYS, inner, max_size=5))


@thorough
@given(DATA)
def test_json_of_any_shape_raises_only_our_error(data):
    check(transcript_from_data, data)


AWKWARD = st.lists(
    st.sampled_from([part for part in SYNTAX if part.isprintable()] + ["&amp;", "?", "line 3"]), max_size=6
)
PHRASES = AWKWARD.map(lambda parts: " ".join("".join(parts).split()))
TIMES = st.none() | st.integers(0, 10**8).map(lambda milliseconds: milliseconds / 1000)
UTTERANCES = st.builds(
    Utterance, PHRASES, PHRASES.map(lambda name: name or None), TIMES, TIMES, st.none() | st.integers(1, 99)
)


@thorough
@given(st.lists(UTTERANCES, max_size=4), st.sampled_from(["txt", "json", "vtt"]))
def test_any_transcript_reads_back(utterances, format):
    transcript = Transcript((Utterance("Hello."), *utterances))
    assert parse_transcript(render_transcript(transcript, format)) == transcript
