"""Data tables and their cells."""

from collections.abc import Callable, Sequence
from typing import Any, Literal, NamedTuple, Self

type CellKind = Literal["caption", "header", "section", "label", "value"]


class Cell(NamedTuple):
    """`start:end` is the cell's text in `Document.text`.

    Spacer rows and columns are not counted. The fields after `kind` are set on value cells.
    """

    start: int
    end: int
    row: int
    column: int
    row_span: int = 1
    column_span: int = 1
    kind: CellKind = "value"
    row_label: str = ""
    section: str = ""  # The section row above the cell, such as "Operating expenses:".
    column_headers: tuple[str, ...] = ()  # From top to bottom.
    #: The multiplier that the cell's own text omits: 1 for "5%", "$5 million" and per-share values.
    scale: int = 1


class Table(NamedTuple):
    """`caption` has one line for each heading above the table and each title inside it."""

    cells: Sequence[Cell]
    caption: str = ""

    def map_offsets(self, map_offset: Callable[[int], int]) -> Self:
        cells = [c._replace(start=map_offset(c.start), end=map_offset(c.end)) for c in self.cells]
        return self._replace(cells=cells)

    def to_dict(self) -> dict[str, Any]:
        cells = [c._asdict() | {"column_headers": list(c.column_headers)} for c in self.cells]
        return self._asdict() | {"cells": cells}

    @classmethod
    def from_dict(cls, data: dict[str, Any]) -> Self:
        cells = [Cell(**c | {"column_headers": tuple(c["column_headers"])}) for c in data["cells"]]
        return cls(cells, data["caption"])
