"""Tables shaped like the papers', as Markdown, with a plot."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations
from pathlib import Path
from typing import get_args

import numpy as np

from ..numerals.formats import Format
from .results import Result, check_same_records
from .statistics import adjust_p_values, analyse_items, compute_p_value

#: Results by their key in the paper's tables: the model, whether it is joint, and its format.
Cells = dict[tuple[str, bool, str], Result]
_FORMATS = get_args(Format)
_SETTINGS = {False: "claim only", True: "joint"}
_PAPER_TABLES = [
    (4, False, "claim", "macro"),
    (5, False, "claim", "micro"),
    (6, True, "claim", "macro"),
    (7, True, "claim", "micro"),
    (8, True, "category", "macro"),
    (9, True, "category", "micro"),
]


def write_report(results: Sequence[Result], output_directory: Path) -> None:
    output_directory.mkdir(parents=True, exist_ok=True)
    blocks = ["# Experiments", "![Macro-F1 with 95% intervals](scores.png)"]
    for task in ("FinNum-3", "FinNum-2"):
        if of_task := [result for result in results if result.task == task]:
            check_same_records(of_task)
            blocks += [
                f"## {task}",
                *_format_overview(of_task),
                *_format_paper_tables(_index_results(of_task)),
            ]
            if len(of_task) > 1:
                blocks += _write_item_analysis(
                    of_task, output_directory / f"items-{task.lower()}.csv"
                )
    (output_directory / "report.md").write_text("\n\n".join(blocks) + "\n", "utf-8")
    _plot_scores(results, output_directory / "scores.png")


def _format_table(title: str, header: Sequence[str], rows: Iterable[Sequence[str]]) -> list[str]:
    body = list(rows)
    lines = (f"| {' | '.join(row)} |" for row in [header, ["---"] * len(header), *body])
    return [f"### {title}", "\n".join(lines)] if body else []


def _format_overview(results: Sequence[Result]) -> list[str]:
    heads = list(dict.fromkeys(head for result in results for head in result.labels))
    rows = (
        [
            result.name,
            *(result.labels[h].format_summary() if h in result.labels else "" for h in heads),
        ]
        for result in results
    )
    return _format_table("Macro-F1 with 95% intervals", ["System", *map(str.title, heads)], rows)


def _index_results(results: Sequence[Result]) -> Cells:
    return {
        (re.sub(",(format|joint)=[^,]*", "", r.name), r.vars["joint"], r.vars["format"]): r
        for r in results
        if "format" in r.vars
    }


def _format_paper_tables(cells: Cells) -> Iterator[str]:
    for number, joint, head, average in _PAPER_TABLES:
        scores = {
            (model, format): f"{getattr(result.labels[head], f'{average}_f1'):.3f}"
            for (model, its_joint, format), result in cells.items()
            if its_joint == joint
        }
        models = list(dict.fromkeys(model for model, _ in scores))
        rows = ([f, *(scores.get((model, f), "") for model in models)] for f in _FORMATS)
        title = f"Table {number}: {head} {average}-F1, {_SETTINGS[joint]}"
        yield from _format_table(title, ["Format", *models], (row for row in rows if any(row[1:])))
    header = ["Model", "Format", "Claim only", "Joint", "Gain", "p"]
    yield from _format_table(
        "Table 11: what joint learning gains", header, _compare_joint_learning(cells)
    )
    header = [
        "Model",
        "Setting",
        "Task",
        "Closest to significance",
        "Gap",
        "p",
        "p after Holm's correction",
    ]
    yield from _format_table("Differences between formats", header, _compare_formats(cells))


def _compare_joint_learning(cells: Cells) -> Iterator[list[str]]:
    for (model, joint, format), result in cells.items():
        if joint and (alone := cells.get((model, False, format))):
            before, after = alone.main.macro_f1, result.main.macro_f1
            p = compute_p_value(alone.main, result.main)
            yield [
                model,
                format,
                f"{before:.3f}",
                f"{after:.3f}",
                f"{after - before:+.3f}",
                f"{p:.3f}",
            ]


def _compare_formats(cells: Cells) -> Iterator[list[str]]:
    for model, joint in dict.fromkeys(key[:2] for key in cells):
        results = {f: cells[model, joint, f] for f in _FORMATS if (model, joint, f) in cells}
        if not (pairs := list(combinations(results, 2))):
            continue
        for head in next(iter(results.values())).labels:
            labels = {format: result.labels[head] for format, result in results.items()}
            p_values = [compute_p_value(labels[a], labels[b]) for a, b in pairs]
            a, b = pairs[np.argmin(p_values)]
            gap = f"{labels[a].macro_f1 - labels[b].macro_f1:+.3f}"
            p = [f"{min(values):.3f}" for values in (p_values, adjust_p_values(p_values))]
            yield [model, _SETTINGS[joint], head, f"{a} - {b}", gap, *p]


def _write_item_analysis(results: Sequence[Result], path: Path) -> Iterator[str]:
    measures = analyse_items([result.main for result in results])
    with path.open("w", newline="") as file:
        rows = zip(
            range(len(results[0].main.gold)), results[0].main.gold, *measures.values(), strict=True
        )
        csv.writer(file).writerows([["record", "label", *measures], *rows])
    for name, values in measures.items():
        counts = sorted(Counter((values.round(2) + 0.0).tolist()).items())
        title = name.replace("_", " ").capitalize()
        shares = ([f"{value:.2f}", str(n), f"{n / len(values):.1%}"] for value, n in counts)
        yield from _format_table(title, [title, "Records", "Share"], shares)


def _plot_scores(results: Sequence[Result], path: Path) -> None:
    from matplotlib.figure import Figure

    figure = Figure(figsize=(8, 1 + 0.3 * len(results)), layout="constrained")
    axes = figure.subplots()
    rows = range(len(results))
    axes.hlines(rows, *np.transpose([result.main.compute_interval() for result in results]))
    axes.plot([result.main.macro_f1 for result in results], rows, "o")
    axes.set_yticks(rows, [f"{result.task}: {result.name}" for result in results])
    axes.set(xlabel="Macro-F1 with its 95% interval", ylim=(len(results) - 0.5, -0.5))
    axes.grid(axis="x", alpha=0.3)
    figure.savefig(path, dpi=110)
