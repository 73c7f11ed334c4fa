"""From a processed Doc to the rows of a table, with offsets into the source file's text."""

from bisect import bisect_right
from typing import Any, Literal, NamedTuple

from spacy.tokens import Doc

from ..documents.schema import Document, Metadata
from ..guidance.schema import Guidance
from ..guidance.sentences import SentenceSpan, split_sentence_spans
from ..numerals.schema import NumeralAttachment, NumeralClaim
from ..pipeline.attacher import MAX_PASSAGE_CHARS
from ..pipeline.documents import get_document
from ..pipeline.extensions import get_attachments, get_claims, get_guidance
from ..pipeline.extractor import load_classified_numerals

type Row = dict[str, Any]
type TableName = Literal["guidance", "numerals", "pairs"]

COLUMNS = {
    "guidance": Guidance.get_field_names(),
    "numerals": (
        "source",
        *NumeralClaim.get_field_names(),
        "speaker",
        "role",
        "section",
        "quote",
        *Metadata._fields,
    ),
    "pairs": ("source", *NumeralAttachment.get_field_names(), "tweet"),
}
_GETTERS = {"guidance": get_guidance, "numerals": get_claims, "pairs": get_attachments}


class Result(NamedTuple):
    """The rows of one document. Only the HTML report needs `text` and `offsets`."""

    source: str
    text: str
    rows: list[Row]
    offsets: list[tuple[int, int, int, int]]  # Each row's figure and sentence in `text`.


def check_table_name(table: str) -> None:
    if table not in COLUMNS:
        raise ValueError(f"table={table!r} is not one of {', '.join(COLUMNS)}.")


def get_rows(doc: Doc, table: TableName = "guidance") -> list[Row]:
    """Return the rows that the CLI and Spark write for a processed Doc."""
    return build_result(doc, table).rows


def build_result(doc: Doc, table: TableName, keep_text: bool = False) -> Result:
    check_table_name(table)
    if (records := _GETTERS[table](doc)) is None:
        raise ValueError(f"The component that predicts table={table!r} has not run on the Doc.")
    document = get_document(doc)
    rows = [{"source": document.source} | record.to_row() for record in records]
    offsets = []
    if table == "pairs":
        for row in rows:
            start = row["start_char"]
            row["tweet"] = document.text[
                max(0, start - MAX_PASSAGE_CHARS) : start + MAX_PASSAGE_CHARS
            ]
    elif rows and (table == "numerals" or keep_text):
        for row, sentence in zip(rows, _find_sentences(doc, document, rows), strict=True):
            if keep_text:
                offsets.append((row["start_char"], row["end_char"], sentence.start, sentence.end))
            if table == "numerals":
                turn, quote = sentence.turn, sentence.get_quote(document.text)
                row.update(speaker=turn.speaker, role=turn.role, section=turn.section, quote=quote)
                row.update(document.metadata._asdict())
    for row in rows:
        row["start_char"], row["end_char"] = document.to_source_offsets(
            row["start_char"], row["end_char"]
        )
    return Result(document.source or "", document.text if keep_text else "", rows, offsets)


def _find_sentences(doc: Doc, document: Document, rows: list[Row]) -> list[SentenceSpan]:
    spans = split_sentence_spans(document.text, document.turns, load_classified_numerals(doc))
    sentences = [sentence for sentence in spans if sentence.numerals]
    starts = [sentence.start for sentence in sentences]
    return [sentences[max(0, bisect_right(starts, row["end_char"] - 1) - 1)] for row in rows]
