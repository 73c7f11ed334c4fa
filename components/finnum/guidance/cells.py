"""What a table's cells add to the numerals in them."""

from bisect import bisect_right
from collections.abc import Sequence

from ..documents.tables import Table
from ..numerals.amount import EXACT, normalize_decimal
from .sentences import ClassifiedNumeral


def apply_cell_scales(
    numerals: list[ClassifiedNumeral], tables: Sequence[Table]
) -> list[ClassifiedNumeral]:
    """Multiply each value by the scale of its cell, as in a table "in millions"."""
    cells = sorted((c.start, c.end, c.scale) for t in tables for c in t.cells if c.scale != 1)
    scaled = []
    for item in numerals:
        numeral = item.numeral
        index = bisect_right(cells, numeral.start, key=lambda cell: cell[0]) - 1
        if index >= 0 and numeral.start < cells[index][1] and numeral.value is not None:
            value = normalize_decimal(EXACT.multiply(numeral.value, cells[index][2]))
            item = item._replace(numeral=numeral._replace(value=value))
        scaled.append(item)
    return scaled
