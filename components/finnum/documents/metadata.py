"""The company, date and reporting period of a document, from its text or its file name."""

import re
from dataclasses import replace
from datetime import date, timedelta
from pathlib import PurePath

from ..errors import InputError
from .companies import find_company
from .dates import find_dates, parse_date
from .quarters import find_periods, format_quarter, parse_reporting_period
from .reporting_period import find_reporting_period
from .schema import Document, Metadata

_SEARCHED_CHARS = 30_000
_HEADER_CHARS = 6_000
_TYPICAL_REPORTING_DELAY = timedelta(days=30)
_PERIOD_END_BEFORE = re.compile(r"\bended(?: on)?\s$")
_DATELINE_BEFORE = re.compile(
    r"""(?: \A | [\n(|—–―] | [ -]- | \b(?:date|time|release|published)\ ?:
          | \b(?:call|release|transcript|today(?:\ is)?),?
        )\ ?(?:[a-z]+day,?\ )?\Z""",
    re.VERBOSE,
)
_DATELINE_AFTER = re.compile(r" ?(?:[-–—―/]|\.\.|\()")
_PREPOSITION_BEFORE = re.compile(
    r"\b(?:end(?:ed|ing)|of|on|at|by|to|from|through|until|since|and|effective|dated|payable)"
    r"(?:\s[a-z]+day,?)?\s$|/$"
)
_TICKER_IN_FILE_NAME = re.compile(
    r"^([A-Z]{1,5}(?:\.[A-C])?)[-_ ](?=\d|F?Q\d|FY)|^\d{4}-\w+-\d\d[-_ ]([A-Z]{1,5})\b"
)
_NOT_TICKERS = frozenset("CALL DOC DRAFT EX FILE FINAL FORM FY IMG PR Q SCAN".split())


def parse_overrides(company: str | None, reporting_period: str | None) -> Metadata:
    """Validate the values that a user gives, and return them in canonical form."""
    if company is not None and not (company.strip() and company.isprintable()):
        raise InputError(
            f"The company {company!r} is blank or has a non-printable character. "
            "Give a ticker or a name."
        )
    period = parse_reporting_period(reporting_period)
    if reporting_period is not None and not period:
        raise InputError(
            f"The reporting period {reporting_period!r} is not a quarter with its year. "
            "Give it as 'Q3 2025'; a full year is reported in Q4."
        )
    return Metadata(company and company.strip(), None, period)


def override_metadata(document: Document, overrides: Metadata) -> Document:
    fields = (new or old for new, old in zip(overrides, document.metadata, strict=True))
    return replace(document, metadata=Metadata(*fields))


def find_metadata(document: Document) -> Metadata:
    """Fill in each field that the parser left null: from the text, else from the file name."""
    if all(known := document.metadata):
        return known
    lines = document.text[:_SEARCHED_CHARS].lower().replace("’", "'").splitlines()
    text = "\n".join(filter(None, (" ".join(line.split()) for line in lines)))
    from_file_name = _parse_file_name(document.source or "")
    dateline, period_end = _find_header_dates(text[:_HEADER_CHARS])
    iso_date = known.date or (dateline.isoformat() if dateline else from_file_name.date)
    if iso_date and not period_end:
        period_end = date.fromisoformat(iso_date) - _TYPICAL_REPORTING_DELAY
    ticker, name = find_company(text)
    return Metadata(
        known.company or ticker or from_file_name.company or name,
        iso_date,
        known.reporting_period
        or find_reporting_period(text.replace("\n", " "), period_end)
        or from_file_name.reporting_period,
    )


def _find_header_dates(header: str) -> tuple[date | None, date | None]:
    """Return the document's own date, and the last day of the latest period that has ended."""
    datelines, period_ends = [], []
    for mention in find_dates(header):
        start = max(0, mention.start - 30)
        if _PERIOD_END_BEFORE.search(header, start, mention.start):
            period_ends.append(mention.date)
        elif not _PREPOSITION_BEFORE.search(header, start, mention.start) and (
            _DATELINE_BEFORE.search(header, start, mention.start)
            or _DATELINE_AFTER.match(header, mention.end)
        ):
            datelines.append(mention.date)
    # The dates in a table's column headers are no later than the end of the period.
    first_end = period_ends[0] if period_ends else date.min
    dateline = next((day for day in datelines if day > first_end), None)
    return dateline, max((end for end in period_ends if end < (dateline or date.max)), default=None)


def _parse_file_name(source: str) -> Metadata:
    name = PurePath(source).name
    words = re.sub(r"[_#\s]+", " ", name.lower())
    periods = {
        format_quarter(mention.quarter, mention.year)
        for mention in find_periods(words)
        if mention.is_quarter and mention.year
    }
    match = _TICKER_IN_FILE_NAME.match(name.rpartition("#")[2]) or _TICKER_IN_FILE_NAME.match(name)
    ticker = match[1] or match[2] if match else None
    return Metadata(
        None if ticker in _NOT_TICKERS else ticker,
        parse_date(name.replace("_", "-")),
        periods.pop() if len(periods) == 1 else None,
    )
