"""The steps that every parsed call or press release goes through, whatever its file format."""

from dataclasses import replace
from functools import cache, partial

from ..text.normalization import normalize_characters
from ..text.offsets import OffsetMap, compose_maps, from_source
from .boilerplate import remove_boilerplate
from .metadata import find_metadata
from .schema import Document
from .tables import Table
from .turns import complete_turns, find_turns


def add_structure(document: Document) -> Document:
    """Normalize the characters, and find the metadata and the speaker turns.

    Boilerplate is removed unless the file gave its turns.
    """
    document = _normalize_document(document)
    # The headers that hold the metadata are boilerplate.
    document = replace(document, metadata=find_metadata(document))
    if document.turns:
        return replace(document, turns=complete_turns(document.text, document.turns))
    rewriter = remove_boilerplate(document.text)
    document = _replace_text(document, rewriter.text, rewriter.offset_map)
    return replace(document, turns=find_turns(document.text))


def _normalize_document(document: Document) -> Document:
    text, offset_map = normalize_characters(document.text)
    if text == document.text:
        return document
    tables = [_normalize_labels(table) for table in document.tables]
    return _replace_text(replace(document, tables=tables), text, offset_map)


def _normalize_labels(table: Table) -> Table:
    """Labels are copies of the text, which many cells share."""

    @cache
    def normalize_label(label: str) -> str:
        return normalize_characters(label)[0]

    cells = [
        cell._replace(
            row_label=normalize_label(cell.row_label),
            section=normalize_label(cell.section),
            column_headers=tuple(map(normalize_label, cell.column_headers)),
        )
        for cell in table.cells
    ]
    return Table(cells, normalize_label(table.caption))


def _replace_text(document: Document, text: str, offset_map: OffsetMap) -> Document:
    """`offset_map` leads from `text` to `document.text`."""
    if not offset_map:
        return replace(document, text=text)
    map_offset = partial(from_source, offset_map)
    return replace(
        document,
        text=text,
        turns=[turn._replace(start=map_offset(turn.start)) for turn in document.turns],
        tables=[table.map_offsets(map_offset) for table in document.tables],
        offset_map=compose_maps(offset_map, document.offset_map),
    )
