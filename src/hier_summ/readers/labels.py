"""The ways of writing a speaker's label. Whether a line's label is one is for `speakers` to decide."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from hier_summ.readers.fragments import Fragment
from hier_summ.readers.sentences import is_finished
from hier_summ.readers.times import WHEN, match_times

LONGEST_LABEL = 160  # characters, with its times


@dataclass(slots=True)
class Line(Fragment):
    """A line that may open with a speaker's label."""

    wrapped: bool = False  # a later line of a cue
    heading: bool = False
    bullet: bool = False
    bold: str = ""  # the words in bold with which it opens


class Label(NamedTuple):
    name: str
    rest: str = ""
    start: float | None = None
    end: float | None = None


NAME = r"(?P<name>[^\s:：\[(<](?:[^:：]{0,78}?[^\s:：])??)"
ENCLOSED = r"[\[(<](?P<name>[^\s\[\]<>:][^\[\]<>:]{0,79}?):?[\])>]"
ENCLOSED_TIME = rf"[\[(]{WHEN}[\])]"
# Of a style's patterns the first that matches counts, and they may be mixed in one file.
WITH_TIME = [
    ("timed", re.compile(rf"{ENCLOSED}\s*[\[(]?{WHEN}[\])]?:?$")),  # [Ines] 10:15:03
    ("timed", re.compile(rf"{NAME}:?\s*{ENCLOSED_TIME}\s*(?::\s*|$)")),  # Ines (00:03):
    ("timed", re.compile(rf"{NAME}:?(?:\s{{2,}}|\t|\s[-–—|•·@]\s){WHEN}(?::?$|:\s+|\t|\s{{2,}})")),  # Ines  0:03
    ("spaced", re.compile(rf"{NAME}\s*{ENCLOSED_TIME}\s+")),  # Ines (0:03) Yes.
    ("spaced", re.compile(rf"{NAME}[,:]? {WHEN}(?::?$|:\s+)")),  # Ines 0:03
    ("colon", re.compile(rf"{NAME}:\s*{ENCLOSED_TIME}\s*")),  # Ines: [00:03] Yes.
]
WITHOUT_TIME = [
    ("enclosed", re.compile(rf"{ENCLOSED}(?::\s*|\s+|$)")),
    ("colon", re.compile(r"From\s+(?P<name>[^:]{1,60}?)(?:\s[Tt]o\s[^:]{1,60}|\s):(?:\s+|$)")),  # Zoom's chat
    ("colon", re.compile(r"(?P<name>[^\s:：][^:：]{0,79}+)(?::(?:\s+|$|(?=[^\W\d_]))|：\s*)")),
    ("dash", re.compile(r"(?P<name>[^\s:–—-][^:–—]{0,59}?)\s[-–—]\s+")),
    ("stop", re.compile(r"(?P<name>(?:M[RS]S?\. )?[A-Z][A-Z'’ -]{2,40})\.\s+(?=[A-Z] ?[a-z'’])")),  # CHAIR LEE. Yes.
]
ANY_TIME = re.compile(r"\d(?::\d| min| sec|s\b)")
# Where two styles fit equally well, the earlier is taken.
STYLES = (
    "timed",
    "spaced",
    "enclosed",
    "colon",
    "bold",
    "above time",
    "below time",
    "dash",
    "stop",
    "heading",
    "alone",
)


def written_labels(text: str) -> dict[str, Label]:
    """The labels with which a text may open, by style."""
    head, labels = text[:LONGEST_LABEL], {}
    for style, pattern in WITH_TIME + WITHOUT_TIME if ANY_TIME.search(head) else WITHOUT_TIME:
        if style not in labels and (match := pattern.match(head)) and match.end() < LONGEST_LABEL:
            times = match_times(match) if "start" in pattern.groupindex else ()
            labels[style] = Label(" ".join(match["name"].split()).removeprefix("@"), text[match.end() :], *times)
    return labels


def style_of_lone_name(line: Line, following: Line) -> str | None:
    """The style in which the whole line may be a name."""
    has_initial = line.text[-2:-1].isupper() and line.text[-3:-2] == " "
    if len(line.text) > 60 or line.bullet or line.wrapped or (is_finished(line.text) and not has_initial):
        return None
    if line.heading:
        return "heading"
    if line.start is None:
        return "alone" if following.start is None else "above time"
    return "below time" if following.wrapped or following.start is None else None


def candidates(line: Line, following: Line | None) -> Iterator[tuple[str, Label]]:
    """Every way to read a line as opening with a label, with the style of each."""
    written = written_labels(line.text)
    yield from written.items()
    if line.bold and line.text.startswith(line.bold) and line.bold[-1] != ":":
        yield "bold", Label(line.bold, line.text[len(line.bold) :].lstrip(" :-–—"))
    if following and written.keys() <= {"dash"} and (style := style_of_lone_name(line, following)):
        yield style, Label(line.text)
