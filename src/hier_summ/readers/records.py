"""One JSON record of a recogniser: its words, speaker and times."""

import math
import re
from collections.abc import Mapping
from typing import Any

from hier_summ.errors import InputError
from hier_summ.readers.fields import Fields, Time
from hier_summ.readers.fragments import Fragment
from hier_summ.readers.times import MISSING, seconds

NUMBER = re.compile(r"-?\d{1,15}(?:[.,]\d{1,20})?")
LATEST = 1e15
# The times of other records, such as a file's date and length, are not times of speech.
TIMED_CONTAINERS = frozenset(("alternatives", "nBest", "NBest", "segs"))
AZURE_KEYS = frozenset(("RecognitionStatus", "Word", "DisplayText"))
TICK = 1e-7


def time_value(value: Any, unit: float | None = None) -> float | None:
    """Seconds from a number, a string or an object."""
    if isinstance(value, dict):
        if isinstance(value.get("relative"), int | float):
            return time_value(value["relative"])
        whole, nanoseconds = (time_value(str(value.get(key, 0))) or 0.0 for key in ("seconds", "nanos"))  # protobuf
        return whole + nanoseconds * 1e-9
    if isinstance(value, str):
        if NUMBER.fullmatch(text := value.strip()):
            value = float(text.replace(",", "."))
        elif (clock := seconds(text)) is not None or text.lower() in MISSING:
            return clock
    if value is None or (isinstance(value, float) and math.isnan(value)):
        return None
    if not isinstance(value, int | float) or abs(value) > LATEST:
        raise InputError(f"cannot read {value!r:.40} as a time")
    return max(0.0, value * (unit or 1.0))


def field_time(record: Mapping[str, Any], time: Time | None) -> float | None:
    if time is None:
        return None
    value = record[time.key]
    if type(value) is float and time.unit is None and 0 <= value < LATEST:
        return value  # the usual case, and there may be millions
    in_ticks = time.key in ("Offset", "Duration") and not AZURE_KEYS.isdisjoint(record)
    return time_value(value, TICK if in_ticks else time.unit)


def speaker_of(record: Mapping[str, Any], fields: Fields) -> str | None:
    for key in fields.speakers:
        value = record[key]
        if isinstance(value, dict):
            value = value.get("name", value.get("displayName", value.get("id")))
        if type(value) in (str, int) and value != "":
            return str(value)
    return None


def own_fragment(record: Mapping[str, Any], fields: Fields) -> Fragment:
    """What a record says itself, apart from the records inside it."""
    fragment = Fragment("", speaker_of(record, fields))
    for key in fields.texts:
        if type(record[key]) in (str, int, float) and record[key] == record[key]:  # pandas writes NaN for nothing
            fragment.text = str(record[key])
            break
    if isinstance(offsets := record.get("offsets"), dict):  # whisper.cpp
        fragment.start, fragment.end = time_value(offsets.get("from"), 1e-3), time_value(offsets.get("to"), 1e-3)
    elif isinstance(pair := record.get("timestamp"), (list, tuple)) and len(pair) == 2:  # the transformers pipeline
        fragment.start, fragment.end = map(time_value, pair)
    elif fragment.text or not TIMED_CONTAINERS.isdisjoint(record):
        fragment.start, fragment.end = field_time(record, fields.start), field_time(record, fields.end)
        if fragment.end is None and fragment.start is not None and (length := field_time(record, fields.duration)):
            fragment.end = fragment.start + length
    return fragment
