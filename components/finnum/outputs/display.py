"""Formatting rows for the terminal and the HTML report."""

from decimal import Decimal
from typing import NamedTuple

from ..numerals.amount import EXACT, normalize_decimal
from .rows import Row

_SYMBOLS = {"USD": "$", "EUR": "€", "GBP": "£"}
_SUFFIXES = {
    "percent": "%",
    "basis_points": " bps",
    "percentage_points": " pts",
    "multiple": "x",
    None: "",
}
_SCALES = ((12, "T"), (9, "B"), (6, "M"))


class DisplayCell(NamedTuple):
    text: str
    sort_key: Decimal | float | None = None  # None sorts by `text`.


def format_amount(value: Decimal, unit: str | None, signed: bool = False) -> str:
    """Abbreviate the scale, without rounding."""
    size = value.copy_abs()
    power, letter = next(((p, letter) for p, letter in _SCALES if size >= 10**p), (0, ""))
    digits = (
        f"{normalize_decimal(size.scaleb(-power, EXACT)):,f}{letter}"
        if power
        else format(size, ",f" if unit or size >= 10_000 else "f")
    )
    if unit in _SYMBOLS and digits[-2:-1] == "." and not power:
        digits += "0"  # $1.10, not $1.1
    sign = "-" if value < 0 else "+" if signed and value else ""
    if unit in _SUFFIXES:
        return f"{sign}{digits}{_SUFFIXES[unit]}"
    return f"{sign}{_SYMBOLS.get(unit or '', f'{unit} ')}{digits}"


def format_range(
    low: Decimal | None, high: Decimal | None, unit: str | None, signed: bool
) -> DisplayCell:
    ends = [format_amount(end, unit, signed) for end in (low, high) if end is not None]
    if len(ends) == 1:
        return DisplayCell(
            f"{'at least' if high is None else 'at most'} {ends[0]}", high if low is None else low
        )
    return DisplayCell(" to ".join(ends[:1] if low == high else ends), low)


def format_cells(row: Row) -> dict[str, DisplayCell]:
    """A row's cells by heading, without its source and quote."""
    if "low" not in row:
        value = row["value"]
        return {
            "Numeral": DisplayCell(" ".join(row["text"].split())),
            "Value": DisplayCell("" if value is None else format_amount(value, row["unit"]), value),
            "Category": DisplayCell(row["category"] or ""),
            "Subject": DisplayCell(row["subject"] or ""),
            "Claim": DisplayCell("yes" if row["in_claim"] else "", row["claim_score"]),
            "Speaker": DisplayCell(row["speaker"] or ""),
        }
    return {
        "Subject": DisplayCell(row["subject"] or ""),
        "Metric": DisplayCell(row["metric"] or ""),
        "Period": DisplayCell(row["period"] or ""),
        "Guidance": format_range(row["low"], row["high"], row["unit"], row["is_change"]),
        "Revision": DisplayCell(row["revision"] or ""),
        "Previous": format_range(
            row["previous_low"], row["previous_high"], row["unit"], row["is_change"]
        ),
        "Speaker": DisplayCell(row["speaker"] or ""),
    }
