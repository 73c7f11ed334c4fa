"""The record of one numeral, and finding it again from an annotated span."""

from bisect import bisect_right
from collections.abc import Sequence
from decimal import Decimal
from typing import NamedTuple


class Numeral(NamedTuple):
    """`start:end` is the repaired span (`1.4 billion`); `left:right` adds sign and unit."""

    start: int
    end: int
    left: int
    right: int
    written: str  # What the model reads: digits, with the scale multiplied in and no sign.
    value: Decimal | None
    unit: str | None


def find_numeral_index(numerals: Sequence[Numeral], start: int, end: int) -> int | None:
    """The numeral that an annotated span belongs to.

    This is how annotations are repaired: `7.`, `-1`, either half of `1/3` and the `300` of
    `300 million` all lead to the span that the finder gives.
    """
    index = bisect_right(numerals, start, key=lambda numeral: numeral.end)
    return index if index < len(numerals) and numerals[index].start < end else None
