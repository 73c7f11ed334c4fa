"""HTML files."""

import re

from ..documents.schema import Document
from .builder import build_document
from .decoding import decode, unify_line_ends
from .edgar import is_submission, parse_submission
from .html_blocks import read_html_blocks
from .html_tree import check_tag_count

# `decode` tells these apart itself. Browsers read ASCII and Latin-1 as Windows-1252.
_DEFAULT_CHARSET = re.compile(r"utf.*|unicode.*|.*ascii|.*1252|.*8859[-_]1|latin-?1")


def parse_html(data: bytes) -> Document:
    check_tag_count(data.count(b"<"))  # Before decoding, which copies the data.
    source = _decode_html(data)
    if is_submission(source):
        return parse_submission(source)
    return build_document(read_html_blocks(source))


def _decode_html(data: bytes) -> str:
    from bs4.dammit import EncodingDetector, UnicodeDammit

    charset = EncodingDetector.find_declared_encoding(data[:4096], is_html=True)
    if not charset or _DEFAULT_CHARSET.fullmatch(charset) or b"\0" in data:
        return decode(data)
    # UTF-8 is first, because an editor that saves a page as UTF-8 leaves its declaration unchanged.
    decoded = UnicodeDammit(data, user_encodings=["utf-8", charset, "cp1252", "latin-1"])
    return unify_line_ends(decoded.unicode_markup or "")
