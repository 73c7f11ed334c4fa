"""From bytes to text."""

import codecs
import io
import re
from collections.abc import Iterator
from functools import partial

from ..errors import FormatError, LimitError
from ..limits import MAX_FILE_BYTES

MAX_RECORD_CHARS = 50_000_000

# Tried in order, after a byte order mark. Latin-1 accepts any bytes, which keeps the library from
# guessing statistically: a guess can take valid UTF-8 for another encoding.
_ENCODINGS = ["utf-8", "cp1252", "latin-1"]
# The UTF-8 forms of accented letters, currency signs, dashes and quotes.
_UTF8_SEQUENCE = re.compile(rb"[\xc2\xc3][\x80-\xbf]|\xe2[\x80-\xbf]{2}")
UNDECODABLE_CAUSE = "contains NUL bytes or mixes encodings. Save the file as UTF-8."


def read_bytes(file: io.BufferedReader) -> bytes:
    data = file.read(MAX_FILE_BYTES + 1)
    check_file_size(len(data))
    return data


def check_file_size(byte_count: int) -> None:
    if byte_count > MAX_FILE_BYTES:
        raise LimitError(f"The file exceeds the limit of {MAX_FILE_BYTES:,} bytes. Split it.")


def decode(data: bytes) -> str:
    """Return the text of `data`, with line ends unified to LF."""
    from bs4 import UnicodeDammit

    if data in (b"", codecs.BOM_UTF8):  # The library logs a warning about empty text.
        return ""
    decoded = UnicodeDammit(data, user_encodings=_ENCODINGS)
    text, encoding = decoded.unicode_markup or "", decoded.original_encoding
    if "\0" not in text and encoding in _ENCODINGS[1:] and _UTF8_SEQUENCE.search(data):
        raise FormatError(
            "The file mixes UTF-8 with another encoding, which would corrupt its dashes and "
            "currency signs. Save it as UTF-8."
        )
    if "\0" in text or encoding == "latin-1":
        raise FormatError(
            "The file is not text in UTF-8, UTF-16 with a byte order mark, or Windows-1252: it "
            "contains NUL or undefined bytes. Save it as UTF-8."
        )
    return unify_line_ends(text)


def read_lines(file: io.BufferedReader) -> Iterator[str]:
    """Yield the decoded lines of a stream, each ending in LF except perhaps the last.

    A line that is not text, other than the first, is yielded with NUL for its non-ASCII bytes,
    so that the caller can report that record and continue.
    """
    from bs4.dammit import EncodingDetector

    _, bom_encoding = EncodingDetector.strip_byte_order_mark(file.peek(4)[:4])
    wide_encoding = None if bom_encoding == "utf-8" else bom_encoding
    # Latin-1 maps bytes to characters one to one, so it splits lines without decoding them.
    with io.TextIOWrapper(file, wide_encoding or "latin-1") as stream:
        for number, line in enumerate(_limit_lines(stream), 1):
            try:
                is_decoded = wide_encoding or (line.isascii() and "\0" not in line)
                yield line.removeprefix("\ufeff") if is_decoded else decode(line.encode("latin-1"))
            except FormatError:
                if number == 1:
                    raise
                yield re.sub(r"[\x80-\xff]", "\0", line)


def _limit_lines(stream: io.TextIOWrapper) -> Iterator[str]:
    try:
        for number, line in enumerate(iter(partial(stream.readline, MAX_RECORD_CHARS + 1), ""), 1):
            if len(line) > MAX_RECORD_CHARS:
                raise LimitError(
                    f"Line {number} exceeds the limit of {MAX_RECORD_CHARS:,} characters. "
                    "Put each record on its own line."
                )
            yield line
    except UnicodeDecodeError:
        raise FormatError(
            f"The file starts as {stream.encoding}, but is truncated or mixes encodings. "
            "Save it as UTF-8."
        ) from None


def unify_line_ends(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n")
