"""Cues under timing lines: WebVTT, SubRip, SBV, and the Word files in which Teams wrote the same."""

import html
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from hier_summ.errors import InputError
from hier_summ.readers.fragments import SOUND, Break, Fragment
from hier_summ.readers.labels import Line
from hier_summ.readers.layout import is_direction
from hier_summ.readers.sentences import is_finished
from hier_summ.readers.speakers import attribute, find_labels
from hier_summ.readers.times import CLOCK, seconds

TIMING = re.compile(rf"({CLOCK})(?:\s*(?:-{{1,2}}>|[–—]>|→)\s*|,(?=\d+:\d+:))({CLOCK})(?:\s+[A-Za-z][\w-]*:\S+)*")
BROKEN_TIMING = re.compile(r"\d[\d:.,]{3,16} ?-->")
CUT_TIMING = re.compile(r"\d{1,2}:[\d:.,]{0,24}(?: -{0,2})?")
UNPADDED = re.compile(r"\d+:(?:\d:\d+|\d+:\d)\.")
IDENTIFIER = re.compile(r'\d{1,9}(?: "(?P<name>.{0,100})" \(\d+\))?|[0-9a-f]{8}-[0-9a-f-]{27}\S*', re.IGNORECASE)
COMMENT = re.compile(r"NOTE(?:\s|$)|(?:STYLE|REGION)$|WEBVTT")
VOICE = re.compile(r"<v(?:\.[^\s<>]{1,60})?\s([^<>]{0,200})>", re.IGNORECASE)
TAG = re.compile(
    r"</?(?:[cibuv]|ruby|rt|lang|font|span|br)(?:[.\s/][^<>]{0,200})?>|<\d[\d:.]{3,15}>|\{\\[^{}]{0,60}\}",
    re.IGNORECASE,
)
CHEVRONS = re.compile(r"(?:^|\s)>{2,3}\s*")
DASH = re.compile(r"[-–](?:\s+|$|(?=[A-Z]))")
ROLLED_LINES = 4
FLASH = 0.1  # seconds


@dataclass(slots=True)
class Cue:
    start: float
    end: float
    identifier: str = ""
    lines: list[str] = field(default_factory=list)


def is_captions(lines: Sequence[str]) -> bool:
    head = [line.strip() for line in lines[:400] if line.strip()]
    return bool(head) and (head[0].upper().startswith("WEBVTT") or any(map(TIMING.fullmatch, head)))


def cue_time(text: str, unpadded: bool) -> float:
    whole, _, fraction = text.partition(".")
    # Teams pads no field, the milliseconds included: 0:0:3.50 is 3.050.
    return seconds(f"{whole}.{fraction:0>3}" if unpadded and fraction else text) or 0.0


def cue_text(block: Sequence[str]) -> list[str]:
    """The lines after a timing line, without comment blocks."""
    lines, in_comment = [], False
    for previous, line in pairwise(["-->", *block]):
        in_comment = bool(line) and (in_comment or (not previous and bool(COMMENT.match(line))))
        if line and not in_comment:
            lines.append(line)
    return lines


def take_identifier(block: list[str], is_webvtt: bool) -> str:
    """Remove and return the next cue's identifier from the lines that precede its timing."""
    filled = [index for index, line in enumerate(block) if line]
    if not filled:
        return ""
    last = filled[-1]
    adjacent, set_off = last == len(block) - 1, last > 0 and not block[last - 1]
    if IDENTIFIER.fullmatch(block[last]) and (adjacent or set_off) and (set_off or len(filled) > 1):
        return block.pop(last)
    return block.pop(last) if is_webvtt and adjacent and set_off else ""


def parse_cues(raw_lines: Sequence[str]) -> list[Cue]:
    lines = [line.strip() for line in raw_lines]
    timings = {index: match for index, line in enumerate(lines) if (match := TIMING.fullmatch(line))}
    check_complete(lines, timings)
    is_webvtt = next(filter(None, lines)).upper().startswith("WEBVTT")
    unpadded = any(UNPADDED.match(match[1]) for match in timings.values())
    cues: list[Cue] = []
    after = 0
    for index, match in timings.items():
        block = lines[after:index] if cues else ["", *lines[:index]]
        identifier = take_identifier(block, is_webvtt)
        if cues:
            cues[-1].lines = cue_text(block)
        cues.append(Cue(cue_time(match[1], unpadded), cue_time(match[2], unpadded), identifier))
        after = index + 1
    if cues:
        cues[-1].lines = cue_text(lines[after:])
    return cues


def check_complete(lines: Sequence[str], timings: dict[int, re.Match[str]]) -> None:
    last = max(index for index, line in enumerate(lines) if line)
    opens_cue = last - 1 not in timings and (not lines[last - 1] or IDENTIFIER.fullmatch(lines[last - 1]))
    unfinished = (
        CUT_TIMING.fullmatch(lines[last]) or IDENTIFIER.fullmatch(lines[last]) or BROKEN_TIMING.match(lines[last])
    )
    if opens_cue and unfinished and last not in timings:
        raise InputError(f"is cut off at line {last + 1}, in the middle of a cue")
    for index, line in enumerate(lines):
        if "-->" in line and index not in timings and BROKEN_TIMING.match(line):
            raise InputError(f"line {index + 1}: cannot read the times in {line[:50]!r}")


