"""Annotated texts as reference Docs, and as `.spacy` files."""

import zlib
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from pathlib import Path

import spacy
from spacy.language import Language
from spacy.tokens import Doc, DocBin

from ..errors import FormatError
from ..outputs.atomic import write_atomically
from ..pipeline.gold import Gold, read_gold, set_gold
from ..pipeline.storage import DEFAULT_SPANS_KEY, find_span_group
from ..pipeline.tokenizer import create_blank_pipeline

type AnnotatedText = tuple[str, list[Gold]]


def make_reference(nlp: Language, text: str, records: Sequence[Gold]) -> Doc:
    """Tokens are split at the records' offsets, so that each half of `1/3` has its own span."""
    doc = nlp.make_doc(text)
    edges = {edge for r in records for edge in (r.start, r.end, *(r.subject or ()))}
    words, spaces = [], []
    for token in doc:
        start, end = token.idx, token.idx + len(token)
        cuts = [start, *sorted(edges.intersection(range(start + 1, end))), end]
        words += [text[left:right] for left, right in pairwise(cuts)]
        spaces += [False] * (len(cuts) - 2) + [bool(token.whitespace_)]
    reference = doc if len(words) == len(doc) else Doc(nlp.vocab, words, spaces)
    set_gold(reference, records)
    return reference


def write_docbin(texts: Iterable[AnnotatedText], path: Path) -> None:
    nlp = create_blank_pipeline()
    docbin = DocBin(docs=(make_reference(nlp, text, records) for text, records in texts))
    with write_atomically(path) as temporary_path:
        docbin.to_disk(temporary_path)


def read_docbin(path: Path) -> Iterator[tuple[str, Gold]]:
    try:
        docbin = DocBin().from_disk(path)
    except (OSError, ValueError, zlib.error) as error:
        raise FormatError(f"{path}: The file cannot be read as a DocBin: {error}") from None
    has_records = False
    for index, doc in enumerate(docbin.get_docs(spacy.Vocab())):
        group, text = find_span_group(doc), doc.text
        try:
            records = read_gold(doc, DEFAULT_SPANS_KEY if group is None else group.name)
        except FormatError as error:
            raise error.with_source(f"{path}: Doc {index}") from None
        has_records = has_records or bool(records)
        yield from ((text, record) for record in records)
    if not has_records:
        raise FormatError(f"{path}: No Doc has labels in the span groups of docs/training.md.")
