"""The records of CSV and TSV files. A row that may be truncated or shifted is an error."""

import csv
import io
import re
from collections.abc import Iterator, Sequence
from itertools import chain, islice, pairwise
from typing import NamedTuple

from ..errors import FormatError, LimitError
from .decoding import MAX_RECORD_CHARS, UNDECODABLE_CAUSE, read_lines
from .record_fields import (
    CONTEXT_COLUMNS,
    Record,
    build_fields,
    describe_missing_column,
    normalize_name,
)

MAX_COLUMNS = 20_000  # A spreadsheet has up to 16,384.
MAX_ROW_DELIMITERS = 1_000_000

_HEADER_SEARCH_LINES = 20
_MAX_HEADER_CHARS = 1_000_000
_SENTENCE_END = re.compile(r"[.!?…][\"'”’)\]]*\s*\Z")
# The two sides of a thousands separator that was read as a delimiter: `$1` and `410 million`.
_NUMBER_START = re.compile(r"[^\w.:/]\d{1,3}\Z")
_NUMBER_REST = re.compile(r"\d{3}(?:\.\d+)?(?:\s+[^\W\d]|\.\s|\.\Z)")


class _Header(NamedTuple):
    line_index: int
    names: list[str]
    delimiter: str


class _Row(NamedTuple):
    cells: list[str]
    raw_text: str
    error: str | None = None


def parse_csv(
    file: io.BufferedReader, columns: Sequence[str], delimiters: str = ",;\t|"
) -> Iterator[Record]:
    """Of `delimiters`, the first that gives the best header is the file's."""
    csv.field_size_limit(MAX_RECORD_CHARS)
    lines = read_lines(file)
    head: list[str] = []
    for line in islice(lines, _HEADER_SEARCH_LINES):
        head.append(line)
        if len(line) > _MAX_HEADER_CHARS:
            break
    header = _find_header(head, columns, delimiters)
    rows = _split_rows(chain(head[header.line_index + 1 :], lines), header)
    return _build_records(rows, header, columns)


def _find_header(lines: list[str], columns: Sequence[str], delimiters: str) -> _Header:
    """Return the line with a text column and the most known columns. Titles may precede it."""
    known_names = CONTEXT_COLUMNS.union(columns)
    best_header, best_score = None, (0, False)
    for index, line in enumerate(lines):
        for delimiter in delimiters if len(line) <= _MAX_HEADER_CHARS else "":
            cells = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), [])
            names = [normalize_name(cell) for cell in cells]
            # A title such as "Transcript" is a known name too, but alone on its line.
            score = (len(known_names.intersection(names)), sum(map(bool, names)) > 1)
            if score > best_score and not set(names).isdisjoint(columns):
                best_header, best_score = _Header(index, names, delimiter), score
        if best_score[1]:
            break
    if best_header is None:
        raise FormatError(describe_missing_column("The file", columns))
    if len(best_header.names) > MAX_COLUMNS:
        raise LimitError(
            f"The header exceeds the limit of {MAX_COLUMNS:,} columns. Remove the unused ones."
        )
    return best_header


def _split_rows(lines: Iterator[str], header: _Header) -> Iterator[_Row]:
    delimiter, line_number = header.delimiter, header.line_index + 1
    unread_lines: list[str] = []
    while line := unread_lines.pop() if unread_lines else next(lines, ""):
        if '"' not in line and len(line) < MAX_ROW_DELIMITERS:
            line_number += 1
            yield _split_unquoted(line, delimiter)
            continue
        row_lines: list[str] = []
        limited_lines = _limit_row(chain([line], lines), row_lines, delimiter, line_number + 1)
        reader = csv.reader(limited_lines, delimiter=delimiter, skipinitialspace=True, strict=True)
        try:
            cells = next(reader)
        except csv.Error:
            cells = None
        if delimiter == "\t" and (cells is None or _are_separate_rows(row_lines, header)):
            # TSV is often written without quoting, so a quote can be part of the text.
            if len(row_lines) > 1:
                unread_lines.append(row_lines.pop())
            yield from (_split_unquoted(row_line, delimiter) for row_line in row_lines)
        elif cells is None:
            last_number = line_number + len(row_lines)
            error = (
                f"(lines {line_number + 1} to {last_number}) has invalid quoting. "
                'Put its text in quotes, and write each quote inside the text as "".'
            )
            yield _Row([], "", error)
        else:
            yield _Row(cells, "".join(row_lines))
        line_number += len(row_lines)


def _split_unquoted(line: str, delimiter: str) -> _Row:
    return _Row([cell.lstrip(" ") for cell in line.removesuffix("\n").split(delimiter)], line)


