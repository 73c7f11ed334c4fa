"""The command line on one call and on hundreds. Run it on the plain install, with psutil."""

import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import psutil
import spacy
from common import CALLS, FINNUM, main, measure_seconds, read_texts, time_command, write_texts


def start(data: Path) -> None:
    """The call of median length from a cold start to its table, beside importing spaCy."""
    text = statistics.median_low((len(text), text) for text in read_texts(data / CALLS))[1]
    with tempfile.TemporaryDirectory() as temporary_directory:
        directory = write_texts(Path(temporary_directory, "call"), [text])
        rounds = [
            (
                time_command(sys.executable, "-c", "import spacy"),
                time_command(FINNUM, "extract", directory),
            )
            for _ in range(7)
        ]
    imports, extracts = map(statistics.median, zip(*rounds, strict=True))
    print(f"import spacy {imports:.2f} s; a call of {len(text):,} characters {extracts:.2f} s")
    print(f"{extracts / imports:.2f} times the import")


def extract(name: str, texts: list[str], cores: int = 2) -> float:
    """Memory is the peak of the proportional set size, summed over the processes."""
    with tempfile.TemporaryDirectory() as temporary_directory:
        directory = write_texts(Path(temporary_directory, "calls"), texts)
        start_time, peak = time.perf_counter(), 0
        command = [
            FINNUM,
            "extract",
            directory,
            "--cores",
            str(cores),
            "--out",
            f"{temporary_directory}/rows.csv",
        ]
        process = psutil.Popen(command)
        while process.poll() is None:
            with suppress(psutil.Error, subprocess.TimeoutExpired):
                tree = [process, *process.children(recursive=True)]
                peak = max(peak, sum(member.memory_full_info().pss for member in tree))
                process.wait(0.5)
        elapsed = time.perf_counter() - start_time
    print(f"{name}: {sum(map(len, texts)):,} characters, {elapsed:.1f} s, {peak / 1e6:.0f} MB")
    return elapsed


def scale(data: Path) -> None:
    """How time and memory grow with the files, their length and the cores."""
    texts = sorted(read_texts(data / CALLS), key=len)[1::4]
    tenth = texts[5::10]
    some, every = extract(f"{len(tenth)} calls", tenth), extract(f"{len(texts)} calls", texts)
    one_core = extract(f"{len(tenth)} calls on one core", tenth, cores=1)
    joined = "\n\n".join(tenth[::6])
    short, long = (extract("one file", ["\n\n".join([joined] * times)]) for times in (1, 10))
    nlp = spacy.load("en_finnum_claim")
    piped = measure_seconds(lambda: [doc._.guidance for doc in nlp.pipe(tenth)])
    print(f"nlp.pipe on {len(tenth)} calls: {piped:.1f} s")
    print(f"Ten times the files: {every / some:.1f} times as long")
    print(f"A file ten times as long: {long / short:.1f} times as long")
    print(f"The CLI's throughput: {piped / some:.2f} of nlp.pipe's")
    print(f"Two cores: {one_core / some:.2f} times one")


if __name__ == "__main__":
    main(start, scale)
