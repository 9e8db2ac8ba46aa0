"""What was said: utterances, in order, with their speakers and places."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from hier_summ.errors import InputError, naming

FORMAT_VERSION = 1
MAX_WORDS = 2_000_000
UTTERANCE_LABELS = ("dialogue_act", "salient", "grades", "condensed")
GRADES = ("salience", "usefulness", "decision", "action", "problem")

# AMI's fifteen classes, in the order of the dialogue-act head's outputs.
DIALOGUE_ACTS = (
    *("inf", "ass", "bck", "sug", "fra", "stl", "el.inf", "und"),
    *("el.ass", "oth", "be.pos", "off", "el.sug", "el.und", "be.neg"),
)


def typed_field(row: Any, name: str, *kinds: type, required: bool = False) -> Any:
    """A field of a JSON object, or None if it is absent. A value of another type is an InputError."""
    if not isinstance(row, Mapping):
        raise InputError(f"expected an object with '{name}', found {row!r:.40}")
    value = row.get(name)
    if value is None and required:
        raise InputError(f"'{name}' is missing")
    if value is not None and (type(value) not in kinds or (type(value) is float and not math.isfinite(value))):
        raise InputError(f"'{name}' should be of type {kinds[0].__name__}, found {value!r:.40}")
    return value


def _grades(row: Mapping[str, Any]) -> dict[str, float] | None:
    grades = {name: grade for name in row if (grade := typed_field(row, name, float, int)) is not None}
    for name, grade in grades.items():
        if name not in GRADES or not 0 <= grade <= 1:
            raise InputError(f"a grade is from 0 to 1, for one of {', '.join(GRADES)}; found {name!r:.40}: {grade}")
    return grades or None


@dataclass(frozen=True, slots=True)
class Utterance:
    """A sentence or dialogue act of one speaker."""

    text: str
    speaker: str | None = None
    start: float | None = None  # seconds from the start of the recording
    end: float | None = None
    line: int | None = None  # from 1, in a file that gives no times
    role: str | None = None
    # Training labels:
    dialogue_act: str | None = None
    salient: bool | None = None
    grades: Mapping[str, float] | None = field(default=None, hash=False)  # from 0 to 1, for any of GRADES
    condensed: str | None = None  # `text` without the words that an editor would delete

    @classmethod
    def from_dict(cls, row: Mapping[str, Any]) -> "Utterance":
        speaker = typed_field(row, "speaker", str, int)
        return cls(
            text=typed_field(row, "text", str, required=True),
            speaker=None if speaker is None else str(speaker),
            start=typed_field(row, "start", float, int),
            end=typed_field(row, "end", float, int),
            line=typed_field(row, "line", int),
            role=typed_field(row, "role", str),
            dialogue_act=typed_field(row, "dialogue_act", str),
            salient=typed_field(row, "salient", bool),
            grades=_grades({"usefulness": row.get("usefulness")} | (typed_field(row, "grades", dict) or {})),
            condensed=typed_field(row, "condensed", str),
        )

    def to_dict(self) -> dict[str, Any]:
        optional = {name: getattr(self, name) for name in ("line", "role", *UTTERANCE_LABELS)}
        always = {"speaker": self.speaker, "start": self.start, "end": self.end, "text": self.text}
        return always | {name: value for name, value in optional.items() if value is not None}


@dataclass(frozen=True)
class Transcript:
    """A meeting's utterances. Evidence and topics refer to them by index."""

    utterances: tuple[Utterance, ...]
    id: str = "transcript"

    @property
    def word_count(self) -> int:
        return sum(len(utterance.text.split()) for utterance in self.utterances)

    @classmethod
    def from_dict(cls, row: Mapping[str, Any]) -> "Transcript":
        version = typed_field(row, "format_version", int) or FORMAT_VERSION
        if version > FORMAT_VERSION:
            raise InputError(f"format version {version} needs a newer release of hier_summ")
        utterances = []
        for index, utterance in enumerate(typed_field(row, "utterances", list, required=True)):
            with naming(f"utterance {index}"):
                utterances.append(Utterance.from_dict(utterance))
        name = typed_field(row, "id", str, int)
        return cls(tuple(utterances), cls.id if name is None else str(name))

    def to_dict(self) -> dict[str, Any]:
        utterances = [utterance.to_dict() for utterance in self.utterances]
        return {"format_version": FORMAT_VERSION, "id": self.id, "utterances": utterances}
