"""The text of a Word file."""

import io
import zipfile
import zlib
from collections.abc import Iterator
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from hier_summ.errors import InputError

MAX_UNZIPPED_BYTES = 100_000_000
BODY = "word/document.xml"
CHARACTERS = {"br": "\n", "cr": "\n", "tab": "\t", "noBreakHyphen": "-"}
# Formatting, text that tracked changes have removed, and pictures with their text boxes.
SKIPPED = frozenset(("pPr", "rPr", "del", "moveFrom", "drawing", "pict", "AlternateContent"))


def tag(element: Element) -> str:
    return element.tag.rpartition("}")[2]


def characters(element: Element) -> Iterator[str]:
    for child in element:
        name = tag(child)
        if name == "t":
            yield child.text or ""
        elif name in CHARACTERS:
            yield CHARACTERS[name]
        elif name not in SKIPPED:
            yield from characters(child)


def paragraph_text(paragraph: Element) -> str:
    """A paragraph, with headings and list items marked as in Markdown."""
    text = "".join(characters(paragraph))
    style = paragraph.find("{*}pPr/{*}pStyle")
    name = "" if style is None else "".join(style.attrib.values())
    if text.strip() and name.startswith(("Heading", "Title")):
        return f"# {text.strip()}"
    return (
        f"- {text}"
        if text.strip() and (name.startswith("ListBullet") or paragraph.find("{*}pPr/{*}numPr") is not None)
        else text
    )


def blocks(element: Element) -> Iterator[str]:
    """A line for each paragraph, and for each row of a table with tabs between its cells."""
    for child in element:
        if tag(child) == "p":
            yield paragraph_text(child)
        elif tag(child) == "tr" and len(cells := child.findall("{*}tc")) > 1:
            yield "\t".join(" ".join(" ".join(blocks(cell)).split()) for cell in cells)
        else:
            yield from blocks(child)


def word_text(data: bytes) -> str:
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            if "xl/workbook.xml" in archive.namelist():
                raise InputError("is an Excel workbook; save the sheet as CSV")
            if BODY not in archive.namelist():
                raise InputError("is a zip archive but no Word file; unpack it, or save it as .docx or text")
            if archive.getinfo(BODY).file_size > MAX_UNZIPPED_BYTES:
                raise InputError(f"unzips to more than the limit of {MAX_UNZIPPED_BYTES // 10**6} MB")
            with archive.open(BODY) as body:
                xml = body.read(MAX_UNZIPPED_BYTES)
        return "\n".join(blocks(ElementTree.fromstring(xml)))
    except InputError:
        raise
    except (
        zipfile.BadZipFile,
        zlib.error,
        ElementTree.ParseError,
        EOFError,
        OSError,
        RuntimeError,
        ValueError,
        LookupError,
    ):
        raise InputError("is a Word or zip file that is damaged or cut off") from None
