"""Finding who speaks. A line alone cannot show that: the file's prevailing style of label decides."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import takewhile, zip_longest

from hier_summ.readers.fragments import Break
from hier_summ.readers.labels import STYLES, Label, Line, candidates
from hier_summ.readers.names import Likeness, likeness
from hier_summ.readers.sentences import is_finished

# Ordinary text has lines in these styles too, so their names must recur.
DOUBTFUL = frozenset(("dash", "stop", "heading", "alone"))
BESIDE_TIME = frozenset(("above time", "below time"))
SENTENCE_END = re.compile(r"[.?!…。？！]$|\w{4}[.?!] ")
OPEN_ENDING = re.compile(r"(?:[,:]|\b(?:the|an?|to|of|in|on|with|for|is|called))$")


class Cast:
    """The labels of one style, by index of line, and the judgement of which are speakers."""

    def __init__(self, style: str, labels: dict[int, Label], lines: Sequence[Line]) -> None:
        self.style, self.labels, self.lines = style, labels, lines
        self.openings = sum(not line.wrapped for line in lines)
        self.looks = {name: likeness(name) for name in {label.name for label in labels.values()}}
        self.counts = Counter(label.name.casefold() for label in labels.values())
        self.everywhere = len(labels) >= 0.9 * self.openings
        self.lower_case = sum(self.looks[label.name] is Likeness.LOWER for label in labels.values()) * 4 > len(labels)
        self.accepted = {index: label for index, label in labels.items() if self.is_speaker(index)}
        fields = list(takewhile(self.is_header_field, self.accepted)) if self.is_punctuated() else []
        for index in fields if len(self.accepted) - len(fields) > 1 else ():
            del self.accepted[index]

    def count(self, index: int) -> int:
        return self.counts[self.labels[index].name.casefold()]

    def is_speaker(self, index: int) -> bool:
        look, count, line = self.looks[self.labels[index].name], self.count(index), self.lines[index]
        if self.style not in ("colon", "timed"):
            return self.is_plain_name(index)
        if look is Likeness.NONE:
            return False
        if count > 2 and count * 4 > len(self.labels) and count * 10 > self.openings:
            return True  # even "Subject" or "Question"
        # Where each cue has a label, as in Zoom's captions, it is a name however it looks.
        every_cue = self.everywhere and line.start is not None and not line.wrapped and len(self.labels) > 2
        if self.style == "timed" or every_cue:
            return look > Likeness.FIELD
        if count > 1 and look >= Likeness.ODD:
            return look is Likeness.NAME or not self.is_mid_sentence(index)
        fits = look is Likeness.NAME or (look is Likeness.LOWER and (self.lower_case or self.everywhere))
        return fits and not self.is_mid_sentence(index)

    def is_plain_name(self, index: int) -> bool:
        """Whether a label is a speaker in a style that has no colon or time to vouch for it."""
        look, count = self.looks[self.labels[index].name], self.count(index)
        if index - 1 in self.labels and not self.labels[index - 1].rest and self.count(index - 1) > count:
            return False  # a short reply under a name
        if self.style in DOUBTFUL or self.style in BESIDE_TIME:
            return look is Likeness.NAME or (look >= Likeness.ODD and count > 2 and self.lower_case)
        return look is Likeness.NAME or (look >= Likeness.ODD and (count > 2 or self.everywhere))

    def is_mid_sentence(self, index: int) -> bool:
        if index == 0:
            return False
        line, previous = self.lines[index], self.lines[index - 1]
        if line.bullet:  # an item in somebody's list, unless every turn is one
            return not self.everywhere or not (previous.bullet or index < 12)
        if line.gap is Break.FIRM or is_finished(previous.text):
            return False
        one_word = " " not in self.labels[index].name
        return line.wrapped or (one_word and not self.everywhere and bool(OPEN_ENDING.search(previous.text[-9:])))

    def is_punctuated(self) -> bool:
        finished = sum(is_finished(line.text) for line in self.lines)
        return self.style == "colon" and finished * 3 >= len(self.accepted)

    def is_header_field(self, index: int) -> bool:
        """A field such as "Project: Apollo" occurs once, stands alone, and unlike the speech has no full stop."""
        value = self.labels[index].rest
        if self.count(index) > 1 or self.lines[index].start is not None or index + 1 == len(self.lines):
            return False
        following = self.lines[index + 1]
        alone = index + 1 in self.labels or following.gap is Break.FIRM or not following.text[0].isalpha()
        return value.casefold() in self.counts or (
            alone and 0 < len(value.split()) <= 8 and not SENTENCE_END.search(value)
        )

    def is_convincing(self) -> bool:
        """Whether the file names its speakers in this style, rather than having a few lines that look so."""
        counts, total = Counter(label.name.casefold() for label in self.accepted.values()), len(self.accepted)
        recurring, few_names = sum(count > 1 for count in counts.values()), len(counts) <= 0.7 * total
        if not counts:
            return False
        if self.style in DOUBTFUL:
            return recurring > 1 and few_names and total * 12 >= self.openings and self.opens_file(limit=30)
        if self.style in BESIDE_TIME:
            timed = sum(line.start is not None and not line.wrapped for line in self.lines)
            return total >= 0.7 * timed and (few_names or self.stands_out())
        if self.style == "enclosed" and not recurring:  # "[Door closes]" is no speaker
            return total * 2 >= self.openings and self.opens_file()
        regular = (recurring > 1 and total * 40 > self.openings) or max(counts.values()) * 8 > max(16, self.openings)
        return regular or total * 2 > self.openings or self.opens_file()

    def opens_file(self, limit: int = 0) -> bool:
        """Whether at most `limit` lines of speech come before the first label."""
        before = self.lines[: min(self.accepted)]
        spoken = (line.start is not None or is_finished(line.text) or line.text[0].islower() for line in before)
        return len(before) < 40 and sum(spoken) <= limit

    def stands_out(self) -> bool:
        """Whether the labels look like names and the lines below them do not."""
        below = (likeness(self.lines[index + 1].text[:80]) for index in self.accepted)
        looks = {self.looks[label.name] for label in self.accepted.values()}
        return looks == {Likeness.NAME} and Likeness.NAME not in below


def find_labels(lines: Sequence[Line]) -> dict[int, Label]:
    """The speakers' labels, by index of line."""
    styles: dict[str, dict[int, Label]] = {style: {} for style in STYLES}
    for index, (line, following) in enumerate(zip_longest(lines, lines[1:])):
        for style, label in candidates(line, following):
            styles[style][index] = label
    casts = [cast for style in STYLES if styles[style] and (cast := Cast(style, styles[style], lines)).is_convincing()]
    if not casts:
        return {}
    best = max(casts, key=lambda cast: len(cast.accepted) * (0.6 if cast.style in DOUBTFUL else 1))
    known, first = {label.name.casefold() for label in best.accepted.values()}, min(best.accepted)
    found = dict(best.accepted)
    # People who edit a transcript do not keep to its style.
    for style in ("timed", "spaced", "colon", "enclosed", "bold"):
        for index, label in styles[style].items():
            if label.name.casefold() in known and (index > first or is_finished(label.rest)):
                found.setdefault(index, label)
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
            # A caption that repeats the name often continues the sentence.
            if line.start is not None:
                line.gap = Break.NONE if line.end is not None else Break.WEAK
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
