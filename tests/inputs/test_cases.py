"""Each `read-` file in `cases/` gives exactly its rows in `expected.jsonl`."""

import json
from decimal import Decimal
from pathlib import Path

import pytest

from finnum import get_rows, pipe_files

CASES = Path(__file__).with_name("cases")
AMOUNTS = ("low", "high", "previous_low", "previous_high")


def load_cases(prefix):
    cases = map(json.loads, (CASES / "expected.jsonl").read_text("utf-8").splitlines())
    return [case for case in cases if case["file"].startswith(prefix)]


def has_fields(row, expected):
    return all(
        row[name] == (Decimal(value) if name in AMOUNTS and value else value)
        for name, value in expected.items()
    )


@pytest.mark.parametrize("case", load_cases("read-"), ids=lambda case: case["file"])
def test_file_gives_its_expected_rows(nlp, case):
    errors = []
    docs = pipe_files(nlp, CASES / case["file"], on_error=errors.append)
    rows = [row for doc in docs for row in get_rows(doc)]
    if case.get("ambiguous"):  # It is refused rather than guessed.
        case = {"rows": [], "error": True}
    assert bool(errors) == case.get("error", False)
    assert len(rows) == len(case["rows"])
    assert [e for e in case["rows"] if not any(has_fields(row, e) for row in rows)] == []
