"""From the parts of a Word file to a Document."""

import posixpath

from ...documents.schema import Document
from ..builder import build_document
from .content import ContentReader
from .package import Attributes, Package
from .styles import Styles


def parse_docx(data: bytes) -> Document:
    """Read the body with its tracked changes accepted, then the footnotes and the endnotes."""
    package = Package(data)
    main_part = _find_main_part(package)
    styles_part, *note_parts = (
        posixpath.join(posixpath.dirname(main_part), name)
        for name in ("styles.xml", "footnotes.xml", "endnotes.xml")
    )
    styles = Styles()
    if styles_part in package:
        package.parse_part(styles_part, styles.start_element)
    reader = ContentReader(styles)
    for part in [main_part, *(part for part in note_parts if part in package)]:
        package.parse_part(part, reader.start_element, reader.end_element, reader.add_text)
    return build_document(reader.blocks)


def _find_main_part(package: Package) -> str:
    """Word for the web names it word/document2.xml."""
    targets = ["word/document.xml"]

    def add_target(_: str, attributes: Attributes) -> None:
        if attributes.get("Type", "").endswith("/officeDocument"):
            targets.append(attributes.get("Target", "").lstrip("/"))

    if "_rels/.rels" in package:
        package.parse_part("_rels/.rels", add_target)
    return targets[-1]
