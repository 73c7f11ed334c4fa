"""Which of the quarters that a call or press release mentions is the one that it reports on."""

import re
from collections import Counter
from collections.abc import Iterable
from datetime import date, timedelta
from itertools import islice, takewhile
from typing import Literal

from .dates import find_dates
from .quarters import PeriodMention, find_periods, format_quarter

type Usage = Literal["forecast", "comparison", "report"]

_TITLE_CHARS = 8_000
_SUBTITLE_CHARS = 600
_CONTEXT_CHARS = 90
_QUARTER_DAYS = 365.25 / 4
_MENTION_COUNT = 300
_MIN_QUARTER_VOTES = 4
_MIN_YEAR_VOTES = 2
_MIN_VOTE_SHARE = 0.7

_ARTICLES = r"(?:\ (?:the|our|its|their|a|of|in|for|same))*"
_EVENT_AFTER = re.compile(
    r"(?: (?!(?:the|our|this|will|was|is) )[^ ]*[^ .;:]){0,5}?"
    r" (?:call|webcast|(?:tele|earnings |results )conference|earnings release)\b"
)
_RESULTS_AFTER = re.compile(
    r"""(?:\ (?:financial|operating|operational|and|&|unaudited|consolidated|fiscal))*
        \ (?:earnings(?!\ per)|results?|highlights)\b""",
    re.VERBOSE,
)
_HEADLINE_BEFORE = re.compile(
    r"""\b(?: (?:reports|announces|today\ (?:reported|announced))(?:\ [a-z,-]+){0,8}
            | (?:welcome(?:\ \w+){0,2}\ to|for\ joining)
              (?:\ [^ ]*[^ .;]|\ (?:inc|corp|ltd|co)\.){0,7}
            | (?:quarter|period):
        )\ $""",
    re.VERBOSE,
)
_RESULTS_BEFORE = re.compile(rf"\b(?:results|call|webinar|presentation)\ for{_ARTICLES}\ $")
_REFERENCE_BEFORE = re.compile(
    r"\b(?:on|in|during|at|until|with|when we \w+)\b(?: (?:the|our|its|last))* $"
)
_QUARTER_END = re.compile(
    r"(?:results|call) for (?:[a-z]+ ){1,2}(?:quarter|three)[a-z -]{0,30} ended (.{9,20})"
)
_YEAR_END = re.compile(r"year end(?:ed|ing) (.{9,20})")
_FORECAST_BEFORE = re.compile(
    r"""\b(?: guidance|outlook|forecasts?|expect\w*|anticipat\w+|guid(?:es?|ing)|rais(?:es|ing)
            | lowers|reaffirm\w*|updates|provides|projections?|(?:ahead|forward)\ to
            | date\ (?:of|for)|(?:will|to)\ (?:report|announce|release|publish|post)
        )(?:\ (?!(?:reports|announces|on|with|after|following(?!\ results))\b)[a-z-]+){0,10}\ $""",
    re.VERBOSE,
)
_FORECAST_AFTER = re.compile(
    r"""(?:\ (?!results|earnings\ (?:call|conference)|and\b)[a-z-]+){0,3}?
        \ (?:guidance|outlook|forecast|targets?|expectations|dividend)\b
      | \ ending\b | ,?\ (?:we|the\ company)\ (?:[a-z]+\ ){0,2}(?:expect|anticipat|project)""",
    re.VERBOSE,
)
_COMPARISON_BEFORE = re.compile(
    rf"""\b(?: (?:compar\w+\ (?:to|with)|versus|vs\.?|from(?=\ [$\d]))(?:[^.;]|\.\d)*
             | (?:(?<!results\ )(?<!highlights\ )from|over|than|since|against|relative\ to
                 |(?:last|prior|previous)[ -]year(?:'s)?|year[ -]ago){_ARTICLES}\s
        )$""",
    re.VERBOSE,
)


def find_reporting_period(text: str, period_end: date | None) -> str | None:
    """Return the quarter that lower-case `text` reports on, or None if it is uncertain.

    `period_end` is the approximate last day of that quarter. It can supply a missing year.
    """
    title = _find_title(text)
    quarter = title.quarter if title else _compute_quarter(text)
    year = (title.year if title else None) or _compute_fiscal_year(quarter, period_end)
    if not year:
        usages = {mention: _classify_usage(text, mention) for mention in _find_mentions(text)}
        quarter = quarter or _infer_quarter(usages)
        year = _compute_fiscal_year(quarter, period_end) or _infer_year(usages, quarter)
    return format_quarter(quarter, year) if quarter and year else None


def _find_mentions(text: str) -> Iterable[PeriodMention]:
    return islice(find_periods(text), _MENTION_COUNT)


