"""From the XML events of a Word document to its paragraphs and tables."""

import re
from dataclasses import dataclass, field
from itertools import groupby, pairwise
from operator import itemgetter

from ...errors import FormatError, LimitError
from ...limits import MAX_DOCX_DEPTH
from ..builder import Block, RawCell, RawTable
from ..tables.grid import check_cell_count
from ..typography import SYMBOL_CHARACTERS, is_footnote_mark
from .package import Attributes, get_attribute
from .styles import (
    PROPERTY_NAMES,
    Properties,
    Styles,
    get_vertical_alignment,
    is_hidden,
    parse_flag,
    parse_property,
)

_NAMESPACES = (
    "http://schemas.openxmlformats.org/wordprocessingml/2006/main",
    "http://purl.oclc.org/ooxml/wordprocessingml/main",
    "http://schemas.openxmlformats.org/officeDocument/2006/math",
    "http://schemas.openxmlformats.org/markup-compatibility/2006",
)
# Tracked deletions, superseded properties, phonetic guides, and a shape's copy for old readers.
_SKIPPED = frozenset(
    "del moveFrom rPrChange pPrChange tcPrChange trPrChange tblPrChange rt Fallback".split()
)
_CHARACTERS = {"noBreakHyphen": "-", "tab": "\t", "ptab": "\t", "br": "\n", "cr": "\n"}
_TABS_BETWEEN_NUMBERS = re.compile(r"(?<=[\d%)]) *+\t[\t ]*+(?=[-−$€£(]*+\d)")
_DENOMINATOR = re.compile(r"[/⁄]\d{1,2}\b")
# A subscript after other text is part of a formula ("CO2") or a fraction.
_BEFORE_SUBSCRIPT_MARK = re.compile(r"(?:[\d%)]|[a-z]{3}[.,]?)$")
_MAX_COLUMN_SPAN = 1_000


@dataclass(slots=True)
class _Container:
    """The document, a table cell or a text box, with the paragraph and the run that are open."""

    blocks: list[Block] = field(default_factory=list)
    #: The text of each run, and its vertical alignment.
    runs: list[tuple[str, str]] = field(default_factory=list)
    text_boxes: list[Block] = field(default_factory=list)
    paragraph_style: str | None = None
    is_paragraph_end_removed: bool = False
    run_style: str | None = None
    run_properties: Properties = field(default_factory=dict)
    #: For each open field, whether its code is being read, and not yet its result.
    fields: list[bool] = field(default_factory=list)
    column_span: int = 1
    continues_cell_above: bool = False

    def end_paragraph(self) -> None:
        if self.runs:
            self.blocks.append(_join_runs(self.runs))
        self.blocks += self.text_boxes
        self.runs, self.text_boxes, self.fields = [], [], []


@dataclass(slots=True)
class _Table:
    rows: list[list[RawCell]] = field(default_factory=list)
    #: For each grid column, the row index and cell index of the last cell that starts in it.
    cell_indexes: dict[int, tuple[int, int]] = field(default_factory=dict)
    column: int = 0
    is_header_row: bool = False

    def add_cell(self, cell: _Container) -> None:
        row_index, index = self.cell_indexes.get(self.column, (0, -1))
        above = self.rows[row_index][index] if index >= 0 else None
        if cell.continues_cell_above and not cell.blocks and above:
            self.rows[row_index][index] = above._replace(row_span=len(self.rows) - row_index)
        else:
            self.cell_indexes[self.column] = len(self.rows) - 1, len(self.rows[-1])
            self.rows[-1].append(RawCell(cell.blocks, 1, cell.column_span, self.is_header_row))
        self.column += cell.column_span


