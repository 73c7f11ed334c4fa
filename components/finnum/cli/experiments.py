"""The commands for rerunning the papers' experiments."""

import sys
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from ..errors import InputError
from ..outputs.atomic import write_json
from .extract import Model
from .options import GpuId

SystemPath = Annotated[
    Path, Argument(help="A system's directory, or a labelled file from `submit`.")
]


def submit(
    file: Annotated[Path, Argument(help="A FinNum-3 or FinNum-2 file, with or without labels.")],
    out: Annotated[Path, Option("--out", "-o", help="The JSON file to write.")],
    model: Model = "en_finnum_claim",
    gpu_id: GpuId = -1,
) -> None:
    """Write an official file's records, in order, with predictions."""
    from ..pipeline.loading import load_pipeline
    from ..training.submission import predict_records

    if out.exists() and file.exists() and out.samefile(file):
        raise InputError(f"--out={out} is also an input path.")
    records, missed_count = predict_records(load_pipeline(model, gpu_id=gpu_id), file)
    write_json(out, records, indent=1)
    if missed_count:
        print(
            f"{missed_count} of {len(records):,} targets were not found and got the majority label",
            file=sys.stderr,
        )


def experiment(
    plan: Annotated[Path, Argument(help="A TOML file of experiments.")],
    corpus: Annotated[Path, Option(help="Directory of FinNum-3 files.")] = Path("corpus/finnum3"),
    tweets: Annotated[Path, Option(help="Directory of FinNum-2 files.")] = Path("corpus/finnum2"),
    out: Annotated[Path, Option(help="Directory for the results.")] = Path("training/experiments"),
    gpu_ids: Annotated[
        str, Option(help="GPUs to share the runs, such as 0,1; -1 is the CPU.")
    ] = "-1",
    configs: Annotated[Path, Option(help="Directory of training configs.")] = Path("configs"),
    dry_run: Annotated[bool, Option("--dry-run", help="Only count the runs.")] = False,
) -> None:
    """Train a matrix of systems and predict the dev file with each. Finished runs are skipped."""
    from ..experiments.plan import read_plan
    from ..experiments.runner import Runner

    try:
        runner = Runner(out, [int(gpu_id) for gpu_id in gpu_ids.split(",")])
    except ValueError:
        raise InputError(f"--gpu-ids={gpu_ids!r} must be comma-separated integers.") from None
    systems = read_plan(plan, {"claims": corpus, "attachment": tweets}, configs)
    run_count = sum(len(system.runs) for system in systems)
    pending_count = sum(len(runner.get_pending_runs(system)) for system in systems)
    counts = f"Training runs: {run_count:,}. Pending: {pending_count:,}."
    print(f"Systems: {len(systems):,}. {counts}", flush=True)
    if not dry_run:
        runner.run(systems)
    if runner.failures:
        raise InputError(
            f"{len(runner.failures)} steps failed. Run the same command to retry them."
        )


def report(
    systems: Annotated[
        list[Path], Argument(help="Directories of systems, or files from `submit`.")
    ],
    out: Annotated[Path, Option(help="Directory for the tables and the plot.")],
) -> None:
    """Write the papers' tables for finished systems, with intervals, tests and a plot."""
    from ..experiments.report import write_report
    from ..experiments.results import find_results

    write_report(list(find_results(systems)), out)
    print(f"Wrote {out / 'report.md'}")


def compare(first: SystemPath, second: SystemPath) -> None:
    """Test whether two systems differ in macro-F1."""
    from ..experiments.results import check_same_records, read_result
    from ..experiments.statistics import compute_p_value

    a, b = read_result(first), read_result(second)
    check_same_records([a, b])
    for head in (head for head in a.labels if head in b.labels):
        p = compute_p_value(a.labels[head], b.labels[head])
        summaries = (result.labels[head].format_summary() for result in (a, b))
        print(f"{head}: {' against '.join(summaries)}, p = {p:.3f}")
