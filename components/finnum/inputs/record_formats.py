"""Files that hold many records. All formats but JSON are read as a stream."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from io import BufferedReader

from ..errors import FormatError
from .csv_records import parse_csv
from .items import Item
from .json_records import parse_json, parse_jsonl
from .parquet_records import parse_parquet
from .record_fields import TEXT_COLUMNS, Record, normalize_name
from .records import build_documents

RECORD_PARSERS: dict[str, Callable[[BufferedReader, Sequence[str]], Iterator[Record]]] = {
    ".json": parse_json,
    ".jsonl": parse_jsonl,
    ".ndjson": parse_jsonl,
    ".csv": parse_csv,
    ".tsv": partial(parse_csv, delimiters="\t,;|"),
    ".parquet": parse_parquet,
}


def read_record_file(
    file: BufferedReader, source: str, suffix: str, text_column: str | None, join_turns: bool
) -> Iterator[Item]:
    """Yield a Document for each text or, with `join_turns`, for each call of speaker turns."""
    columns = [normalize_name(text_column)] if text_column else TEXT_COLUMNS
    records = RECORD_PARSERS[suffix](file, columns)
    items = build_documents(source, records, columns, join_turns, name_is_speaker=suffix == ".json")
    if (first := next(items, None)) is None:
        raise FormatError("The file contains no text.")
    yield first
    yield from items
