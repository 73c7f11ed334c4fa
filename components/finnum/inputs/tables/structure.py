"""Which rows of a data table are titles, headers and sections, and what each value refers to."""

import re
from bisect import bisect_left
from collections import deque
from collections.abc import Iterable, Sequence
from functools import cache
from itertools import compress, pairwise

from ...documents.tables import Cell, CellKind, Table
from .grid import (
    MAX_CELL_CHARS,
    GridCell,
    Row,
    find_percent_columns,
    is_data_row,
    is_figure,
    is_prose,
    is_value,
)
from .scales import find_scale_note, get_scale, is_scale_note, parse_scale_note

MAX_CAPTION_LINES = 5
MAX_HEADER_ROWS = 8

PERIOD_WORD = re.compile(
    r"(?<![\d$.,])(?:19|20)\d\d\b|\b(?:q[1-4]|[1-4]q|fy|quarter|ended\b|guidance\b|outlook\b)",
    re.IGNORECASE,
)
_SENTENCE_END = re.compile(r"(?<=[a-z\d%)]{2}[.!?]) (?=[A-Z])")


def find_caption_lines(paragraphs: Sequence[str]) -> list[str]:
    """Return the headings that end `paragraphs`, and the sentence that introduces the table."""
    lines: list[str] = []
    for paragraph in reversed(paragraphs[-MAX_CAPTION_LINES:]):
        text = " ".join(paragraph[-2 * MAX_CELL_CHARS :].split())
        if not any(map(str.isalpha, text)):  # A page number.
            continue
        if not is_prose(text):
            lines.append(text)
        elif not lines or text.endswith(":") or (len(lines) == 1 and parse_scale_note(lines[0])):
            lines.append(_SENTENCE_END.split(text)[-1])
        else:
            break
    return lines[::-1]


class _Columns:
    """The fewest columns that give each cell of a data row one, which leaves out the spacers."""

    def __init__(self, rows: Iterable[Row]) -> None:
        self.positions: list[int] = []
        for right, left in sorted({(cell.right, cell.left) for row in rows for cell in row}):
            if not self.positions or self.positions[-1] < left:
                self.positions.append(right - 1)

    def get_range(self, cell: GridCell) -> range:
        first = min(bisect_left(self.positions, cell.left), len(self.positions) - 1)
        return range(first, max(first + 1, bisect_left(self.positions, cell.right)))


class _Headers:
    """Consecutive header rows."""

    def __init__(self, columns: _Columns) -> None:
        self.columns = columns
        self.rows: deque[Row] = deque(maxlen=MAX_HEADER_ROWS)
        self.get_texts = cache(self._find_texts)

    def add_row(self, row: Row) -> None:
        """The header of an empty column moves to the next column, unless that has its own."""
        spans = [self.columns.get_range(cell) for cell in row]
        is_aligned = [
            cell.left <= self.columns.positions[span.start] < cell.right
            for cell, span in zip(row, spans, strict=True)
        ]
        taken = {column for span in compress(spans, is_aligned) for column in (span[0], span[-1])}
        is_kept = (
            flag or span[0] not in taken for span, flag in zip(spans, is_aligned, strict=True)
        )
        self.rows.append(list(compress(row, is_kept)))

    def _find_texts(self, columns: range) -> tuple[str, ...]:
        texts = []
        for row in self.rows:
            first = bisect_left(
                row, columns.start + 1, key=lambda c: self.columns.get_range(c).stop
            )
            last = bisect_left(row, columns.stop, key=lambda c: self.columns.get_range(c).start)
            texts += [cell.text[:MAX_CELL_CHARS] for cell in row[first:last][:MAX_HEADER_ROWS]]
        return tuple(texts)


def build_table(rows: Sequence[Row], caption_lines: Sequence[str]) -> Table:
    """`rows` has no empty row and at least one data row, and its cells have their offsets."""
    reader = _TableReader([row for row in rows if is_data_row(row)], caption_lines)
    for index, (row, next_row) in enumerate(pairwise([*rows, []])):
        reader.add_row(index, row, next_row)
    return Table(reader.cells, "\n".join(reader.caption_lines))


def _find_label_extent(data_rows: Sequence[Row]) -> range:
    """Return the source columns in which row labels start: on the left, or between the values."""
    if labelled_rows := [row for row in data_rows if not is_value(row[0].text)]:
        start = min(row[0].left for row in labelled_rows)
        stop = min(cell.left for row in data_rows for cell in row[1:] if is_value(cell.text))
        rights = (cell.right for row in data_rows for cell in row if cell.left < stop)
        return range(start, min(stop, max(rights, default=stop)))
    labels = [cell for row in data_rows for cell in row if not is_value(cell.text)]
    if len(labels) * 2 > len(data_rows):
        label = max(labels, key=lambda cell: len(cell.text))
        return range(label.left, label.right)
    if not is_figure(data_rows[0][0].text):  # "5.25% notes"
        return range(data_rows[0][0].left, data_rows[0][0].right)
    return range(0)


