"""The value columns of a PDF table, and the columns that each cell spans."""

import re
from collections.abc import Sequence
from operator import attrgetter

from .lines import Segment

_GROUP_HEADER = re.compile(
    r"\b(?:end(?:ed|ing)|quarters?|months|years?|weeks|fiscal|guidance|outlook|gaap|q[1-4]|fy\d*"
    r"|(?:19|20)\d\d)\b|\b[a-z]{3,9} \d\d?,",
    re.IGNORECASE,
)


def find_columns(values: Sequence[Segment]) -> list[Segment]:
    """Values that overlap horizontally are in one column."""
    columns: list[Segment] = []
    for cell in sorted(values, key=attrgetter("left")):
        if columns and cell.left < columns[-1].right:
            columns[-1].right = max(columns[-1].right, cell.right)
        else:
            columns.append(Segment("", cell.left, cell.right))
    return columns


def widen_columns(columns: list[Segment], header_rows: Sequence[list[Segment]]) -> list[Segment]:
    """Numbers are right-aligned, so a column's own header shows its width better."""
    for cells in reversed(header_rows):
        if len(cells) == len(columns) > 1:
            return [
                Segment("", min(column.left, cell.left), max(column.right, cell.right))
                for column, cell in zip(columns, cells, strict=True)
            ]
    return columns


def find_nearest_column(cell: Segment, columns: list[Segment]) -> range:
    overlaps = [_measure_overlap(cell, column) for column in columns]
    index = overlaps.index(max(overlaps))
    return range(index, index + 1)


def find_header_spans(cells: list[Segment], columns: list[Segment]) -> list[range]:
    if len(cells) == len(columns):
        return [range(index, index + 1) for index in range(len(columns))]
    spans = []
    for cell in cells:
        covered = [i for i, column in enumerate(columns) if _measure_overlap(cell, column) > 0]
        span = range(covered[0], covered[-1] + 1) if covered else find_nearest_column(cell, columns)
        is_group = _GROUP_HEADER.search(cell.text) or (len(span) != 1 and "%" not in cell.text)
        spans.append(_grow_span(span, cell, cells, columns) if is_group else span)
    return spans


def _grow_span(span: range, cell: Segment, row: list[Segment], columns: list[Segment]) -> range:
    """Return the widest span that `cell` is centered over, of the columns nearest to it."""
    nearest = [
        index
        for index, column in enumerate(columns)
        if index in span or cell is min(row, key=lambda other: abs(other.center - column.center))
    ]
    offsets = {
        range(first, last + 1): abs((columns[first].left + columns[last].right) / 2 - cell.center)
        for first in range(nearest[0], span.start + 1)
        for last in range(span.stop - 1, nearest[-1] + 1)
    }
    pitch = (columns[-1].center - columns[0].center) / max(1, len(columns) - 1)
    limit = min(offsets.values()) + abs(pitch) / 4
    return max((span for span, offset in offsets.items() if offset <= limit), key=len)


def _measure_overlap(first: Segment, second: Segment) -> float:
    """The result is negative if there is a gap between the two."""
    return min(first.right, second.right) - max(first.left, second.left)
