"""`finnum attach`."""

from pathlib import Path
from typing import Annotated

from typer import Option

from .extract import Cores, Model, Paths, TextColumn


def attach(
    paths: Paths = None,
    out: Annotated[
        Path | None, Option("--out", "-o", help="A .csv, .xlsx, .jsonl or .parquet file.")
    ] = None,
    text_column: TextColumn = None,
    model: Model = "en_finnum_claim",
    cores: Cores = None,
) -> None:
    """List each numeral-cashtag pair of a JSONL, CSV or Parquet file of tweets."""
    from ..batch.job import Job
    from .tables import write_table

    job = Job("pairs", model, for_arrow=out is not None and out.suffix.lower() == ".parquet")
    write_table(job, paths or [], text_column, out, cores)