def _find_title(text: str) -> PeriodMention | None:
    """Return the period of the headline or the welcome, or a nearby repetition with its year."""
    title: PeriodMention | None = None
    earlier: list[PeriodMention] = []
    for mention in takewhile(lambda m: m.start < _TITLE_CHARS, _find_mentions(text)):
        if title and mention.start - title.end > _SUBTITLE_CHARS:
            break
        if _classify_usage(text, mention) != "report":
            continue
        if _is_title(text, mention, earlier):
            # "Fiscal 2024 results for its second quarter" is no full-year release.
            if not title or (mention.is_quarter and not title.is_quarter):
                title = mention
            if mention.is_quarter and mention.quarter == title.quarter and mention.year:
                return mention
        if mention.is_quarter:
            earlier.append(mention)
    return title


def _is_title(text: str, mention: PeriodMention, earlier: list[PeriodMention]) -> bool:
    before = _get_text_before(text, mention)
    in_headline = _HEADLINE_BEFORE.search(before)
    names_event = _EVENT_AFTER.match(text, mention.end)
    names_results = _RESULTS_AFTER.match(text, mention.end) or _RESULTS_BEFORE.search(before)
    if _REFERENCE_BEFORE.search(before) and not (in_headline and (names_event or names_results)):
        return False
    if not mention.is_quarter:
        # "March quarter 2021 earnings call" and "fiscal 2021 investor day" name no full year.
        is_call = text.startswith(" conference call", mention.end)
        if before.endswith("quarter ") or not (is_call or names_results):
            return False
        if text[mention.start : mention.end].isdecimal():
            return bool(in_headline and names_results) and "quarter" not in before
    if in_headline or names_event:
        return True
    # The body of a document also mentions the results of other periods.
    return bool(names_results) and all(
        other.quarter == mention.quarter and (other.year or 0) <= (mention.year or date.max.year)
        for other in earlier
    )


def _get_text_before(text: str, mention: PeriodMention) -> str:
    return text[max(0, mention.start - _CONTEXT_CHARS) : mention.start]


def _classify_usage(text: str, mention: PeriodMention) -> Usage:
    before = _get_text_before(text, mention)
    if _FORECAST_AFTER.match(text, mention.end) or _FORECAST_BEFORE.search(before):
        return "forecast"
    return "comparison" if _COMPARISON_BEFORE.search(before) else "report"


def _compute_quarter(text: str) -> int | None:
    """Number "the quarter ended March 31, 2020" by the end of a fiscal year that `text` states."""
    matches = _QUARTER_END.search(text, 0, _TITLE_CHARS), _YEAR_END.search(text)
    ends = [mention.date for match in matches if match for mention in find_dates(match[1])]
    if len(ends) != 2:
        return None
    return (round((ends[0] - ends[1]).days / _QUARTER_DAYS) - 1) % 4 + 1


def _compute_fiscal_year(quarter: int | None, period_end: date | None) -> int | None:
    """Companies name a year that ends in January to April after either calendar year."""
    if not quarter or not period_end:
        return None
    # A 52- or 53-week quarter can end in the first days of the next month.
    last_month = period_end - timedelta(days=15)
    year_count, month_index = divmod(last_month.month - 1 + 3 * (4 - quarter), 12)
    return last_month.year + year_count if month_index >= 4 else None


def _infer_quarter(usages: dict[PeriodMention, Usage]) -> int | None:
    votes = (m.quarter for m, usage in usages.items() if m.is_quarter and usage == "report")
    return _find_majority(votes, _MIN_QUARTER_VOTES)


def _infer_year(usages: dict[PeriodMention, Usage], quarter: int | None) -> int | None:
    """Each mention of `quarter`, and each forecast, votes for the year that it implies."""
    if not quarter:
        return None
    votes = []
    reported_years = {
        mention.year
        for mention, usage in usages.items()
        if mention.is_quarter and mention.quarter == quarter and usage == "report"
    }
    for mention, usage in usages.items():
        if mention.year and usage == "forecast":
            # A Q3 call can give the outlook for either this year or the next.
            if mention.is_quarter or quarter != 3:
                votes.append(mention.year - (mention.quarter <= quarter))
        elif mention.year and mention.is_quarter and mention.quarter == quarter:
            is_year_ago = usage == "comparison" or mention.year + 1 in reported_years
            votes.append(mention.year + is_year_ago)
    return _find_majority(votes, _MIN_YEAR_VOTES)


def _find_majority(votes: Iterable[int], min_count: int) -> int | None:
    counts = Counter(votes)
    threshold = max(min_count, _MIN_VOTE_SHARE * counts.total())
    return next((value for value, count in counts.items() if count >= threshold), None)
