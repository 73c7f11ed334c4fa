"""The self-contained HTML report: the table beside the highlighted transcripts."""

from collections.abc import Iterable, Iterator
from itertools import groupby
from pathlib import Path
from typing import Any

import jinja2

from .display import format_cells
from .rows import Result

type Piece = tuple[str, int | None]  # Some text, and the number of its row if it is a figure.


def write_report(results: Iterable[Result], path: Path) -> None:
    rows: list[dict[str, Any]] = []
    transcripts = []
    for result in results:
        transcripts.append((result.source, list(_split_blocks(result, len(rows)))))
        rows += [
            {"source": result.source, "quote": row["quote"], "cells": format_cells(row)}
            for row in result.rows
        ]
    environment = jinja2.Environment(loader=jinja2.PackageLoader(__package__, "."), autoescape=True)
    environment.get_template("report.html").stream(rows=rows, transcripts=transcripts).dump(
        str(path), "utf-8"
    )


def _split_blocks(result: Result, first_row: int) -> Iterator[tuple[bool, list[Piece]]]:
    """The whole text in order, as quoted sentences and the text between them."""
    text, position = result.text, 0
    for (start, end), figures in groupby(
        enumerate(result.offsets, first_row), key=lambda item: item[1][2:]
    ):
        yield False, [(text[position:start], None)]
        pieces: list[Piece] = []
        position = max(position, start)
        for number, (left, right, _, _) in figures:
            pieces += [(text[position:left], None), (text[max(position, left) : right], number)]
            position = right
        yield True, [*pieces, (text[position:end], None)]
        position = max(position, end)
    yield False, [(text[position:], None)]