class ContentReader:
    """The handlers for document.xml and the parts with footnotes, which all add to `blocks`."""

    def __init__(self, styles: Styles) -> None:
        self.styles = styles
        self.containers = [_Container()]
        self.blocks = self.containers[0].blocks
        self.tables: list[_Table] = []
        self.path = ["", ""]  # The local names of the open elements.
        self.skipped_depth = 0
        self.cell_count = 0
        self.has_placeholder = False

    def start_element(self, element: str, attributes: Attributes) -> None:
        if len(self.path) + self.skipped_depth > MAX_DOCX_DEPTH:
            raise LimitError(
                f"The DOCX file's elements are nested more than {MAX_DOCX_DEPTH:,} levels deep. "
                "Save it as PDF or plain text."
            )
        if self.skipped_depth:
            self.skipped_depth += 1
            return
        namespace, _, name = element.rpartition(" ")
        name = name if namespace in _NAMESPACES else ""
        container, parent = self.containers[-1], self.path[-1]
        if parent == "rPr":
            self._set_run_property(name, get_attribute(element, attributes))
        if name in _SKIPPED or (name == "sdtContent" and self.has_placeholder):
            self.skipped_depth, self.has_placeholder = 1, False
            return
        self.path.append(name)
        if parent == "r":
            self._start_run_content(name, element, attributes)
        elif parent in ("tcPr", "trPr") and self.tables:
            self._set_table_property(name, get_attribute(element, attributes))
        elif name == "r":
            container.run_style, container.run_properties = None, {}
        elif name == "p":
            container.paragraph_style, container.is_paragraph_end_removed = None, False
        elif name == "pStyle":
            container.paragraph_style = get_attribute(element, attributes)
        elif name in ("sdt", "showingPlcHdr"):
            value = get_attribute(element, attributes)
            self.has_placeholder = name != "sdt" and parse_flag(value)
        elif name == "altChunk":
            raise FormatError(
                "The DOCX file embeds another file (altChunk). Open it in Word and save it again."
            )
        if name in ("tc", "tr", "tbl", "gridBefore"):
            self.cell_count += 1
            check_cell_count(self.cell_count)
        if name in ("tc", "txbxContent"):
            self.containers.append(_Container())
        elif name == "tbl":
            container.end_paragraph()
            self.tables.append(_Table())
        elif name == "tr" and self.tables:
            self.tables[-1].rows.append([])
            self.tables[-1].column, self.tables[-1].is_header_row = 0, False

    def end_element(self, _: str) -> None:
        if self.skipped_depth:
            self.skipped_depth -= 1
            return
        name, container = self.path.pop(), self.containers[-1]
        if name == "p":
            if not container.is_paragraph_end_removed:
                container.end_paragraph()
        elif name == "tbl":
            container.blocks.append(RawTable(self.tables.pop().rows))
        elif name in ("tc", "txbxContent"):
            self.containers.pop().end_paragraph()
            if name == "tc" and self.tables and self.tables[-1].rows:
                self.tables[-1].add_cell(container)
            elif not is_hidden(self._get_run_properties()):
                # After the paragraph that anchors it, so that it cannot split a sentence.
                self.containers[-1].text_boxes += container.blocks
        elif len(self.path) == 2:
            container.end_paragraph()

    def add_text(self, text: str) -> None:
        if self.path[-1] == "t" and not self.skipped_depth:
            self._add_run(text.translate(SYMBOL_CHARACTERS).replace("\n", " "))

    def _set_run_property(self, name: str, value: str | None) -> None:
        container = self.containers[-1]
        if self.path[-2] == "pPr":  # The properties of the paragraph mark.
            container.is_paragraph_end_removed |= name in ("del", "moveFrom")
        elif name == "rStyle":
            container.run_style = value
        elif name in PROPERTY_NAMES:
            container.run_properties[name] = parse_property(name, value)

    def _set_table_property(self, name: str, value: str | None) -> None:
        container, table = self.containers[-1], self.tables[-1]
        if name == "gridSpan":
            container.column_span = _parse_span(value)
        elif name == "vMerge":
            container.continues_cell_above = value != "restart"
        elif name == "tblHeader":
            table.is_header_row = parse_flag(value)
        elif name == "gridBefore" and value != "0" and table.rows:
            table.add_cell(_Container(column_span=_parse_span(value)))

    def _start_run_content(self, name: str, element: str, attributes: Attributes) -> None:
        container = self.containers[-1]
        if name in _CHARACTERS:
            self._add_run(_CHARACTERS[name])
        elif name == "sym":
            font, code = (get_attribute(element, attributes, key) for key in ("font", "char"))
            self._add_run(_decode_symbol(font or "", code or ""))
        elif name in ("footnoteReference", "endnoteReference"):
            # Word numbers the reference. Any text in its run is a custom mark.
            container.run_properties["vertAlign"] = "superscript"
        elif name == "fldChar":
            kind = get_attribute(element, attributes, "fldCharType")
            if kind == "begin":
                container.fields.append(True)
            elif container.fields:
                container.fields.pop()
                if kind == "separate":  # The result of a field inside a code is code too.
                    container.fields.append(any(container.fields[-1:]))

    def _get_run_properties(self) -> Properties:
        container = self.containers[-1]
        return self.styles.combine_properties(
            container.paragraph_style, container.run_style, container.run_properties
        )

    def _add_run(self, text: str) -> None:
        container, properties = self.containers[-1], self._get_run_properties()
        if not (is_hidden(properties) or any(container.fields[-1:])):
            container.runs.append((text, get_vertical_alignment(properties)))


def _join_runs(runs: list[tuple[str, str]]) -> str:
    """Drop footnote marks. No other superscript or subscript becomes part of a number."""
    groups = [
        ("".join(text for text, _ in group), key) for key, group in groupby(runs, itemgetter(1))
    ]
    parts = [""]
    for (text, alignment), (following, _) in pairwise([*groups, ("", "")]):
        can_be_mark = alignment == "superscript" or (
            alignment == "subscript" and _BEFORE_SUBSCRIPT_MARK.search(parts[-1][-4:])
        )
        if (
            can_be_mark
            and is_footnote_mark(" ".join(text.split()))
            and not _DENOMINATOR.match(following)
        ):
            parts.append(" " if text[-1].isspace() or following[:1].isalnum() else "")
        else:
            parts.append(f" {text}" if can_be_mark and text[0].isdigit() else text)
    return _TABS_BETWEEN_NUMBERS.sub(" | ", "".join(parts))


def _parse_span(value: str | None) -> int:
    is_valid = value and len(value) < 20 and value.isdecimal()
    return min(max(int(value or 1), 1), _MAX_COLUMN_SPAN) if is_valid else 1


def _decode_symbol(font: str, code: str) -> str:
    if not re.fullmatch(r"[\dA-F]{2,4}", code, re.IGNORECASE | re.ASCII):
        return "\ufffd"
    value = int(code, 16)
    if font.startswith(("Wingdings", "Webdings")):
        return "•"
    if font == "Symbol":
        return SYMBOL_CHARACTERS.get(value | 0xF000, "\ufffd")
    return chr(value & 0xFF if value >> 8 == 0xF0 else value)
