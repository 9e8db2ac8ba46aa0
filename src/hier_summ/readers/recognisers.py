"""The JSON of speech recognisers. Most repeat the speech as text, segments and words; one of them is read."""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from itertools import pairwise
from typing import Any

from hier_summ.readers.fields import Fields, find_fields, plain_key
from hier_summ.readers.fragments import Break, Fragment
from hier_summ.readers.records import own_fragment, time_value
from hier_summ.readers.times import count_from_first, scale_milliseconds, shift

# Keys under which a record holds smaller ones, in order of preference.
PARTS = (
    "utterances speakers monologues segments transcription recognizedphrases phrases chunks sentences entries turns"
    " results channels alternatives nbest paragraphs events segs elements items words displaywords wordsegments result"
    " transcript transcripts messages snippets captions cues dialogue conversation data response"
)
RIVALS = frozenset(("alternatives", "nbest"))  # of which only the first is read
WORDS = frozenset(("words", "displaywords", "result", "elements"))
WINDOW = 30.5  # seconds that Whisper hears at once
MAX_DEPTH = 12

PartKeys = list[tuple[str, str]]  # as in PARTS, and as the record spells it


@lru_cache(maxsize=256)
def shape(keys: tuple[str, ...]) -> tuple[Fields, PartKeys]:
    plain = {plain_key(key): key for key in keys}
    return find_fields(keys), [(name, plain[name]) for name in PARTS.split() if name in plain]


def objects(value: Any) -> list[dict[str, Any]]:
    items = value if isinstance(value, list | tuple) else [value]
    return [item for item in items if isinstance(item, dict)]


def read_list(records: Sequence[dict[str, Any]], depth: int) -> list[Fragment]:
    fragments: list[Fragment] = []
    for record in records if depth < MAX_DEPTH else ():
        kind = record.get("type")
        parts = [] if kind in ("spacing", "audio_event") else read_record(record, depth + 1)
        if kind in ("punctuation", "punct") and parts and fragments and len(fragments[-1].text) < 100:
            fragments[-1].text += parts[0].text.strip()
        else:
            fragments += parts
    return fragments


def read_parts(record: Mapping[str, Any], keys: PartKeys, depth: int) -> tuple[str, list[Fragment]]:
    """The fragments of the best list that a record holds, and that list's name."""
    for name, key in keys:
        records = objects(record[key])
        if name == "channels" and len(records) > 1:
            parts = interleave([read_list([channel], depth) for channel in records])
        elif name == "segs":  # YouTube's pieces of a line carry their own spaces
            parts = [Fragment("".join(str(piece.get("utf8", "")) for piece in records))]
        else:
            parts = read_list(records[:1] if name in RIVALS else records, depth)
        if parts:
            return name, without_repeated_results(parts) if name == "results" else parts
    return "", []


def unknown_lists(record: Mapping[str, Any]) -> PartKeys:
    """Under a key that we do not know, only a list with times or speakers can be told from other data."""
    keys = []
    for key, value in record.items():
        if isinstance(value, list) and value and isinstance(value[0], dict):
            fields = find_fields(tuple(value[0]))
            if fields.texts and (fields.start or any("speaker" in name.lower() for name in fields.speakers)):
                keys.append(("", key))
    return keys


def read_record(record: Mapping[str, Any], depth: int) -> list[Fragment]:
    fields, keys = shape(tuple(record))
    whole = own_fragment(record, fields)
    if not whole.text:
        keys = keys + unknown_lists(record)
    name, parts = read_parts(record, keys, depth) if keys else ("", [])
    if not parts:
        return [whole] if whole.text.strip() else []
    if name in WORDS:
        parts = align_words(whole, parts)
    # A file's own "name" or "author" is no speaker.
    if whole.speaker is not None and (depth > 0 or whole.start is not None):
        for part in parts:
            part.speaker = whole.speaker if name in WORDS or part.speaker is None else part.speaker
    if parts[0].start is None:
        parts[0].start = whole.start
    if parts[-1].end is None and parts[-1].start is not None:
        parts[-1].end = whole.end
    label_by_time(record.get("speaker_labels"), parts)
    return parts


def align_words(whole: Fragment, words: list[Fragment]) -> list[Fragment]:
    """A segment's text, which has the marks and capitals, with the times of its words."""
    written = whole.text.split()
    if len(written) == len(words):
        for text, word in zip(written, words, strict=True):
            word.text = text
    elif written and (whole.speaker is not None or all(word.speaker is None for word in words)):
        return [Fragment(whole.text, None, words[0].start, words[-1].end)]
    if words[0].start is None:
        words[0].start = words[0].end = whole.start
    for before, word in pairwise(words):
        if word.start is None:  # WhisperX gives numbers no time and no speaker
            word.start = word.end = before.start if before.end is None else before.end
            word.speaker = before.speaker if word.speaker is None else word.speaker
    return words


def label_by_time(labels: Any, words: Sequence[Fragment]) -> None:
    """AWS Transcribe lists speakers apart from the words, to which their start times join them."""
    if not isinstance(labels, dict):
        return
    items = (item for segment in objects(labels.get("segments")) for item in objects(segment.get("items")))
    speakers = {time_value(item.get("start_time")): str(item.get("speaker_label", "")) for item in items}
    for word in words:
        word.speaker = speakers.get(word.start, word.speaker)


def without_repeated_results(parts: list[Fragment]) -> list[Fragment]:
    """Google's last result repeats every word, and only there do the words have speakers."""
    first = next((index for index, part in enumerate(parts) if part.speaker is not None), 0)
    start, repeated = parts[first].start, parts[0].start
    return parts[first:] if first and start is not None and (repeated is None or start <= repeated) else parts


def interleave(channels: Sequence[list[Fragment]]) -> list[Fragment]:
    """Merge audio channels by time. Each holds its own speakers."""
    for number, channel in enumerate(channels):
        for part in channel:
            within = "" if part.speaker in (None, "0") else f" speaker {part.speaker}"
            part.speaker = f"channel {number}{within}"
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
    """The speech in parsed JSON; nothing if it has another shape."""
    fragments = read_record(data, 0) if isinstance(data, Mapping) else read_list(objects(data), 0)
    scale_milliseconds(fragments)
    join_windows(fragments)
    count_from_first(fragments)
    if all(fragment.start is None for fragment in fragments):
        for fragment in fragments:
            if " " in fragment.text.strip():
                fragment.gap = Break.WEAK if fragment.text.lstrip()[0].islower() else Break.FIRM
    return fragments
