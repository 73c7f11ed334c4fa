"""The ZIP archive of a Word file, and the XML parts in it."""

import io
import lzma
import zipfile
import zlib
from collections.abc import Callable, Iterator
from compression.zstd import ZstdError
from contextlib import contextmanager
from typing import NoReturn
from xml.parsers import expat

from ...errors import FormatError, InputError, LimitError
from ...limits import MAX_DOCX_GROWTH_BYTES

#: In all parts that are read. A release of 30 pages with its tables has about 200,000.
MAX_DOCX_ELEMENTS = 2_000_000

_CHUNK_BYTES = 1 << 20
_LIBRARY_ERRORS = (
    *(zipfile.BadZipFile, zlib.error, lzma.LZMAError, ZstdError, expat.ExpatError),
    *(EOFError, LookupError, OSError, OverflowError, RuntimeError, ValueError),
)

type Attributes = dict[str, str]


class Package:
    def __init__(self, data: bytes) -> None:
        with _convert_errors():
            self.archive = zipfile.ZipFile(io.BytesIO(data))
        self.element_count = 0
        # zipfile never returns more than the size that a member declares.
        growth = sum(member.file_size - member.compress_size for member in self.archive.infolist())
        if growth > MAX_DOCX_GROWTH_BYTES:
            raise LimitError(
                f"The DOCX file grows by more than {MAX_DOCX_GROWTH_BYTES:,} bytes when it is "
                "decompressed. Split it into smaller files."
            )

    def __contains__(self, name: str) -> bool:
        return name in self.archive.namelist()

    def parse_part(
        self,
        name: str,
        start_element: Callable[[str, Attributes], None],
        end_element: Callable[[str], None] | None = None,
        add_text: Callable[[str], None] | None = None,
    ) -> None:
        """Stream a part to the handlers. A name is its namespace, a space and its local name."""
        parser = expat.ParserCreate(namespace_separator=" ")
        parser.buffer_text = True
        parser.StartDoctypeDeclHandler = _refuse_doctype
        parser.StartElementHandler = start_element
        parser.EndElementHandler = end_element
        parser.CharacterDataHandler = add_text
        with _convert_errors():
            for chunk in self._read_chunks(name):
                parser.Parse(chunk)
            parser.Parse(b"", True)

    def _read_chunks(self, name: str) -> list[bytes]:
        chunks = []
        with self.archive.open(name) as part:
            while chunk := part.read(_CHUNK_BYTES):
                chunks.append(chunk)
                self.element_count += chunk.count(b"<") - chunk.count(b"</")
                if self.element_count > MAX_DOCX_ELEMENTS:
                    raise LimitError(
                        f"The DOCX file exceeds the limit of {MAX_DOCX_ELEMENTS:,} XML elements. "
                        "Split it into smaller files."
                    )
        return chunks


def get_attribute(element: str, attributes: Attributes, name: str = "val") -> str | None:
    """Word puts an attribute in the namespace of its element."""
    return attributes.get(f"{element.rpartition(' ')[0]} {name}")


def _refuse_doctype(*_: object) -> NoReturn:
    raise ValueError("its XML has a DOCTYPE declaration")  # Entities need one.


@contextmanager
def _convert_errors() -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except _LIBRARY_ERRORS as error:
        cause = str(error).rstrip(".") or "it is truncated"
        raise FormatError(
            f"The file cannot be read as a DOCX file: {cause}. "
            "Save it again in Word, as .docx and without a password."
        ) from None
