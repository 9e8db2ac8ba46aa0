"""A summary as people type it: a sentence a line or prose, with optional headings, in plain text or Markdown."""

import re
from collections.abc import Iterator
from itertools import groupby

from hier_summ.readers.sentences import is_finished, sentence_spans
from hier_summ.summary import Sentence

HEADINGS = {
    "abstract": r"abstract|summary|overview|key points|notes|discussion",
    "decisions": r"(?:key )?decisions?(?: made| taken)?",
    "actions": r"actions?(?: items?| points?)?|next steps|tasks|to[ -]?dos?|follow[ -]?ups?",
    "problems": r"(?:open )?(?:problems?|issues?|questions?)|blockers",
}
HEADING = re.compile(
    "(?:{}) ?(?::(?P<rest>.*))?".format("|".join(f"(?P<{name}>{words})" for name, words in HEADINGS.items())),
    re.IGNORECASE,
)
BULLET = re.compile(r"(?:[-*+•–—◦▪]|\d{1,3}[.)])(?: \[[ xX]\])?(?: |$)")
PLACEHOLDERS = ("", "na", "none")
WRAPPED_LINE = 50  # no editor wraps a line that is shorter


def parse_summary(text: str) -> tuple[Sentence, ...]:
    """Sentences are in the section of the heading above them, or else in `abstract`. Other Markdown headings go."""
    sentences = []
    for (section, _), block in groupby(_classified_lines(text), key=lambda line: line[:2]):
        for sentence in split_lines(_unwrap([line for _, _, line in block])):
            if re.sub(r"\W", "", sentence).lower() not in PLACEHOLDERS:
                sentences.append(Sentence(sentence, section))
    return tuple(sentences)


def split_lines(text: str) -> list[str]:
    """The sentences of a text in which no sentence runs over a line end."""
    lines = (" ".join(line.split()) for line in text.splitlines())
    return [line[start:end] for line in lines for start, end in sentence_spans(line)]


def _classified_lines(text: str) -> Iterator[tuple[str, int, str]]:
    """Each line's section, the number of its paragraph or list item, and its text without markup."""
    section, section_depth, block = "abstract", 0, 0
    for raw in text.splitlines():
        line = " ".join(raw.replace("**", "").split())
        depth = line.index(" ") if re.match(r"#+ ", line) else 0
        line = line.strip("# ") if depth else line
        bullet = BULLET.match(line)
        line = line[bullet.end() :] if bullet else line
        heading = HEADING.fullmatch(line.strip("*_"))
        block += bool(bullet or heading or depth or not line)
        if heading:
            named = next(name for name in HEADINGS if heading[name])
            rest = (heading["rest"] or "").strip("*_ ")
            if rest:  # "Decision: ship it" labels that line alone
                yield named, block, rest
            else:
                section, section_depth = named, depth
        elif depth:
            section = section if 0 < section_depth < depth else "abstract"
        elif any(map(str.isalnum, line)):
            yield section, block, line


def _unwrap(lines: list[str]) -> str:
    """Rejoin prose that was wrapped to a width. Lines without full stops are otherwise sentences of their own."""
    uses_stops = is_finished(lines[-1])
    pieces = []
    for line, following in zip(lines, [*lines[1:], ""], strict=True):
        runs_on = uses_stops and not is_finished(line) and (len(line) >= WRAPPED_LINE or following[:1].islower())
        pieces.append(line + (" " if runs_on else "\n"))
    return "".join(pieces)
