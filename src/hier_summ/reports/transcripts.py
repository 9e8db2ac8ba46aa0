"""A Transcript as text, JSON or WebVTT. Each reads back to the same utterances."""

import html
import re

from hier_summ.reports.data import printable_json
from hier_summ.reports.display import printable
from hier_summ.transcript import FORMAT_VERSION, Transcript, Utterance

SIGNATURE = f"hier-summ transcript, format {FORMAT_VERSION}"


def timestamp(seconds: float) -> str:
    minutes, milliseconds = divmod(round(max(0, seconds) * 1000), 60_000)
    return f"{minutes // 60:02}:{minutes % 60:02}:{milliseconds / 1000:06.3f}"


def place(utterance: Utterance) -> str:
    times = "" if utterance.start is None else timestamp(utterance.start)
    if utterance.end is not None:
        times = f"{times or '?'} --> {timestamp(utterance.end)}"
    parts = [times, "" if utterance.line is None else f"line {utterance.line}"]
    return f"[{', '.join(filter(None, parts))}] " if any(parts) else ""


def text_line(utterance: Utterance) -> str:
    text = printable(utterance.text)
    if utterance.speaker:
        label = re.sub(r"[\\:\[?]", r"\\\g<0>", printable(utterance.speaker)) + ": "
    else:
        # Without this, the words before a colon would be read back as a name.
        label = "?: " if ": " in f"{text} " or text[:1] in ("", "[") else ""
    return f"{place(utterance)}{label}{text}"


def to_text(transcript: Transcript) -> str:
    return "\n".join([f"# {SIGNATURE}", *map(text_line, transcript.utterances), ""])


def to_json(transcript: Transcript) -> str:
    return printable_json(transcript.to_dict(), indent=1) + "\n"


def to_vtt(transcript: Transcript) -> str:
    """A cue needs two times. One that is unknown repeats the time before it, and the cue's identifier says so."""
    blocks, start = [f"WEBVTT - {SIGNATURE}"], 0.0
    for number, utterance in enumerate(transcript.utterances, 1):
        start = start if utterance.start is None else utterance.start
        end = start if utterance.end is None else utterance.end
        notes = [f"no-{name}" for name in ("start", "end") if getattr(utterance, name) is None]
        notes += [] if utterance.line is None else [f"line={utterance.line}"]
        voice = f"<v {html.escape(printable(utterance.speaker), quote=False)}>" if utterance.speaker else ""
        text = html.escape(printable(utterance.text), quote=False)
        blocks.append(f"{' '.join([str(number), *notes])}\n{timestamp(start)} --> {timestamp(end)}\n{voice}{text}")
    return "\n\n".join(blocks) + "\n"


def render_transcript(transcript: Transcript, format: str) -> str:
    """The transcript as "txt", "json" or "vtt"."""
    return {"txt": to_text, "json": to_json, "vtt": to_vtt}[format](transcript)
