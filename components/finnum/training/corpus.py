"""Directories of official JSON files and `.spacy` files as spaCy corpora."""

import re
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from spacy.language import Language
from spacy.training import Example
from spacy.util import registry

from ..errors import InputError
from ..pipeline.gold import Gold
from .docbin import AnnotatedText, make_reference, read_docbin
from .records import read_records

Part = Literal["train", "held-out", "dev"]
_MONITORING_SAMPLE_SIZE = 100


def find_split_files(
    directory: Path, split: str, suffixes: Collection[str] = (".json", ".spacy")
) -> list[Path]:
    """Return the files that have `split` as a word of their name."""
    if not directory.is_dir():
        raise InputError(f"{directory}: No such directory.")
    files = [
        path
        for path in sorted(directory.iterdir())
        if path.suffix.lower() in suffixes and split in re.findall("[a-z]+", path.stem.lower())
    ]
    if not files:
        raise InputError(f"{directory}: No {' or '.join(suffixes)} file has {split!r} in its name.")
    return files


def _group_by_text(files: Iterable[Path]) -> list[AnnotatedText]:
    texts: dict[str, list[Gold]] = {}
    for path in files:
        read_file = read_docbin if path.suffix.lower() == ".spacy" else read_records
        for text, record in read_file(path):
            texts.setdefault(text, []).append(record)
    return list(texts.items())


@dataclass
class Corpus:
    """One Example for each text or, with `by_record`, for each training record, as in the paper.

    The training file is split into consecutive folds, as in the paper, which keeps a call's
    paragraphs together. FinNum-2's file is sorted by label, so its folds are assigned round-robin.
    With `fold` 0 nothing is held out, and `held-out` is a sample of the training texts, which
    serves only to monitor progress.
    """

    path: Path  # A directory, or a single file.
    part: Part
    subjects: Path | None = None
    fold: int = 0
    folds: int = 5
    silver: Path | None = None
    gold_repeats: int = 1
    by_record: bool = False

    def read_texts(self) -> list[AnnotatedText]:
        if not 0 <= self.fold <= self.folds:
            raise InputError(f"fold={self.fold} must be from 0 to folds={self.folds}.")
        split = "dev" if self.part == "dev" else "train"
        files = [self.path] if self.path.is_file() else find_split_files(self.path, split)
        if self.subjects:
            files += find_split_files(self.subjects, split)
        texts = _group_by_text(files)
        if self.part == "dev":
            return texts
        if self.fold and any("relation" in record.labels for record in texts[0][1]):
            texts = [text for first in range(self.folds) for text in texts[first :: self.folds]]
        start, end = (
            len(texts) * edge // self.folds for edge in (max(0, self.fold - 1), self.fold)
        )
        if self.part == "held-out":
            step = 1 + len(texts) // _MONITORING_SAMPLE_SIZE
            return texts[start:end] if self.fold else texts[::step]
        gold = texts[:start] + texts[end:]
        if self.by_record:
            gold = [(text, [record]) for text, records in gold for record in records]
        return gold * self.gold_repeats + _group_by_text([self.silver] if self.silver else [])

    def __call__(self, nlp: Language) -> Iterator[Example]:
        for text, records in self.read_texts():
            yield Example(nlp.make_doc(text), make_reference(nlp, text, records))


@registry.readers("finnum.Corpus.v1")
def create_corpus(
    path: str,
    part: Part,
    subjects: str | None = None,
    fold: int = 0,
    folds: int = 5,
    silver: str | None = None,
    gold_repeats: int = 1,
    by_record: bool = False,
    dev: str | None = None,
) -> Callable[[Language], Iterable[Example]]:
    """`dev` names a file to read whole, in place of the part of `path`."""
    if dev:
        return Corpus(Path(dev), "dev")
    subjects_path, silver_path = (Path(name) if name else None for name in (subjects, silver))
    return Corpus(
        Path(path), part, subjects_path, fold, folds, silver_path, gold_repeats, by_record
    )
