"""Tables in plain text, whose columns are aligned with spaces, tabs or dot leaders."""

import re
from collections.abc import Iterator, Sequence
from itertools import accumulate

from ...documents.tables import Table
from .context import add_context
from .grid import (
    MAX_CELL_CHARS,
    GridCell,
    Row,
    check_cell_count,
    is_data_row,
    is_figure,
    is_value,
    merge_fragments,
    merge_ranges,
)
from .structure import MAX_CAPTION_LINES, PERIOD_WORD, build_table, find_caption_lines

_MAX_LINES_BETWEEN_ROWS = 16

_COLUMN_GAP = re.compile(r"(?:\S   |\t|\.\.\.|\d\)?%?  ) *+[^\d\n]{0,24}+\d")
_LEADER_OR_TAG = re.compile(r"\.(?: ?\.){2,}+|</?(?:s|c|caption|fn)>", re.IGNORECASE)
_TABLE_BOUNDARY = re.compile(r"\s*+<(?:/?table|page)>", re.IGNORECASE)
_RULE = re.compile(r"(?:- )?\s*+[-=_]{3}[-=_\s]*+")
# One space also separates two dates or two numbers, where they fill their columns.
_CELL = re.compile(r"\S++(?: (?!(?<=\d, )[A-Z][a-z]++\.? \d)\S++)*+")
_NUMBERS = re.compile(r"(?:\$? ?\(?\d[\d,.]*+\)?%?(?: |$)){2,}+")
_NUMBER = re.compile(r"(?:\$ ?)?\S+")
_CONTINUED_LABEL = re.compile(r"(?:,|\b(?:and|of|from|to|in|for|before|on|per))$", re.IGNORECASE)


def find_fixed_width_tables(text: str, preceding_paragraphs: Sequence[str] = ()) -> list[Table]:
    if not _COLUMN_GAP.search(text):
        return []
    lines = _Lines(text)
    tables: list[Table] = []
    previous_stop = 0
    for indices in lines.group_data_lines():
        values = max((lines.get_row(index)[1:] for index in indices), key=len)
        start = lines.find_first_line(indices[0], previous_stop, values[0].left)
        if len(indices) == 1 and not any(
            len(lines.get_row(i)) > 1 for i in range(start, indices[0])
        ):
            continue
        paragraphs = lines.get_paragraphs(previous_stop, start)
        if not tables:
            paragraphs = [*preceding_paragraphs[-MAX_CAPTION_LINES:], *paragraphs]
        previous_stop = indices[-1] + 1
        rows = lines.get_table_rows(range(start, previous_stop), values)
        merge_ranges(rows)
        if any(map(is_data_row, rows)):
            tables.append(build_table(rows, find_caption_lines(paragraphs)))
    return add_context(text, tables)


