"""`finnum check` and `finnum convert`."""

from pathlib import Path
from typing import Annotated

from typer import Option

from ..errors import InputError
from .options import CorpusPath, Subjects, to_optional_path

_STARTER_NOTE = "STARTER.txt"  # Marks a directory as the project's own small corpus.


def check(corpus: CorpusPath, subjects: Subjects = "") -> None:
    """Validate and count the training records of a corpus."""
    from ..training.corpus import Corpus

    texts = Corpus(corpus, "train", to_optional_path(subjects)).read_texts()
    record_count = sum(len(records) for _, records in texts)
    print(f"{corpus}: {record_count:,} records in {len(texts):,} texts")
    if (note := corpus / _STARTER_NOTE).is_file():
        print(note.read_text("utf-8"))


def convert(
    corpus: CorpusPath,
    out: Annotated[Path, Option(help="Directory for train.spacy and dev.spacy.")],
    subjects: Subjects = "",
) -> None:
    """Convert a corpus to DocBin files, with its labels as span groups."""
    from ..training.corpus import Corpus
    from ..training.docbin import write_docbin

    subjects_path = to_optional_path(subjects)
    if not corpus.is_dir():
        raise InputError(f"{corpus}: No such directory.")
    if out.resolve() in (path.resolve() for path in (corpus, subjects_path) if path):
        raise InputError(f"--out={out} is also an input directory.")
    corpora = Corpus(corpus, "train", subjects_path), Corpus(corpus, "dev", subjects_path)
    for part, texts in {each.part: each.read_texts() for each in corpora}.items():
        write_docbin(texts, out / f"{part}.spacy")
        print(f"{out / f'{part}.spacy'}: {len(texts):,} Docs")
