import json
from dataclasses import replace

import pytest

from finnum.batch.job import Job
from finnum.documents.schema import Metadata
from finnum.inputs.api import parse_text, pipe_files

CALL = """Norvik (NYSE: NVK) Q3 2025 Earnings Call, October 28, 2025

For the ﬁrst quarter, we expect free cash ﬂow of $41¹ million."""


@pytest.fixture
def call_path(tmp_path):
    path = tmp_path / "call.txt"
    path.write_text(CALL, "utf-8")
    return path


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ([], ["NVK", "2025-10-28", "Q3 2025"]),
        (["--all"], ["NVK", "2025-10-28", "Q3 2025"]),
        (["--company", "TRN", "--reporting-period", "1Q26"], ["TRN", "2025-10-28", "Q1 2026"]),
    ],
)
def test_rows_end_with_metadata(finnum, call_path, options, expected):
    output_path = call_path.with_name("rows.jsonl")
    finnum("extract", call_path, "--out", output_path, *options)
    row = json.loads(output_path.read_text("utf-8").splitlines()[-1])
    assert list(row.items())[-3:] == list(zip(Metadata._fields, expected, strict=True))
    assert "41¹ million" in CALL[row["start_char"] : row["end_char"]]


def test_overrides_change_the_fingerprint():
    job = Job("guidance", "en_finnum_claim")
    overridden = replace(job, overrides=Metadata(reporting_period="Q1 2026"))
    assert job.compute_fingerprint() != overridden.compute_fingerprint()


def test_python_functions_take_overrides(nlp, call_path):
    assert parse_text(CALL, company="TRN").metadata == ("TRN", "2025-10-28", "Q3 2025")
    (doc,) = pipe_files(nlp, call_path, reporting_period="2026Q1")
    (row,) = doc._.guidance
    assert (row.company, row.date, row.reporting_period) == ("NVK", "2025-10-28", "Q1 2026")


def test_invalid_override_is_reported(finnum, call_path):
    status, _, error = finnum("extract", call_path, "--reporting-period", "Q3")
    assert status == 1
    assert "'Q3' is not a quarter with its year" in error
