"""How a decoder writes several sections: the abstract first, and each of the others under a heading line."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from hier_summ.summary import Sentence


def heading(section: str) -> str:
    return f"{section.capitalize()}:"


def target_lines(sentences: Sequence[Sentence], sections: Sequence[str]) -> list[Sentence]:
    """The lines that a model of these sections learns to write."""
    lines = []
    for section in sections:
        own = [sentence for sentence in sentences if sentence.section == section and sentence.text.strip()]
        lines += [Sentence(heading(section), section)] if own and section != sections[0] else []
        lines += [replace(sentence, text=sentence.attributed, speaker=None) for sentence in own]
    return lines


def into_sections(lines: Iterable[Sentence], sections: Sequence[str]) -> list[Sentence]:
    """The reverse of target_lines."""
    headings = {heading(section): section for section in sections}
    sentences, section = [], sections[0]
    for line in lines:
        if line.text in headings:
            section = headings[line.text]
        elif line.text:
            sentences.append(replace(line, section=section))
    return sentences
