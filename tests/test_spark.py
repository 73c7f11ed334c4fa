import importlib
import json
import os
import shutil
import sys

import pyarrow.parquet
import pytest
from pyspark.sql import SparkSession

from finnum import get_rows, pipe_files
from finnum.spark import extract

pytestmark = pytest.mark.skipif(not shutil.which("java"), reason="needs Java on the PATH")


@pytest.fixture(scope="module")
def spark(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SPARK_LOCAL_IP", "127.0.0.1")
        patch.delenv("PYSPARK_PYTHON", raising=False)
        patch.delenv("ORT_DISABLE_TELEMETRY")
        patch.setenv("PATH", os.pathsep.join([os.path.dirname(shutil.which("java")), os.defpath]))
        importlib.reload(sys.modules[extract.__module__])  # As imported before Spark starts.
        settings = {
            "spark.driver.host": "127.0.0.1",
            "spark.driver.bindAddress": "127.0.0.1",
            "spark.ui.enabled": "false",
            "spark.sql.warehouse.dir": str(tmp_path_factory.mktemp("warehouse")),
        }
        with SparkSession.builder.master("local[2]").config(map=settings).getOrCreate() as session:
            yield session


@pytest.mark.parametrize(
    ("table", "command"),
    [("guidance", ["extract"]), ("numerals", ["extract", "--all"]), ("pairs", ["attach"])],
)
def test_spark_the_cli_and_python_give_the_same_rows(
    spark, nlp, finnum, call, tmp_path, table, command
):
    paginated = call.replace("$1.2 to ", "$1.2 to\n\nPage 2 of 7\n\n")
    texts = [paginated, None, "$ACME up 6% to $42", "No figures.", call.upper()]
    path = tmp_path / "calls.jsonl"
    path.write_text("\n".join(json.dumps({"text": text}) for text in texts))
    assert finnum(*command, path, "--out", tmp_path / "rows.parquet")[0] == 0
    expected = pyarrow.parquet.read_table(tmp_path / "rows.parquet").to_pylist()

    frame = spark.createDataFrame(
        [(f"{path}#{n}", t) for n, t in enumerate(texts, 1)], ["id", "call.body"]
    )
    rows = extract(frame, text_column="call.body", source_column="id", table=table).collect()
    assert expected
    assert [row.asDict() for row in rows] == [{**row, "error": None} for row in expected]
    if table != "pairs":  # `attach` keeps boilerplate.
        assert [row for doc in pipe_files(nlp, path) for row in get_rows(doc, table)] == expected


def test_metadata_columns_override_the_text(spark, call):
    frame = spark.createDataFrame([("a", call, "EXT", "4Q25")], ["source", "text", "ticker", "q"])
    row = extract(frame, company_column="ticker", reporting_period_column="q").first()
    assert (row.company, row.reporting_period) == ("EXT", "Q4 2025")


def test_a_text_that_fails_gives_a_row_with_its_cause(spark):
    frame = spark.sql(
        "SELECT * FROM VALUES (1, repeat('a', 10000001)), (2, CAST(X'FF' AS STRING)),"
        " (3, 'We expect sales of $5 million.') AS t(source, text)"
    )
    assert [(row.source, row.low, row.error) for row in extract(frame).collect()] == [
        ("1", None, "The text exceeds the limit of 10,000,000 characters. Split it."),
        ("2", None, "The text is not valid UTF-8."),
        ("3", 5_000_000, None),
    ]
