import re
import unicodedata

from hypothesis import given
from hypothesis import strategies as st

from finnum.documents.schema import Document, Turn
from finnum.documents.structure import add_structure
from finnum.documents.tables import Cell, Table

PIECES = [*"ﬁﬃ\u00ad\u200b¹５ \n", "cash", "42", "\n\n", "\nPage 2 of 9\n", "\nOperator\n"]


@given(st.lists(st.sampled_from(PIECES)).map("".join), st.booleans())
def test_offset_map_leads_to_the_source_text(text, has_turns):
    document = add_structure(Document(text, turns=[Turn(0, "Ida Marsh")] if has_turns else []))
    for match in re.finditer(r"\S", document.text):
        start, end = document.to_source_offsets(*match.span())
        assert end == start + 1
        assert match[0] in text[start] + unicodedata.normalize("NFKC", text[start])


def test_offset_map_of_the_parser_is_composed():
    document = add_structure(Document("ﬁscal 42", offset_map=[(0, 2, 5), (5, 9, 3)]))
    start, end = document.to_source_offsets(7, 9)
    assert document.text[7:9] == "**ﬁscal** 42"[start:end] == "42"


def test_turns_follow_the_normalized_text():
    turns = [Turn(0, "Ida Marsh"), Turn(10, "Ansel Quill")]
    document = add_structure(Document("Proﬁt¹ ﬂ\n\nﬁne", turns=turns))
    assert document.text[document.turns[-1].start :] == "fine"


def test_tables_follow_the_normalized_text():
    value = Cell(9, 15, 1, 1, row_label="ﬂow", section="Non\u2011GAAP", column_headers=("2026¹",))
    source = Document("  ﬂow\u200b | $2.30¹", tables=[Table([Cell(2, 6, 1, 0), value], "ﬁscal")])
    document = add_structure(source)
    (table,) = document.tables
    assert [document.text[cell.start : cell.end] for cell in table.cells] == ["flow", "$2.30"]
    cell = table.cells[1]
    labels = (table.caption, cell.row_label, cell.section, cell.column_headers)
    assert labels == ("fiscal", "flow", "Non-GAAP", ("2026",))


def test_metadata_is_found_before_boilerplate_is_removed():
    header = "Corrected Transcript\nNorvik Inc. (NVK)\nQ3 2025 Earnings Call\n28-Oct-2025\n"
    document = add_structure(Document(f"{header}Page 1 of 9\nWe expect growth."))
    assert document.text == "We expect growth."
    assert document.metadata == ("NVK", "2025-10-28", "Q3 2025")
