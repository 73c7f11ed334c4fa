"""Gold annotations, as span groups on a reference Doc. docs/training.md describes the groups."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise, zip_longest
from typing import NamedTuple

from spacy.tokens import Doc, Span, SpanGroup
from spacy.training import Example

from ..errors import FormatError
from ..numerals.schema import CATEGORIES, CLAIM_LABELS, RELATION_LABELS
from .storage import DEFAULT_SPANS_KEY, NUMERAL_LABEL, find_span_group, make_span

CLAIMS_KEY = "numeral_claims"
SUBJECTS_KEY = "numeral_subjects"
ATTACHMENTS_KEY = "numeral_attachments"
SUBJECT_LABEL = "subject"
HEAD_LABELS = {"claim": CLAIM_LABELS, "category": CATEGORIES, "relation": RELATION_LABELS}
_PROBABILITIES_ATTR = "probabilities"


class Gold(NamedTuple):
    """One annotated numeral. A head that `labels` omits is unlabelled, not negative."""

    start: int
    end: int
    labels: Mapping[str, Sequence[float]]  # For each head, a probability for each label.
    subject: Sequence[int] | None = None  # Its start and end; empty if there is no subject.
    cashtag: str | None = None


def _get_group_keys(spans_key: str) -> dict[str, str]:
    return {"claim": CLAIMS_KEY, "category": spans_key, "relation": ATTACHMENTS_KEY}


def set_gold(doc: Doc, records: Sequence[Gold]) -> None:
    for head, key in _get_group_keys(DEFAULT_SPANS_KEY).items():
        labelled = [record for record in records if head in record.labels]
        probabilities = [list(record.labels[head]) for record in labelled]
        spans = [
            make_span(doc, r.start, r.end, HEAD_LABELS[head][p.index(max(p))], r.cashtag or "")
            for r, p in zip(labelled, probabilities, strict=True)
        ]
        is_soft = any(max(p) < 1 for p in probabilities)
        attrs = {_PROBABILITIES_ATTR: probabilities} if is_soft else {}
        if spans:
            doc.spans[key] = SpanGroup(doc, name=key, attrs=attrs, spans=spans)
    if subjects := [(r.start, r.end, r.subject) for r in records if r.subject is not None]:
        set_subject_spans(doc, subjects)


def set_subject_spans(doc: Doc, subjects: Sequence[tuple[int, int, Sequence[int] | None]]) -> None:
    """Write each numeral's span, followed by the span of its subject if it has one."""
    spans = []
    for start, end, subject in subjects:
        spans.append(make_span(doc, start, end, NUMERAL_LABEL))
        if subject:
            spans.append(make_span(doc, subject[0], subject[1], SUBJECT_LABEL))
    doc.spans[SUBJECTS_KEY] = spans


def get_gold(example: Example) -> list[Gold]:
    groups = (find_span_group(doc) for doc in (example.reference, example.predicted))
    keys = (group.name for group in groups if group is not None)
    spans_key = next((key for key in keys if key in example.reference.spans), DEFAULT_SPANS_KEY)
    return read_gold(example.reference, spans_key)


def read_gold(doc: Doc, spans_key: str = DEFAULT_SPANS_KEY) -> list[Gold]:
    """Merge the groups: the n-th span at the same offsets in each belongs to the n-th record."""
    partial_records = [
        *(_read_labels(doc, head, key) for head, key in _get_group_keys(spans_key).items()),
        _read_subjects(doc),
    ]
    by_offsets: dict[tuple[int, int], dict[int, list[Gold]]] = defaultdict(dict)
    for group_index, records in enumerate(partial_records):
        for record in records:
            by_offsets[record.start, record.end].setdefault(group_index, []).append(record)
    return [
        _merge_records([record for record in parts if record])
        for _, by_group in sorted(by_offsets.items())
        for parts in zip_longest(*by_group.values())
    ]


def _merge_records(parts: list[Gold]) -> Gold:
    return parts[0]._replace(
        labels={head: target for part in parts for head, target in part.labels.items()},
        subject=parts[-1].subject,
        cashtag=next((part.cashtag for part in parts if part.cashtag), None),
    )


def _read_labels(doc: Doc, head: str, key: str) -> Iterator[Gold]:
    if key not in doc.spans:
        return
    group, labels = doc.spans[key], HEAD_LABELS[head]
    soft_targets = group.attrs.get(_PROBABILITIES_ATTR, [None] * len(group))
    for span, soft_target in zip(group, soft_targets, strict=True):
        if span.label_ != NUMERAL_LABEL:  # That label marks a numeral without an annotation.
            _check_label(span, key, labels)
            target = soft_target or [float(label == span.label_) for label in labels]
            cashtag = _read_cashtag(span) if head == "relation" else None
            yield Gold(span.start_char, span.end_char, {head: list(target)}, cashtag=cashtag)


def _read_cashtag(span: Span) -> str | None:
    return f"${span.kb_id_.lstrip('$').upper()}" if span.kb_id_ else None


def _read_subjects(doc: Doc) -> Iterator[Gold]:
    for span, following in pairwise([*doc.spans.get(SUBJECTS_KEY, []), None]):
        assert span is not None
        _check_label(span, SUBJECTS_KEY, (NUMERAL_LABEL, SUBJECT_LABEL))
        if span.label_ == NUMERAL_LABEL:
            subject: tuple[int, ...] = ()
            if following is not None and following.label_ == SUBJECT_LABEL:
                subject = following.start_char, following.end_char
            yield Gold(span.start_char, span.end_char, {}, subject)


def _check_label(span: Span, key: str, labels: Sequence[str]) -> None:
    if span.label_ not in labels:
        raise FormatError(
            f"The span {span.text!r} in spans[{key!r}] has the label {span.label_!r}, which is "
            f"not one of {', '.join(labels)}."
        )
