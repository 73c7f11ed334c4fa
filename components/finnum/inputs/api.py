"""The public functions from files to Documents and Docs."""

import logging
import os
from collections.abc import Callable, Iterator
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc

from ..documents.metadata import override_metadata, parse_overrides
from ..documents.schema import Document
from ..documents.structure import add_structure
from ..errors import InputError
from ..pipeline.documents import make_doc
from .files import parse_item, read_items
from .items import Failure
from .paths import find_files

type StrPath = str | os.PathLike[str]
type OnError = Callable[[InputError], None]

logger = logging.getLogger("finnum")


def parse_text(
    text: str,
    source: str | None = None,
    *,
    company: str | None = None,
    reporting_period: str | None = None,
) -> Document:
    """Build the Document of a call or press release that is already a string.

    `company` and `reporting_period` ("Q3 2025") override the values that the text gives.
    """
    overrides = parse_overrides(company, reporting_period)
    return override_metadata(add_structure(Document(text, source)), overrides)


def read_documents(
    *paths: StrPath,
    text_column: str | None = None,
    company: str | None = None,
    reporting_period: str | None = None,
    on_error: OnError | None = None,
) -> Iterator[Document]:
    """Parse files and directories as `finnum extract` does.

    A file or record that cannot be read raises an `InputError`. If `on_error` is given, it is
    called with the error instead, and the remaining inputs are read.
    `company` and `reporting_period` ("Q3 2025") override the values of every document.
    """
    overrides = parse_overrides(company, reporting_period)
    files = find_files(
        map(os.fspath, paths), lambda path, reason: logger.warning("Skipped %r: %s", path, reason)
    )
    for item in read_items(files, text_column, join_turns=True):
        parsed = parse_item(item, with_structure=True)
        if not isinstance(parsed, Failure):
            yield override_metadata(parsed, overrides)
        elif on_error:
            on_error(parsed.error.with_source(parsed.source))
        else:
            raise parsed.error.with_source(parsed.source)


def pipe_files(nlp: Language, *paths: StrPath, **options: Any) -> Iterator[Doc]:
    """Yield a processed Doc for each document in `paths`. `options` go to `read_documents`."""
    return nlp.pipe(make_doc(nlp, document) for document in read_documents(*paths, **options))
