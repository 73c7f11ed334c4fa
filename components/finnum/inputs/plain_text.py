"""Plain text files."""

import re

from ..documents.schema import Document
from .decoding import decode
from .edgar import is_submission, parse_submission
from .html import parse_html
from .tables.fixed_width import find_fixed_width_tables

_HTML_START = re.compile(r"\s*+(?:<\?xml[^>]*+>\s*+)?<(?:!doctype )?html\b", re.IGNORECASE)


def parse_plain_text(data: bytes) -> Document:
    text = decode(data)
    if is_submission(text):
        return parse_submission(text)
    if _HTML_START.match(text):  # Standard input, and a file without a suffix, count as text.
        return parse_html(data)
    return Document(text, tables=find_fixed_width_tables(text))