def in_time_order(cues: list[Cue]) -> list[Cue]:
    """Teams lists overlapping cues out of order. Times that start again, as in joined files, are left alone."""
    falls = [(before.start - after.start, after.start) for before, after in pairwise(cues)]
    restarts = any(fall > 300 or (fall > 15 and start < min(10, cues[0].start + 1)) for fall, start in falls)
    return cues if restarts else sorted(cues, key=lambda cue: cue.start)


def cue_lines(cue: Cue) -> Iterator[Line]:
    """A cue's lines without markup. Where a voice tag or Webex's identifier names the speaker, the line does too."""
    identifier = IDENTIFIER.fullmatch(cue.identifier)
    speaker, wrapped = identifier["name"] if identifier else None, False
    for line in cue.lines:
        for index, part in enumerate(VOICE.split(line)):
            if index % 2:
                speaker, wrapped = html.unescape(part), False
            elif text := html.unescape(TAG.sub("", part.replace("[br]", " ").replace("<br", " <br"))).strip():
                yield Line(text, speaker, cue.start, cue.end, wrapped=wrapped)
                wrapped = True


def overlap(shown: Sequence[Line], lines: Sequence[Line]) -> int:
    """How many lines of a cue were on the screen already. The last of them may have grown."""
    if not shown or not lines or shown[-1].speaker != lines[0].speaker:
        return 0
    for count in range(min(len(shown), len(lines), ROLLED_LINES), 0, -1):
        old, new = [line.text for line in shown[-count:]], [line.text for line in lines[:count]]
        if old[:-1] == new[:-1] and new[-1].startswith(old[-1]):
            return count
    return 0


def has_rolled(shown: Sequence[Line], lines: Sequence[Line]) -> int:
    """How strongly an overlap speaks for rolling. The same cue twice may be said twice, unless it only flashes."""
    if 0 < (lines[0].end or 0) - (lines[0].start or 0) < FLASH:
        return 2
    return [line.text for line in shown] != [line.text for line in lines]


def unroll(cues: Sequence[list[Line]]) -> list[Line]:
    """Each line once, where captions roll up and so show every line in several cues."""
    pairs = list(pairwise([[], *cues]))
    overlaps = [overlap(shown, lines) for shown, lines in pairs]
    evidence = sum(has_rolled(*pair) for count, pair in zip(overlaps, pairs, strict=True) if count)
    if evidence < max(2, len(cues) / 3):
        return [line for lines in cues for line in lines]
    unrolled: list[Line] = []
    for count, lines in zip(overlaps, cues, strict=True):
        if count and lines[count - 1].text != unrolled[-1].text:
            unrolled[-1].text, unrolled[-1].end = lines[count - 1].text, lines[count - 1].end
        for index, line in enumerate(lines[count:]):
            line.wrapped = index > 0
            unrolled.append(line)
    return unrolled


def split_voices(lines: Sequence[Line]) -> list[Line]:
    """Cut at `>>` and at a leading dash, which mark a new speaker without naming one."""
    parts: list[Line] = []
    changed = False
    for line in lines:
        dash = DASH.match(line.text)
        # In the middle of a sentence, a dash is only punctuation.
        if dash and (dash[0] == line.text or not parts or parts[-1].gap is Break.FIRM or is_finished(parts[-1].text)):
            line.text, changed = line.text[dash.end() :], True
        for index, text in enumerate(CHEVRONS.split(line.text)):
            changed = changed or index > 0
            if text.strip() and not SOUND.fullmatch(text):
                gap = Break.FIRM if changed else Break.NONE
                parts.append(
                    Line(text, line.speaker, line.start, line.end, gap=gap, wrapped=line.wrapped and not changed)
                )
                changed = False
    return parts


def join_wrapped(lines: Sequence[Line]) -> list[Fragment]:
    """One fragment for each speaker's part of a cue, so that its time is spread over all of its lines."""
    groups: list[list[Line]] = []
    for line in lines:
        if groups and line.wrapped and (line.speaker, line.start) == (groups[-1][0].speaker, groups[-1][0].start):
            groups[-1].append(line)
        else:
            groups.append([line])
    for first, *rest in groups:
        first.text = " ".join(line.text for line in (first, *rest))
    return [group[0] for group in groups if not is_direction(group[0].text)]


def read_captions(raw_lines: Sequence[str]) -> list[Fragment]:
    cues = [list(cue_lines(cue)) for cue in in_time_order(parse_cues(raw_lines))]
    lines = split_voices(unroll([lines for lines in cues if lines]))
    if any(line.speaker for line in lines):
        return join_wrapped(lines)
    labels = find_labels(lines)
    for index, line in enumerate(lines):
        after_name = index - 1 in labels and not labels[index - 1].rest
        if line.gap is Break.FIRM and index not in labels and not after_name:
            line.speaker = ""  # somebody else, who is not named
    return join_wrapped(attribute(lines, labels))
