"""How numerals and their predictions are stored on a Doc.

Each numeral span holds plain dicts in `span._.numeral_data`, with offsets relative to the span, so
they survive `DocBin`, `to_json`, `Doc.from_docs` and `Span.as_doc`. The span group's `attrs` list
the components that have run, and `doc._.numeral_data` exposes that list to `to_json`.
"""

from bisect import bisect_left
from collections.abc import Iterable, Sequence
from decimal import Decimal
from operator import attrgetter
from typing import Any, NamedTuple

from spacy.tokens import Doc, Span, SpanGroup

from ..numerals.numeral import Numeral

DEFAULT_SPANS_KEY = "numerals"
NUMERAL_LABEL = "numeral"
_EXTENSION = "numeral_data"
_FACTORIES_ATTR = "finnum.factories"
_OFFSET_FIELDS = ("start", "end", "left", "right")


class Entry(NamedTuple):
    """The stored dict of one numeral. Its offsets are relative to the character `origin`."""

    origin: int
    data: dict[str, Any]

    @property
    def numeral(self) -> Numeral:
        data = self.data
        value = None if data["value"] is None else Decimal(data["value"])
        start, end, left, right = (self.origin + data[name] for name in _OFFSET_FIELDS)
        return Numeral(start, end, left, right, data["written"], value, data["unit"])


def make_span(doc: Doc, start_char: int, end_char: int, label: str, kb_id: str = "") -> Span:
    # Another tokenizer's tokens may be wider (`FY2019`). Splitting them would shift its spans.
    span = doc.char_span(start_char, end_char, label, kb_id, alignment_mode="expand")
    assert span is not None
    return span


def store_numerals(doc: Doc, text: str, numerals: Sequence[Numeral], spans_key: str) -> None:
    for key in _scan_keys(doc):
        del doc.user_data[key]
    if (previous := find_span_group(doc)) is not None:
        del doc.spans[previous.name]
    spans = [make_span(doc, numeral.start, numeral.end, NUMERAL_LABEL) for numeral in numerals]
    for numeral, span in zip(numerals, spans, strict=True):
        data = numeral._asdict()
        for name in _OFFSET_FIELDS:
            data[name] -= span.start_char
        data["value"] = None if numeral.value is None else format(numeral.value, "f")
        data["text"] = text[numeral.start : numeral.end]
        doc.user_data.setdefault(_make_key(span), []).append(data)
    doc.spans[spans_key] = SpanGroup(doc, name=spans_key, attrs={_FACTORIES_ATTR: []}, spans=spans)


def find_span_group(doc: Doc) -> SpanGroup | None:
    """Return the finder's span group, whatever its `spans_key`."""
    return next((group for group in doc.spans.values() if _FACTORIES_ATTR in group.attrs), None)


def record_run(doc: Doc, factory: str) -> None:
    if (group := find_span_group(doc)) is not None:
        group.attrs[_FACTORIES_ATTR] = sorted({*group.attrs[_FACTORIES_ATTR], factory})


def has_numerals(doc: Doc) -> bool:
    """Whether `numeral_finder` has run, even if it found nothing."""
    return bool(
        find_span_group(doc) is not None or DEFAULT_SPANS_KEY in doc.spans or _scan_keys(doc)
    )


def has_run(doc: Doc, factory: str) -> bool:
    """`from_docs` and `as_doc` drop the list of components, which then all count as run."""
    group = find_span_group(doc)
    return has_numerals(doc) if group is None else factory in group.attrs[_FACTORIES_ATTR]


def get_entries(doclike: Doc | Span) -> list[Entry]:
    """Return the entries of the numerals that lie within `doclike`, in order."""
    doc = doclike.doc
    start, end = get_char_range(doclike)
    group = find_span_group(doc)
    entries = _scan_entries(doc) if group is None else _look_up_entries(doc, group, start, end)
    return [
        entry
        for entry in entries
        if start <= entry.origin + entry.data["start"] and entry.origin + entry.data["end"] <= end
    ]


def get_char_range(doclike: Doc | Span) -> tuple[int, int]:
    span = doclike if isinstance(doclike, Span) else doclike[:]
    return span.start_char, span.end_char


def load_numerals(doc: Doc) -> list[Numeral]:
    if not has_numerals(doc):
        raise ValueError(
            "The Doc has no numerals. Add numeral_finder before this component; in training, "
            "also list it in training.annotating_components."
        )
    return [entry.numeral for entry in get_entries(doc)]


def _make_key(span: Span) -> Any:
    """Return spaCy's key for `span._.numeral_data`, which is several times faster to use."""
    return "._.", _EXTENSION, span.start_char, span.end_char


def _look_up_entries(doc: Doc, group: Any, start: int, end: int) -> Iterable[Entry]:
    first = bisect_left(group, start, key=attrgetter("start_char"))
    last = bisect_left(group, end, key=attrgetter("start_char"))
    # Numerals within one token share a span.
    keys = dict.fromkeys(_make_key(group[index]) for index in range(first, last))
    if any(key not in doc.user_data for key in keys):
        raise _make_missing_data_error()
    return (Entry(key[2], data) for key in keys for data in doc.user_data[key])


def _scan_keys(doc: Doc) -> list[Any]:
    return [key for key in doc.user_data if isinstance(key, tuple) and key[1:2] == (_EXTENSION,)]


def _scan_entries(doc: Doc) -> Iterable[Entry]:
    """Find the entries without the span group, which `Span.as_doc` does not copy.

    It does copy the data of numerals outside the span, so each entry is checked against the text.
    """
    keys, text = sorted(_scan_keys(doc)), doc.text
    if not keys and doc.spans.get(DEFAULT_SPANS_KEY):
        raise _make_missing_data_error()
    for key in keys:
        for data in doc.user_data[key]:
            written = text[key[2] + data["start"] : key[2] + data["end"]]
            # Docs from release 0.2.0 have no "text".
            if data.setdefault("text", written) == written:
                yield Entry(key[2], data)


def _make_missing_data_error() -> ValueError:
    return ValueError(
        f"The Doc was saved without {_EXTENSION}. Save it with DocBin(store_user_data=True) or "
        f'doc.to_json(underscore=["{_EXTENSION}"]).'
    )


def _get_run_data(doc: Doc) -> dict[str, Any] | None:
    if (group := find_span_group(doc)) is None:
        return None
    return {"spans_key": group.name, "factories": list(group.attrs[_FACTORIES_ATTR])}


def _set_run_data(doc: Doc, data: dict[str, Any] | None) -> None:
    if data:
        doc.spans[data["spans_key"]].attrs[_FACTORIES_ATTR] = data["factories"]


Span.set_extension(_EXTENSION, default=None, force=True)
Doc.set_extension(_EXTENSION, getter=_get_run_data, setter=_set_run_data, force=True)
