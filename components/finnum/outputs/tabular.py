"""Rows as CSV, JSONL, XLSX or Parquet, with exact values."""

import csv
import json
from collections.abc import Callable, Iterable, Sequence
from decimal import Decimal
from itertools import batched
from pathlib import Path
from typing import Any

from ..errors import LimitError
from ..limits import MAX_WORKSHEET_ROWS
from .arrow import build_schema
from .rows import Row

_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")
_EXCEL_DIGITS = 15
_ROWS_PER_GROUP = 20_000


def write_csv(rows: Iterable[Row], columns: Sequence[str], path: Path) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(columns)
        writer.writerows([_format_csv_cell(row[column]) for column in columns] for row in rows)


def _format_csv_cell(value: Any) -> Any:
    if isinstance(value, str):
        # The apostrophe keeps a spreadsheet from running the text as a formula.
        return f"'{value}" if value.lstrip().startswith(_FORMULA_STARTS) else value
    return _format_json_value(value) if isinstance(value, Decimal | bool) else value


def _format_json_value(value: Any) -> str:
    # The json module could write a Decimal only as a float or a string.
    return format(value, "f") if isinstance(value, Decimal) else json.dumps(value)


def write_jsonl(rows: Iterable[Row], columns: Sequence[str], path: Path) -> None:
    with path.open("w", encoding="utf-8") as file:
        for row in rows:
            members = ", ".join(
                f'"{column}": {_format_json_value(row[column])}' for column in columns
            )
            file.write(f"{{{members}}}\n")


def write_xlsx(rows: Iterable[Row], columns: Sequence[str], path: Path) -> None:
    from xlsxwriter.exceptions import FileCreateError

    try:
        _write_workbook(rows, columns, path)
    except FileCreateError as error:
        raise error.args[0] from None  # The OSError behind it, such as a full disk.


def _write_workbook(rows: Iterable[Row], columns: Sequence[str], path: Path) -> None:
    import xlsxwriter

    with xlsxwriter.Workbook(path, {"constant_memory": True, "tmpdir": path.parent}) as book:
        sheet = book.add_worksheet("rows")
        sheet.write_row(0, 0, columns, book.add_format({"bold": True}))
        sheet.freeze_panes(1, 0)
        sheet.set_column(0, len(columns) - 1, 16)
        number = 0
        for number, row in enumerate(rows, 1):
            if number > MAX_WORKSHEET_ROWS:
                raise LimitError(
                    f"{path.name}: A sheet holds {MAX_WORKSHEET_ROWS:,} rows. Use CSV or Parquet."
                )
            for index, value in enumerate(row[column] for column in columns):
                if (
                    isinstance(value, Decimal)
                    and len(format(value, "f").replace(".", "").strip("-0")) > _EXCEL_DIGITS
                ):
                    value = format(value, "f")  # Excel would round it.
                # `write` would turn some strings into formulas or links.
                (sheet.write_string if isinstance(value, str) else sheet.write)(
                    number, index, value
                )
        sheet.autofilter(0, 0, number, len(columns) - 1)


def write_parquet(rows: Iterable[Row], columns: Sequence[str], path: Path) -> None:
    import pyarrow as pa
    import pyarrow.parquet as pq

    schema = build_schema(columns)
    with pq.ParquetWriter(path, schema) as writer:
        for group in batched(rows, _ROWS_PER_GROUP, strict=False):
            writer.write_table(pa.Table.from_pylist(group, schema))


WRITERS: dict[str, Callable[[Iterable[Row], Sequence[str], Path], None]] = {
    ".csv": write_csv,
    ".jsonl": write_jsonl,
    ".xlsx": write_xlsx,
    ".parquet": write_parquet,
}
