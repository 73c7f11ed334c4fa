"""`numeral_claims`, `numeral_attachments` and `guidance`, as getters on Doc and Span.

Each returns None if its component has not run. Offsets always refer to the whole Doc.
"""

from decimal import Decimal

from spacy.tokens import Doc, Span

from ..guidance.schema import Guidance
from ..numerals.schema import NumeralAttachment, NumeralClaim
from .storage import Entry, get_char_range, get_entries, has_numerals, has_run


def get_claims(doclike: Doc | Span) -> list[NumeralClaim] | None:
    if not has_numerals(doclike.doc):
        return None
    return [
        NumeralClaim(
            *_get_numeral_fields(entry),
            entry.data.get("in_claim"),
            entry.data.get("claim_score"),
            entry.data.get("category"),
            entry.data.get("category_score"),
            subject["text"] if (subject := entry.data.get("subject")) else None,
        )
        for entry in get_entries(doclike)
    ]


def get_attachments(doclike: Doc | Span) -> list[NumeralAttachment] | None:
    if not has_run(doclike.doc, "numeral_attacher"):
        return None
    return [
        NumeralAttachment(*_get_numeral_fields(entry), cashtag, **decision)
        for entry in get_entries(doclike)
        for cashtag, decision in entry.data.get("cashtags", {}).items()
    ]


def get_guidance(doclike: Doc | Span) -> list[Guidance] | None:
    if not has_run(doclike.doc, "guidance_extractor"):
        return None
    start, end = get_char_range(doclike)
    rows = (
        Guidance.from_stored(entry.data["guidance"], entry.origin)
        for entry in get_entries(doclike)
        if "guidance" in entry.data
    )
    return [row for row in rows if start <= row.start_char and row.end_char <= end]


def _get_numeral_fields(entry: Entry) -> tuple[str, int, int, Decimal | None, str | None]:
    numeral = entry.numeral
    return entry.data["text"], numeral.start, numeral.end, numeral.value, numeral.unit


for _class in (Doc, Span):
    _class.set_extension("numeral_claims", getter=get_claims, force=True)
    _class.set_extension("numeral_attachments", getter=get_attachments, force=True)
    _class.set_extension("guidance", getter=get_guidance, force=True)
