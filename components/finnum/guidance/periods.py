"""The period that a figure is for."""

import re
from typing import NamedTuple

from .cues import one_of, pattern
from .figures import Figure

_NUMBERS = {
    **dict.fromkeys(["first", "1st", "one", "front"], 1),
    **dict.fromkeys(["second", "2nd", "two", "back"], 2),
    **dict.fromkeys(["third", "3rd", "three"], 3),
    **dict.fromkeys(["fourth", "4th", "four", "final"], 4),
}
_ORDINAL = one_of("first, 1st, front, second, 2nd, back, third, 3rd, fourth, 4th, final")
_FISCAL = one_of("(?:full[- ])?(?:fiscal|calendar)(?:[- ]year)?, full[- ]year(?: fiscal)?, fy, cy")
_NO_AMOUNT = r"(?![\d%]|\.\d| (?:million|billion|percent|basis))"
_YEAR = rf"(?:20\d\d|'\d\d){_NO_AMOUNT}"
_ANY_YEAR = rf"(?:{_YEAR}|[1-4]\d{_NO_AMOUNT}(?! to\b))"
_OF_YEAR = rf"(?:(?: of| in)?(?: the| our)? ?(?:{_FISCAL} ?{_ANY_YEAR}|{_YEAR}))?"
_QUARTER = one_of(
    rf"""{_ORDINAL}[- ](?:fiscal |calendar )?quarter, quarter (?:[1-4]|one|two|three|four)\b,
    f?q[1-4](?:\d\d\b)?, f?[1-4]q(?:\d\d\b)?"""
)
_HALF = one_of(rf"{_ORDINAL}[- ]half, h[12]\b, [12]h(?:\d\d\b)?")
_WHICH = one_of(
    """next, this, current, coming, upcoming, the, january, february, march, april, may, june,
    july, august, september, october, november, december"""
)
_SOME_YEAR = one_of(
    r"""full[- ](?:fiscal )?year, fiscal[- ]year, year[- ]end, fy,
    (?:this|next|the|current|coming|entire|whole|total) (?:fiscal |calendar )?year
    (?![- ](?:(?:over|on)[- ]year|ago|to[- ]date)),
    annual(?! (?:recurring|growth|run|rate|basis|meeting))"""
)
_OPEN_ENDED = one_of(
    r"""(?:long|longer|medium|mid)[- ](?:term|range|run), over time,
    (?:next|coming) (?:[\w-]+ ){1,3}(?:years|months),
    (?:\d+|three|five)[- ]year(?= (?:plan|target|goal|period|outlook|capital))"""
)
_PERIOD = pattern(
    rf"""(?<![\w$.])(?=[\w'])(?:
    (?:(?:{_FISCAL} ?)?{_YEAR} )?(?:fiscal )?
    (?:(?P<quarter>{_QUARTER})|(?P<half>{_HALF}))(?:'s)?{_OF_YEAR}
    |(?P<unnamed>{_WHICH} (?:fiscal )?quarter|quarterly(?! dividend))\b
    |{_FISCAL}(?: of)? ?{_ANY_YEAR}|(?:year )?{_YEAR}(?: (?:full|fiscal)[- ]year)?
    |{_SOME_YEAR}\b(?!(?: of)? ?{_YEAR})
    |(?P<open>{_OPEN_ENDED})\b)"""
)
#: A cheap test that spares most sentences the pattern above.
_MAY_HOLD_PERIOD = re.compile(r"\d|year|quarter|half|annual|fy|term|long|time|months")
_COMPARING = one_of(
    r"""versus, vs\.?, compared (?:to|with), relative to, from, over, than, above, below, against,
    with, since, last, prior, off(?: of)?, after, following, given, strong, record, than-expected,
    similar to, up on"""
)
_COMPARED = pattern(
    rf"""\b{_COMPARING}
    (?: (?:the|our|a|that|of|in|levels?|same|adjusted|comparable|(?:last|prior)[- ]year's))* $"""
)
_REPORTED = pattern(
    r"""(?:'s)? (?:\w+ )?(?:results?|(?:out)?performance|beat|levels?|actuals?|base(?:line)?|call)\b
    | (?:of )?(?:last|prior) year"""
)
_INTRODUCED = pattern(
    r"\b(?:for|in|during|by|through)(?: (?:the|our|all of|the (?:rest|remainder|end) of))* $"
)
_REASON = r"which|as|including|reflect\w+|driven|due|given|because"
_NEW_CLAUSE = pattern(
    rf"[;:]|\b(?:{_REASON}|and|but|while|with|representing|based|assum\w+|up|down)\b"
)
_ASIDE = pattern(rf"\b(?:{_REASON})\b")


class Period(NamedTuple):
    start: int
    end: int
    name: str | None  # None for "the long term", which still keeps a lead-in from applying.


def find_periods(text: str) -> list[Period]:
    """The periods that a statement speaks of, less those that it only compares with."""
    if not _MAY_HOLD_PERIOD.search(text):
        return []
    return [
        Period(*match.span(), _name(match))
        for match in _PERIOD.finditer(text)
        if match["open"]
        or not (
            _COMPARED.search(text, max(0, match.start() - 50), match.start())
            or _REPORTED.match(text, match.end())
        )
    ]


def _name(match: re.Match[str]) -> str | None:
    if match["open"]:
        return None
    if match["unnamed"]:
        return "Q"
    digits = re.search(r"20\d\d|(?<=[qhy' r])\d\d\b|(?<=q[1-4])\d\d\b", match[0])
    year = f"20{digits[0][-2:]}" if digits else ""
    part = match["quarter"] or match["half"]
    if not part:
        return f"FY{year}"
    named = next((_NUMBERS[word] for word in re.split("[- ]", part) if word in _NUMBERS), None)
    number = named or int(re.findall("[1-4]", part)[0])
    return (f"Q{number} {year}" if match["quarter"] else f"H{min(number, 2)} {year}").strip()


def period_of(text: str, periods: list[Period], figure: Figure) -> Period | None:
    """The period just after the figure, else the last before it, else a later one."""
    later = [(p, text[figure.right : p.start]) for p in periods if p.start >= figure.right]
    for period, between in later[:1]:
        is_its_own = len(between) < min(60, len(figure.after)) and not _NEW_CLAUSE.search(between)
        is_adverb = len(between) < 22 or text.startswith(("this", "next"), period.start)
        if is_its_own and (is_adverb or _INTRODUCED.search(between)):
            return _most_exact(period, periods)
    if earlier := [period for period in periods if period.end <= figure.left]:
        return _most_exact(earlier[-1], earlier)
    return next(
        (p for p, between in later if _INTRODUCED.search(between) and not _ASIDE.search(between)),
        None,
    )


def _most_exact(period: Period, periods: list[Period]) -> Period:
    """In "for 2024, our full-year revenue", the full year is 2024."""
    names = {
        p.name
        for p in periods
        if period.name and p.name and p.name != period.name and p.name.startswith(period.name)
    }
    return period._replace(name=names.pop()) if len(names) == 1 else period
