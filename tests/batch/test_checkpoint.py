import errno
import json
import os
import signal
import sqlite3
import subprocess
import sys
import time

import psutil
import pytest

from finnum.batch import job
from finnum.batch.checkpoint import open_checkpoint
from finnum.outputs import tabular


@pytest.fixture
def archive(tmp_path, monkeypatch):
    monkeypatch.setattr(job, "_BATCH_CHARS", 1)
    directory = tmp_path / "calls"
    directory.mkdir()
    for number in range(6):
        (directory / f"{number}.txt").write_text(f"We expect sales of ${number}.10 to $9 million.")
    return directory


@pytest.fixture
def processed(monkeypatch):
    """The names of the inputs that reach the model."""
    names, run = [], job.Job.run

    def spy(self, items, thread_count):
        names.extend(os.path.basename(item.source) for item in items)
        return run(self, items, thread_count)

    monkeypatch.setattr(job.Job, "run", spy)
    return names


@pytest.fixture
def interrupt(finnum, monkeypatch, archive):
    def run(out, error):
        def write_four(rows, columns, path):
            for _ in range(4):
                next(rows)
            raise error

        with monkeypatch.context() as patch:
            patch.setitem(tabular.WRITERS, out.suffix, write_four)
            return finnum("extract", archive, "--out", out, "--cores", 1)

    return run


@pytest.mark.parametrize("suffix", [".csv", ".jsonl", ".parquet"])
@pytest.mark.parametrize(
    ("error", "message"),
    [
        (KeyboardInterrupt(), "to resume"),
        (OSError(errno.ENOSPC, "No space left"), "No space left"),
    ],
)
def test_extract_resumes_from_checkpoint(
    finnum, archive, interrupt, processed, tmp_path, suffix, error, message
):
    out, uninterrupted = tmp_path / f"rows{suffix}", tmp_path / f"uninterrupted{suffix}"
    status, _, errors = interrupt(out, error)
    assert status != 0
    assert message in errors
    assert not out.exists()

    (archive / "1.txt").write_text("We expect sales of $7 million.")
    processed.clear()
    assert finnum("extract", archive, "--out", out, "--cores", 1)[0] == 0
    assert processed == ["1.txt", "4.txt", "5.txt"]
    finnum("extract", archive, "--out", uninterrupted, "--cores", 1)
    assert out.read_bytes() == uninterrupted.read_bytes()
    assert set(tmp_path.iterdir()) == {archive, out, uninterrupted}


def test_other_options_invalidate_the_checkpoint(finnum, archive, interrupt, processed, tmp_path):
    (tmp_path / "mine.toml").write_text('[metrics]\nturnover = ["sales"]')
    for option in (["--all"], ["--metrics", tmp_path / "mine.toml"]):
        interrupt(tmp_path / "rows.csv", KeyboardInterrupt())
        processed.clear()
        finnum("extract", archive, "--out", tmp_path / "rows.csv", "--cores", 1, *option)
        assert len(processed) == 6


def test_other_weights_change_the_fingerprint(nlp, tmp_path):
    nlp.to_disk(tmp_path)
    guidance_job = job.Job("guidance", str(tmp_path))
    before = guidance_job.compute_fingerprint()
    assert guidance_job.compute_fingerprint() == before
    with (tmp_path / "numeral_textcat/model").open("ab") as weights:
        weights.write(b"\0")
    assert guidance_job.compute_fingerprint() != before


def test_a_second_run_on_one_output_is_refused(finnum, archive, tmp_path):
    with open_checkpoint(tmp_path / "rows.csv", "another job") as checkpoint:
        status, _, errors = finnum("extract", archive, "--out", tmp_path / "rows.csv")
        assert (status, checkpoint.directory.is_dir()) == (1, True)
    assert "rows.csv: Another run is writing" in errors


def test_checkpoint_of_a_later_release_is_refused(finnum, archive, interrupt, tmp_path):
    interrupt(tmp_path / "rows.csv", KeyboardInterrupt())
    database = sqlite3.connect(tmp_path / ".rows.csv.partial/progress.sqlite")
    database.execute("PRAGMA user_version = 2")
    database.close()
    assert "a later release" in finnum("extract", archive, "--out", tmp_path / "rows.csv")[2]


def test_workers_give_the_same_rows_in_order(finnum, archive):
    (archive / "2.txt").write_bytes(b"\0")
    one, three = (finnum("extract", archive, "--cores", cores) for cores in (1, 3))
    assert one == three
    assert (one[0], one[1].count("$9M"), one[2].count("2.txt: ")) == (1, 5, 1)


class CrashingJob(job.Job):
    def __reduce__(self):
        return os._exit, (1,)  # Kills the worker that unpickles it.


def test_a_worker_that_dies_stops_the_run_with_a_name(finnum, archive, monkeypatch):
    monkeypatch.setattr(job, "Job", CrashingJob)
    status, _, errors = finnum("extract", archive, "--cores", 2)
    assert status == 1
    assert "0.txt: A worker process died" in errors


def test_a_programming_error_keeps_its_traceback(finnum, archive, monkeypatch):
    monkeypatch.setattr(job, "build_result", lambda *arguments: int("bug"))
    with pytest.raises(ValueError, match=r"invalid literal.*\nThe batch started at .*0\.txt"):
        finnum("extract", archive, "--cores", 1)


def test_kill_leaves_no_worker_and_loses_nothing(finnum, call, tmp_path):
    texts = tmp_path / "calls.jsonl"
    texts.write_text(f"{json.dumps({'text': call})}\n" * 250)
    command = ["extract", str(texts), "--cores", "2", "--out"]
    out, log = tmp_path / "rows.csv", tmp_path / ".rows.csv.partial/progress.sqlite-wal"
    with subprocess.Popen([sys.executable, "-m", "finnum", *command, out]) as process:
        while process.poll() is None and not (log.exists() and log.stat().st_size > 100_000):
            time.sleep(0.01)
        children = psutil.Process(process.pid).children(recursive=True)
        workers = [child for child in children if child.ppid() != process.pid]  # The fork server's.
        process.send_signal(signal.SIGKILL)
    psutil.wait_procs(children, timeout=10)
    assert len(workers) == 2
    assert not any(w.is_running() and w.status() != psutil.STATUS_ZOMBIE for w in children)
    assert not out.exists()

    assert finnum(*command, out)[0] == finnum(*command, tmp_path / "uninterrupted.csv")[0] == 0
    assert out.read_bytes() == (tmp_path / "uninterrupted.csv").read_bytes()
    assert len(list(tmp_path.iterdir())) == 3
