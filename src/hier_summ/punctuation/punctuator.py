"""The interface that the statistical and the neural punctuator share."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path
from typing import Any

from hier_summ.errors import InputError
from hier_summ.punctuation.lines import split_turns
from hier_summ.punctuation.words import Word, split_words
from hier_summ.punctuation.writing import write_turn

FORMAT_VERSION = 1


@dataclass(frozen=True)
class Prediction:
    """One entry for each word of all the turns, in order."""

    marks: list[str]  # after the word; "" for none
    spellings: list[str]  # the word's key in the case it has in mid-sentence


class Punctuator(ABC):
    """Adds marks and capitals. No word is changed, dropped or moved, and existing marks and capitals are kept."""

    @abstractmethod
    def predict(self, turns: Sequence[Sequence[Word]]) -> Prediction:
        """For the turns of one conversation. There is at least one, and none is empty."""

    @abstractmethod
    def save_pretrained(self, folder: str | Path) -> None:
        """Write a folder that `load_punctuator` reads."""

    def punctuate(self, text: str, *, capitals: bool = True) -> str:
        """Line for line. A line is a turn unless the text is hard-wrapped, and labels such as "Ann:" are not speech."""
        turns = split_turns(text)
        written = self.punctuate_turns([[speech for _, speech in turn] for turn in turns], capitals=capitals)
        lines = zip(chain.from_iterable(turns), chain.from_iterable(written), strict=True)
        return "".join(label + speech for (label, _), speech in lines)

    def punctuate_turns(
        self, turns: Sequence[Sequence[str]], *, marks: bool = True, capitals: bool = True
    ) -> list[list[str]]:
        """Each turn comes in parts, such as lines or cues, and is returned in the same parts.

        A sentence may run from one part into the next, and ends with its turn.
        """
        if isinstance(turns, str) or any(isinstance(turn, str) for turn in turns):
            raise InputError("each turn should be a list of strings, its parts")
        parts = [[split_words(part) for part in turn] for turn in turns]
        spoken = [list(chain.from_iterable(turn)) for turn in parts]
        prediction = self.predict([words for words in spoken if words]) if any(spoken) else Prediction([], [])
        results, start = [], 0
        for turn, turn_parts, words in zip(turns, parts, spoken, strict=True):
            span = slice(start, start := start + len(words))
            new_marks = prediction.marks[span] if marks else [""] * len(words)
            written = write_turn(words, new_marks, prediction.spellings[span] if capitals else None)
            pairs = zip(turn, turn_parts, strict=True)
            results.append(["".join(islice(written, len(part))) if part else text for text, part in pairs])
        return results


def check_version(settings: Mapping[str, Any]) -> None:
    if (version := settings.get("format_version", FORMAT_VERSION)) > FORMAT_VERSION:
        raise InputError(f"format version {version} needs a newer release of hier_summ")
