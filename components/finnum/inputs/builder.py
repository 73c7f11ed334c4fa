"""From the paragraphs and tables that a parser finds, in any file format, to a Document."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate, groupby, pairwise
from typing import NamedTuple

from ..documents.schema import Document
from ..documents.tables import Table
from .tables.context import add_context
from .tables.fixed_width import find_fixed_width_tables
from .tables.grid import (
    MAX_CELL_CHARS,
    GridCell,
    Row,
    check_cell_count,
    get_list_prefix,
    is_data_row,
    is_figure,
    is_value,
    merge_fragments,
    merge_ranges,
)
from .tables.scales import parse_scale_note
from .tables.structure import build_table, find_caption_lines

# A space would let "5" and "000" read as one number, and "5" and "-7" as a range.
_CELL_SEPARATOR = " | "
_REPLACEMENTS = {
    # A file that was converted as Latin-1 has control characters for Windows-1252's dashes.
    **{chr(code): bytes([code]).decode("cp1252", "ignore") for code in range(0x80, 0xA0)},
    **dict.fromkeys("\xad\u200b\u200c\u200d\u200e\u200f\u2060\ufeff", ""),
}
_REPLACED_CHARACTER = re.compile(f"[{''.join(_REPLACEMENTS)}]")


class RawCell(NamedTuple):
    """As in HTML, the positions that a span covers have no cells of their own."""

    blocks: Sequence[Block]
    row_span: int = 1
    column_span: int = 1
    is_header: bool = False


class RawTable(NamedTuple):
    rows: Sequence[Sequence[RawCell]]
    caption: str = ""


class Preformatted(str):
    """Text whose spaces are kept, because they may align a fixed-width table."""

    __slots__ = ()


#: A string is a paragraph, in which "\n" is a line break.
type Block = str | RawTable


def build_document(blocks: Iterable[Block]) -> Document:
    """Write each cell of a layout table, and each row of a data table, as one paragraph.

    Spaces are collapsed, and invisible characters and empty paragraphs are dropped.
    """
    builder = _Builder()
    stack = [iter(blocks)]  # Tables can nest deeper than the recursion limit.
    while stack:
        match next(stack[-1], None):
            case None:
                stack.pop()
            case Preformatted() as text:
                builder.add_preformatted(text)
            case str(paragraph):
                builder.add_paragraph(paragraph)
            case table:
                stack.append(builder.add_table(table))
    content = "\n\n".join(builder.paragraphs)
    return Document(content, tables=add_context(content, builder.tables))


class _Builder:
    def __init__(self) -> None:
        self.paragraphs: list[str] = []
        self.tables: list[Table] = []
        self.offset = 0
        self.cell_count = 0
        self.caption_lines: list[str] = []
        self.paragraphs_since_table: list[str] = []

    def add_paragraph(self, paragraph: str) -> None:
        for has_text, lines in groupby(_split_lines(paragraph), bool):
            if has_text:
                text = "\n".join(lines)
                self._write(text)
                self.paragraphs_since_table.append(text)

    def add_preformatted(self, text: str) -> None:
        if text := _replace_invisible_characters(text).rstrip().lstrip("\n"):
            tables = find_fixed_width_tables(text, self.paragraphs_since_table)
            self.tables += [table.map_offsets(self.offset.__add__) for table in tables]
            self.paragraphs_since_table = [] if tables else text.split("\n\n")
            self._write(text)

    def add_table(self, table: RawTable) -> Iterator[Block]:
        """Write the data rows, and yield the blocks of the other rows, in reading order."""
        yield table.caption
        located_rows = zip(table.rows, self._locate_cells(table), strict=True)
        for is_container, group in groupby(located_rows, lambda pair: _is_container(pair[0])):
            pairs = list(group)
            rows = [] if is_container else [row for pair in pairs for row in _read_row(*pair)]
            merge_ranges(rows)
            if any(map(is_data_row, rows)):
                self._write_table(rows)
            else:
                for raw_row, _ in pairs:
                    yield from _read_layout_row(raw_row)

    def _locate_cells(self, table: RawTable) -> Iterator[list[int]]:
        """Yield the first column of each cell, row by row."""
        spans: list[tuple[int, int, int]] = []  # Left, right, and the index of the last row.
        for index, row in enumerate(table.rows):
            self.cell_count += len(row) + len(spans)
            check_cell_count(self.cell_count)
            occupied = sorted(spans, reverse=True)
            lefts, column = [], 0
            for cell in row:
                while occupied and occupied[-1][0] <= column:
                    column = max(column, occupied.pop()[1])
                lefts.append(column)
                column += max(1, cell.column_span)
                if cell.row_span > 1:
                    spans.append((lefts[-1], column, index + cell.row_span - 1))
            spans = [span for span in spans if span[2] > index]
            yield lefts

    def _write_table(self, rows: list[Row]) -> None:
        row_counts = [0, *accumulate(map(bool, rows))]
        for index, row in enumerate(rows):
            for cell in row:  # Spans no longer count the empty rows.
                cell.row_span = (
                    row_counts[min(index + cell.row_span, len(rows))] - row_counts[index]
                )
        rows = [row for row in rows if row]
        for row in rows:
            start = self.offset
            for cell in row:
                cell.start, cell.end = start, start + len(cell.text)
                start = cell.end + len(_CELL_SEPARATOR)
            self._write(_CELL_SEPARATOR.join(cell.text for cell in row))
        caption_lines = find_caption_lines(self.paragraphs_since_table)
        if self.tables and not self.paragraphs_since_table:  # The heading is above both tables.
            notes = filter(parse_scale_note, self.tables[-1].caption.split("\n"))
            caption_lines = list(dict.fromkeys([*self.caption_lines, *list(notes)[-1:]]))
        else:
            self.caption_lines = caption_lines
        self.tables.append(build_table(rows, caption_lines))
        self.paragraphs_since_table = []

    def _write(self, paragraph: str) -> None:
        self.paragraphs.append(paragraph)
        self.offset += len(paragraph) + 2


def _replace_invisible_characters(text: str) -> str:
    return text if text.isascii() else _REPLACED_CHARACTER.sub(lambda m: _REPLACEMENTS[m[0]], text)


def _split_lines(paragraph: str) -> list[str]:
    return [" ".join(line.split()) for line in _replace_invisible_characters(paragraph).split("\n")]


def _is_container(row: Sequence[RawCell]) -> bool:
    """Return whether a cell holds paragraphs of prose, or a table.

    A nested table of one row only aligns the text of its cell, so it does not count.
    """
    if any(
        sum(len(block) for block in cell.blocks if isinstance(block, str)) > MAX_CELL_CHARS
        for cell in row
        if len(cell.blocks) > 1
    ):
        return True
    tables = [block for cell in row for block in cell.blocks if not isinstance(block, str)]
    return any(
        len(table.rows) > 1
        or table.caption
        or sum(bool(cell.blocks) for cell in row) == 1
        or any(not isinstance(b, str) for cells in table.rows for c in cells for b in c.blocks)
        for table in tables
    )


def _read_lines(cell: RawCell) -> list[str]:
    lines: list[str] = []
    for block in cell.blocks:
        if isinstance(block, str):
            lines += filter(None, _split_lines(block))
        else:
            for raw_row in block.rows:
                rows = _read_row(raw_row, range(len(raw_row)))
                merge_ranges(rows)
                lines += (nested.text for row in rows for nested in row)
    return lines


def _read_row(raw_row: Sequence[RawCell], lefts: Iterable[int]) -> list[Row]:
    """Return several rows where each cell stacks the same number of labels or of figures."""
    cells = [
        (lines, left, left + max(1, cell.column_span), cell)
        for cell, left in zip(raw_row, lefts, strict=True)
        if cell.blocks and (lines := _read_lines(cell))
    ]
    line_count = len(cells[0][0]) if len(cells) > 1 else 1
    is_stacked = line_count > 1 and all(
        len(lines) == line_count and all(map(is_figure, lines)) for lines, *_ in cells[1:]
    )
    if is_stacked:
        return [
            [GridCell(lines[index], left, right) for lines, left, right, _ in cells]
            for index in range(line_count)
        ]
    row = [
        GridCell(_join_lines(lines), left, right, max(1, cell.row_span), cell.is_header)
        for lines, left, right, cell in cells
    ]
    return [merge_fragments(row)]


def _join_lines(lines: list[str]) -> str:
    """Separate stacked values, but not the two lines of a range."""
    pieces = lines[:1]
    for previous, line in pairwise(lines):
        is_range = previous.endswith((" to", " and", "-", "–", "+/-", "±")) or line.startswith(
            ("to ", "+/-", "±", "- ", "– ")
        )
        pieces += ["; " if is_value(previous) and is_value(line) and not is_range else " ", line]
    return "".join(pieces)


def _read_layout_row(row: Sequence[RawCell]) -> Iterator[Block]:
    if not _is_container(row):
        merged = _read_row(row, range(len(row)))[0]
        merge_ranges([merged])
        if len(merged) == 1 and is_figure(merged[0].text):
            yield merged[0].text
            return
    prefix = ""
    for cell in row:
        for block in cell.blocks:
            text = "\n".join(_split_lines(block)).strip() if isinstance(block, str) else None
            if text is None:
                yield from (prefix, block)
                prefix = ""
            elif not prefix and (marker := get_list_prefix(text)):
                prefix = marker
            elif text:
                yield prefix + text if prefix else block
                prefix = ""
    yield prefix
