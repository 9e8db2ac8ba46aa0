"""What a document adds to speech: line numbers, page furniture, Markdown, notices and stage directions."""

import re
from collections.abc import Iterator, Sequence
from itertools import chain, pairwise

from hier_summ.readers.fragments import SOUND, Break
from hier_summ.readers.labels import Line
from hier_summ.readers.sentences import is_finished, is_open
from hier_summ.readers.times import TIME

NUMBERED = re.compile(r"\s*(\d{1,6})[.)]?(?:\s+|$)")
DIGITS = re.compile(r"\d+")
CENTRED = " " * 12
EXAMINATION = re.compile(r"([QA])(?:\.\s+|\s{2,}|\t)")
MARKDOWN = re.compile(r"\*\*[^*]|__[^_]|^#{1,6} |^([*_])\w[^*_]{0,60}\1")
HEADING = re.compile(r"#{1,6}\s+")
BULLET = re.compile(r"(?:[-*+•–◦▪]|>{1,3})(?:\s+|$)")
RULE = re.compile(r"[-=_*#~ ]{3,}|```\w*")
BOLD_OPENING = re.compile(r"(\*\*|__)([^*]{1,80}?)\1")
EMPHASIS = re.compile(r"(?<![\w\\*])(\*{1,3}|_{1,2})(?=[^\s*_])([^*]{0,400}?[^\s*\\])\1(?![^\W_])|\*\*")
LINK = re.compile(r"\[([^\[\]]{1,200})\]\((?:https?:|mailto:|[#?])[^()\s]{0,500}\)|\{#[\w:.-]{1,60}\}")
ESCAPE = re.compile(r"\\([!-/:-@\[-`{-~])")
NOTICE = re.compile(
    r"(?:transcribed|transcript(?:ion)? (?:generated|created|provided)|generated|powered) (?:by|with|using)"
    r"(?: \S+){1,4}"
    r"|this (?:\w+ )?transcript(?:ion)? (?:was|is|has been|may) .{0,60}(?:generated|errors|exported).{0,200}"
    rf"|(?:meeting|transcription|recording) (?:ended|started|stopped)(?: (?:after|at) {TIME}\W*)?"
    r"|[^:]{1,60} (?:started|stopped) transcription|(?-i:[A-Z][^\s:]{2,30} ){2,4}(?:joined|left) the (?:meeting|call)"
    r"|\W{0,9}end of (?:the )?(?:transcript|recording|audio|file)\W{0,9}|page \d+(?: of \d+)?"
    r"|(?:©|copyright (?:©|\(c\)|\d{4})).{0,100}|(?:strictly |private and )?confidential(?: [-–|] .{1,60})?"
    r"|\(\d{1,2}[:.]\d\d [ap]\.m\.\)",
    re.IGNORECASE,
)
EVENT = re.compile(
    r"\((?:whereupon|recess|off the record|discussion off|exhibit|(?:a )?(?:short )?(?:break|recess)|end of|no response"
    rf"|inaudible|the \w+ (?:adjourned|concluded)|{TIME}|[\w ]{{0,30}}(?:music|laugh|applau|cheer|chatter))[^()]*\)\.?",
    re.IGNORECASE,
)


def is_direction(text: str) -> bool:
    """Whether a whole line describes the scene: `[BEGIN RECORDING]`, `(Whereupon, the meeting closed.)`."""
    if text[:1] not in "[(" or len(text) > 200:
        return False
    return bool(re.fullmatch(r"\[[^\[\]]*\]\.?", text) or EVENT.fullmatch(text) or SOUND.fullmatch(text))


def is_notice(text: str) -> bool:
    """Whether a line is an exporter's own."""
    return len(text) < 300 and not text[0].islower() and bool(NOTICE.fullmatch(text))


