"""What the benchmarks share. Each takes the data directory that docs/training.md describes."""

import argparse
import gzip
import json
import subprocess
import sys
import time
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

FINNUM = Path(sys.executable).with_name("finnum")
CALLS, TWEETS = "calls/full.jsonl.gz", "tweets/unlabelled.jsonl.gz"


def measure_seconds(work: Callable[..., object], *arguments: object) -> float:
    start = time.perf_counter()
    work(*arguments)
    return time.perf_counter() - start


def time_command(*command: object) -> float:
    return measure_seconds(
        lambda: subprocess.run(list(map(str, command)), check=True, capture_output=True)
    )


def read_jsonl(path: Path) -> list[dict[str, Any]]:
    with (gzip.open if path.suffix == ".gz" else open)(path, "rt", encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]


def read_texts(path: Path) -> list[str]:
    return [record["text"] for record in read_jsonl(path)]


def write_texts(directory: Path, texts: Iterable[str]) -> Path:
    directory.mkdir()
    for number, text in enumerate(texts):
        (directory / f"{number:04}.txt").write_text(text, "utf-8")
    return directory


def main(*benchmarks: Callable[[Path], None]) -> None:
    by_name = {benchmark.__name__: benchmark for benchmark in benchmarks}
    description = "\n".join(f"{name}: {benchmark.__doc__}" for name, benchmark in by_name.items())
    parser = argparse.ArgumentParser(
        epilog=description, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("benchmark", choices=by_name)
    parser.add_argument("data", type=Path, help="the data directory")
    arguments = parser.parse_args()
    by_name[arguments.benchmark](arguments.data)
