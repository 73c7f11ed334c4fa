"""From file paths to items, and from items to Documents."""

import csv
import gzip
import sys
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, nullcontext
from dataclasses import replace
from pathlib import Path
from typing import Any

from ..documents.schema import Document
from ..documents.structure import add_structure
from ..errors import FormatError, InputError, LimitError
from ..limits import MAX_TEXT_CHARS
from .decoding import read_bytes
from .docx import parse_docx
from .html import parse_html
from .items import Failure, Item, RawFile, replace_surrogates
from .markdown import parse_markdown
from .pdf import parse_pdf
from .plain_text import parse_plain_text
from .record_formats import RECORD_PARSERS, read_record_file
from .subtitles import parse_subtitles

STDIN = "-"
_DOCUMENT_PARSERS: dict[str, Callable[[bytes], Document]] = {
    **dict.fromkeys([".txt", ".text"], parse_plain_text),
    **dict.fromkeys([".md", ".markdown"], parse_markdown),
    **dict.fromkeys([".vtt", ".srt"], parse_subtitles),
    **dict.fromkeys([".html", ".htm", ".xhtml"], parse_html),
    ".pdf": parse_pdf,
    ".docx": parse_docx,
}
SUFFIXES = (*_DOCUMENT_PARSERS, *RECORD_PARSERS)


def get_suffix(path: str) -> str:
    return Path(path.lower().removesuffix(".gz")).suffix or ".txt"


def read_items(
    files: Iterable[str | Failure], text_column: str | None, join_turns: bool
) -> Iterator[Item]:
    """Yield the content of each file. A truncated file ends with a Failure."""
    for file in files:
        if isinstance(file, Failure):
            yield file
            continue
        source = "stdin" if file == STDIN else replace_surrogates(file)
        try:
            yield from _read_file(file, source, text_column, join_turns)
        except (InputError, OSError, EOFError, zlib.error, csv.Error) as error:
            yield Failure(source, _to_input_error(error), is_whole_file=True)


def _to_input_error(error: Exception) -> InputError:
    match error:
        case InputError():
            return error
        case gzip.BadGzipFile() | EOFError() | zlib.error():
            return FormatError(f"The file cannot be decompressed: {error}. Download it again.")
        case csv.Error():
            return FormatError(f"The file cannot be read as CSV: {error}. Export it again.")
        case _:
            cause = getattr(error, "strerror", None) or error
            return InputError(f"The file cannot be read: {cause}.")


def _read_file(path: str, source: str, text_column: str | None, join_turns: bool) -> Iterator[Item]:
    suffix = get_suffix(path)
    if suffix not in SUFFIXES:
        raise FormatError(f"The suffix {suffix} is not one of {', '.join(SUFFIXES)}.")
    with _open_file(path) as file:
        if not file.peek(1):
            raise FormatError("The file is empty.")
        if suffix in _DOCUMENT_PARSERS:
            yield RawFile(source, read_bytes(file), suffix)
        else:
            yield from read_record_file(file, source, suffix, text_column, join_turns)


def _open_file(path: str) -> AbstractContextManager[Any]:
    if path == STDIN:
        return nullcontext(sys.stdin.buffer)
    return (gzip.open if path.lower().endswith(".gz") else open)(path, "rb")


def parse_item(item: Item, with_structure: bool) -> Document | Failure:
    """Tweets are parsed without structure: they have no boilerplate and no speakers."""
    if isinstance(item, Failure):
        return item
    try:
        document = _parse_file(item) if isinstance(item, RawFile) else item
        _check_length(document)
        return _check_length(add_structure(document)) if with_structure else document
    except InputError as error:
        return Failure(item.source or "", error, is_whole_file=isinstance(item, RawFile))
    except Exception as error:
        error.add_note(f"The input was {item.source!r}.")
        raise


def _parse_file(file: RawFile) -> Document:
    document = _DOCUMENT_PARSERS[file.suffix](file.data)
    if not document.text.strip():
        raise FormatError("The file contains no text.")
    return replace(document, text=replace_surrogates(document.text), source=file.source)


def _check_length(document: Document) -> Document:
    if len(document.text) > MAX_TEXT_CHARS:
        raise LimitError(f"The text exceeds the limit of {MAX_TEXT_CHARS:,} characters. Split it.")
    return document
