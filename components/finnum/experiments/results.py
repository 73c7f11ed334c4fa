"""Finished systems, read back from their directories or from files that `finnum submit` wrote."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ..errors import InputError
from ..training.records import load_records
from .statistics import Labels

_HEADS = {"claim": "prediction", "relation": "prediction", "category": "category_prediction"}


@dataclass
class Result:
    name: str
    labels: dict[str, Labels]  # By head; the task's own comes first.
    vars: dict[str, Any]

    @property
    def main(self) -> Labels:
        return next(iter(self.labels.values()))

    @property
    def task(self) -> str:
        return "FinNum-2" if "relation" in self.labels else "FinNum-3"


def read_result(path: Path) -> Result:
    file = path / "predictions.json" if path.is_dir() else path
    records = load_records(file)
    try:
        texts = [record.get("paragraph") or record["tweet"] for record in records]
        labels = {
            head: Labels(texts, [r[head] for r in records], [r[column] for r in records])
            for head, column in _HEADS.items()
            if head in records[0] and column in records[0]
        }
    except KeyError, AttributeError:
        labels = {}
    if not labels:
        raise InputError(f"{file}: Expected labelled records, each with a prediction.")
    summary = json.loads((path / "result.json").read_bytes()) if path.is_dir() else {}
    return Result(path.name, labels, summary.get("vars", {}))


def find_results(paths: Sequence[Path]) -> Iterator[Result]:
    for path in paths:
        found = [file.parent for file in sorted(path.rglob("result.json"))]
        if not found and not path.is_file():
            raise InputError(f"{path}: The path has no finished system.")
        yield from map(read_result, found or [path])


def check_same_records(results: Sequence[Result]) -> None:
    first = results[0]
    for other in results[1:]:
        if (other.main.texts, other.main.gold) != (first.main.texts, first.main.gold):
            raise InputError(f"{first.name} and {other.name} were not scored on the same records.")
