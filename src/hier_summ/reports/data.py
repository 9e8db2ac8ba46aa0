"""A Summary as JSON, in the shape that also serves as input and as training data."""

import json
from typing import Any

from hier_summ.reports.display import UNPRINTABLE
from hier_summ.summary import Summary

# Legal in JSON strings, but many programs split lines at them.
LINE_SEPARATORS = ("\u2028", "\u2029")


def render_json(summary: Summary) -> str:
    """An utterance, topic or sentence a line, so that the file is easy to correct by hand."""
    fields = []
    for name, value in summary.to_dict().items():
        if isinstance(value, list) and value:
            fields.append(f'  "{name}": [\n' + ",\n".join(f"    {_dump(item)}" for item in value) + "\n  ]")
        else:
            fields.append(f'  "{name}": {_dump(value)}')
    return "{\n" + ",\n".join(fields) + "\n}\n"


def render_json_line(summary: Summary) -> str:
    """The meeting as one line of a corpus."""
    return _dump(summary.to_dict()) + "\n"


def _dump(value: Any) -> str:
    text = UNPRINTABLE.sub(lambda match: _escaped(match[0]), json.dumps(value, ensure_ascii=False))
    for separator in LINE_SEPARATORS:
        text = text.replace(separator, _escaped(separator))
    return text


def _escaped(character: str) -> str:
    return f"\\u{ord(character):04x}"
