"""From the pages of a PDF file to a Document."""

import re
from bisect import bisect
from collections.abc import Iterator
from contextlib import closing
from functools import partial
from itertools import accumulate, chain, pairwise, starmap, zip_longest
from operator import add
from typing import TYPE_CHECKING

from ...documents.schema import Document
from ...documents.tables import Table
from ...errors import FormatError, LimitError
from ...limits import MAX_PDF_PAGES, MAX_TEXT_CHARS
from ..builder import Block, build_document
from ..tables.context import add_context
from .glyphs import UNMAPPED, Glyphs
from .lines import Line, read_lines
from .margins import remove_margins
from .paragraphs import measure_line_spacing, pop_interrupting_footnotes, split_paragraphs
from .tables import find_tables
from .words import join_hyphenated_words, restore_ligatures

if TYPE_CHECKING:
    from pypdfium2 import PdfDocument, PdfPage


_MAX_STAMPED_LINES = 12  # A header, a footer or a page number can be stamped on a scan.
_THUMBNAIL_PIXELS = 32
_UNMAPPED_IN_NUMBER = re.compile(rf"[$€£]{UNMAPPED}|\d[.,]?{UNMAPPED}++[.,$]?\d")


def parse_pdf(data: bytes) -> Document:
    """Pages are separated by a form feed."""
    pages, image_page_numbers = _read_pages(data)
    pages = remove_margins(pages)
    _check_text_layer(pages, image_page_numbers)
    footnotes = list(starmap(pop_interrupting_footnotes, pairwise([*pages, []])))
    lines = list(chain(*pages, *footnotes))
    restore_ligatures(lines)
    join_hyphenated_words(lines)
    return _join_pages(list(map(_build_page, pages, footnotes, strict=True)))


def _build_page(body: list[Line], footnotes: list[Line]) -> Document:
    """`footnotes` precede the last paragraph of `body`, which continues on the next page."""
    blocks = list(_find_blocks(body))
    if footnotes:
        ends_with_table = blocks and not isinstance(blocks[-1], str)
        index = len(blocks) if ends_with_table else -1
        blocks[index:index] = _find_blocks(footnotes)
    return build_document(blocks)


def _find_blocks(page: list[Line]) -> Iterator[Block]:
    """Tables divide a page into horizontal bands. Within a band, text is in content order."""
    page = [line for line in page if line.segments]
    regions = find_tables(page)
    table_lines = {id(line) for region in regions for line in region.lines}
    depths = [-region.lines[0].bottom for region in regions]
    bands: list[list[Line]] = [[] for _ in range(len(regions) + 1)]
    for line in page:
        if id(line) not in table_lines:
            bands[bisect(depths, -line.bottom)].append(line)
    line_spacing = measure_line_spacing(page)
    for band, region in zip_longest(bands, regions):
        for paragraph in split_paragraphs(band, line_spacing):
            yield "\n".join(line.text for line in paragraph)
        if region:
            yield region.block


def _join_pages(pages: list[Document]) -> Document:
    offsets = accumulate((len(page.text) + 1 for page in pages), initial=0)
    tables = [
        table.map_offsets(partial(add, offset))
        for page, offset in zip(pages, offsets, strict=False)
        for table in page.tables
    ]
    text = "\f".join(page.text for page in pages)
    return Document(text, tables=list(filter(_has_known_columns, add_context(text, tables))))


def _has_known_columns(table: Table) -> bool:
    """Several columns without headers continue an unidentified table, whose scale is unknown."""
    values = [cell for cell in table.cells if cell.kind == "value"]
    return any(cell.column_headers for cell in values) or len({c.column for c in values}) < 2


def _read_pages(data: bytes) -> tuple[list[list[Line]], list[int]]:
    """Return the lines of each page, and the numbers of the pages that can be scans."""
    from pypdfium2 import PdfDocument, PdfiumError, raw

    try:
        with PdfDocument(data) as pdf:
            return _read_document(pdf)
    except PdfiumError as error:
        if error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY):
            raise FormatError("The PDF is encrypted. Save a copy without a password.") from None
        raise FormatError(
            f"The file cannot be read as a PDF: {str(error).rstrip('.')}. "
            "Download or export it again."
        ) from None


def _read_document(pdf: PdfDocument) -> tuple[list[list[Line]], list[int]]:
    if len(pdf) > MAX_PDF_PAGES:
        raise LimitError(
            f"The PDF has {len(pdf):,} pages, and the limit is {MAX_PDF_PAGES:,}. "
            "Split it into smaller files."
        )
    pages, image_page_numbers, char_count = [], [], 0
    for number, page in enumerate(pdf, 1):
        with closing(page):
            text_page = page.get_textpage()
            char_count += text_page.count_chars()
            if char_count > MAX_TEXT_CHARS:
                raise LimitError(
                    f"The text exceeds the limit of {MAX_TEXT_CHARS:,} characters. "
                    "Split the PDF into smaller files."
                )
            pages.append(read_lines(Glyphs(text_page)))
            if (
                number > 1  # Page 1 can be a cover.
                and len(pages[-1]) <= _MAX_STAMPED_LINES
                and _is_image_page(page)
                and not (number == len(pdf) and _is_color_picture(page))
            ):
                image_page_numbers.append(number)
    return pages, image_page_numbers


def _is_image_page(page: PdfPage) -> bool:
    """Scanners store a page as one image or as strips, which can be nested in form XObjects."""
    from pypdfium2.raw import FPDF_PAGEOBJ_IMAGE

    area = 0.0
    for image in page.get_objects([FPDF_PAGEOBJ_IMAGE]):
        scale, page_object = 1.0, image
        while page_object is not None:
            a, b, c, d, _, _ = page_object.get_matrix().get()
            scale, page_object = scale * abs(a * d - b * c), page_object.container
        area += scale
    return area > page.get_width() * page.get_height() / 2


def _is_color_picture(page: PdfPage) -> bool:
    """Tell a back cover from a scan, most of whose pixels are gray or have a pale tint."""
    bitmap = page.render(scale=_THUMBNAIL_PIXELS / max(*page.get_size(), 1))
    pixels = bitmap.to_numpy()[..., :3]
    darkest, brightest = pixels.min(axis=2), pixels.max(axis=2)
    return bool(((brightest - darkest > 20) & (darkest < 120)).mean() > 0.5)


def _check_text_layer(pages: list[list[Line]], image_page_numbers: list[int]) -> None:
    if not any(pages):
        raise FormatError("The PDF contains no text. If it is a scan, run OCR on it first.")
    for number, page in enumerate(pages, 1):
        if not page and number in image_page_numbers:
            raise FormatError(
                f"Page {number} is a scanned image without text. Run OCR on the PDF first."
            )
        text = " ".join(line.text for line in page)
        count = text.count(UNMAPPED)
        if count > max(20, len(text) / 4) or (count and _UNMAPPED_IN_NUMBER.search(text)):
            raise FormatError(
                f"Text on page {number} of the PDF has no Unicode mapping. "
                "Export it again, or run OCR on it first."
            )