class _Lines:
    def __init__(self, text: str) -> None:
        self.lines = text.split("\n")
        self.offsets = [0, *accumulate(len(line) + 1 for line in self.lines)]
        self.rows: dict[int, Row] = {}
        self.cell_count = 0
        # Tabs either separate the cells or pad them to tab stops: the last cells then line up.
        prefixes = [line.rpartition("\t")[0] + "\t" for line in self.lines if "\t" in line]
        tab_counts = {prefix.count("\t") for prefix in prefixes}
        is_padded = len({len(prefix.expandtabs()) for prefix in prefixes}) <= len(tab_counts)
        self.tab_size = 8 if is_padded else MAX_CELL_CHARS

    def get_row(self, index: int) -> Row:
        if index not in self.rows:
            line = self.lines[index]
            is_skipped = len(line) > MAX_CELL_CHARS or _RULE.fullmatch(line)
            self.rows[index] = (
                [] if is_skipped else _split_cells(line, self.offsets[index], self.tab_size)
            )
            self.cell_count += len(self.rows[index])
            check_cell_count(self.cell_count)
        return self.rows[index]

    def group_data_lines(self) -> Iterator[list[int]]:
        """Yield the indices of each table's data lines."""
        group: list[int] = []
        for index, line in enumerate(self.lines):
            if not (_COLUMN_GAP.search(line) and _is_data_line(row := self.get_row(index))):
                continue
            if group and not self._is_same_table(group[-1], index, row):
                yield group
                group = []
            group.append(index)
        if group:
            yield group

    def _is_same_table(self, previous_index: int, index: int, row: Row) -> bool:
        if index - previous_index > _MAX_LINES_BETWEEN_ROWS:
            return False
        value_left = min(row[1].left, self.get_row(previous_index)[1].left)
        return not any(self._is_outside(i, value_left) for i in range(previous_index + 1, index))

    def _is_outside(self, index: int, value_left: int) -> bool:
        """Running text and centred titles cross from the labels into the values."""
        line, row = self.lines[index], self.get_row(index)
        if _TABLE_BOUNDARY.match(line) or len(line) > MAX_CELL_CHARS:
            return True
        if len(row) > 1:  # Justified text has double spaces, but no wide gap.
            return "   " not in line.strip().expandtabs() and row[0].left < value_left // 2
        return any(
            cell.right > value_left + 2
            and (cell.left < value_left // 2 or cell.left + cell.right < 2 * value_left)
            for cell in row
        )

    def find_first_line(self, data_index: int, limit: int, value_left: int) -> int:
        """Return the index of the first header line, or else of a section line above the data."""
        first = data_index
        for index in reversed(range(max(limit, data_index - _MAX_LINES_BETWEEN_ROWS), data_index)):
            if self._is_outside(index, value_left):
                break
            if row := self.get_row(index):
                is_title = len(row) == 1 and not self.lines[index + 1].strip()
                if is_title and first < data_index - 1 and not PERIOD_WORD.search(row[0].text):
                    break
                if row[-1].right > value_left or index == data_index - 1:
                    first = index
                elif first < data_index - 1:
                    break
        return first

    def get_paragraphs(self, start: int, stop: int) -> list[str]:
        """An indented line is centred, so it is a paragraph of its own."""
        text = ""
        for line in self.lines[max(start, stop - _MAX_LINES_BETWEEN_ROWS) : stop]:
            if not (_TABLE_BOUNDARY.match(line) or _RULE.fullmatch(line)):
                text += (
                    "\n" * line.startswith(" " * 12) + _LEADER_OR_TAG.sub("", line).strip() + "\n"
                )
        return [paragraph for paragraph in text.split("\n\n") if paragraph.strip()]

    def get_table_rows(self, indices: range, values: Row) -> list[Row]:
        rows: list[Row] = []
        for index in indices:
            if not (row := self.get_row(index)):
                continue
            if not any(is_value(cell.text) for cell in row[1:] or row):
                _widen_headers(row, self.lines[index + 1], values)
            if rows and _is_wrapped_label(rows[-1], row, values[0].left):
                first = rows.pop()[0]
                row[0].text = f"{first.text} {row[0].text}"[-MAX_CELL_CHARS:]
                row[0].start, row[0].left = first.start, min(first.left, row[0].left)
            rows.append(row)
        return rows


def _split_cells(line: str, offset: int, tab_size: int) -> Row:
    line = _LEADER_OR_TAG.sub(lambda match: " " * len(match[0]), line).replace("\xa0", " ")
    row = []
    for cell in _CELL.finditer(line):
        is_several = _NUMBERS.fullmatch(cell[0])
        for match in _NUMBER.finditer(line, *cell.span()) if is_several else [cell]:
            start, end = match.span()
            left = len(line[:start].expandtabs(tab_size))
            row.append(
                GridCell(match[0], left, left + end - start, 1, False, offset + start, offset + end)
            )
    return merge_fragments(row)


def _is_data_line(row: Row) -> bool:
    values = [cell.text for cell in row[1:] if cell.text != "to"]
    figure_count = sum(map(is_figure, values))
    return figure_count > 1 or (figure_count == 1 and all(map(is_value, values)))


def _is_wrapped_label(previous: Row, row: Row, value_left: int) -> bool:
    return (
        len(previous) == 1
        and max(previous[0].left, row[0].left) < value_left // 2
        and not previous[0].text.endswith(":")
        and (
            (row[0].text[0].islower() and not previous[0].text[0].islower())
            or _CONTINUED_LABEL.search(previous[0].text) is not None
        )
    )


def _widen_headers(row: Row, next_line: str, values: Row) -> None:
    """Extend each header over the columns that it is underlined across, or else centred on."""
    headers = [
        cell for cell in row if cell.left + cell.right > 2 * values[0].left - 12 and cell.left
    ]
    underlines = (
        [m.span() for m in _NUMBER.finditer(next_line)] if _RULE.fullmatch(next_line) else []
    )
    centres = [(cell.left + cell.right) / 2 for cell in headers]
    for index, (cell, centre) in enumerate(zip(headers, centres, strict=True)):
        radius = min(
            centre - values[0].left + 2,
            values[-1].right + 2 - centre,
            *(
                abs(other - centre) / 2
                for other in centres[max(0, index - 1) : index + 2]
                if other != centre
            ),
        )
        left, right = centre - radius, centre + radius
        for start, end in underlines:
            is_own = sum(start <= other <= end for other in centres) == 1
            if (
                is_own
                and values[0].left // 2 < start <= centre <= end
                and end - start > len(cell.text)
            ):
                left, right = start, end
        covered = [value for value in values if left <= (value.left + value.right) / 2 <= right]
        covered = covered or [min(values, key=lambda v: abs((v.left + v.right) / 2 - centre))]
        cell.left, cell.right = covered[0].left, covered[-1].right
