"""Digits grouped by apostrophes or spaces (`1’250`, `1 250`), as opposed to adjacent numbers."""

import re

from . import patterns
from .amount import Amount, read_amount, search_before
from .currencies import CURRENCIES
from .lexicon import COUNTER_WORDS, NAME_WORDS
from .ranges import LINK

_NO_BREAK_SPACE = "\u00a0"
_LABEL_WORDS = (COUNTER_WORDS | NAME_WORDS) - {"year", "quarter", "month", "week", "day"}
_PROSE_NEXT = re.compile(r"[^\S\n\t][^\W\d]|[.,;](?!\d)")
_CELL_END = re.compile(r"\u00a0(?![a-z])")


def read_grouped_amount(text: str, start: int, min_start: int) -> Amount | None:
    """Return the amount at `start` if its groups of digits are one number, else None."""
    if not (match := patterns.GROUPED_NUMBER.match(text, start)):
        return None
    amount = read_amount(text, match, min_start)
    separator, before = match["separator"], text[start - 1 : start]
    has_prefix = amount.left < start and amount.unit in CURRENCIES
    if before.isalpha() and not has_prefix:  # Q4 250 million
        return None
    if separator not in (" ", _NO_BREAK_SPACE):  # The others never separate words or columns.
        return amount
    if not has_prefix and _is_label_or_cell(text, amount, separator):
        return None
    if separator + "0" in match[0] or _opens_grouped_range(text, amount):
        return amount
    is_prose = bool(_PROSE_NEXT.match(text, amount.right))
    first_group_length = match.start("separator") - start
    # Where a no-break space is also next to the number, it separates words or cells.
    is_padded = before == _NO_BREAK_SPACE or _CELL_END.match(text, amount.end)
    if separator == _NO_BREAK_SPACE and (has_prefix or not is_padded):
        return amount if is_prose or amount.scale > 1 or first_group_length < 3 else None
    # Dollars are rarely written with spaces, and a speaker's `$300 390 million` is a range.
    if amount.unit in CURRENCIES and amount.unit != "USD":
        return amount if is_prose or amount.scale > 1 else None
    is_value = (
        amount.unit == "USD"
        or before in ("-", "–")
        or search_before(patterns.VALUE_EXPECTED, text, amount.left)
    )
    return amount if is_value and amount.scale > 1 and first_group_length == 1 else None


def _is_label_or_cell(text: str, amount: Amount, separator: str) -> bool:
    """Match `March 31 250 stores`, `12 100%`, and the end of the row `5 120 135`."""
    word = search_before(patterns.PREVIOUS_WORD, text, amount.start)
    preceding = text[max(0, amount.start - 3) : amount.start]
    return bool(
        (word and "." not in word[0] and word["word"].lower() in _LABEL_WORDS)
        or amount.unit == "percent"
        or (preceding.endswith(separator) and preceding[-2:-1].isdigit())
    )


def _opens_grouped_range(text: str, amount: Amount) -> bool:
    """Match `1 100 to 1 250 million`."""
    link = LINK.match(text, amount.right)
    high = link and patterns.GROUPED_NUMBER.match(text, link.end())
    return bool(high and read_amount(text, high, high.start()).scale > 1)
