"""Finding who speaks. A line alone cannot show that: the file's prevailing style of label decides."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from hier_summ.readers.fragments import Break, Fragment
from hier_summ.readers.names import Likeness, likeness
from hier_summ.readers.sentences import is_finished
from hier_summ.readers.times import TIME, seconds

LONGEST_LABEL = 160  # characters, with its times


@dataclass(slots=True)
class Line(Fragment):
    """A line that may open with a speaker's label."""

    wrapped: bool = False  # a later line of a cue
    heading: bool = False
    bullet: bool = False
    bold: str = ""  # the words in bold with which it opens


class Label(NamedTuple):
    style: str
    name: str
    rest: str = ""
    start: float | None = None
    end: float | None = None


NAME = r"(?P<name>[^\s:：\[(<][^:：]{0,79}?)"
WHEN = rf"(?P<start>{TIME})(?: ?(?:-{{1,2}}>?|–) ?(?P<end>{TIME}))?"
ENCLOSED = r"[\[(<](?P<name>[^\s\[\]<>:][^\[\]<>:]{0,79}?):?[\])>]"
# The first that matches counts. A style's patterns may be mixed in one file.
PATTERNS = [
    (style, re.compile(pattern))
    for style, pattern in (
        ("colon", r"From\s+(?P<name>[^:]{1,60}?)(?:\s+[Tt]o\s+[^:]{1,60}|\s):(?:\s+|$)"),  # Zoom's chat
        ("timed", rf"{ENCLOSED}\s*[\[(]?{WHEN}[\])]?:?$"),
        ("timed", rf"{NAME}\s*:?\s*[\[(]{WHEN}[\])]\s*(?::\s*|$)"),
        ("timed", rf"{NAME}(?:\s{{2,}}|\t|\s[-–—|•·@]\s){WHEN}(?::?$|:\s+|\t|\s{{2,}})"),
        ("colon", rf"{NAME}:\s*[\[(]{WHEN}[\])]\s*"),
        ("colon", rf"{NAME}:\s*(?=\d\d:\d\d){WHEN}$"),
        ("spaced", rf"{NAME}\s*[\[(]{WHEN}[\])]\s+"),
        ("spaced", rf"{NAME},? {WHEN}(?::?$|:\s+)"),
        ("enclosed", rf"{ENCLOSED}(?::\s*|\s+|$)"),
        ("colon", r"(?P<name>[^\s:：][^:：]{0,79}?)\s*(?::(?:\s+|$|(?=[^\W\d_]))|：\s*)"),
        ("dash", rf"{NAME}\s[-–—]\s+"),
        ("stop", r"(?P<name>(?:M[RS]S?\. )?[A-Z][A-Z'’ -]{2,40})\.\s+(?=[A-Z] ?[a-z'’])"),  # CHAIR YELLEN. Thank you.
    )
]
ANY_MARK = re.compile(r"[:：\[(<–—]|\s-\s|\d (?:min|sec)|[A-Z]\.\s")
# Ordinary text has lines in these styles too, so their names must recur.
DOUBTFUL = frozenset(("dash", "stop", "heading", "alone"))
# A name on a line of its own, next to a time.
BESIDE_TIME = frozenset(("above time", "below time"))


def written_label(line: Line) -> Label | None:
    head = line.text[:LONGEST_LABEL]
    if ANY_MARK.search(head):
        for style, pattern in PATTERNS:
            if (match := pattern.match(head)) and match.end() < LONGEST_LABEL:
                times = match.groupdict()
                start, end = (seconds(times[key]) if times.get(key) else None for key in ("start", "end"))
                return Label(style, " ".join(match["name"].split()).lstrip("@"), line.text[match.end() :], start, end)
    return None


def candidate(line: Line, following: Line | None) -> Label | None:
    """What would be the label of this line, if it has one."""
    label = written_label(line)
    if label and label.name and label.style not in DOUBTFUL:
        return label
    if line.bold and line.text.startswith(line.bold):
        return Label("bold", line.bold, line.text[len(line.bold) :].lstrip(" -–—"))
    if (
        following
        and len(line.text) <= 60
        and not line.bullet
        and (not is_finished(line.text) or line.text[-2:-1].isupper())
    ):
        if line.heading:
            return Label("heading", line.text)
        if line.start is not None and not line.wrapped and (following.wrapped or following.start is None):
            return Label("below time", line.text)
        if line.start is None and not label:
            return Label("alone" if following.start is None else "above time", line.text)
    return label if label and label.name else None


