"""Every numeral of a text, with its repaired span, value and unit."""

from itertools import pairwise

from . import patterns
from .amount import Amount, read_amount
from .grouping import read_grouped_amount
from .names import continues_name, is_name
from .numeral import Numeral
from .ranges import share_across_range
from .words import is_pronoun


def find_numerals(text: str) -> list[Numeral]:
    """The numerals in order. They never overlap.

    The spans follow Table 2 of the JRIRD paper: no final period and no leading hyphen; a whole
    run of digits, with its scale word; and both sides of a slash or colon.
    """
    amounts = _read_amounts(text)
    # The model reads only the scale that a numeral itself carries, as in the paper.
    written = [format(a.magnitude, "f") if a.scale > 1 else a.spelling for a in amounts]
    for low, high in pairwise(amounts):
        share_across_range(text, low, high)
    return [
        _build_numeral(amount, spelling) for amount, spelling in zip(amounts, written, strict=True)
    ]


def _read_amounts(text: str) -> list[Amount]:
    amounts: list[Amount] = []
    position = 0
    while match := patterns.NUMBER.search(text, position):
        min_start, position = position, match.end()
        if match.lastgroup == "skipped":
            continue
        amount = (
            match.lastgroup == "digits" and read_grouped_amount(text, match.start(), min_start)
        ) or read_amount(text, match, min_start)
        if amount.is_bare and is_pronoun(text, amount.start, amount.end):
            continue
        if is_name(text, amount) or (amounts and continues_name(text, amounts[-1], amount)):
            amount = Amount(*match.span(), *match.span(), None, match[0])
        amounts.append(amount)
        position = amount.right
    return amounts


def _build_numeral(amount: Amount, written: str) -> Numeral:
    value = amount.magnitude
    if value and amount.negative:
        value = value.copy_negate()
    return Numeral(amount.start, amount.end, amount.left, amount.right, written, value, amount.unit)
