"""Tables on standard output."""

import sys
from collections.abc import Iterable, Sequence
from itertools import batched

from rich import box
from rich.console import Console
from rich.table import Column, Table
from rich.text import Text

from ..documents.schema import Metadata
from .display import format_cells
from .escaping import remove_control_characters
from .rows import Result

_MIN_WIDTHS = {"Metric": 110, "Quote": 170}
_PIPED_WIDTH = 130
_PAIRS_PER_TABLE = 1000


def _make_safe_text(text: str, style: str = "") -> Text:
    """Neither markup nor escape codes in a transcript may reach the terminal."""
    printable = remove_control_characters(text)
    encoding = sys.stdout.encoding or "utf-8"
    return Text(printable.encode(encoding, "replace").decode(encoding), style)


def _create_console() -> Console:
    return Console(width=None if sys.stdout.isatty() else _PIPED_WIDTH)


def _build_table(rows: Sequence[dict[str, str]], width: int) -> Table:
    """Empty columns are left out, and so are those that need a wider terminal."""
    shown = [
        name
        for name in rows[0]
        if width >= _MIN_WIDTHS.get(name, 0) and any(row[name] for row in rows)
    ]
    columns = (Column(name, overflow="fold") for name in shown)
    table = Table(*columns, box=box.SIMPLE_HEAD, pad_edge=False, show_edge=False)
    for row in rows:
        table.add_row(*(_make_safe_text(row[name]) for name in shown))
    return table


def print_tables(results: Iterable[Result]) -> None:
    console = _create_console()
    for result in results:
        details = ["nothing found"]
        if result.rows:
            details = [value for name in Metadata._fields if (value := result.rows[0][name])]
        title = f"{result.source}: {', '.join(details)}" if details else result.source
        console.print(_make_safe_text(title, "bold"), soft_wrap=True)
        if result.rows:
            rows = [
                {name: cell.text for name, cell in format_cells(row).items()}
                | {"Quote": row["quote"]}
                for row in result.rows
            ]
            console.print(_build_table(rows, console.width), "")


def print_pairs(results: Iterable[Result]) -> None:
    console, printed = _create_console(), False
    rows = (
        {
            "Source": pair["source"],
            "Numeral": pair["text"],
            "Cashtag": pair["cashtag"],
            "Attached": "yes" if pair["attached"] else "no",
            "Score": f"{pair['score']:.2f}",
        }
        for result in results
        for pair in result.rows
    )
    for page in batched(rows, _PAIRS_PER_TABLE, strict=False):
        console.print(_build_table(page, console.width))
        printed = True
    if not printed:
        console.print("No numeral-cashtag pairs found.")