def _limit_row(
    lines: Iterator[str], row_lines: list[str], delimiter: str, line_number: int
) -> Iterator[str]:
    """Pass on the lines of one row and append them to `row_lines`, until it is too large."""
    char_count = delimiter_count = 0
    for line in lines:
        char_count += len(line)
        delimiter_count += line.count(delimiter) + 1
        if char_count > MAX_RECORD_CHARS or delimiter_count > MAX_ROW_DELIMITERS:
            raise LimitError(
                f"The row at line {line_number} exceeds the limit of {MAX_RECORD_CHARS:,} "
                f"characters or {MAX_ROW_DELIMITERS:,} delimiters. Check it for an unclosed quote."
            )
        row_lines.append(line)
        yield line


def _are_separate_rows(lines: list[str], header: _Header) -> bool:
    """Return whether a quoted cell spans lines that each have the cells of a complete row."""
    tab_count = len(header.names) - 1
    return len(lines) > 1 and tab_count > 0 and all(line.count("\t") == tab_count for line in lines)


def _build_records(
    rows: Iterator[_Row], header: _Header, columns: Sequence[str]
) -> Iterator[Record]:
    text_indexes = [
        index for column in columns for index, name in enumerate(header.names) if name == column
    ]
    pending: Record | None = None  # A record whose unquoted text may continue on the next line.
    for number, row in enumerate(rows, header.line_index + 2):
        if not (row.error or "".join(row.cells).strip()):
            yield Record(number, {})
            continue
        if pending:
            if 0 < len(row.cells) < len(header.names):
                error = (
                    f"Row {pending.number} may continue on the next line. Put its text in quotes."
                )
                pending = Record(pending.number, {}, error)
            yield pending
            pending = None
        cells = row.cells
        index = next((i for i in text_indexes if i < len(cells) and cells[i].strip()), None)
        cause = UNDECODABLE_CAUSE if "\0" in row.raw_text else row.error
        if cause := cause or _find_misalignment(row, header, index):
            yield Record(number, {}, f"Row {number} {cause}")
            continue
        record = Record(number, build_fields(zip(header.names, cells, strict=False)))
        if index == len(cells) - 1 and not _is_complete(row, index):
            pending = record
        else:
            yield record
    if pending:
        yield pending


def _is_complete(row: _Row, index: int) -> bool:
    """Return whether a closing quote or the end of a sentence shows that a cell is not cut off."""
    text = row.cells[index]
    if '"{}"'.format(text.replace('"', '""')) in row.raw_text:
        return True
    is_cut_decimal = not row.raw_text.endswith("\n") and text[-2:-1].isdigit()
    return bool(_SENTENCE_END.search(text[-20:])) and not is_cut_decimal


def _find_misalignment(row: _Row, header: _Header, text_index: int | None) -> str | None:
    """Return why the text of `row` may be truncated or in the wrong column, or None."""
    cells, names = row.cells, header.names
    is_complete = text_index is not None and _is_complete(row, text_index)
    counts = f"has a cell count of {len(cells)}, but the header has {len(names)}"
    if len(cells) < len(names):
        # Spreadsheets omit trailing empty cells, which is harmless unless their columns are read.
        missing_names = set(names[len(cells) :])
        if any(missing_names) and not (is_complete and missing_names.isdisjoint(CONTEXT_COLUMNS)):
            return f"{counts}. Add the missing cells."
    if len(cells) > len(names):
        # A trailing delimiter is harmless, unless the text may continue in the next cell.
        first_extra = len(names) if is_complete or text_index is None else text_index + 1
        if "".join(cells[first_extra:]).strip():
            return f"{counts}. Put its text in quotes."
    return None if text_index is None else _find_split_text(row, text_index, is_complete)


def _find_split_text(row: _Row, text_index: int, is_complete: bool) -> str | None:
    """Return why the text may be cut off although the cell count is valid, or None."""
    cells, text = row.cells, row.cells[text_index]
    for left, right in pairwise(cells[max(0, text_index - 1) : text_index + 2]):
        if (
            _NUMBER_REST.match(right)
            and _NUMBER_START.search(left[-4:])
            and f"{left},{right}" in row.raw_text
        ):
            return f"is split inside the number at ,{right[:3]}. Put its text in quotes."
    if is_complete:
        return None
    # A comma in prose has a space after it, which the row's other delimiters do not.
    has_unspaced_delimiter = row.raw_text.count(", ") < row.raw_text.count(",") == len(cells) - 1
    if has_unspaced_delimiter and f"{text}, " in row.raw_text:
        return "may be split at a comma inside its text. Put its text in quotes."
    if text.startswith('"') and text.count('"') == 1:
        return "has an unclosed quote, and may be truncated. Close the quote."
    return None
