"""What `extract` and `attach` share: from paths to a table in the terminal or in a file."""

import os
import sys
from collections.abc import Iterable
from pathlib import Path

from ..batch.checkpoint import open_checkpoint
from ..batch.job import Job
from ..batch.pool import run_job
from ..errors import LimitError
from ..inputs.files import parse_item, read_items
from ..inputs.items import Failure, Item
from ..limits import MAX_REPORT_CHARS
from ..outputs import report, tabular, terminal
from ..outputs.atomic import write_atomically
from .inputs import Inputs


def write_table(
    job: Job,
    paths: list[Path],
    text_column: str | None,
    output_path: Path | None,
    core_count: int | None,
) -> None:
    inputs, is_pairs = Inputs(paths), job.table == "pairs"
    if output_path:
        inputs.check_output(output_path, [*tabular.WRITERS, *([] if is_pairs else [".html"])])
    job.load_pipeline()  # An invalid --model fails before any input is read.
    items = read_items(inputs.files, text_column, join_turns=not is_pairs)
    if job.keep_text:
        items = iter(_parse_for_report(items))
    core_count = core_count or os.process_cpu_count() or 1
    if output_path is None:
        print_results = terminal.print_pairs if is_pairs else terminal.print_tables
        print_results(inputs.filter_results(run_job(job, items, core_count)))
    else:
        suffix = output_path.suffix.lower()
        try:
            with (
                open_checkpoint(output_path, job.compute_fingerprint()) as checkpoint,
                write_atomically(output_path, checkpoint.directory) as temporary_path,
            ):
                results = inputs.filter_results(run_job(job, items, core_count, checkpoint))
                if suffix == ".html":
                    report.write_report(results, temporary_path)
                else:
                    rows = (row for result in results for row in result.rows)
                    tabular.WRITERS[suffix](rows, job.columns, temporary_path)
        except KeyboardInterrupt:
            print("Interrupted. Run the same command to resume.", file=sys.stderr)
            raise
    inputs.raise_for_failures()


def _parse_for_report(items: Iterable[Item]) -> list[Item]:
    """Parse every input up front, so that a report over the limit fails before the model runs."""
    parsed_items: list[Item] = []
    char_count = 0
    for item in items:
        parsed = parse_item(item, with_structure=False)
        char_count += 0 if isinstance(parsed, Failure) else len(parsed.text)
        if char_count > MAX_REPORT_CHARS:
            raise LimitError(
                f"{item.source}: With this input, the HTML report exceeds {MAX_REPORT_CHARS:,} "
                "characters. Write CSV or Parquet, or name fewer inputs."
            )
        parsed_items.append(parsed)
    return parsed_items
