"""Read the numbers in financial text."""

import os
from importlib import import_module
from typing import TYPE_CHECKING, Any

# onnxruntime reads this once, on import. Every entry point and worker imports this module first.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"

from .documents.schema import Document, Metadata
from .errors import FormatError, InputError, LimitError
from .guidance.schema import Guidance
from .numerals.finder import find_numerals
from .numerals.formats import format_numeral
from .numerals.schema import NumeralAttachment, NumeralClaim

if TYPE_CHECKING:
    from .inputs.api import parse_text, pipe_files, read_documents
    from .outputs.rows import get_rows
    from .pipeline.documents import make_doc

__all__ = [
    "Document",
    "FormatError",
    "Guidance",
    "InputError",
    "LimitError",
    "Metadata",
    "NumeralAttachment",
    "NumeralClaim",
    "find_numerals",
    "format_numeral",
    "get_rows",
    "make_doc",
    "parse_text",
    "pipe_files",
    "read_documents",
]

# These modules import spaCy, which takes seconds and which `finnum --help` does not need.
_LAZY_EXPORTS = {
    "get_rows": ".outputs.rows",
    "make_doc": ".pipeline.documents",
    "parse_text": ".inputs.api",
    "pipe_files": ".inputs.api",
    "read_documents": ".inputs.api",
}


def __getattr__(name: str) -> Any:
    if name not in _LAZY_EXPORTS:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(_LAZY_EXPORTS[name], __name__), name)
