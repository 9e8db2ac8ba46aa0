"""How speech becomes utterances, whatever the format."""

import io
import json
import zipfile

import pytest

from hier_summ.errors import InputError
from hier_summ.readers import (
    correct_transcript,
    parse_transcript,
    read_transcript,
    split_sentences,
    transcript_from_data,
)
from hier_summ.transcript import Transcript, Utterance


def texts(transcript):
    return [utterance.text for utterance in transcript.utterances]


def numbered(first, last):
    return " ".join(f"w{number}" for number in range(first, last))


def segments(*said):
    return {"segments": [{"start": 2.0 * n, "end": 2.0 * n + 2, "text": text} for n, text in enumerate(said)]}


@pytest.mark.parametrize(
    "sentences",
    [
        ["No.", "Dr. Abara said no.", "So did I."],
        ["It costs 4.5 pounds, e.g. in No. 7.", "Really?!", "Yes."],
        ["We meet at 9 a.m. on Monday, or at 9 a.m.", "Then J. R. Smith of the U.S. Navy speaks."],
        ["Take plan B.", "Okay."],
        ['He said "go."', '"Why?" she asked.'],
        ["Well... maybe… I think so...", "Next item."],
        ["okay.", "so we go.", "fine"],
        ["ASK MR. LEE.", "HE KNOWS."],
    ],
)
def test_split_sentences(sentences):
    assert split_sentences(" \n".join(sentences)) == sentences


def test_sentences_without_spaces_and_without_words():
    assert split_sentences("はい。そうです。") == ["はい。", "そうです。"]
    assert split_sentences(" ") == []


def test_run_on_is_cut_at_a_comma_before_a_conjunction():
    first, second = f"{numbered(0, 20)}, {numbered(20, 45)},", f"and {numbered(45, 100)}."
    assert split_sentences(f"{first} {second}") == [first, second]


def test_unpunctuated_speech_is_cut_at_cues():
    transcript = transcript_from_data(segments(*(numbered(7 * n, 7 * n + 7) for n in range(30))))
    assert len(transcript.utterances) > 5
    for utterance in transcript.utterances:
        words = utterance.text.split()
        assert len(words) <= 40
        assert utterance.start == int(words[0][1:]) / 7 * 2


def test_unpunctuated_speech_is_cut_at_pauses():
    ctm = "a A 0.0 0.3 so\na A 0.3 0.3 yes\na A 2.0 0.3 next\na A 2.3 0.5 item\n"
    assert parse_transcript(ctm).utterances == (Utterance("so yes", None, 0, 0.6), Utterance("next item", None, 2, 2.8))


def test_lines_are_given_where_times_are_not():
    transcript = parse_transcript("Ann: We could\nwait. It is late.\n\nBob: Yes.\n")
    assert [(u.text, u.line) for u in transcript.utterances] == [("We could wait.", 1), ("It is late.", 2), ("Yes.", 4)]


def test_a_loop_keeps_its_first_round(caplog):
    looped = segments("Hello.", *["We ship on Friday."] * 6, "Good " + "and so " * 9 + "on.")
    assert texts(transcript_from_data(looped)) == ["Hello.", "We ship on Friday.", "Good and so on."]
    assert "left out 36 words" in caplog.text


def test_people_may_repeat_themselves():
    said = ["No, no, no, no, no.", *["Aye."] * 7, *["Thank you."] * 3]
    assert texts(transcript_from_data(segments(*said))) == said
    cues = "".join(f"00:{n:02}.000 --> 00:{n + 1:02}.000\n{text}\n\n" for n, text in enumerate(said))
    assert texts(parse_transcript(cues)) == said
    assert texts(parse_transcript("Ann: We ship on Friday.\n" * 9)) == ["We ship on Friday."] * 9


def test_chevrons_end_a_named_turn():
    cues = [">> Ann Lee: Shall we?", ">> Yes.", ">> Bob Ray: I would", ">> no, wait."]
    vtt = "".join(f"00:0{n}.000 --> 00:0{n + 1}.000\n{text}\n\n" for n, text in enumerate(cues))
    assert [u.speaker for u in parse_transcript(vtt).utterances] == ["Ann Lee", None, "Bob Ray", None]


def test_joined_caption_files_keep_their_order():
    times = ["00:01", "00:40", "00:01", "00:30"]
    srt = "".join(f"1\n00:{time},000 --> 00:{time},900\nPart {n}.\n\n" for n, time in enumerate(times))
    assert texts(parse_transcript(srt)) == ["Part 0.", "Part 1.", "Part 2.", "Part 3."]


def test_times_of_day_pass_midnight():
    transcript = parse_transcript("Ann  11:59 PM\nLate.\n\nBob  12:01 AM\nVery.\n")
    assert [utterance.start for utterance in transcript.utterances] == [0, 120]


def test_our_json_is_kept_as_given():
    rows = [{"speaker": "Unknown", "start": 9, "text": " Two. Sentences [Music]"}, {"text": ""}, {"text": "a " * 99}]
    meeting = {"id": "m1", "utterances": rows, "summary": []}
    assert parse_transcript(json.dumps(meeting) + "\n", "one.jsonl") == Transcript.from_dict(meeting)
    assert transcript_from_data(rows).utterances == Transcript.from_dict(meeting).utterances


def test_a_list_of_strings_keeps_its_indices():
    transcript = transcript_from_data(["Ann: Yes. We can.", "", "Bob: No.", "One problem: time."])
    expected = [("Ann", "Yes. We can."), (None, ""), ("Bob", "No."), (None, "One problem: time.")]
    assert [(utterance.speaker, utterance.text) for utterance in transcript.utterances] == expected


def test_fenced_json():
    assert texts(parse_transcript(f"```json\n// mine\n{json.dumps(segments('Hello.'))}\n```\n")) == ["Hello."]


def test_word_tables_and_tracked_changes():
    def cell(text):
        return f"<tc><p><r><t>{text}</t></r><del><r><delText>not</delText></r></del></p></tc>"

    rows = [("Time", "Speaker", "Text"), ("0:03", "Ann", "We will ship."), ("0:09", "Bob", "Good.")]
    body = "".join(f"<tr>{''.join(map(cell, row))}</tr>" for row in rows)
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        archive.writestr("word/document.xml", f'<document xmlns="urn:w"><body><tbl>{body}</tbl></body></document>')
    assert read_transcript(data.getvalue()).utterances == (
        Utterance("We will ship.", "Ann", 3),
        Utterance("Good.", "Bob", 9),
    )


def test_terminal_controls_are_removed():
    assert texts(parse_transcript("Ann: \x1b[31mRed\x1b[0m \u202ealert\x07.")) == ["Red alert."]


def test_corrections():
    said = (Utterance("Pokemon runs pokemons in pod man.", "A", salient=True), Utterance("Cube's c++ is fine.", "B"))
    replacements = {"pokemon": "Podman", "pod": "X", "pod man": r"\1", "cube": "kube", "C++": "Rust", "podman": "Y"}
    corrected = correct_transcript(Transcript(said), speakers={"a": "B", "B": "A"}, replacements=replacements)
    assert corrected.utterances == (
        Utterance(r"Podman runs pokemons in \1.", "B", salient=True),
        Utterance("Kube's Rust is fine.", "A"),
    )


def test_renaming_an_absent_speaker_lists_the_present():
    with pytest.raises(InputError, match=r"call: there is no speaker 'Cy' to rename; the speakers are Ann, Bob$"):
        parse_transcript("Ann: Yes.\nBob: No.", "call", speakers={"Cy": "Cyril"})