def without_numbering(lines: Sequence[str]) -> list[str | None]:
    """The lines without a court reporter's numbers. Blank lines and the headers and footers of pages are None."""
    found = [(index, match) for index, line in enumerate(lines) if (match := NUMBERED.match(line))]
    numbers = [-9, *(int(match[1]) for _, match in found), -9]
    # A number out of sequence is a page's number, or part of the text.
    numbered = [
        (index, number, match.end())
        for (index, match), before, number, after in zip(found, numbers, numbers[1:], numbers[2:], strict=False)
        if before + 1 == number or number + 1 == after
    ]
    if len(numbered) < max(4, 0.6 * sum(bool(line.strip()) for line in lines)):
        return list(lines)
    kept = [line if line.strip() else None for line in lines]
    for index, _, width in numbered:
        kept[index] = lines[index][width:] or None
    page_breaks = [range(last + 1, first) for (last, old, _), (first, new, _) in pairwise(numbered) if new <= old]
    furniture = {DIGITS.sub("", lines[index]).strip() for between in page_breaks for index in between}
    for index in chain(range(numbered[0][0]), *page_breaks, range(numbered[-1][0] + 1, len(lines))):
        if DIGITS.sub("", lines[index]).strip() in furniture or lines[index].startswith(CENTRED):
            kept[index] = None
    return kept


def front_matter_length(head: Sequence[str]) -> int:
    """How many lines of YAML open a Markdown file."""
    is_yaml = "---" in head[2:] and head[0] == "---" and re.match(r"[a-z_]+:", head[1])
    return head.index("---", 2) + 1 if is_yaml else 0


def plain(text: str) -> str:
    """A line of Markdown without its inline markup."""
    text = LINK.sub(lambda link: link[1] or "", text)
    if "*" in text or "_" in text:
        text = EMPHASIS.sub(lambda span: span[2] or "", text)
    return ESCAPE.sub(r"\1", text).removesuffix("\\").strip()


def is_wrapped_dash(text: str, previous: Line | None) -> bool:
    """Whether a dash opens the line only because a sentence was wrapped there."""
    if previous is None or text[:1] not in "-–" or previous.bullet or previous.heading:
        return False
    return previous.text.count(" ") > 4 and not is_finished(previous.text) and previous.text[-1] != ":"


def marked_up(text: str, number: int, is_markdown: bool, previous: Line | None) -> Line:
    line = Line(text, line=number, gap=Break.WEAK)
    if (mark := HEADING.match(text) or BULLET.match(text)) and not is_wrapped_dash(text, previous):
        line.text, line.heading = text[mark.end() :], text[0] == "#"
        line.bullet = not line.heading and text[0] != ">"
    if is_markdown:
        bold = BOLD_OPENING.match(line.text)
        line.text, line.bold = plain(line.text), plain(bold[2]) if bold else ""
    return line


def document_lines(raw_lines: Sequence[str]) -> Iterator[Line]:
    """The lines of a text that may hold speech, times or names."""
    texts = [(number, text.strip()) for number, text in enumerate(without_numbering(raw_lines), 1) if text is not None]
    texts = texts[front_matter_length([text for _, text in texts[:40]]) :]
    is_markdown = any(MARKDOWN.search(text) for _, text in texts)
    is_examination = len({match[1] for _, text in texts if (match := EXAMINATION.match(text))}) == 2
    # Wrapped text has many lines that start in lower case, unless it is all in capitals.
    filled = [text for _, text in texts if text]
    is_wrapped = sum(text[0].islower() or text.isupper() for text in filled) * 10 > len(filled)
    previous = None  # after a blank line too
    for number, text in texts:
        if is_examination and (match := EXAMINATION.match(text)):
            text = f"{match[1]}: {text[match.end() :]}"
        line = marked_up(text, number, is_markdown, previous)
        if not line.text or RULE.fullmatch(text) or is_notice(line.text):
            previous = None
            continue
        starts_anew = previous and line.text[0].isupper() and not (is_wrapped or is_open(previous.text))
        if line.bullet or starts_anew or (previous is None and not line.text[0].islower()):
            line.gap = Break.FIRM
        previous = line
        yield line
