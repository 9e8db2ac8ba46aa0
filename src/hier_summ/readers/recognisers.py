"""The JSON of speech recognisers. Most repeat the speech as text, segments and words; one of them is read."""

import math
import re
from collections.abc import Mapping, Sequence
from functools import lru_cache
from itertools import pairwise
from typing import Any

from hier_summ.errors import InputError
from hier_summ.readers.fields import Time, find_fields, plain_key
from hier_summ.readers.fragments import Break, Fragment
from hier_summ.readers.times import count_from_first, scale_milliseconds, seconds, shift

# Keys under which a record holds smaller ones, in order of preference.
PARTS = (
    "utterances speakers monologues segments transcription recognizedphrases phrases chunks sentences entries turns"
    " results channels alternatives nbest paragraphs events segs elements items words displaywords wordsegments result"
    " transcript transcripts messages snippets captions cues dialogue conversation data response"
)
RIVALS = frozenset(("alternatives", "nbest"))  # of which only the first is read
WORDS = frozenset(("words", "displaywords", "result", "elements"))
NUMBER = re.compile(r"-?\d{1,15}(?:[.,]\d{1,20})?")
WINDOW = 30.5  # seconds that Whisper hears at once
MAX_DEPTH = 12


@lru_cache(maxsize=256)
def part_keys(keys: tuple[str, ...]) -> list[tuple[str, str]]:
    plain = {plain_key(key): key for key in keys}
    return [(name, plain[name]) for name in PARTS.split() if name in plain]


def time_value(value: Any, unit: float | None = None) -> float | None:
    if value is None or value == "":
        return None
    if isinstance(value, str):
        if (clock := seconds(value.strip())) is not None:
            return clock
        if NUMBER.fullmatch(value.strip()):
            value = float(value.replace(",", "."))
    if isinstance(value, Mapping) and isinstance(value.get("relative"), int | float):
        value = value["relative"]
    if isinstance(value, Mapping):  # a protobuf Duration
        return (time_value(str(value.get("seconds", 0))) or 0) + (time_value(str(value.get("nanos", 0)), 1e-9) or 0)
    if isinstance(value, float) and math.isnan(value):
        return None
    if not isinstance(value, int | float) or abs(value) > 1e15:
        raise InputError(f"cannot read {value!r:.40} as a time")
    return max(0.0, value * (unit or 1.0))


def field_time(record: Mapping[str, Any], time: Time | None) -> float | None:
    if time is None:
        return None
    # Azure's Speech SDK counts in units of 100 ns.
    return time_value(record[time.key], 1e-7 if time.key in ("Offset", "Duration") and is_azure(record) else time.unit)


def is_azure(record: Mapping[str, Any]) -> bool:
    return "RecognitionStatus" in record or "Word" in record or "DisplayText" in record


def own_fragment(record: Mapping[str, Any]) -> Fragment:
    """What a record says itself, apart from the records inside it."""
    fields = find_fields(tuple(record))
    fragment = Fragment(next((record[key] for key in fields.texts if isinstance(record[key], str)), ""))
    for key in fields.speakers:
        value = record[key]
        if isinstance(value, Mapping):
            value = value.get("name", value.get("displayName", value.get("id")))
        if isinstance(value, str | int) and value != "":
            fragment.speaker = str(value)
            break
    pair = record.get("timestamp")
    if isinstance(offsets := record.get("offsets"), Mapping):  # whisper.cpp
        fragment.start, fragment.end = time_value(offsets.get("from"), 1e-3), time_value(offsets.get("to"), 1e-3)
    elif isinstance(pair, list | tuple) and len(pair) == 2:  # the transformers pipeline
        fragment.start, fragment.end = map(time_value, pair)
    elif fragment.text or "alternatives" in record or "nBest" in record or "NBest" in record or "segs" in record:
        fragment.start, fragment.end = field_time(record, fields.start), field_time(record, fields.end)
        if fragment.end is None and fragment.start is not None and (length := field_time(record, fields.duration)):
            fragment.end = fragment.start + length
    return fragment


def read_list(records: Sequence[Any], depth: int) -> list[Fragment]:
    fragments: list[Fragment] = []
    for record in records:
        if not isinstance(record, Mapping) or record.get("type") in ("spacing", "audio_event"):
            continue
        parts = read_record(record, depth + 1)
        if record.get("type") in ("punctuation", "punct") and fragments and parts:
            if len(fragments[-1].text) < 100:
                fragments[-1].text += parts[0].text.strip()
        else:
            fragments += parts
    return fragments


