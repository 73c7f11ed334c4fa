"""The columns' types in Parquet and Spark."""

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from ..errors import LimitError
from .rows import Row

if TYPE_CHECKING:
    import pyarrow

DECIMAL_COLUMNS = ("value", "low", "high", "previous_low", "previous_high")
_PRECISION, _SCALE = 38, 18


def build_schema(columns: Sequence[str]) -> pyarrow.Schema:
    import pyarrow as pa

    types = {
        **dict.fromkeys(["start_char", "end_char"], pa.int64()),
        **dict.fromkeys(DECIMAL_COLUMNS, pa.decimal128(_PRECISION, _SCALE)),
        **dict.fromkeys(["is_change", "in_claim", "attached"], pa.bool_()),
        **dict.fromkeys(["score", "claim_score", "category_score"], pa.float64()),
    }
    return pa.schema([(column, types.get(column, pa.string())) for column in columns])


def check_decimal_range(rows: Iterable[Row]) -> None:
    for value in (row[name] for row in rows for name in DECIMAL_COLUMNS if row.get(name)):
        whole, _, fraction = f"{value:f}".lstrip("-").partition(".")
        if len(whole) > _PRECISION - _SCALE or len(fraction.rstrip("0")) > _SCALE:
            raise LimitError(
                f"{value:f} does not fit decimal({_PRECISION}, {_SCALE}). Use CSV or JSONL."
            )
