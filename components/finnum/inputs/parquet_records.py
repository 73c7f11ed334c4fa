"""The records of Parquet files."""

import io
from collections.abc import Iterator, Sequence
from typing import Any

from ..errors import FormatError, InputError, LimitError
from .decoding import MAX_RECORD_CHARS
from .json_records import MAX_JSON_VALUES
from .record_fields import (
    CONTEXT_COLUMNS,
    Record,
    build_record,
    describe_missing_column,
    normalize_name,
)

_MAX_BATCH_ROWS = 64
_MAX_BATCH_BYTES = 128_000_000


def parse_parquet(file: io.BufferedReader, columns: Sequence[str]) -> Iterator[Record]:
    import pyarrow
    import pyarrow.parquet

    try:
        # With a buffer it reads page by page. Without, it would load a whole row group.
        table = pyarrow.parquet.ParquetFile(file, buffer_size=1 << 20, pre_buffer=False)
        paths = _select_columns(table.schema, columns)
        batch_size = _compute_batch_size(table.metadata, paths)
        batches = table.iter_batches(batch_size, columns=[*paths.values()], use_threads=False)
        rows = (row for batch in batches for row in batch.to_pylist())
        yield from (build_record(number, row) for number, row in enumerate(rows, 1))
    except InputError:
        raise
    except (pyarrow.ArrowException, OSError, ValueError, OverflowError) as error:
        cause = " ".join(str(error).split()).rstrip(".")
        raise FormatError(f"The file is not valid Parquet: {cause}.") from None


def _select_columns(schema: Any, columns: Sequence[str]) -> dict[int, str]:
    """Return the paths of the leaf columns that are read, by index."""
    paths, has_text = {}, False
    for index, column in enumerate(schema):
        # A dot separates the levels of a nested column, but can also be part of a name.
        names = set(map(normalize_name, [column.path, *column.path.split(".")]))
        has_text |= not names.isdisjoint(columns)
        if names & CONTEXT_COLUMNS or not names.isdisjoint(columns):
            paths[index] = column.path
    if not has_text:
        raise FormatError(describe_missing_column("The file", columns))
    return paths


def _compute_batch_size(metadata: Any, paths: dict[int, str]) -> int:
    """Return how many rows to read at once. Refuse large rows before they are decompressed."""
    max_byte_count = 1
    for group in map(metadata.row_group, range(metadata.num_row_groups)):
        chunks = [group.column(index) for index in paths]
        byte_count = sum(chunk.total_uncompressed_size for chunk in chunks)
        value_count = sum(chunk.num_values for chunk in chunks)
        row_count = max(group.num_rows, 1)
        if byte_count > MAX_RECORD_CHARS * row_count or value_count > MAX_JSON_VALUES * row_count:
            raise LimitError(
                f"A row exceeds the limit of {MAX_RECORD_CHARS:,} bytes or "
                f"{MAX_JSON_VALUES:,} values. Split it into several rows."
            )
        max_byte_count = max(max_byte_count, byte_count)
    # With dictionary encoding, every row can be as large as its whole row group.
    return max(1, min(_MAX_BATCH_ROWS, _MAX_BATCH_BYTES // max_byte_count))
