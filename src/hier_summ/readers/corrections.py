"""The user's own corrections: speakers' names and misheard words."""

import re
from collections.abc import Callable, Mapping
from dataclasses import replace

from hier_summ.errors import InputError
from hier_summ.readers.fragments import visible
from hier_summ.transcript import Transcript

MAX_LISTED = 20


def plain_form(text: str) -> str:
    return " ".join(visible(text).replace("’", "'").lower().split())


def new_names(transcript: Transcript, speakers: Mapping[str, str]) -> dict[str | None, str]:
    present = list(dict.fromkeys(utterance.speaker for utterance in transcript.utterances if utterance.speaker))
    names: dict[str | None, str] = {}
    for old, new in speakers.items():
        matches = [old] if old in present else [name for name in present if plain_form(name) == plain_form(str(old))]
        if not matches:
            listed = ", ".join(present[:MAX_LISTED]) + (", ..." if len(present) > MAX_LISTED else "")
            known = f"the speakers are {listed}" if present else "the transcript names no speakers"
            raise InputError(f"there is no speaker {old!r} to rename; {known}")
        names |= dict.fromkeys(matches, new)
    return names


def word_replacer(replacements: Mapping[str, str]) -> Callable[[str], str]:
    """Replaces whole words and phrases in any letter case, in one pass, the longest first."""
    pairs = sorted(((plain_form(old), new) for old, new in replacements.items()), key=lambda pair: -len(pair[0]))
    if not pairs:
        return str
    if not pairs[-1][0]:
        raise InputError("a word to replace is empty")
    choices = "|".join("(" + re.escape(old).replace("'", "['’]") + ")" for old, _ in pairs)
    pattern = re.compile(rf"(?<!\w)(?:{choices})(?!\w)", re.IGNORECASE)

    def corrected(match: re.Match[str]) -> str:
        new = pairs[(match.lastindex or 1) - 1][1]
        opens_sentence = match.start() == 0 and match[0][0].isupper() and new.islower()
        return new[0].upper() + new[1:] if opens_sentence else new

    return lambda text: pattern.sub(corrected, text)


def correct_transcript(
    transcript: Transcript, *, speakers: Mapping[str, str] | None = None, replacements: Mapping[str, str] | None = None
) -> Transcript:
    """Rename speakers and replace words, each given as {old: new}. Utterances keep their indices and labels.

    Renaming a speaker who is not there is an InputError that lists those who are.
    """
    if not speakers and not replacements:
        return transcript
    names, corrected = new_names(transcript, speakers or {}), word_replacer(replacements or {})
    utterances = tuple(
        replace(utterance, text=corrected(utterance.text), speaker=names.get(utterance.speaker, utterance.speaker))
        for utterance in transcript.utterances
    )
    return replace(transcript, utterances=utterances)
