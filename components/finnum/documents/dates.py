"""Calendar dates in a field's value and in text."""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import date
from typing import NamedTuple

_MONTH_ABBREVIATIONS = "jan feb mar apr may jun jul aug sep oct nov dec".split()
MONTH = r"""(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?
    |sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)"""
_YEAR = r"(?:19|20)\d\d"
_DAY = r"\d\d?(?:st|nd|rd|th)?"
_DATE = re.compile(
    rf"""(?:(?<![a-z\d])|(?<=call))(?:  # Scraped headings lose the space after "Earnings Call".
        {MONTH} \.?[\s-]* {_DAY} (?:\s*,\s*|[\s-]+) {_YEAR}
      | {_DAY} (?:\s+of)? [\s-]* {MONTH} [.,]?[\s-]* {_YEAR}
      | {_YEAR} [\s-] {MONTH} [\s-] \d\d?
      | {_YEAR} (?P<iso>[-/.]) \d\d? (?P=iso) \d\d?
      | \d\d? (?P<local>[-/.]) \d\d? (?P=local) {_YEAR}
      | {_YEAR} [01]\d [0-3]\d
    )(?!\d)""",
    re.VERBOSE | re.ASCII,
)


class DateMention(NamedTuple):
    start: int
    end: int
    date: date


def parse_date(value: object) -> str | None:
    """Return the ISO date of a field's value: a date, a timestamp, or a string with one date.

    Return None for any other value, and for an ambiguous date such as 01/02/2024.
    """
    dates = {mention.date for mention in find_dates(" ".join(str(value).lower().split()))}
    return dates.pop().isoformat() if len(dates) == 1 else None


def find_dates(text: str) -> Iterator[DateMention]:
    """Yield the valid, unambiguous dates in lower-case `text`."""
    for match in _DATE.finditer(text):
        if len(candidates := _list_candidates(match[0])) == 1:
            yield DateMention(*match.span(), candidates.pop())


def _list_candidates(written: str) -> set[date]:
    """Return each valid date that `written` can mean."""
    numbers = [int(digits) for digits in re.findall(r"\d+", written)]
    if len(written) == 8 and written.isdecimal():
        orders = [(int(written[:4]), int(written[4:6]), int(written[6:]))]
    elif month := re.search("|".join(_MONTH_ABBREVIATIONS), written):
        orders = [(max(numbers), _MONTH_ABBREVIATIONS.index(month[0]) + 1, min(numbers))]
    elif numbers[0] > 99:
        orders = [(numbers[0], numbers[1], numbers[2])]
    else:
        orders = [(numbers[2], numbers[0], numbers[1]), (numbers[2], numbers[1], numbers[0])]
    candidates = set()
    for order in orders:
        with suppress(ValueError):
            candidates.add(date(*order))
    return candidates
