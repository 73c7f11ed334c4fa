"""The units of work that reading a file yields. They are pickled and sent to workers."""

from typing import NamedTuple

from ..documents.schema import Document
from ..errors import InputError


class RawFile(NamedTuple):
    """A file that holds one document, still as bytes so that a worker does the parsing."""

    source: str
    data: bytes
    suffix: str


class Failure(NamedTuple):
    """A file or record that could not be read. The message of `error` does not repeat `source`."""

    source: str
    error: InputError
    is_whole_file: bool = False  # False if the file's other records could be read.


type Item = RawFile | Document | Failure


def replace_surrogates(text: str) -> str:
    """JSON strings and file names can hold lone surrogates, which cannot be encoded as UTF-8."""
    return text.encode("utf-8", "replace").decode()
