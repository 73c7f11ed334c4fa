"""Arguments and options that several commands share."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

CorpusPath = Annotated[Path, Argument(help="Directory of official JSON files or .spacy files.")]
Subjects = Annotated[str, Option(help="Directory of subject files.")]
Folds = Annotated[int, Option(help="The number of folds of the training file.")]
GpuId = Annotated[int, Option(help="GPU to use, or -1 for the CPU.")]


def to_optional_path(value: str) -> Path | None:
    """project.yml passes an empty string for a path that is not set."""
    return Path(value) if value else None
