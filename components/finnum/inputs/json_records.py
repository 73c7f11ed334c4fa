"""The records of JSON and JSON Lines files. Either suffix may hold either format."""

import io
import json
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from typing import Any

from ..errors import FormatError, LimitError
from .decoding import UNDECODABLE_CAUSE, check_file_size, decode, read_lines
from .record_fields import Record, build_record

MAX_JSON_CONTAINERS = 2_000_000
MAX_JSON_VALUES = 10_000_000

_CHUNK_BYTES = 1 << 20
_JSON_START = re.compile(r"\s*+(?:\[\s*+(?:\{|$)|\{\s*+$)")


def parse_json(file: io.BufferedReader, columns: Sequence[str]) -> Iterator[Record]:
    return _parse_text(decode(b"".join(_read_chunks(file))))


def parse_jsonl(file: io.BufferedReader, columns: Sequence[str]) -> Iterator[Record]:
    lines = read_lines(file)
    for number, line in enumerate(lines, 1):
        if line.isspace():
            yield Record(number, {})
        elif _JSON_START.match(line) and not line.rstrip().endswith("]"):  # Multi-line JSON.
            file.seek(0)
            yield from parse_json(file, columns)
            return
        else:
            yield from _parse_lines(chain([line], lines), number)


def _read_chunks(file: io.BufferedReader) -> Iterator[bytes]:
    """Yield the bytes of a JSON file, until parsing it would take too much memory.

    Punctuation inside strings is counted too, so the counts are upper bounds.
    """
    byte_count = container_count = value_count = 0
    while chunk := file.read(_CHUNK_BYTES):
        byte_count += len(chunk)
        container_count += chunk.count(b"{") + chunk.count(b"[")
        value_count += chunk.count(b",")
        check_file_size(byte_count)
        _check_counts(container_count, value_count)
        yield chunk


def _check_counts(container_count: int, value_count: int) -> None:
    if container_count > MAX_JSON_CONTAINERS or value_count > MAX_JSON_VALUES:
        raise LimitError(
            f"The JSON exceeds the limit of {MAX_JSON_CONTAINERS:,} objects and lists, or "
            f"{MAX_JSON_VALUES:,} values. Save it as JSON Lines, with one record on each line."
        )


def _parse_text(text: str) -> Iterator[Record]:
    try:
        content = json.loads(text)
    except (ValueError, RecursionError) as error:
        if _is_json_lines(error):
            return _parse_lines(io.StringIO(text), 1)
        raise FormatError(f"The file is not valid JSON: {error}.") from None
    if isinstance(content, dict):
        return iter([build_record(None, content)])
    if not isinstance(content, list):
        raise FormatError("The file contains neither a JSON list nor a JSON object.")
    return _build_records(content)


def _is_json_lines(error: Exception) -> bool:
    """Return whether parsing failed because more data follows a complete first line."""
    return (
        isinstance(error, json.JSONDecodeError)
        and error.msg == "Extra data"
        and "\n" not in error.doc[: error.pos].strip()
    )


def _build_records(values: list[Any]) -> Iterator[Record]:
    return (build_record(number, value) for number, value in enumerate(values, 1))


def _parse_lines(lines: Iterable[str], first_number: int) -> Iterator[Record]:
    for number, line in enumerate(lines, first_number):
        if line.isspace():
            yield Record(number, {})
            continue
        if "\0" in line:
            yield Record(number, {}, f"Line {number} {UNDECODABLE_CAUSE}")
            continue
        _check_counts(line.count("{") + line.count("["), line.count(","))
        try:
            value = json.loads(line)
        except (ValueError, RecursionError) as error:
            cause = getattr(error, "msg", error)
            yield Record(number, {}, f"Line {number} is not valid JSON: {cause}.")
            continue
        if not (isinstance(value, list) and value and isinstance(value[0], dict)):
            yield build_record(number, value)
        elif number == first_number:  # A JSON list on one line.
            yield from _build_records(value)
        else:
            yield Record(number, {"turns": value})
