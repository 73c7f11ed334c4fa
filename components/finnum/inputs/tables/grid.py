"""The non-empty cells of a table, and what their text looks like."""

import re
from dataclasses import dataclass
from functools import lru_cache

from ...errors import LimitError
from ...limits import MAX_TABLE_CELLS

#: Longer text is prose. This also bounds the context that is copied into each value cell.
MAX_CELL_CHARS = 300

_CURRENCY = r"(?:[A-Z]{0,3}[$€£¥₹]|USD|EUR|GBP|CHF|JPY|CAD|AUD|RMB)"
_UNIT = r"(?:%|¢|(?:x|bps?|p?pts?|pp|percent|cents?|(?:basis )?points?|[mb]illion|[mb]n?|mm)\b)"
_QUALIFIER = r"(?:approximately|approx\.?|about|at least|up to|up|down)"
_YEAR = r"(?:19|20)\d\d(?![.,]?\d)"
_SIGNS = r"[-+−–‑~≈<>≤≥( ]*+"
_NUMBER = rf"{_SIGNS}{_CURRENCY}?{_SIGNS}(?:\d[\d,]*+(?:\.\d++)?|\.\d++)[ )]*+{_UNIT}?\)?"
_FIGURE = re.compile(
    rf"(?!{_YEAR}(?! ?{_UNIT})|\(?\$?000)(?:{_QUALIFIER} )?{_NUMBER}"
    rf"(?: ?(?:[-‑–—±]|to|\+/-) ?{_NUMBER})?\**",
    re.IGNORECASE,
)
_NIL = re.compile(r"\$? ?[-–—]+ ?%?|n/?[am]|unchanged|no change", re.IGNORECASE)
_QUANTITY = re.compile(
    r"[$€£¥₹][ (]*+(?!000)\.?\d"
    rf"|\d(?<!['’]\d\d)(?<!\b20\d\d)[ )]*+{_UNIT}"  # Not the header "2026 % change".
    r"|(?<![\d.])(?<!exhibit )\d++(?:\.\d++(?!\.\d)|,\d{3}\b)"
    r"|\b(?:(?:single|double)[- ]digit|(?:low|mid|high)[- ](?:teens|\d0s)|flat\b|break-?even)"
    r"|^(?:similar to|in line with|consistent with|same as|above|below|slightly|modest)",
    re.IGNORECASE,
)
_PREFIX = re.compile(rf"[(~+]?{_CURRENCY} ?\(?|[(~≈+<>]|(?i:{_QUALIFIER})")
_SUFFIX = re.compile(rf"\)? ?{_UNIT}? ?\)?", re.IGNORECASE)
_NUMBER_START = re.compile(rf"[-+−–—~( ]*+(?:{_CURRENCY}|\.?\d|$)")
# The letters and the private-use characters are bullets in the Symbol and Wingdings fonts.
_BULLET = re.compile(r"[•·●○◦▪■□◆♦►▸➢✓§ŸØülno\ue000-\uf8ff]")
_LIST_NUMBER = re.compile(r"\(?(?:\d{1,2}|[a-z]|[ivx]{2,4})[.)]|\[\d{1,2}\]|[*†‡]+", re.IGNORECASE)
_DASHES = ("-", "‑", "−", "–", "—")
_CONNECTORS = ("to", "+/-", "±", *_DASHES)


@dataclass(slots=True)
class GridCell:
    """`left:right` is the cell's extent in the source's columns; `start:end` is in the text."""

    text: str
    left: int
    right: int
    row_span: int = 1
    is_header: bool = False
    start: int = 0
    end: int = 0


type Row = list[GridCell]


def check_cell_count(cell_count: int) -> None:
    if cell_count > MAX_TABLE_CELLS:
        raise LimitError(
            f"The tables exceed the limit of {MAX_TABLE_CELLS:,} cells. Split the file."
        )


@lru_cache(maxsize=4096)
def is_figure(text: str) -> bool:
    """Return whether `text` is one number or range, and not a year."""
    return len(text) <= MAX_CELL_CHARS and _FIGURE.fullmatch(text) is not None


