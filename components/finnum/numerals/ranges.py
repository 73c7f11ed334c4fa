"""Sharing a scale, unit or sign between the two ends of a range."""

import re

from . import patterns
from .amount import Amount, search_before
from .currencies import CURRENCIES
from .lexicon import COUNTER_WORDS

LINK = re.compile(
    r"\s{0,4}(?:(?P<to>-?to-?|through|--|[-‐‑–—−~])|(?P<and>and)|(?P<or>or))\s{0,4}"
    r"(?:(?:about|approximately|around|roughly|up|down|plus)\s{1,4})?",
    re.IGNORECASE,
)
BETWEEN = re.compile(
    r"\b(?:between|range\s+of)\s+(?:(?:about|approximately|around|roughly|up|down)\s+)?\Z",
    re.IGNORECASE,
)
_RESPECTIVELY = re.compile(r",?\s{1,4}respectively", re.IGNORECASE)
_PER = re.compile(r"\s{0,4}(?:per\b|a share|/)", re.IGNORECASE)


def share_across_range(text: str, low: Amount, high: Amount) -> None:
    """Complete `$1.2 to $1.4 billion` or `$40-50M`; leave `12% to $845 million` alone."""
    if low.number is None or high.number is None or high.left - low.right > 30:
        return
    first, second = float(low.number), float(high.number)
    has_dash = high.sign in ("-", "–") or text.startswith("− ", high.left)
    if has_dash and not low.sign and text[low.right : high.left].isspace():
        # `5% -7%` is a range with a stray space; `5% -3%` is a row of a table.
        if second <= first or low.unit not in (None, high.unit or low.unit) or low.is_year:
            return
        high.sign, high.negative, high.left = "", False, high.left + 1
    link = LINK.fullmatch(text, low.right, high.left)
    if not link:
        return
    if link["and"] and not (
        search_before(BETWEEN, text, low.left, 32) or _RESPECTIVELY.match(text, high.right)
    ):
        return
    if not link["or"]:  # `C$410 million or $300 million` is a conversion.
        _share_dollar(text, low, high)
    if low.unit and high.unit and low.unit != high.unit:
        return
    if link["or"] and (low.unit or not first < second <= 2 * first):
        return
    if low.is_bare and (low.is_year or _counts_pages_or_days(text, low)):
        return
    _share_leftwards(low, high, first, second)
    _share_rightwards(text, low, high, first, second)
    if low.sign == "negative" and not high.sign and first < second and low.unit == high.unit:
        high.negative = True  # Speakers mean -2% to -3% by "negative 2% to 3%".


def _share_dollar(text: str, low: Amount, high: Amount) -> None:
    """A bare `$` is the dollar of the other end: `C$410 million to $430 million`."""
    for amount, other in ((high, low), (low, high)):
        is_bare_dollar = text[amount.left : amount.start].strip("(-−– ") == "$"
        if (
            is_bare_dollar
            and amount.unit == "USD"
            and other.unit in CURRENCIES
            and "$" in text[other.left : other.start]
            and text[amount.end : amount.right].strip(")") == ""
        ):
            amount.unit = other.unit


def _counts_pages_or_days(text: str, amount: Amount) -> bool:
    previous = search_before(patterns.PREVIOUS_WORD, text, amount.left)
    word = previous["word"].lower() if previous and "." not in previous[0] else ""
    # "This quarter 5 to 7 percent" opens a range, unlike "slide 5 to 7 percent".
    return word in COUNTER_WORDS - {"year", "quarter", "month", "week", "day"}


def _share_leftwards(low: Amount, high: Amount, first: float, second: float) -> None:
    if low.scale == 1 and high.scale != 1:
        # Not in `up 20% to 495 million` or `$0.95 to 99 cents`.
        if low.unit and (low.unit not in CURRENCIES or high.scale < 1):
            return
        if first == 0 or first / 2 <= second <= first * 50:
            low.scale = high.scale
        elif high.scale >= 10**9 and 100 <= first < 1000 and second < 3:  # $900 to $1.1 billion
            low.scale = high.scale // 1000
        else:
            return
    elif low.scale == 1 and not (first == 0 or low.sign or first / 5 <= second):
        return
    if low.unit is None and (low.scale != 1 or high.scale == 1):
        low.unit = high.unit


def _share_rightwards(text: str, low: Amount, high: Amount, first: float, second: float) -> None:
    if low.unit not in CURRENCIES:
        return
    if high.unit is None and not high.is_year and (low.scale == 1) == (high.scale == 1):
        if not patterns.PLURAL_NEXT.match(text, high.right) or text[low.right] in "-–":
            high.unit = low.unit
    elif high.unit and high.scale == 1 < low.scale and not _PER.match(text, high.right):
        high.scale = low.scale if first < second <= 1.5 * first else 1  # $1.2 billion to $1.4
