"""The lines of a PDF page as rows of cells, from top to bottom."""

import re
from collections.abc import Iterable, Sequence
from itertools import islice
from operator import attrgetter

from ..tables.grid import get_list_prefix, is_figure, is_value
from .lines import Line, Segment

MAX_COLUMNS = 40

_MAX_VALUE_CHARS = 40
_MAX_WRAPPED_CHARS = 500
_PREFIX = re.compile(r"[A-Z]{0,2}[$€£¥₹]")
_SUFFIX = re.compile(r"\)? ?%\)?|\)|bps|pts")
_DATE = re.compile(r"\b(?:19|20)\d\d\b|\b[A-Z][a-z]{2,8} \d\d?,(?!\d)")
_SCALE_WORD = re.compile(r"[mb]illion", re.IGNORECASE)


class Row:
    """`values` is empty unless this is a data row. `lines` are those that the cells come from."""

    def __init__(self, cells: Iterable[Segment], lines: Sequence[Line]) -> None:
        self.cells = sorted(cells, key=attrgetter("left"))
        self.values = _find_values(self.cells)
        self.lines = lines
        self.bottom = lines[-1].bottom
        self.height = max(1, *(line.height for line in lines))

    def get_distance(self, other: Row) -> float:
        """Return the vertical distance in line heights."""
        return abs(self.bottom - other.bottom) / max(self.height, other.height)

    def has_only_scale_words(self) -> bool:
        return all(_SCALE_WORD.fullmatch(cell.text) for cell in self.cells)


def group_rows(lines: Sequence[Line]) -> list[Row]:
    groups: list[list[Line]] = []
    for line in sorted(lines, key=attrgetter("bottom"), reverse=True):
        if groups and _is_same_row(groups[-1], line):
            groups[-1].append(line)
        else:
            groups.append([line])
    return [Row(_merge_fragments(group), group) for group in groups]


def _is_same_row(group: list[Line], line: Line) -> bool:
    """A label can be centered beside a value of two lines, half a line below the first."""
    first = group[0]
    distance = first.bottom - line.bottom
    return distance < 0.4 * line.height or (
        distance < 0.85 * line.height
        and len(group) == 1
        and line.right < first.left
        and is_value(first.segments[0].text)
    )


def _merge_fragments(lines: list[Line]) -> list[Segment]:
    """Return the cells, each with its currency sign, unit or bullet."""
    cells: list[Segment] = []
    for segment in sorted((s for line in lines for s in line.segments), key=attrgetter("left")):
        text = cells[-1].text if cells else ""
        if text and (_PREFIX.fullmatch(text) or _SUFFIX.fullmatch(segment.text)):
            separator = " " if segment.text[0].isalpha() else ""
        elif len(cells) == 1 and get_list_prefix(text) and not is_figure(segment.text):
            separator = " "
        else:
            cells.append(segment)
            continue
        cells[-1] = Segment(text + separator + segment.text, cells[-1].left, segment.right)
    return cells


def _find_values(cells: list[Segment]) -> list[Segment]:
    if not 1 < len(cells) <= MAX_COLUMNS:
        return []
    texts = [cell.text for cell in cells[1:]]
    if max(map(len, texts)) > _MAX_VALUE_CHARS:
        return []
    # A row of dates is a header, even if a footnote mark or a day in it looks like a value.
    date_count = sum(bool(_DATE.search(text)) for text in texts)
    if not any(islice(filter(is_value, texts), date_count, None)):
        return []
    return cells if is_figure(cells[0].text) else cells[1:]


def unwrap_rows(rows: Iterable[Row]) -> list[Row]:
    """Join the lines of a cell that wraps."""
    unwrapped: list[Row] = []
    for row in rows:
        if not (unwrapped and _continues_row(unwrapped[-1], row)):
            unwrapped.append(row)
            continue
        cells = list(unwrapped[-1].cells)
        for cell in row.cells:
            for index, above in enumerate(cells):
                if above.left < cell.right and cell.left < above.right:
                    cells[index] = Segment(f"{above.text} {cell.text}", above.left, above.right)
                    break
            else:
                cells.append(cell)
        unwrapped[-1] = Row(cells, row.lines)
    return unwrapped


def _continues_row(previous: Row, row: Row) -> bool:
    distance = row.get_distance(previous)
    if distance > 1.5 or sum(len(cell.text) for cell in previous.cells) > _MAX_WRAPPED_CHARS:
        return False
    if row.has_only_scale_words():
        return True
    if len(previous.cells) > 1 and (len(row.cells) > 1 or is_value(row.cells[0].text)):
        return False
    return (
        distance < 0.7  # Values are centered beside a label of two lines.
        or row.cells[0].text.split()[0].islower()
        or (bool(row.values) and previous.cells[-1].text.endswith((",", " and", " of", " to")))
    )
