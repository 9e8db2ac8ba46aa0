"""A Summary as Markdown, plain text, JSON or an HTML page."""

from collections.abc import Callable

from hier_summ.errors import InputError
from hier_summ.reports.data import render_json
from hier_summ.reports.page import render_page
from hier_summ.reports.text import render_markdown, render_text
from hier_summ.summary import Summary

FORMATS: dict[str, Callable[[Summary], str]] = {
    "md": render_markdown,
    "txt": render_text,
    "json": render_json,
    "html": render_page,
}


def render(summary: Summary, format: str = "md") -> str:
    """The whole report, ending in a line break. `format` is md, txt, json or html."""
    if format not in FORMATS:
        raise InputError(f"{format}: no such format; there are {', '.join(FORMATS)}")
    return FORMATS[format](summary)
