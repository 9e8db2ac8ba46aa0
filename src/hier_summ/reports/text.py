"""Reports for the terminal: Markdown and plain text."""

import re
import textwrap

from hier_summ.reports.layout import Line, lay_out
from hier_summ.summary import Summary

WIDTH = 100

# Only what would be read as markup is escaped, so that "R&D", "snake_case" and "[laughs]" stay readable.
INLINE_MARKUP = re.compile(
    r"""[`~]
    | \\(?![^\W_]|\ )
    | (?<!\ )\* | \*(?!\ )
    | (?<![^\W_])_ | _(?![^\W_])
    | <(?!\ )
    | &(?=\#?\w+;)
    | \](?=[(:])""",
    re.VERBOSE,
)
# The empty place before the character that would open a heading, quote, list or check box.
BLOCK_MARKUP = re.compile(r"^(?=[#>]|[-+](?:[- ]|$)|\[[ xX]\])|^\d+(?=[.)](?: |$))")


def escape_markdown(text: str) -> str:
    """One line of text, such that CommonMark and GitHub show it as it is. See `_bullet` for the start of a line."""
    return INLINE_MARKUP.sub(r"\\\g<0>", text)


def render_markdown(summary: Summary) -> str:
    report = lay_out(summary)
    parts = [_heading("#", report.title), escape_markdown(report.facts)]
    parts += [f"> **Note:** {escape_markdown(notice)}" for notice in report.notices]
    for block in report.blocks:
        parts.append(_heading("##", _placed(block.heading, block.place)))
        parts.append("\n".join(map(_bullet, block.lines)))
    return "\n\n".join(filter(None, parts)) + "\n"


def render_text(summary: Summary) -> str:
    report = lay_out(summary)
    parts = [f"{_underlined(report.title, '=')}\n{_wrapped(report.facts)}"]
    parts += [_wrapped(f"Note: {notice}") for notice in report.notices]
    for block in report.blocks:
        rows = [_underlined(_placed(block.heading, block.place), "-")]
        for line in block.lines:
            speaker = line.speaker and f"{line.speaker}: "
            rows.append(_wrapped(speaker + _placed(line.text, _source(line)), "- ", "  "))
            rows.append(_wrapped(line.assignment, "  ", "  "))
        parts.append("\n".join(filter(None, rows)))
    return "\n\n".join(parts) + "\n"


def _heading(marker: str, text: str) -> str:
    escaped = re.sub(r"(?<= )#+$", r"\\\g<0>", f" {escape_markdown(text)}")  # a closing run of # would be dropped
    return marker + escaped


def _bullet(line: Line) -> str:
    text = escape_markdown(_placed(line.text, _source(line)))
    text = f"**{escape_markdown(line.speaker)}:** {text}" if line.speaker else BLOCK_MARKUP.sub(r"\g<0>\\", text)
    return f"- {text}" + (line.assignment and f"\n  - {escape_markdown(line.assignment)}")


def _source(line: Line) -> str:
    return ", ".join(filter(None, (line.place, line.quote and "rewritten")))


def _placed(text: str, place: str) -> str:
    return f"{text} ({place})".lstrip() if place else text


def _underlined(text: str, rule: str) -> str:
    return f"{text}\n{rule * min(len(text), WIDTH)}"


def _wrapped(text: str, first: str = "", later: str = "") -> str:
    return textwrap.fill(
        text, WIDTH, initial_indent=first, subsequent_indent=later, break_long_words=False, break_on_hyphens=False
    )
