"""EDGAR submissions: an SGML header, then the filing and its exhibits as <DOCUMENT> elements."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from datetime import date
from typing import NamedTuple

from ..documents.schema import Document, Metadata
from .builder import Block, Preformatted, build_document
from .html_blocks import read_html_blocks
from .html_tree import check_tag_count
from .tables.fixed_width import find_fixed_width_tables

_FLAGS = re.IGNORECASE | re.MULTILINE
_SUBMISSION = re.compile(
    r"\s*+(?:-----BEGIN PRIVACY-ENHANCED|<(?:SEC-DOCUMENT|SEC-HEADER|SUBMISSION)>"
    r"|<DOCUMENT>\s*+<TYPE>)",
    _FLAGS,
)
_DOCUMENT_START = re.compile(r"<DOCUMENT>\s*+<TYPE>(?P<type>[^\n<]*+)(?s:.{0,1000}?)<TEXT>", _FLAGS)
_DOCUMENT_END = re.compile(r"</TEXT>\s*+(?:</DOCUMENT>|\Z)", _FLAGS)
_SKIPPED_TYPE = re.compile(r"EX-10[01]\.[A-Z]|(?:GRAPHIC|ZIP|EXCEL|PDF|XML|JSON)\b", _FLAGS)
_BINARY = re.compile(r"\s*+(?:<PDF>|<XML>|begin [0-7]{3} )", _FLAGS)
_HTML_TAG = re.compile(r"<(?:html|body|div|p|font|td|br|pre)[\s>]", _FLAGS)
_COMPANY = re.compile(r"COMPANY CONFORMED NAME:[ \t]*+(.*\S)", _FLAGS)
_DATE = re.compile(r"^(?:FILED AS OF DATE|CONFORMED PERIOD OF REPORT):[ \t]*+(\d{8})\b", _FLAGS)
_LISTING = re.compile(r"\b(?:nyse|nasdaq|amex|otc\w*|ticker|symbol)\b", _FLAGS)


class _Part(NamedTuple):
    start: int
    text: str
    is_html: bool


def is_submission(text: str) -> bool:
    return bool(_SUBMISSION.match(text) and _DOCUMENT_START.search(text))


def parse_submission(text: str) -> Document:
    parts = list(_find_parts(text))
    if any(part.is_html for part in parts):
        check_tag_count(sum(part.text.count("<") for part in parts))
        document = build_document(block for part in parts for block in _read_blocks(part))
    else:
        blanked = _blank_markup(parts)
        document = Document(blanked, tables=find_fixed_width_tables(blanked))
    return replace(
        document, metadata=_read_header(_DOCUMENT_START.split(text, 1)[0], document.text)
    )


def _find_parts(text: str) -> Iterator[_Part]:
    """Skip uuencoded files, and XBRL with the report pages that are generated from it."""
    end = 0
    while match := _DOCUMENT_START.search(text, end):
        end_match = _DOCUMENT_END.search(text, match.end())
        end = end_match.start() if end_match else len(text)
        if not (_SKIPPED_TYPE.match(match["type"]) or _BINARY.match(text, match.end())):
            content = text[match.end() : end]
            yield _Part(match.end(), content, _HTML_TAG.search(content) is not None)


def _read_blocks(part: _Part) -> list[Block]:
    return read_html_blocks(part.text) if part.is_html else [Preformatted(part.text)]


def _blank_markup(parts: list[_Part]) -> str:
    """Replace what precedes each part with line ends, so that offsets still refer to the file."""
    pieces, end = [], 0
    for part in parts:
        pieces += ["\n" * (part.start - end), part.text]
        end = part.start + len(part.text)
    return "".join(pieces)


def _read_header(header: str, text: str) -> Metadata:
    """Return only what `text` cannot improve on.

    A ticker is preferred to the name, and a release can be days older than its filing.
    """
    companies = set(_COMPANY.findall(header))
    company = companies.pop() if len(companies) == 1 and not _LISTING.search(text) else None
    match _DATE.findall(header):
        case [event_date, filing_date] if event_date == filing_date:
            with suppress(ValueError):
                return Metadata(company, date.fromisoformat(filing_date).isoformat())
    return Metadata(company)
