"""NXT stand-off XML, in which an annotation points to elements, or runs of elements, in other files."""

import re
import zlib
from collections.abc import Iterator
from pathlib import Path
from xml.etree import ElementTree
from xml.etree.ElementTree import Element
from zipfile import BadZipFile
from zipfile import Path as ZipPath

from hier_summ.errors import InputError

NITE = "{http://nite.sourceforge.net/}"
LINK = re.compile(r"[^#]*#id\(([^)]+)\)(?:\.\.id\(([^)]+)\))?")


class Annotations:
    """The files of an NXT folder that have been read so far, and the links between them."""

    def __init__(self, root: Path | ZipPath) -> None:
        self.root = root
        self.elements: list[Element] = []  # in document order, so that a run is a slice
        self.positions: dict[str, int] = {}
        self.broken_links: list[str] = []

    def has(self, name: str) -> bool:
        return (self.root / name).is_file()

    def read(self, name: str) -> Element:
        """Parse a file, and make its elements available as the targets of links."""
        if not self.has(name):
            raise InputError(f"{name} is missing")
        try:
            document = ElementTree.fromstring((self.root / name).read_bytes())
        except (ElementTree.ParseError, BadZipFile, zlib.error) as error:
            raise InputError(f"{name} is damaged: {error}") from None
        for element in document.iter():
            if identifier := element.get(f"{NITE}id"):
                self.positions[identifier] = len(self.elements)
                self.elements.append(element)
        return document

    def position(self, element: Element) -> int:
        return self.positions[element.attrib[f"{NITE}id"]]

    def follow(self, link: Element) -> list[Element]:
        """The element or run of elements that a `nite:child` or `nite:pointer` names. A broken link is noted."""
        match = LINK.fullmatch(link.get("href", "").strip())
        ends = [self.positions.get(name) for name in (match[1], match[2] or match[1])] if match else [None, None]
        if ends[0] is None or ends[1] is None:
            self.broken_links.append(link.get("href", ""))
            return []
        return self.elements[ends[0] : ends[1] + 1]

    def children(self, element: Element) -> Iterator[Element]:
        for link in element.iterfind(f"{NITE}child"):
            yield from self.follow(link)

    def pointer(self, element: Element, role: str) -> Element | None:
        link = element.find(f"{NITE}pointer[@role='{role}']")
        return None if link is None else next(iter(self.follow(link)), None)