class Cast:
    """The labels of one style, and the judgement of which are speakers."""

    def __init__(self, style: str, labels: dict[int, Label], lines: Sequence[Line], openings: int) -> None:
        self.style, self.labels, self.lines = style, labels, lines
        self.looks = {name: likeness(name) for name in {label.name for label in labels.values()}}
        self.counts = Counter(label.name.casefold() for label in labels.values())
        self.openings = openings
        # Where every line has a label, as in Zoom's captions, an odd name is still a name.
        self.everywhere = len(labels) >= openings
        self.lower_case = sum(self.looks[label.name] is Likeness.LOWER for label in labels.values()) * 4 > len(labels)
        self.accepted = {index: label for index, label in labels.items() if self.is_speaker(index, label)}
        self.drop_header_fields()

    def is_speaker(self, index: int, label: Label) -> bool:
        look, count, line = self.looks[label.name], self.counts[label.name.casefold()], self.lines[index]
        if self.style == "timed":
            return look > Likeness.NONE
        if self.style != "colon":
            return look is Likeness.NAME or (look is Likeness.LOWER and self.lower_case)
        if count >= 3 and count * 5 >= len(self.labels) and count * 10 >= self.openings and len(label.name) < 30:
            return True  # even "Subject" or "Question"
        if look <= Likeness.PHRASE:
            regular = self.everywhere and (line.start is not None or count > 1) and len(self.labels) > 2
            return look is Likeness.PHRASE and regular and not line.wrapped
        if look is Likeness.LOWER and not (self.lower_case or self.everywhere or count > 2):
            return False
        return count > 1 or self.everywhere or not self.is_mid_sentence(index)

    def is_mid_sentence(self, index: int) -> bool:
        line = self.lines[index]
        if index == 0 or line.gap is Break.FIRM or is_finished(self.lines[index - 1].text):
            return line.bullet and index > 0 and not self.lines[index - 1].bullet
        previous = self.lines[index - 1].text
        return (
            line.wrapped
            or line.bullet
            or bool(re.search(r"(?:[,:]|\b(?:the|an?|to|of|in|on|with|for))$", previous[-9:]))
        )

    def drop_header_fields(self) -> None:
        """Unknown fields such as "Project: Apollo" come first, occur once, and unlike the speech have no full stop."""
        finished = sum(is_finished(label.rest) for label in self.accepted.values())
        if self.style != "colon" or finished * 3 < len(self.accepted):
            return
        fields = []
        for index, label in self.accepted.items():
            following = self.lines[index + 1] if index + 1 < len(self.lines) else None
            alone = following and (
                index + 1 in self.labels or following.gap is Break.FIRM or not following.text[0].isalpha()
            )
            names_speaker = label.rest.casefold() in self.counts
            short = alone and 0 < len(label.rest.split()) <= 8 and not is_finished(label.rest)
            if (
                self.counts[label.name.casefold()] > 1
                or self.lines[index].start is not None
                or not (short or names_speaker)
            ):
                break
            fields.append(index)
        if len(self.accepted) - len(fields) > 1:
            for index in fields:
                del self.accepted[index]

    def is_convincing(self) -> bool:
        """Whether the file names its speakers in this style, rather than having a few lines that look so."""
        if not self.accepted:
            return False
        counts = Counter(label.name.casefold() for label in self.accepted.values())
        recurring = sum(count > 1 for count in counts.values())
        if self.style in DOUBTFUL:
            return (
                recurring > 1 and len(counts) <= 0.7 * len(self.accepted) and len(self.accepted) * 12 >= self.openings
            )
        if self.style in BESIDE_TIME:
            timed = sum(line.start is not None and not line.wrapped for line in self.lines)
            spoken = any(likeness(self.lines[index + 1].text[:80]) is not Likeness.NAME for index in self.accepted)
            named = spoken and all(self.looks[label.name] is Likeness.NAME for label in self.accepted.values())
            return len(self.accepted) >= 0.7 * timed and (len(counts) <= 0.7 * len(self.accepted) or named)
        if self.style == "enclosed" and not recurring:  # "[Door closes]" is no speaker
            return sum(bool(label.rest) for label in self.accepted.values()) * 2 > self.openings or self.everywhere
        before = self.lines[: min(self.accepted)]
        opens_file = not any(line.start is not None or is_finished(line.text) for line in before) and len(before) < 12
        return (
            recurring > 1
            or opens_file
            or len(self.accepted) * 2 > self.openings
            or max(counts.values()) * 8 > max(16, self.openings)
        )


def find_labels(lines: Sequence[Line]) -> dict[int, Label]:
    """The speakers' labels, by index of line."""
    styles: dict[str, dict[int, Label]] = defaultdict(dict)
    for index, line in enumerate(lines):
        if label := candidate(line, lines[index + 1] if index + 1 < len(lines) else None):
            styles[label.style][index] = label
    openings = sum(not line.wrapped for line in lines)
    casts = [cast for style, labels in styles.items() if (cast := Cast(style, labels, lines, openings)).is_convincing()]
    if not casts:
        return {}
    best = max(casts, key=lambda cast: len(cast.accepted) / (2 if cast.style in DOUBTFUL else 1))
    known, first = {label.name.casefold() for label in best.accepted.values()}, min(best.accepted)
    found = dict(best.accepted)
    for style in styles.keys() - DOUBTFUL - BESIDE_TIME - {best.style}:
        for index, label in styles[style].items():
            if label.name.casefold() in known and (index > first or is_finished(label.rest)):
                found[index] = label
    return found


def attribute(lines: Sequence[Line], labels: dict[int, Label]) -> list[Line]:
    """The lines without their labels, each given to the speaker last named. A label's time goes to its first words."""
    spoken: list[Line] = []
    speaker, waiting = None, None
    for index, line in enumerate(lines):
        if label := labels.get(index):
            speaker, line.text, line.heading = label.name, label.rest, False
            if label.start is not None:
                line.start, line.end = label.start, label.end
            if line.start is not None:
                line.gap = Break.NONE  # a caption that repeats the name often continues the sentence
            elif not line.text[:1].islower():
                line.gap = Break.FIRM
        elif line.speaker is not None:
            speaker = line.speaker
        elif waiting:
            line.gap, line.wrapped = waiting.gap, waiting.wrapped
            if line.start is None:
                line.start, line.end = waiting.start, waiting.end
        line.speaker, waiting = speaker, None if line.text else line
        if line.text:
            spoken.append(line)
    return spoken
