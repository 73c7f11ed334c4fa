"""`finnum extract`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

Paths = Annotated[
    list[Path] | None,
    Argument(help="Files or directories. None, or -, reads standard input.", show_default=False),
]
Model = Annotated[str, Option(help="Pipeline name or directory.")]
TextColumn = Annotated[str | None, Option(help="The field that holds the text in a table or JSON.")]
Cores = Annotated[int | None, Option(min=1, help="How many cores to use. By default, all.")]


def extract(
    paths: Paths = None,
    out: Annotated[
        Path | None, Option("--out", "-o", help="A .csv, .xlsx, .jsonl, .parquet or .html file.")
    ] = None,
    all_numerals: Annotated[
        bool, Option("--all", help="List every numeral, not only guidance.")
    ] = False,
    metrics: Annotated[Path | None, Option(help="A TOML file of further metrics.")] = None,
    company: Annotated[
        str | None, Option(help="The ticker or name for every row. By default, each document's.")
    ] = None,
    reporting_period: Annotated[
        str | None,
        Option(help="The quarter reported on, such as 'Q3 2025'. By default, each document's."),
    ] = None,
    text_column: TextColumn = None,
    model: Model = "en_finnum_claim",
    cores: Cores = None,
) -> None:
    """Turn transcripts into a table of guidance.

    Reads text, PDF, HTML, DOCX, JSON speaker turns, and JSONL, CSV or Parquet with a text column.
    With --out, an interrupted run resumes from its checkpoint.
    """
    from ..batch.job import Job
    from ..documents.metadata import parse_overrides
    from ..guidance.metrics import Metrics
    from .tables import write_table

    suffix = out.suffix.lower() if out else ""
    job = Job(
        "numerals" if all_numerals else "guidance",
        model,
        Metrics(metrics) if metrics else None,
        keep_text=suffix == ".html",
        for_arrow=suffix == ".parquet",
        overrides=parse_overrides(company, reporting_period),
    )
    write_table(job, paths or [], text_column, out, cores)
