import gzip
import json
import os
import stat

import pytest

from finnum.batch.checkpoint import open_checkpoint
from finnum.batch.job import Job

TEXT = "$ACME: we expect revenue of $5 million."


@pytest.fixture
def calls(tmp_path):
    directory = tmp_path / "calls"
    directory.mkdir()
    (directory / "a.txt").write_text(TEXT)
    return directory


def build_truncated_archive():
    lines = (json.dumps({"text": TEXT + " " * n * 10}) for n in range(200))
    data = gzip.compress("\n".join(lines).encode())
    return data[: len(data) // 2]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.jsonl", b'{"text": "Hello."}\n{oops'),
        ("a.jsonl.gz", build_truncated_archive()),
    ],
    ids=["no rows", "truncated"],
)
def test_failed_inputs_do_not_replace_an_earlier_output(finnum, tmp_path, name, content):
    (tmp_path / name).write_bytes(content)
    output_path = tmp_path / "rows.csv"
    output_path.write_text("earlier")
    status, _, errors = finnum("extract", tmp_path / name, "--out", output_path)
    assert (status, output_path.read_text()) == (1, "earlier")
    assert "rows.csv was not replaced" in errors
    output_path.unlink()
    assert finnum("extract", tmp_path / name, "--out", output_path)[0] == 1
    assert output_path.read_text().startswith("source,")


def test_one_bad_record_does_not_block_the_output(finnum, tmp_path):
    (tmp_path / "a.jsonl").write_text(json.dumps({"text": TEXT}) + "\n{oops")
    (tmp_path / "rows.csv").write_text("earlier")
    assert finnum("extract", tmp_path / "a.jsonl", "--out", tmp_path / "rows.csv")[0] == 1
    assert "5000000" in (tmp_path / "rows.csv").read_text()


def test_a_read_only_output_is_refused(finnum, calls, tmp_path):
    output_path = tmp_path / "rows.csv"
    output_path.write_text("earlier")
    output_path.chmod(0o444)
    status, _, errors = finnum("extract", calls, "--out", output_path)
    assert (status, output_path.read_text()) == (1, "earlier")
    assert "rows.csv: The file is read-only." in errors


def test_only_its_owner_can_read_a_checkpoint(tmp_path):
    (tmp_path / ".rows.csv.partial").mkdir(0o755)
    for name in ("rows.csv", "new.csv"):
        with open_checkpoint(tmp_path / name, "") as checkpoint:
            assert stat.S_IMODE(checkpoint.directory.stat().st_mode) == 0o700


def test_a_directory_scan_skips_outputs_and_files_without_a_suffix(finnum, calls):
    (calls / "LICENSE").write_text("We expect revenue of $9 million.")
    os.mkfifo(calls / "pipe.txt")
    commands = {"rows": ["extract"], "all": ["extract", "--all"], "pairs": ["attach"]}
    for name, command in commands.items():
        for suffix in ("csv", "jsonl", "parquet", *(["html"] if name != "pairs" else [])):
            assert finnum(*command, calls, "--out", calls / f"{name}.{suffix}")[0] == 0
    first_output = (calls / "rows.csv").read_text()
    status, _, errors = finnum("extract", calls, "--out", calls / "rows.csv")
    assert (status, (calls / "rows.csv").read_text()) == (0, first_output)
    assert len(first_output.splitlines()) == 2
    assert errors.count("an output of finnum") == 11
    assert "LICENSE: unknown file type" in errors
    assert "$9M" in finnum("extract", calls / "LICENSE")[1]


def test_control_characters_in_names_and_causes_do_not_reach_the_terminal(finnum, calls):
    (calls / "\x1b[2Jskipped.xyz").write_text(TEXT)
    (calls / "\x1b]0;failed\x07\u202e.pdf").write_text(TEXT)
    outputs = [
        *finnum("extract", calls)[1:],
        *finnum("extract", calls / "\x1b[2Jmissing")[1:],
        *finnum("extract", calls / "a.txt", "--out", "\x9b2J.x")[1:],
    ]
    printed = "".join(outputs)
    assert all(word in printed for word in ("skipped.xyz", "failed", "missing", "must end in"))
    assert set("\x1b\x07\x9b\u202e").isdisjoint(printed)


def test_an_oversized_report_is_refused_before_the_model_runs(finnum, calls, monkeypatch):
    (calls / "b.txt").write_text(TEXT)
    monkeypatch.setattr("finnum.cli.tables.MAX_REPORT_CHARS", len(TEXT) + 1)
    monkeypatch.setattr(Job, "run", lambda *arguments: pytest.fail("The model ran."))
    status, _, errors = finnum("extract", calls, "--out", calls.parent / "report.html")
    assert status == 1
    assert "b.txt: With this input, the HTML report exceeds" in errors
