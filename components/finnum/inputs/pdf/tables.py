"""Data tables of a PDF page. Rows that form no unambiguous grid stay text."""

import re
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from ..builder import Block, RawCell, RawTable
from ..tables.grid import is_prose, is_value
from ..tables.scales import parse_scale_note
from .columns import find_columns, find_header_spans, find_nearest_column, widen_columns
from .lines import Line, Segment
from .rows import MAX_COLUMNS, Row, group_rows, unwrap_rows

_MAX_HEADER_ROWS = 8
_MAX_SECTION_ROWS = 4
_MAX_ROW_DISTANCE = 4
_WORD = re.compile(r"[^\W\d]++")
_ADJACENT_NUMBERS = re.compile(r"[\d)%] [$(]?\d+[.,]\d")


class Region(NamedTuple):
    """`block` replaces `lines`."""

    block: Block
    lines: list[Line]


def find_tables(lines: Sequence[Line]) -> list[Region]:
    rows = group_rows(lines)
    regions: list[Region] = []
    end = 0
    for start, row in enumerate(rows):
        if start < end or not row.values:
            continue
        previous_end, end = end, _find_body_end(rows, start)
        if not _is_tabular(rows[start:end]):
            continue
        body = unwrap_rows(rows[start:end])
        columns = find_columns([cell for row in body for cell in row.values])
        if not 0 < len(columns) <= MAX_COLUMNS:
            continue
        labels_left = min(row.cells[0].left for row in body)
        first = _find_header_start(rows, start, previous_end, labels_left, columns)
        table = _build_table(rows[first:start], body, labels_left, columns)
        region = Region(
            table or "\n\n".join(" | ".join(cell.text for cell in row.cells) for row in body),
            [line for row in rows[first if table else start : end] for line in row.lines],
        )
        _append_region(regions, region, is_adjacent=first == previous_end < start)
    return regions


def _append_region(regions: list[Region], region: Region, is_adjacent: bool) -> None:
    """Rows under new headers continue the table above them, whose caption gives their scale."""
    match regions[-1:], region:
        case [Region(RawTable(list(rows)), lines)], Region(RawTable(new_rows)) if (
            is_adjacent and any(cell.is_header for row in rows[:_MAX_HEADER_ROWS] for cell in row)
        ):
            rows += new_rows
            lines += region.lines
        case _:
            regions.append(region)


def _find_body_end(rows: list[Row], start: int) -> int:
    """The body ends at prose, at a wide gap, or at a header row, where the columns can change."""
    end, values_left = start + 1, rows[start].values[0].left
    for index in range(start + 1, len(rows)):
        row = rows[index]
        distance = row.get_distance(rows[index - 1])
        if distance > _MAX_ROW_DISTANCE or index - end > _MAX_SECTION_ROWS:
            break
        if row.values:
            end, values_left = index + 1, min(values_left, row.values[0].left)
        elif _is_label_row(row, rows[end - 1]):
            if index == end and distance < 1.3 and row.cells[0].text[0].islower():
                end = index + 1
        elif distance < 2.5 and _has_text_values(row, values_left):
            end = index + 1
        else:
            break
    return end


def _is_label_row(row: Row, data_row: Row) -> bool:
    label, left, right = row.cells[0], data_row.cells[0].left, data_row.cells[-1].right
    return (
        len(row.cells) == 1
        and label.center - left < (right - left) * 0.4
        and not is_prose(label.text)
    )


def _has_text_values(row: Row, values_left: float) -> bool:
    """Such as "no impact" beside a label, or "Billion" or "(previously $5.00)" under a value."""
    first, *others = row.cells
    if row.has_only_scale_words():
        return True
    if others:
        return first.right < values_left and all(
            cell.text[0].islower() and cell.text.count(" ") < 4 for cell in others
        )
    return first.center > values_left and is_value(first.text)


def _is_tabular(body: list[Row]) -> bool:
    """Justified prose has only narrow gaps. Columns of prose have wide ones, between words."""
    rows = [row for row in body if row.values]
    values = [cell.text for row in rows for cell in row.values]
    return (
        sum(row.cells[0].text.split()[0].islower() for row in rows) <= len(rows) / 2
        and len(_WORD.findall(" ".join(values))) < 3 * len(values)
        and any(
            after.left - before.right > 1.5 * row.height
            for row in rows
            for before, after in pairwise(row.cells)
        )
    )


def _find_header_start(
    rows: list[Row], start: int, floor: int, labels_left: float, columns: list[Segment]
) -> int:
    """Header rows lie over the values. Section rows between them and the body do not."""
    first = start
    for index in reversed(range(max(floor, start - _MAX_HEADER_ROWS), start)):
        row = rows[index]
        labels, headers = _split_header_row(row, labels_left, columns)
        center_offset = abs(row.cells[0].center - (labels_left + columns[-1].right) / 2)
        is_title = len(row.cells) == 1 and first < start and center_offset < 3 * row.height
        if (
            is_title
            or row.get_distance(rows[index + 1]) > _MAX_ROW_DISTANCE
            or len(headers) > len(columns) + 2
            or (labels and labels[-1].right > columns[0].right)
            or (not headers and first - index > (1 if first < start else _MAX_SECTION_ROWS))
        ):
            break
        if headers:
            first = index
    return first


def _split_header_row(
    row: Row, labels_left: float, columns: list[Segment]
) -> tuple[list[Segment], list[Segment]]:
    """Return the cells over the row labels, and those over the values."""
    count = sum(cell.left < (labels_left + columns[0].left) / 2 for cell in row.cells)
    return row.cells[:count], row.cells[count:]


def _build_table(
    headers: list[Row], body: list[Row], labels_left: float, columns: list[Segment]
) -> RawTable | None:
    values = [cell for row in body for cell in row.values]
    if (not headers and len(values) < 2) or any(_ADJACENT_NUMBERS.search(c.text) for c in values):
        return None
    parts = [_split_header_row(row, labels_left, columns) for row in unwrap_rows(headers)]
    # A lone note such as "(In millions)" applies to all columns, wherever it is centered.
    parts = [
        (cells, [])
        if not labels and len(cells) == 1 and parse_scale_note(cells[0].text)
        else (labels, cells)
        for labels, cells in parts
    ]
    wide_columns = widen_columns(columns, [cells for _, cells in parts])
    rows = [
        _build_row(labels, cells, find_header_spans(cells, wide_columns), is_header=True)
        for labels, cells in parts
    ]
    for row in body:
        cells = row.values or _split_header_row(row, labels_left, columns)[1]
        spans = [find_nearest_column(cell, columns) for cell in cells]
        rows.append(_build_row(row.cells[: len(row.cells) - len(cells)], cells, spans))
    return RawTable(rows) if all(rows) else None


def _build_row(
    labels: list[Segment], cells: list[Segment], spans: list[range], is_header: bool = False
) -> list[RawCell]:
    """Return no cells if two of them claim the same column."""
    row, position = [RawCell([" ".join(label.text for label in labels)])], 0
    for cell, span in zip(cells, spans, strict=True):
        if span.start < position:
            return []
        row += [RawCell([])] * (span.start - position)
        row.append(RawCell([cell.text], column_span=len(span), is_header=is_header))
        position = span.stop
    return row