class _TableReader:
    def __init__(self, data_rows: Sequence[Row], caption_lines: Sequence[str]) -> None:
        self.columns = _Columns(data_rows)
        self.label_extent = _find_label_extent(data_rows)
        self.labels_are_first = all(row[0].left >= self.label_extent.start for row in data_rows)
        self.caption_lines = list(caption_lines)
        self.note = find_scale_note(caption_lines)
        self.cells: list[Cell] = []
        self.headers = _Headers(self.columns)
        self.section = ""
        #: Each label with the row index at which it ends.
        self.spanning_labels: list[tuple[int, str]] = []
        self.percent_columns: set[int] = set()
        self.has_values = self.in_body = False

    def add_row(self, index: int, row: Row, next_row: Row) -> None:
        is_label = [self._is_label(cell, row) for cell in row]
        labels = list(compress(row, is_label))
        others = [cell for cell, flag in zip(row, is_label, strict=True) if not flag]
        label = " ".join(cell.text for cell in labels)[:MAX_CELL_CHARS]
        kind = self._classify_row(label, others, next_row)
        label_kind: CellKind = "label"
        if kind == "value":
            label = self._start_value_row(index, label, labels, others)
        else:
            label_kind = self._add_heading_row(kind, label, others)
        for cell, flag in zip(row, is_label, strict=True):
            span = self.columns.get_range(cell)
            geometry = cell.start, cell.end, index, span.start, cell.row_span, len(span)
            if flag or kind != "value":
                self.cells.append(Cell(*geometry, label_kind if flag else kind))
                continue
            headers = self.headers.get_texts(span)
            scale = get_scale(cell.text, label, self.section, headers, self.note)
            if span.start in self.percent_columns and "$" not in cell.text:
                scale = 1
            self.cells.append(Cell(*geometry, kind, label, self.section, headers, scale))
        if kind == "value" and label.lower().startswith("total"):
            self.section = ""

    def _is_label(self, cell: GridCell, row: Row) -> bool:
        start, stop = self.label_extent.start, self.label_extent.stop
        if cell.left >= stop or not (self.labels_are_first or cell.right > start):
            return False
        # A header may also cover the spacer columns between the labels and the values.
        return (
            cell.right <= stop
            or len(row) == 1
            or cell.left <= start
            or (cell is row[0] and is_data_row(row))
        )

    def _classify_row(self, label: str, others: Row, next_row: Row) -> CellKind:
        if not others:
            is_title = is_scale_note(label) or not (self.headers.rows or is_data_row(next_row))
            return "caption" if is_title and not self.has_values else "section"
        texts = [cell.text for cell in others]
        if not (self.in_body or any(map(is_figure, texts))) and (
            all(cell.is_header for cell in others)
            or is_scale_note(label)
            or (self.label_extent and not label)
        ):
            return "header"
        if any(is_value(text) or is_prose(text) for text in texts):
            return "value"
        # Amid the values, a row of words is a header only if it looks like one.
        is_header = not (self.in_body and label) or all(
            cell.is_header or PERIOD_WORD.search(cell.text) for cell in others[:2]
        )
        return "header" if is_header else "value"

    def _add_heading_row(self, kind: CellKind, label: str, headers: Row) -> CellKind:
        """Return the kind of the row's label."""
        if kind == "header":
            if self.in_body:
                self.headers, self.in_body = _Headers(self.columns), False
                self.section = self.section if self.cells[-1].kind == "section" else ""
            self.headers.add_row(headers)
            kind = "section" if self.has_values else "caption"
        if label and kind == "caption" and len(self.caption_lines) < 2 * MAX_CAPTION_LINES:
            self.caption_lines.append(label)
        elif label and kind == "section" and not is_scale_note(label):
            self.section = label
        if kind == "caption" or is_scale_note(label):
            self.note = parse_scale_note(label) or self.note
        if len(headers) == 1 and is_scale_note(headers[0].text):
            self.note = self.note or parse_scale_note(headers[0].text)
        return kind

    def _start_value_row(self, index: int, label: str, labels: Row, values: Row) -> str:
        """Return `label`, preceded by the labels that span into this row from above."""
        if not self.in_body:
            texts = {self.columns.get_range(cell).start: cell.text for cell in values}
            self.percent_columns = find_percent_columns(texts)
        self.has_values = self.in_body = True
        spanning = [(stop, text) for stop, text in self.spanning_labels if stop > index]
        self.spanning_labels = spanning + [
            (index + cell.row_span, cell.text[:MAX_CELL_CHARS])
            for cell in labels
            if cell.row_span > 1
        ]
        return " ".join([*(text for _, text in spanning), label]).strip()[:MAX_CELL_CHARS]
