"""NIST's formats: CTM has a word a line, and STM a segment a line."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice

from hier_summ.errors import InputError
from hier_summ.readers.fragments import Break, Fragment

NUMBER = r"\d{1,9}(?:\.\d{1,20})?"
RECORDING = r"(?P<recording>[^\s:]+)\s+(?P<channel>\w{1,12})"
CTM = re.compile(
    rf"{RECORDING}\s+(?P<start>{NUMBER})\s+(?P<length>{NUMBER})\s+(?P<text>\S+)(?:\s+(?:-?[\d.]+|NA)(?:\s+\S+){{0,2}})?"
)
STM = re.compile(
    rf"{RECORDING}\s+(?P<speaker>\S+)\s+(?P<start>{NUMBER})\s+(?P<end>{NUMBER})(?:\s+<\S*>)?(?P<text>(?:\s.*)?)"
)
NOT_SPEECH = re.compile(
    r"ignore_time_segment_in_scoring|<[\w/]{1,20}>|\[[\w-]{1,20}\]|\(?%\w{1,20}\)?|!sil", re.IGNORECASE
)


def entries(lines: Sequence[str]) -> Iterator[tuple[int, str]]:
    return ((number, text) for number, line in enumerate(lines, 1) if (text := line.strip()) and text[:2] != ";;")


def find_nist(lines: Sequence[str]) -> re.Pattern[str] | None:
    """The pattern of the file's lines, if it is CTM or STM."""
    head = [text for _, text in islice(entries(lines), 10)]
    for pattern in (CTM, STM):
        matches = [match for text in head if (match := pattern.fullmatch(text))]
        if len(matches) > 0.7 * len(head) and any("." in match["start"] for match in matches):
            return pattern
    return None


def read_nist(lines: Sequence[str], pattern: re.Pattern[str]) -> list[Fragment]:
    recordings: dict[str, list[Fragment]] = {}
    channels = set()
    for number, text in entries(lines):
        if not (match := pattern.fullmatch(text)):
            raise InputError(f"line {number}: is cut off or not in {'CTM' if pattern is CTM else 'STM'} format")
        start, words = float(match["start"]), match["text"]
        words = words if words.isalpha() else NOT_SPEECH.sub("", words)
        if pattern is CTM:
            channels.add(match["channel"])
            fragment = Fragment(words, match["channel"], start, start + float(match["length"]))
        else:
            fragment = Fragment(words, match["speaker"], start, float(match["end"]), gap=Break.WEAK)
        recordings.setdefault(match["recording"], []).append(fragment)
    fragments = [
        fragment for group in recordings.values() for fragment in sorted(group, key=lambda part: part.start or 0)
    ]
    for fragment in fragments if channels else ():
        # One channel names nobody; two are the sides of a call.
        fragment.speaker = f"channel {fragment.speaker}" if len(channels) > 1 else None
    return fragments
