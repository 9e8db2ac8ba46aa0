"""Finding who speaks. A line alone cannot show that: the file's prevailing style of label decides."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from itertools import islice, takewhile, zip_longest

from hier_summ.readers.fragments import Break
from hier_summ.readers.labels import STYLES, Label, Line, candidates
from hier_summ.readers.names import Likeness, likeness
from hier_summ.readers.sentences import is_finished, is_open

# Ordinary text has lines in these styles too, so their names must recur.
DOUBTFUL = frozenset(("dash", "stop", "heading", "alone"))
BESIDE_TIME = frozenset(("above time", "below time"))
SENTENCE_END = re.compile(r"[.?!…。？！]$|\w{4}[.?!] ")


def wrap_width(lines: Sequence[Line]) -> float:
    """The width at which the text is wrapped, if most lines are about as long as the longest."""
    widths = sorted(len(line.text) for line in lines)
    return widths[-1] if widths[len(widths) // 2] > widths[-1] - 15 and widths[-1] > 30 else math.inf


class Cast:
    """The labels of one style, by index of line, and the judgement of which are speakers."""

    def __init__(self, style: str, labels: dict[int, Label], lines: Sequence[Line]) -> None:
        self.style, self.labels, self.lines = style, labels, lines
        self.openings = sum(not line.wrapped for line in lines)
        self.looks = {name: likeness(name) for name in {label.name for label in labels.values()}}
        self.counts = Counter(label.name.casefold() for label in labels.values())
        self.width = wrap_width(lines)
        # The habits of the file, against which a doubtful label is held.
        self.everywhere = len(labels) >= 0.9 * self.openings
        self.punctuated = sum(is_finished(line.text) for line in lines) * 3 >= len(labels)
        self.bulleted = sum(lines[index].bullet for index in labels) >= 0.75 * len(labels)
        self.lower_case = sum(self.looks[label.name] is Likeness.LOWER for label in labels.values()) * 4 > len(labels)
        self.capitalised = sum(label.rest[:1].islower() for label in labels.values()) <= max(1, len(labels) / 50)
        self.accepted = {index: label for index, label in labels.items() if self.is_speaker(index)}
        for index in self.header_fields():
            del self.accepted[index]

    def count(self, index: int) -> int:
        return self.counts[self.labels[index].name.casefold()]

    def is_speaker(self, index: int) -> bool:
        look, count, line = self.looks[self.labels[index].name], self.count(index), self.lines[index]
        if look is Likeness.NONE or (line.bullet and not self.bulleted):  # an item in somebody's list
            return False
        if self.style not in ("colon", "timed"):
            return self.is_plain_name(index)
        often = count > 2 or (count == 2 and self.everywhere and look is Likeness.SPEECH)
        if often and count * 3 > len(self.labels) and count * 10 > self.openings:
            return True  # even "Subject" or "Question"
        # Where each cue has a label, as in Zoom's captions, it is a name however it looks.
        every_cue = self.everywhere and line.start is not None and not line.wrapped and len(self.labels) > 2
        if self.style == "timed" or every_cue:
            return look > Likeness.FIELD
        if count > 1 and look >= Likeness.ODD:
            return look is Likeness.NAME or not self.is_mid_sentence(index)
        return look >= Likeness.LOWER and self.speaks_once(index)

    def is_plain_name(self, index: int) -> bool:
        """Whether a label is a speaker in a style that has no colon or time to vouch for it."""
        look, count = self.looks[self.labels[index].name], self.count(index)
        if index - 1 in self.labels and not self.labels[index - 1].rest and self.count(index - 1) > count:
            return False  # a short reply under a name
        if self.style in DOUBTFUL or self.style in BESIDE_TIME:
            usual = (count > 2 and self.lower_case) or (look is Likeness.LOWER and self.is_between_sentences(index))
            return look is Likeness.NAME or (look >= Likeness.ODD and usual)
        return look is Likeness.NAME or (
            look >= Likeness.ODD and (count > 2 or (self.everywhere and len(self.labels) > 1))
        )

    def speaks_once(self, index: int) -> bool:
        """Whether a name that occurs once is a speaker, rather than a word before a colon."""
        name, rest = self.labels[index][:2]
        if self.looks[name] is Likeness.LOWER and not (self.lower_case or self.everywhere):
            return self.is_between_sentences(index)
        if " " not in name and self.lines[index].wrapped and self.everywhere:
            return False
        if " " not in name and rest[:1].islower() and self.capitalised and is_finished(rest) and len(self.labels) > 3:
            return False  # "Docker: it is slow."
        return not self.is_mid_sentence(index)

    def is_between_sentences(self, index: int) -> bool:
        """Whether a sentence ends before a label and another starts after it, which leaves it part of neither."""
        after = self.labels[index].rest or (self.lines[index + 1].text if index + 1 < len(self.lines) else "")
        return index > 0 and is_finished(self.lines[index - 1].text) and after[:1].isupper()

    def is_mid_sentence(self, index: int) -> bool:
        line, previous = self.lines[index], self.lines[index - 1]
        if index == 0 or line.gap is Break.FIRM or is_finished(previous.text):
            return False
        if line.wrapped or self.everywhere:
            return line.wrapped
        name, rest = self.labels[index][:2]
        was_full = line.start is None and len(previous.text) + len(name.split()[0]) >= self.width - 1
        runs_on = " " not in name and (rest[:1].islower() or is_open(previous.text))
        return self.punctuated and (was_full or runs_on) and not name[-1].isdigit()

    def header_fields(self) -> list[int]:
        """Fields that we do not know, such as "Chair: Ann Lee". Their values are names, or known fields follow."""
        brief = list(takewhile(self.is_brief_and_single, self.accepted)) if self.style == "colon" else []
        if not brief or not self.punctuated or len(self.accepted) - len(brief) < 2:
            return []
        first_speech = next(islice(self.accepted, len(brief), None))
        evident = [index for index in brief if likeness(self.labels[index].rest) is Likeness.NAME]
        evident += [index for index, label in self.labels.items() if self.looks[label.name] is Likeness.FIELD]
        last = max((index for index in evident if index < first_speech), default=-1)
        return [index for index in brief if index <= last]

    def is_brief_and_single(self, index: int) -> bool:
        if self.count(index) > 1 or self.lines[index].start is not None:
            return False
        later = range(index + 1, min(index + 4, len(self.lines)))
        below = takewhile(lambda place: place not in self.labels and self.lines[place].gap is not Break.FIRM, later)
        value = " ".join([self.labels[index].rest, *(self.lines[place].text for place in below)])
        return 0 < len(value.split()) <= 10 and not SENTENCE_END.search(value)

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
            in_place = lines[index].bullet == best.bulleted and (index > first or is_finished(label.rest))
            if label.name.casefold() in known and in_place:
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
