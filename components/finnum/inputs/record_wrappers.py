"""Objects that wrap records, such as `{"ticker": "ACME", "remarks": [...], "qa": [...]}`."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import Any

from .record_fields import (
    AFFILIATION_COLUMNS,
    ROLE_COLUMNS,
    SPEAKER_COLUMNS,
    Record,
    build_record,
    get_value,
    is_null,
    is_qa_section,
    normalize_name,
)

_MAX_DEPTH = 12
_NAME_COLUMNS = (*SPEAKER_COLUMNS, "name")
_PARTICIPANT_COLUMNS = ("title", "position", *ROLE_COLUMNS, *AFFILIATION_COLUMNS)
_SUMMARY_SECTION = re.compile(r"summary|takeaway|highlight")


def unwrap_record(record: Record, columns: Sequence[str], depth: int = 0) -> Iterator[Record]:
    """Yield the records that `record` wraps, or else `record` itself."""
    containers = {
        name: value if isinstance(value, list) else [value]
        for name, value in record.fields.items()
        if isinstance(value, (dict, list))
    }
    sections = _select_sections(record, containers, columns, depth) if containers else {}
    if not sections:
        yield record
        return
    participants = _index_participants(
        chain.from_iterable(items for name, items in containers.items() if name not in sections)
    )
    children = ((name, item) for name, items in sections.items() for item in items)
    for number, (section, item) in enumerate(children, 1):
        child = build_record(number, item, record)
        if child.fields:
            defaults = participants.get(get_value(child, _NAME_COLUMNS), {})
            defaults = defaults | ({"section": section} if is_qa_section(section) else {})
            child.fields.update({k: v for k, v in defaults.items() if is_null(child.fields.get(k))})
        yield from unwrap_record(child, columns, depth + 1)


def _select_sections(
    record: Record, containers: dict[str, list[Any]], columns: Sequence[str], depth: int
) -> dict[str, list[Any]]:
    """Return those of `containers` that hold the records to read, in order."""
    sections = {
        name: items
        for name, items in containers.items()
        if next(_find_text_objects(items, columns, depth), None)
    }
    if len(sections) > 1:  # A vendor's summary is not part of the call.
        sections = {k: v for k, v in sections.items() if not _SUMMARY_SECTION.search(k)} or sections
    texts = (record.fields.get(name) for name in columns)
    own_text = next((text for text in texts if isinstance(text, str) and text.strip()), None)
    if record.number is None and not own_text:
        return sections
    # Within a row only speaker turns are unwrapped: a tweet's hashtags also have a `text`.
    turn_columns = {*(SPEAKER_COLUMNS if own_text else _NAME_COLUMNS), *ROLE_COLUMNS}
    turns = (
        fields
        for fields in _find_text_objects(list(sections.values()), columns, depth)
        if not turn_columns.isdisjoint(fields)
    )
    if not (sample := list(islice(turns, 20))):
        return {}
    # The record's own text is either a copy of the turns, or remarks that precede them.
    if own_text and not any(_is_quoted_in(fields, own_text, columns) for fields in sample):
        return {"": [{columns[0]: own_text}]} | sections
    return sections


def _find_text_objects(value: Any, columns: Sequence[str], depth: int) -> Iterator[dict[str, Any]]:
    """Yield the fields of each object in `value`, at any level, that has a text column."""
    if isinstance(value, dict):
        fields = {normalize_name(name): item for name, item in value.items()}
        if not fields.keys().isdisjoint(columns):
            yield fields
        value = value.values()
    for item in value if depth < _MAX_DEPTH else ():
        if item and isinstance(item, (dict, list)):
            yield from _find_text_objects(item, columns, depth + 1)


def _is_quoted_in(fields: dict[str, Any], text: str, columns: Sequence[str]) -> bool:
    values = (fields.get(name) for name in columns)
    paragraphs = (value[0] if value and isinstance(value, list) else value for value in values)
    return any(isinstance(start, str) and start and start[:40] in text for start in paragraphs)


def _index_participants(items: Iterable[Any]) -> dict[str | None, dict[str, Any]]:
    """Map each name in a wrapper's list of participants to that speaker's fields."""
    records = (build_record(None, item) for item in items if item and isinstance(item, dict))
    return {
        name: {key: value for key, value in record.fields.items() if key in _PARTICIPANT_COLUMNS}
        for record in records
        if (name := get_value(record, _NAME_COLUMNS))
    }
