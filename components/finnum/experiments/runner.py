"""Running a plan. Each finished step writes a small JSON file, so that a rerun skips it."""

import json
import shutil
import subprocess
import sys
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from queue import SimpleQueue
from threading import Lock
from typing import Any

from ..errors import InputError
from ..outputs.atomic import write_json
from .plan import Run, System


class Runner:
    def __init__(self, output_directory: Path, gpu_ids: Sequence[int]) -> None:
        self.output_directory, self.gpu_ids = output_directory, gpu_ids
        self.failures: list[str] = []
        self._free_devices: SimpleQueue[int] = SimpleQueue()
        for gpu_id in gpu_ids:
            self._free_devices.put(gpu_id)
        self._lock = Lock()

    def is_finished(self, system: System) -> bool:
        result = _read_json(self.output_directory / system.name / "result.json")
        has_model = (self.output_directory / system.name / "model").is_dir()
        return result.get("fingerprint") == system.fingerprint and (has_model or not system.keep)

    def get_pending_runs(self, system: System) -> list[Run]:
        if self.is_finished(system):
            return []
        return [run for run in system.runs if self._read_score(system, run) is None]

    def run(self, systems: Sequence[System]) -> None:
        """Each device takes one step at a time. A failed step does not stop the others."""
        steps: list[Callable[[int], None]] = []
        for system in systems:
            if not system.members and not self.is_finished(system):
                pending = self.get_pending_runs(system)
                steps += [partial(self._train_run, system, run, pending) for run in pending] or [
                    partial(self._finish_system, system)
                ]
        with ThreadPoolExecutor(len(self.gpu_ids)) as pool:
            list(pool.map(self._run_on_free_device, steps))
        for system in systems:
            ready = system.members and all(map(self.is_finished, system.members))
            if ready and not self.is_finished(system):
                self._run_on_free_device(partial(self._finish_system, system))

    def _run_on_free_device(self, step: Callable[[int], None]) -> None:
        gpu_id = self._free_devices.get()
        try:
            step(gpu_id)
        except InputError as error:
            self.failures.append(str(error))
            print(f"Error: {error}", file=sys.stderr)
        finally:
            self._free_devices.put(gpu_id)

    def _get_run_directory(self, system: System, run: Run) -> Path:
        return self.output_directory / system.name / "runs" / run.name

    def _read_score(self, system: System, run: Run) -> float | None:
        return _read_json(self._get_run_directory(system, run) / "score.json").get("score")

    def _rank_runs(self, system: System, fold: list[Run]) -> list[Run]:
        """A fold's finished runs, the best first."""
        finished = [run for run in fold if self._read_score(system, run) is not None]
        return sorted(finished, key=lambda run: -(self._read_score(system, run) or 0))

    def _train_run(self, system: System, run: Run, pending: list[Run], gpu_id: int) -> None:
        directory = self._get_run_directory(system, run)
        shutil.rmtree(directory, ignore_errors=True)
        directory.mkdir(parents=True)
        run.config.to_disk(directory / "config.cfg", interpolate=False)
        print(f"Training {system.name} {run.choice or ''}", flush=True)
        _run_module(
            directory,
            "spacy",
            "train",
            directory / "config.cfg",
            "-o",
            directory,
            "--gpu-id",
            gpu_id,
        )
        # The number of epochs is a setting, so the last model is used, not the best.
        shutil.rmtree(directory / "model-best")
        scores = _read_json(directory / "model-last/meta.json")["performance"]
        with self._lock:
            score = scores["claim_macro_f" if system.task == "claims" else "attachment_macro_f"]
            write_json(directory / "score.json", {"score": score})
            for fold in system.folds:
                for worse_run in self._rank_runs(system, fold)[1:]:
                    shutil.rmtree(
                        self._get_run_directory(system, worse_run) / "model-last",
                        ignore_errors=True,
                    )
            pending.remove(run)
            if pending:
                return
        self._finish_system(system, gpu_id)

    def _finish_system(self, system: System, gpu_id: int) -> None:
        directory = self.output_directory / system.name
        model = directory / "model"
        best = [self._rank_runs(system, fold)[0] for fold in system.folds]
        parts = [self._get_run_directory(system, run) / "model-last" for run in best]
        parts += [self.output_directory / member.name / "model" for member in system.members]
        (directory / "result.json").unlink(missing_ok=True)
        shutil.rmtree(model, ignore_errors=True)
        directory.mkdir(exist_ok=True)
        if len(parts) > 1:
            vote = "--vote" if system.vote else "--no-vote"
            _run_module(directory, "finnum", "ensemble", *parts, "--out", model, vote)
        else:
            shutil.copytree(parts[0], model)
        options = ["--model", model, "--gpu-id", gpu_id, "--out", directory / "predictions.json"]
        _run_module(directory, "finnum", "submit", system.dev, *options)
        result = {
            "fingerprint": system.fingerprint,
            "vars": system.vars,
            "runs": [
                {**run.choice, "score": self._read_score(system, run), "chosen": run in best}
                for run in system.runs
            ],
        }
        write_json(directory / "result.json", result)
        shutil.rmtree(directory / "runs", ignore_errors=True)
        if not system.keep:
            shutil.rmtree(model)


def _run_module(directory: Path, *command: object) -> None:
    log = directory / "log.txt"
    with log.open("ab") as file:
        arguments = [sys.executable, "-m", *map(str, command)]
        status = subprocess.run(arguments, stdout=file, stderr=subprocess.STDOUT).returncode
    if status:
        last_line = log.read_text("utf-8", "replace").strip().rpartition("\n")[2]
        raise InputError(f"{log}: `{command[0]} {command[1]}` failed: {last_line}")


def _read_json(path: Path) -> dict[str, Any]:
    return json.loads(path.read_bytes()) if path.is_file() else {}