def is_prose(text: str) -> bool:
    return len(text) > MAX_CELL_CHARS or (text.endswith((".", "!", "?")) and text.count(" ") > 4)


@lru_cache(maxsize=4096)
def is_value(text: str) -> bool:
    """Unlike a figure, a value may have words: "GAAP: $1.00 to $1.05", "mid-single digits"."""
    return is_figure(text) or bool(
        not is_prose(text) and (_NIL.fullmatch(text) or _QUANTITY.search(text))
    )


def is_data_row(row: Row) -> bool:
    texts = [cell.text for cell in row[1:]]
    return any(map(is_figure, texts)) or (
        any(map(is_value, texts))
        and not (is_prose(row[0].text) or is_value(row[0].text))
        and not any(map(_BULLET.fullmatch, texts))
    )


def find_percent_columns(first_row: dict[int, str]) -> set[int]:
    """Only the first row has the percent sign. `first_row` maps each column to its value."""
    columns = {column for column, text in first_row.items() if text.endswith("%")}
    return columns if len(columns) < sum(map(is_figure, first_row.values())) else set()


def get_list_prefix(text: str) -> str | None:
    """Return the text that precedes the next cell, if `text` is a bullet or a footnote's number."""
    if _BULLET.fullmatch(text) or text in _DASHES:  # A dash would read as a minus sign.
        return "• "
    return f"{text} " if _LIST_NUMBER.fullmatch(text) else None


def merge_fragments(row: Row) -> Row:
    """Join a currency sign, a unit, a parenthesis or a bullet to the cell that it belongs to."""
    merged: Row = []
    for cell in row:
        separator = _get_separator(merged[-1].text, cell.text) if merged else None
        if separator is not None:
            _extend_cell(merged[-1], cell, separator)
        elif len(merged) == 1 and _is_list_item(merged[0].text, cell.text):
            merged[0].text = get_list_prefix(merged[0].text) or ""
            _extend_cell(merged[0], cell, "")
        else:
            merged.append(cell)
    return merged


def _is_list_item(marker: str, text: str) -> bool:
    if _BULLET.fullmatch(marker):
        return True
    return bool(get_list_prefix(marker)) and not (
        is_figure(text) or _NIL.fullmatch(text) or _PREFIX.fullmatch(text)
    )


def _get_separator(previous: str, text: str) -> str | None:
    if len(previous) > MAX_CELL_CHARS:
        return None
    if _PREFIX.fullmatch(previous):
        is_fragment = _NUMBER_START.match(text) and text != previous
        return " " * previous[-1].isalpha() if is_fragment else None
    if previous[-1] in "$€£¥(" and _FIGURE.fullmatch(previous + text):  # up | $ | 5
        return ""
    if _SUFFIX.fullmatch(text):
        is_open = text[0] == ")" and previous.count("(") > previous.count(")")
        if is_open or is_figure(previous + text) or (text == "%" and _NIL.fullmatch(previous)):
            return " " if len(text) > 1 and text[0].isalpha() else ""
    return None


def merge_ranges(rows: list[Row]) -> None:
    """Join `5 | to | 7`, and `5 | - | 7` unless the dash stands for zero in a column of its own."""
    # A cell that starts or ends with the dash's column is a header or a value of that column.
    others = [cell for row in rows for cell in row if cell.text not in _CONNECTORS]
    lefts, rights = {cell.left for cell in others}, {cell.right for cell in others}
    has_header = not is_data_row(next(filter(None, rows), []))
    for row in rows:
        merged: Row = []
        for high in row:
            merged.append(high)
            if len(merged) < 3 or merged[-2].text not in _CONNECTORS:
                continue
            low, connector = merged[-3:-1]
            is_zero = connector.text in _DASHES and (
                connector.left in lefts
                or connector.right in rights
                or (connector.text == "—" and not has_header)
            )
            if not is_zero and is_figure(low.text) and is_figure(high.text):
                _extend_cell(low, connector, " ")
                _extend_cell(low, high, " ")
                del merged[-2:]
        row[:] = merged


def _extend_cell(cell: GridCell, following: GridCell, separator: str) -> None:
    cell.text += separator + following.text
    cell.right, cell.end = following.right, following.end
