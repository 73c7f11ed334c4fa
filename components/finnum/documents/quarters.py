"""The grammar of fiscal quarters and years, in a field's value and in text."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from .dates import MONTH

_QUARTER_NUMBERS = {1: "first|one|1", 2: "second|two|2", 3: "third|three|3", 4: "fourth|four|4"}
_QUARTER = r"""(?:fiscal\ )?(?:
    (?:first|second|third|fourth|1st|2nd|3rd|4th) [ -]? (?:fiscal[ -])? (?:quarter|qtr)
  | f?q[1-4] | f?[1-4]q | quarter\ (?:[1-4]|one|two|three|four)\b)"""
_YEAR_TO_DATE = r"""(?:first[ -]half(?:[ -]year)? | half[ -]year | h1 | 1h
  | (?:first\ )?(?:six|nine)[ -]months?)"""
_FISCAL = r"(?:(?:fiscal|financial)(?:[ -]year)?|fy)"
_FULL_YEAR = (
    rf"(?:(?:{_FISCAL}\ )?(?:full[ -](?:fiscal\ )?year|year[ -]end(?!ed|ing))|annual(?=\ results))"
)
_DIGITS = r"(?:19|20)\d\d"
_RANGE_END = r"(?:[-–/](?:20)?\d\d)?"
_NOT_AMOUNT_OR_DATE = r"(?![\d%]|[-./,]\d|\ (?:[mb]illion|percent))"
_MARKED_YEAR = rf"(?:{_FISCAL}(?:\ of)?[ -]?'?|')(?:{_DIGITS}|\d\d){_RANGE_END}"
_YEAR = rf"(?:{_MARKED_YEAR}|{_DIGITS}{_RANGE_END}){_NOT_AMOUNT_OR_DATE}"
_SHORT_YEAR = rf"(?:(?<=[q1-4h])\d\d{_NOT_AMOUNT_OR_DATE}|\d\d(?=$|\ earnings|\ results))"
# A year precedes or follows its period: "2025 third quarter", "Q4 and full year of fiscal 2025".
# The first lookahead skips most words quickly.
_MENTION = re.compile(
    rf"""\b(?=[\dfqsthnay])(?<![$.,])(?:
        (?:(?P<leading_year>{_YEAR})[ -]?)?
        (?: (?P<quarter>{_QUARTER})
            (?:,?\ (?:and|&)\ (?:the\ )?
               (?: {_FULL_YEAR} | {_YEAR_TO_DATE} | year[ -]to[ -]date | (?:{_FISCAL}|year)\b
                 | (?={_YEAR})))?
          | (?P<year_to_date>{_YEAR_TO_DATE})
          | {_FULL_YEAR})
        (?: (?:\ (?:of|for)(?:\ (?:the|our|its))?)? (?:,\ |[ .-])?
            (?P<year>{_YEAR}|{_SHORT_YEAR}))?
      | (?P<only_year>{_YEAR})
      | (?:{_FISCAL}\ )?year(?=\ ended) | fiscal[ -]year
    )(?![a-z\d])""",
    re.VERBOSE | re.ASCII,
)
_START_OF_DATE = re.compile(rf"\b{MONTH}\.?(?:\ \d\d?(?:st|nd|rd|th)?)?,?\ $", re.VERBOSE)


class PeriodMention(NamedTuple):
    """`quarter` is the period's last: 2 for a first half, 4 for a year."""

    start: int
    end: int
    quarter: int
    year: int | None
    is_quarter: bool


def parse_reporting_period(value: object, year: object = None) -> str | None:
    """Return a field's quarter as `Q3 2025`, or None unless it names a quarter and a year.

    `value` is a period ("3Q25", "2025Q3", "FY25 Q3"), or a quarter (3, "Q3") of `year`.
    """
    quarter_text, year_text = (
        " ".join(re.sub(r"_|(?<!\d\d)/|/(?!\d)|\.0$", " ", str(part).lower()).split())
        for part in (value, year)
    )
    quarter_text = f"q{quarter_text}" if len(quarter_text) == 1 else quarter_text
    for text in (quarter_text, f"{quarter_text} {year_text}"):
        match next(find_periods(text), None):
            case PeriodMention(0, end, quarter, int(fiscal_year), True) if end == len(text):
                return format_quarter(quarter, fiscal_year)
    return None


def format_quarter(quarter: int, year: int) -> str:
    return f"Q{quarter} {year}"


def find_periods(text: str) -> Iterator[PeriodMention]:
    """Yield the quarters, half years and years in lower-case `text` with single spaces."""
    for match in _MENTION.finditer(text):
        year = match["leading_year"] or match["only_year"]
        # The year of "February 1, 2025 Fourth Quarter Results" is not the quarter's.
        if year and _START_OF_DATE.search(text, max(0, match.start() - 20), match.start()):
            if match["only_year"]:
                continue
            year = None
        if words := match["year_to_date"]:
            quarter = 3 if "nine" in words else 2
        else:
            words = match["quarter"] or "4"
            quarter = next(n for n, names in _QUARTER_NUMBERS.items() if re.search(names, words))
        year = match["year"] or year
        yield PeriodMention(
            *match.span(), quarter, _parse_year(year) if year else None, bool(match["quarter"])
        )


def _parse_year(words: str) -> int | None:
    """A fiscal year such as 2025-26 is named after the year in which it ends."""
    years = [
        int(digits) + (0 if len(digits) == 4 else 1900 if digits >= "80" else 2000)
        for digits in re.findall(r"\d+", words)
    ]
    return years[-1] if len(years) == 1 or years[1] == years[0] + 1 else None
