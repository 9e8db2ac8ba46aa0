"""What the keys of JSON records and the columns of tables mean."""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

# In order of preference, as plain_key writes them.
TEXT = "punctuatedword text transcript display displaytext utterance sentence word transcription transcripttext"
# Other data has these keys too, so they count only beside a speaker, a time or a confidence.
VAGUE_TEXT = "content speech dialogue dialog caption subtitle message said statement comment words texte texto"
SPEAKER = (
    "speakername speaker speakerlabel speakerid speakertag speakerdisplayname spk name participant participantname who"
    " person author user username from voice character sprecher locuteur hablante role"
)
START = (
    "start starttime starttimestamp startoffset starttimecode begin begintime in from offset ts tstart onset timestamp"
    " timecode time"
)
END = "end endtime endtimestamp endoffset stop stoptime out to endts finish endtimecode"
DURATION = "duration dur dduration"
REV_ELEMENT = frozenset(("type", "value", "ts", "endts", "confidence"))
UNIT = re.compile(r"(?:in)?(?:(ms|msec|millis|milliseconds)|(ticks)|s|secs?|seconds|h*mmss)")


class Time(NamedTuple):
    key: str
    unit: float | None  # seconds, if the key says


class Fields(NamedTuple):
    texts: tuple[str, ...]
    speakers: tuple[str, ...]
    start: Time | None
    end: Time | None
    duration: Time | None


def plain_key(key: object) -> str:
    return re.sub(r"[\W_]", "", str(key)[:100]).lower()


def time_field(keys: dict[str, str], names: str) -> Time | None:
    for name in names.split():
        for plain, key in keys.items():
            if plain.startswith(name) and (unit := UNIT.fullmatch(plain, len(name))):
                return Time(key, 1e-3 if unit[1] else 1e-7 if unit[2] else 1.0)
        if name in keys:
            return Time(keys[name], None)
    return None


@lru_cache(maxsize=256)
def find_fields(keys: Iterable[str]) -> Fields:
    """The fields among a tuple of keys, whatever their letter case and separators."""
    plain = {plain_key(key): key for key in keys}
    end, duration = time_field(plain, END), time_field(plain, DURATION)
    if "from" in plain and (end is None or plain_key(end.key) != "to"):
        start = time_field({name: key for name, key in plain.items() if name != "from"}, START)
    else:
        start = time_field(plain, START)
    speakers = tuple(
        plain[name] for name in SPEAKER.split() if name in plain and not (start and start.key == plain[name])
    )
    names = f"{TEXT} {VAGUE_TEXT}" if speakers or start or "confidence" in plain else TEXT
    if plain.keys() <= REV_ELEMENT:
        names = "value"
    texts = tuple(plain[name] for name in names.split() if name in plain)
    return Fields(texts, speakers, start, end, duration)