def read_parts(record: Mapping[str, Any], depth: int) -> tuple[str, list[Fragment]]:
    for name, key in part_keys(tuple(record)):
        value = [record[key]] if isinstance(record[key], Mapping) else record[key]
        if not isinstance(value, list | tuple):
            continue
        if name == "segs":  # YouTube's pieces of a line carry their own spaces
            return name, [Fragment("".join(part.text for part in map(own_fragment, filter(is_record, value))))]
        if parts := read_list(value[:1] if name in RIVALS else value, depth):
            if name == "channels" and len(value) > 1:
                parts = interleave([read_list([channel], depth) for channel in value])
            return name, without_summary_result(parts) if name == "results" else parts
    if depth < 3 and not part_keys(tuple(record)):
        # Under an unknown key, only a list with times or speakers can be told from other data.
        for value in record.values():
            if isinstance(value, list) and value and is_record(value[0]) and is_speech(value[0]):
                return "", read_list(value, depth)
    return "", []


def is_speech(record: Mapping[str, Any]) -> bool:
    fields = find_fields(tuple(record))
    return bool(fields.texts) and (fields.start is not None or any("speaker" in key.lower() for key in fields.speakers))


def is_record(value: Any) -> bool:
    return isinstance(value, Mapping)


def read_record(record: Mapping[str, Any], depth: int) -> list[Fragment]:
    if depth > MAX_DEPTH:
        return []
    whole = own_fragment(record)
    name, parts = read_parts(record, depth)
    if not parts:
        return [whole] if whole.text.strip() else []
    if name in WORDS and whole.text.strip():
        words = whole.text.split()
        if len(words) == len(parts):
            for word, part in zip(words, parts, strict=True):
                part.text = word  # the text has the marks and capitals, which the words may lack
        elif whole.speaker is not None or all(part.speaker is None for part in parts):
            parts = [Fragment(whole.text, None, parts[0].start, parts[-1].end)]
    named = whole.speaker is not None and (depth > 0 or bool(whole.start))  # a file's own "name" is no speaker
    for part in parts if named else ():
        part.speaker = whole.speaker if name in WORDS or part.speaker is None else part.speaker
    if parts[0].start is None:
        parts[0].start = whole.start
    if parts[-1].end is None and parts[-1].start is not None:
        parts[-1].end = whole.end
    if name in WORDS:
        fill_word_times(parts)
    label_by_time(record.get("speaker_labels"), parts)
    return parts


def fill_word_times(words: Sequence[Fragment]) -> None:
    """WhisperX gives numbers no time and no speaker; they take those of the word before."""
    for before, word in pairwise(words):
        if word.start is None:
            word.start, word.end = before.end, word.end or before.end
            word.speaker = before.speaker if word.speaker is None else word.speaker


def label_by_time(labels: Any, words: Sequence[Fragment]) -> None:
    """AWS Transcribe lists speakers apart from the words, to which their start times join them."""
    segments = labels.get("segments") if isinstance(labels, Mapping) else None
    if not isinstance(segments, list):
        return
    speakers = {
        time_value(item.get("start_time")): str(item.get("speaker_label", ""))
        for segment in filter(is_record, segments)
        if isinstance(segment.get("items"), list)
        for item in filter(is_record, segment["items"])
    }
    for word in words:
        word.speaker = speakers.get(word.start, word.speaker)


def without_summary_result(parts: list[Fragment]) -> list[Fragment]:
    """Google's last result repeats every word, and only there do the words have speakers."""
    first = next((index for index, part in enumerate(parts) if part.speaker is not None), 0)
    start, repeated = parts[first].start, parts[0].start
    return parts[first:] if first and start is not None and (repeated is None or start <= repeated) else parts


def interleave(channels: Sequence[list[Fragment]]) -> list[Fragment]:
    """Merge audio channels by time. Each holds its own speakers."""
    for number, channel in enumerate(channels):
        for part in channel:
            part.speaker = f"channel {number}" + (f" speaker {part.speaker}" if part.speaker not in (None, "0") else "")
    return sorted((part for channel in channels for part in channel), key=lambda part: part.start or 0.0)


def join_windows(fragments: Sequence[Fragment]) -> None:
    """The transformers pipeline can restart its times in each window. A window begins about where the last ended."""
    if any(fragment.speaker is not None or (fragment.end or fragment.start or 0) > WINDOW for fragment in fragments):
        return
    offset = latest = 0.0
    for fragment in fragments:
        if fragment.start is not None:
            if fragment.start < latest - 5:
                offset += latest
            latest = fragment.end or fragment.start
            shift(fragment, -offset)


def read_recogniser(data: Any) -> list[Fragment]:
    fragments = read_record(data, 0) if isinstance(data, Mapping) else read_list(data, 0)
    scale_milliseconds(fragments)
    join_windows(fragments)
    count_from_first(fragments)
    if all(fragment.start is None for fragment in fragments):
        for fragment in fragments:
            if " " in fragment.text.strip():
                fragment.gap = Break.WEAK if fragment.text.lstrip()[0].islower() else Break.FIRM
    return fragments
