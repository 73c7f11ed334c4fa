"""The time that each file format takes to become a Document, without the model."""

import csv
import gzip
import html
import json
import statistics
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path

import docx
import pyarrow.parquet
from common import main, measure_seconds

from finnum import Document, read_documents

ROUND_COUNT = 3
CONVERTED_CALL_COUNT = 10


def write_docx(paragraphs: list[str], path: Path) -> None:
    document = docx.Document()
    for paragraph in paragraphs:
        document.add_paragraph("".join(filter(str.isprintable, paragraph)))
    document.save(str(path))


def write_subtitles(paragraphs: list[str], path: Path) -> None:
    words = " ".join(paragraphs).split()
    cues = (html.escape(" ".join(words[i : i + 10])) for i in range(0, len(words), 10))
    timing = "00:00:01.000 --> 00:00:02.000"
    path.write_text("WEBVTT\n\n" + "".join(f"{timing}\n{cue}\n\n" for cue in cues), "utf-8")


def write_csv(paragraphs: list[str], path: Path) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([("speaker", "text"), *(("CFO", p) for p in paragraphs)])


def build_turns(paragraphs: list[str]) -> list[dict[str, str]]:
    return [{"speaker": "CFO", "text": paragraph} for paragraph in paragraphs]


#: The data directory has no files of these formats, so calls are converted to them.
WRITERS: dict[str, Callable[[list[str], Path], object]] = {
    ".docx": write_docx,
    ".md": lambda paragraphs, path: path.write_text("\n\n".join(paragraphs), "utf-8"),
    ".vtt": write_subtitles,
    ".csv": write_csv,
    ".jsonl": lambda paragraphs, path: path.write_text(
        "".join(f"{json.dumps(turn)}\n" for turn in build_turns(paragraphs))
    ),
    ".parquet": lambda paragraphs, path: pyarrow.parquet.write_table(
        pyarrow.Table.from_pylist(build_turns(paragraphs)), path
    ),
}


def parse_file(path: Path) -> list[Document]:
    return list(read_documents(path))


def write_inputs(data: Path, directory: Path) -> Iterator[tuple[str, Path]]:
    for source in sorted(data.glob("documents/*/*.gz")):
        path = directory / source.stem
        path.write_bytes(gzip.decompress(source.read_bytes()))
        yield f"{source.parent.name}, {path.suffix.replace('.html', '.htm')}", path
    for source in sorted(data.glob("documents/calls/*.txt.gz"))[:CONVERTED_CALL_COUNT]:
        paragraphs = [line for line in parse_file(source)[0].text.split("\n") if line]
        for suffix, write_file in WRITERS.items():
            write_file(paragraphs, path := directory / f"{source.stem}{suffix}")
            yield f"converted calls, {suffix}", path


def formats(data: Path) -> None:
    """The median and the longest time for each format, with metadata and speaker turns."""
    times: dict[str, list[float]] = {}
    with tempfile.TemporaryDirectory() as directory:
        for group, path in write_inputs(data, Path(directory)):
            seconds = min(measure_seconds(parse_file, path) for _ in range(ROUND_COUNT))
            times.setdefault(group, []).append(seconds)
    times["releases, all"] = [s for g, v in times.items() if g.startswith("releases") for s in v]
    for group, values in sorted(times.items()):
        median = statistics.median(values)
        print(f"{group:<28}{len(values):4} files: median {median:.3f} s, max {max(values):.3f} s")


if __name__ == "__main__":
    main(formats)
