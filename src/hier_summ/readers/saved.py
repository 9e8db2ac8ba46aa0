"""Our own JSON, text and WebVTT, whose utterances are kept exactly as they are written."""

import html
import re
from collections.abc import Mapping, Sequence
from dataclasses import fields
from typing import Any

from hier_summ.errors import InputError
from hier_summ.readers.captions import VOICE, parse_cues
from hier_summ.readers.fragments import Break, visible
from hier_summ.readers.labels import Line
from hier_summ.readers.speakers import find_labels
from hier_summ.readers.times import CLOCK, seconds
from hier_summ.transcript import FORMAT_VERSION, Transcript, Utterance

SIGNATURE = re.compile(r"(#|WEBVTT -) hier-summ transcript, format (\d{1,6})")
PLACE = re.compile(rf"\[(?=[\d?l])(?:({CLOCK})|\?)?(?: --> ({CLOCK}))?(?:,? ?line (\d{{1,12}}))?\] ?")
SPEAKER = re.compile(r"((?:[^:\\]|\\.){1,500}):(?: |$)")
OWN_KEYS = frozenset(field.name for field in fields(Utterance))
RECOGNISER_KEYS = frozenset(("words", "confidence"))


def is_saved_json(data: Any) -> bool:
    """Whether JSON has our shape. AssemblyAI's has "utterances" too, but with words and confidences."""
    if not isinstance(data, Mapping) or "utterances" not in data:
        return False
    if "format_version" in data:
        return True
    rows = data["utterances"]
    return isinstance(rows, list) and "audio_duration" not in data and all(map(is_utterance, rows))


def is_utterance(row: Any) -> bool:
    if not isinstance(row, Mapping) or isinstance(row.get("start"), str):
        return False
    return "text" in row and RECOGNISER_KEYS.isdisjoint(row)


def read_saved_json(data: Mapping[str, Any]) -> Transcript:
    transcript = Transcript.from_dict(data)
    for index, utterance in enumerate(transcript.utterances):
        if re.search("[\ud800-\udfff]", f"{utterance.text}{utterance.speaker}{utterance.role}"):
            raise InputError(f"utterance {index}: holds half of a Unicode surrogate pair")
    return transcript


def read_listed(data: Any) -> Transcript | None:
    """An utterance for each item, if the data is a list of our own objects and of strings such as "Ines: Yes."."""
    if not isinstance(data, list | tuple) or not data:
        return None
    if not all(isinstance(item, str) or (is_utterance(item) and item.keys() <= OWN_KEYS) for item in data):
        return None
    lines = {
        index: Line(" ".join(visible(item).split()), gap=Break.FIRM)
        for index, item in enumerate(data)
        if isinstance(item, str)
    }
    indices = [index for index, line in lines.items() if line.text]
    rows = [{"text": lines[index].text} if index in lines else item for index, item in enumerate(data)]
    for place, label in find_labels([lines[index] for index in indices]).items():
        if label.rest:
            rows[indices[place]] = {"text": label.rest, "speaker": label.name, "start": label.start, "end": label.end}
    return read_saved_json({"utterances": rows})


def text_utterance(line: str) -> Utterance:
    start = end = number = speaker = None
    if place := PLACE.match(line):
        start, end, number, line = seconds(place[1] or ""), seconds(place[2] or ""), place[3], line[place.end() :]
    if label := SPEAKER.match(line):
        speaker, line = None if label[1] == "?" else re.sub(r"\\(.)", r"\1", label[1]), line[label.end() :]
    return Utterance(line.strip(), speaker, start, end, int(number) if number else None)


def cue_utterances(lines: Sequence[str]) -> list[Utterance]:
    utterances = []
    for cue in parse_cues(lines):
        text = " ".join(cue.lines).removesuffix("</v>")
        voice, number = VOICE.match(text), re.search(r"line=(\d{1,12})", cue.identifier)
        utterances.append(
            Utterance(
                html.unescape(text[voice.end() if voice else 0 :]),
                html.unescape(voice[1]) if voice else None,
                None if "no-start" in cue.identifier else round(cue.start, 3),
                None if "no-end" in cue.identifier else round(cue.end, 3),
                int(number[1]) if number else None,
            )
        )
    return utterances


def read_saved_text(lines: Sequence[str]) -> list[Utterance] | None:
    """The utterances of what `hier-summ transcript` wrote, or None if the first line does not say that it did."""
    if not (signature := SIGNATURE.fullmatch(lines[0].strip())):
        return None
    if int(signature[2]) > FORMAT_VERSION:
        raise InputError(f"format version {signature[2]} needs a newer release of hier_summ")
    if signature[1] == "#":
        return [text_utterance(line.strip()) for line in lines[1:] if line.strip()]
    return cue_utterances(lines)
