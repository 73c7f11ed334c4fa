"""Headers and scale notes that are outside a table: below it, or on the previous page."""

import re
from collections.abc import Sequence

from ...documents.tables import Cell, Table
from .grid import MAX_CELL_CHARS, find_percent_columns
from .scales import ScaleNote, find_scale_note, get_scale, is_scale_note
from .structure import find_caption_lines

_PAGE_BREAK_LINE = re.compile(
    r"[\W\d]*+(?:page[\W\d]*+(?:of \d++)?|more\W*+)?|.*\b(?:continued|cont['’]d)\W*+",
    re.IGNORECASE,
)


def add_context(text: str, tables: Sequence[Table]) -> list[Table]:
    """`tables` are in the order of `text`."""
    starts = [*(table.cells[0].start for table in tables), len(text)]
    gaps = [text[table.cells[-1].end : end] for table, end in zip(tables, starts[1:], strict=True)]
    completed: list[Table] = []
    for index, table in enumerate(tables):
        if index and _is_continuation(completed[-1], gaps[index - 1], table):
            table = _inherit_context(text, table, completed[-1])
        note = _find_note_below(gaps[index], precedes_table=index + 1 < len(tables))
        if note and not _find_note(table):
            table = table._replace(caption=f"{table.caption}\n{note}".lstrip())
            table = _apply_note(text, table, _get_values(table))
        completed.append(table)
    return completed


def _get_values(table: Table) -> list[Cell]:
    return [cell for cell in table.cells if cell.kind == "value"]


def _get_headers(values: Sequence[Cell]) -> dict[int, tuple[str, ...]]:
    return {cell.column: cell.column_headers for cell in values}


def _is_continuation(previous: Table, gap: str, table: Table) -> bool:
    """A continuation has the same columns, no title, and either no headers or the same ones."""
    if len(gap) > MAX_CELL_CHARS or not all(map(_PAGE_BREAK_LINE.fullmatch, gap.splitlines())):
        return False
    previous_headers, headers = (_get_headers(_get_values(t)) for t in (previous, table))
    return table.cells[0].kind != "caption" and (
        headers == previous_headers or headers == dict.fromkeys(previous_headers, ())
    )


def _find_note_below(gap: str, precedes_table: bool) -> str | None:
    """A note that is in the caption of the next table belongs to that table."""
    line = gap.lstrip().partition("\n")[0].strip()
    if not is_scale_note(line):
        return None
    next_caption = " ".join(find_caption_lines(gap.split("\n\n"))) if precedes_table else ""
    return None if line in next_caption else line


def _inherit_context(text: str, table: Table, previous: Table) -> Table:
    previous_values = _get_values(previous)
    headers = _get_headers(previous_values)
    cells = [
        cell._replace(column_headers=headers[cell.column]) if cell.kind == "value" else cell
        for cell in table.cells
    ]
    if _find_note(table):
        return table._replace(cells=cells)
    return _apply_note(text, Table(cells, previous.caption or table.caption), previous_values)


def _find_note(table: Table) -> ScaleNote | None:
    return find_scale_note(table.caption.split("\n"))


def _apply_note(text: str, table: Table, first_values: Sequence[Cell]) -> Table:
    """Scale the unscaled values. `first_values` start with the row that has the percent signs."""
    first_row = [cell for cell in first_values if cell.row == first_values[0].row]
    percent_columns = find_percent_columns({c.column: text[c.start : c.end] for c in first_row})
    note, cells = _find_note(table), []
    for cell in table.cells:
        value, scale = text[cell.start : cell.end], cell.scale
        is_percentage = cell.column in percent_columns and "$" not in value
        if cell.kind == "value" and scale == 1 and not is_percentage:
            scale = get_scale(value, cell.row_label, cell.section, cell.column_headers, note)
        cells.append(cell._replace(scale=scale))
    return table._replace(cells=cells)
