"""A Summary as JSON, in the shape that also serves as input and as training data."""

import json
import re
from typing import Any

from hier_summ.reports.display import UNPRINTABLE
from hier_summ.summary import Summary

# The last two are legal in JSON strings, but many programs split lines at them.
ESCAPED = re.compile(f"{UNPRINTABLE.pattern}|[\u2028\u2029]")


def render_json(summary: Summary) -> str:
    """An utterance, topic or sentence a line, so that the file is easy to correct by hand."""
    fields = []
    for name, value in summary.to_dict().items():
        if isinstance(value, list) and value:
            fields.append(f'  "{name}": [\n' + ",\n".join(f"    {printable_json(item)}" for item in value) + "\n  ]")
        else:
            fields.append(f'  "{name}": {printable_json(value)}')
    return "{\n" + ",\n".join(fields) + "\n}\n"


def render_json_line(summary: Summary) -> str:
    """The meeting as one line of a corpus."""
    return printable_json(summary.to_dict()) + "\n"


def printable_json(value: Any, indent: int | None = None) -> str:
    """JSON in which letters stand as they are, and control characters as escapes."""
    return ESCAPED.sub(lambda match: f"\\u{ord(match[0]):04x}", json.dumps(value, ensure_ascii=False, indent=indent))
