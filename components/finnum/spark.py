"""Rows from a Spark DataFrame of texts."""

import os
import sys
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import pyarrow as pa
from pyspark import SparkContext
from pyspark.sql import Column, DataFrame, functions
from pyspark.sql.pandas.types import from_arrow_schema

from .batch.job import Job, batch_by_size
from .documents.dates import parse_date
from .documents.quarters import parse_reporting_period
from .documents.schema import Document, Metadata
from .errors import FormatError
from .guidance.metrics import Metrics
from .inputs.items import Failure
from .outputs.arrow import build_schema
from .outputs.rows import Row, TableName, check_table_name


def extract(
    texts: DataFrame,
    *,
    text_column: str = "text",
    source_column: str = "source",
    company_column: str | None = None,
    date_column: str | None = None,
    reporting_period_column: str | None = None,
    table: TableName = "guidance",
    model: str = "en_finnum_claim",
    metrics: str | Path | None = None,
) -> DataFrame:
    """Return the CLI's rows. A text that fails gives one row, with the cause under `error`.

    `source_column` names each text. `model` must be a package or directory on every worker.
    A valid value in `company_column`, `date_column` or `reporting_period_column` overrides the
    value that the text gives.
    """
    check_table_name(table)
    _use_driver_python()
    job = Job(table, model, Metrics(Path(metrics)) if metrics else None, for_arrow=True)
    schema = build_schema([*job.columns, "error"])
    columns = {
        "source": source_column,
        "text": text_column,
        "company": company_column,
        "date": date_column,
        "reporting_period": reporting_period_column,
    }
    selected = texts.select(
        *(_get_column(texts, name).cast("string").alias(alias) for alias, name in columns.items())
    )
    return selected.mapInArrow(partial(_run_partition, job, schema), from_arrow_schema(schema))


def _use_driver_python() -> None:
    """Local workers default to the `python3` on PATH, where this package may not be installed."""
    context = SparkContext._active_spark_context  # None with Spark Connect.
    is_default = context and context.pythonExec == "python3" and "PYSPARK_PYTHON" not in os.environ
    if context and is_default and context.master.startswith("local"):
        context.pythonExec = sys.executable


def _get_column(texts: DataFrame, name: str | None) -> Column:
    """Spark reads `a.b` as field `b` of struct `a`, unless the name is quoted."""
    if name is None:
        return functions.lit(None)
    is_literal = name.lower() in map(str.lower, texts.columns)
    return functions.col(f"`{name.replace('`', '``')}`" if is_literal else name)


def _run_partition(
    job: Job, schema: pa.Schema, batches: Iterator[pa.RecordBatch]
) -> Iterator[pa.RecordBatch]:
    cells = (row for batch in batches for row in zip(*batch.columns, strict=True))
    for items in batch_by_size(_build_item(*row) for row in cells):
        rows: list[Row] = []
        # Spark runs a task on each core.
        for item, outcome in zip(items, job.run(items, thread_count=1), strict=True):
            if isinstance(outcome, Failure):
                rows.append({"source": item.source, "error": str(outcome.error)})
            else:
                rows += outcome.rows
        yield pa.RecordBatch.from_pylist(rows, schema)


def _build_item(source: pa.Scalar, *cells: pa.Scalar) -> Document | Failure:
    try:
        text, company, date, period = (cell.as_py() or "" for cell in cells)
    except UnicodeDecodeError:  # Spark does not validate its strings.
        return Failure(source.as_py(), FormatError("The text is not valid UTF-8."))
    metadata = Metadata(company.strip() or None, parse_date(date), parse_reporting_period(period))
    return Document(text, source.as_py(), metadata=metadata)
