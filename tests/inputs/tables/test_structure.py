import json
from pathlib import Path

import pytest
import srsly
from hypothesis import given, settings
from hypothesis import strategies as st

from finnum.documents.tables import Table
from finnum.errors import LimitError
from finnum.inputs.builder import RawCell, RawTable, build_document
from finnum.inputs.html import parse_html
from finnum.inputs.plain_text import parse_plain_text
from finnum.numerals.finder import find_numerals

CASES = Path(__file__).parents[1] / "cases"


def get_values(document):
    return [
        (cell.row_label, *cell.column_headers, document.text[cell.start : cell.end])
        for table in document.tables
        for cell in table.cells
        if cell.kind == "value"
    ]


def create_table(*rows):
    """A row is a list of cells, or their texts joined by "|"."""
    rows = [row.split("|") if isinstance(row, str) else row for row in rows]
    return RawTable([[RawCell([c]) if isinstance(c, str) else c for c in row] for row in rows])


@pytest.mark.parametrize(
    ("name", "caption", "expected"),
    [
        (
            "table-basis-columns.html",
            "Our guidance for the second quarter of 2026 is as follows:\nQ2 2026",
            [
                ("Revenue", "GAAP", "$3.1-3.3 billion"),
                ("Gross Margin", "GAAP", "41.0%"),
                ("Gross Margin", "Non-GAAP", "43.5%"),
                ("Tax Rate", "GAAP", "18%"),
                ("Tax Rate", "Non-GAAP", "14%"),
                ("Earnings Per Share", "GAAP", "$0.20"),
                ("Earnings Per Share", "Non-GAAP", "$0.45"),
            ],
        ),
        (
            "table-basis-in-cells.html",
            "Norvik set these targets for the second quarter of fiscal 2026:",
            [
                ("Total revenue", "$1.20 billion to $1.25 billion"),
                ("Earnings per share", "GAAP: $1.00 to $1.05"),
                ("Earnings per share", "Non-GAAP: $1.30 to $1.35"),
            ],
        ),
        (
            "table-fixed-width.txt",
            "Tarnwick expects the following results for the full year 2026:",
            [
                ("Revenue", "Low", "$620 million"),
                ("Revenue", "High", "$640 million"),
                ("Diluted EPS", "Low", "$1.35"),
                ("Diluted EPS", "High", "$1.45"),
            ],
        ),
        (
            "table-in-millions.html",
            "2026 Outlook ($ in millions, except per share data)",
            [("Revenue", "$8,200 - $8,400"), ("Operating earnings", "$900 - $950")],
        ),
        (
            "table-low-high.html",
            "For the first quarter of 2026, we expect the following:",
            [
                ("Diluted EPS", "Low", "$(0.14)"),
                ("Diluted EPS", "High", "$(0.11)"),
                ("Revenue", "Low", "$410 million"),
                ("Revenue", "High", "$430 million"),
            ],
        ),
        (
            "table-nested.html",
            "For the full year 2026, we expect:",
            [("Revenue", "$620 million to $640 million"), ("Capital expenditures", "$40 million")],
        ),
        (
            "table-prior-updated.html",
            "For the full year 2026, we now expect:",
            [
                ("Revenue", "Prior guidance", "$1.60 billion to $1.66 billion"),
                ("Revenue", "Updated guidance", "$1.70 billion to $1.76 billion"),
                ("Adjusted EPS", "Prior guidance", "$2.00 to $2.10"),
                ("Adjusted EPS", "Updated guidance", "$2.20 to $2.30"),
            ],
        ),
        (
            "table-split-cells.html",
            "For the first quarter of 2026, we expect the following:",
            [("Diluted EPS", "$(0.14) to $(0.11)"), ("Operating margin", "(4.5)% to (3.5)%")],
        ),
        (
            "table-two-periods.html",
            "We expect the following results:",
            [
                ("Revenue", "First quarter 2026", "$410 million to $430 million"),
                ("Revenue", "Full year 2026", "$1.70 billion to $1.76 billion"),
                ("Adjusted EPS", "First quarter 2026", "$0.50 to $0.54"),
                ("Adjusted EPS", "Full year 2026", "$2.20 to $2.30"),
            ],
        ),
    ],
)
def test_sample_table_has_expected_cells(name, caption, expected):
    parse = parse_plain_text if name.endswith(".txt") else parse_html
    document = parse((CASES / name).read_bytes())
    [table] = document.tables
    assert table.caption == caption
    assert get_values(document) == expected
    scales = {cell.scale for cell in table.cells if cell.kind == "value"}
    assert scales == {10**6 if "millions" in name else 1}


def test_sample_list_has_paragraphs_and_no_table():
    document = parse_html((CASES / "table-bullets.html").read_bytes())
    assert not document.tables
    assert document.text.split("\n\n")[2:] == [
        "• Revenue of $410 million to $430 million",
        "• Gross margin of 41% to 42%",
        "• Adjusted EPS of $2.20 to $2.30",
        "• Capital expenditures of approximately $50 million",
    ]


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        (["A|$|(|5|)|€|7"], "A | $(5) | €7"),
        (["A|5|%|(6|%)|1.2|x|30|bps"], "A | 5% | (6%) | 1.2x | 30 bps"),
        (["A|$|410|million|up|5|%|down|$|3"], "A | $410 million | up 5% | down $3"),
        (["A|$|—|—|%"], "A | $— | —%"),
        (["A|$|5|-|$|7"], "A | $5 - $7"),
        (["A|5%|+/-|1%"], "A | 5% +/- 1%"),
        (["A|5|—|7"], "A | 5 | — | 7"),
        (["A|5|-|7", "B|1|2|3"], "A | 5 | - | 7\n\nB | 1 | 2 | 3"),
        (["|Q1|Q2|Q3", "A|5|-|7"], "Q1 | Q2 | Q3\n\nA | 5 | - | 7"),
        (["|Low||High", "A|5|—|7"], "Low | High\n\nA | 5 — 7"),
        (["A\nB|5\n6"], "A | 5\n\nB | 6"),
        (["A|$5 million\n-3%|7"], "A | $5 million; -3% | 7"),
        (["A|$5 to\n$6|$7\n+/- 2%"], "A | $5 to $6 | $7 +/- 2%"),
    ],
)
def test_fragments_join_and_values_stay_separate(rows, expected):
    assert build_document([create_table(*rows)]).text == expected


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        (["•|$5 million of sales", "n|Up 4%"], ["• $5 million of sales", "• Up 4%"]),
        (["-|5% growth"], ["• 5% growth"]),
        (["(1)|Excludes $5 million"], ["(1) Excludes $5 million"]),
        (["Sales rose 5%|Costs fell 2%"], ["Sales rose 5%", "Costs fell 2%"]),
        (["Highlights|•|Sales rose 5%"], ["Highlights", "• Sales rose 5%"]),
        (["Ann Orr|(555) 010-0199"], ["Ann Orr", "(555) 010-0199"]),
        (["Norvik|Exhibit 99.1"], ["Norvik", "Exhibit 99.1"]),
        (["CFO|We expect sales of $5 million."], ["CFO", "We expect sales of $5 million."]),
        (["$|410|million"], ["$410 million"]),
        (["5%|to|7%"], ["5% to 7%"]),
    ],
)
def test_layout_cells_become_paragraphs(rows, expected):
    document = build_document([create_table(*rows)])
    assert (document.text.split("\n\n"), document.tables) == (expected, [])


def test_prose_cell_in_data_table_keeps_its_paragraphs():
    paragraphs = ["Outlook", "Demand is steady. " * 20 + "End."]
    document = build_document([create_table([RawCell(paragraphs)], "Sales|5")])
    assert document.text.split("\n\n") == [*paragraphs, "Sales | 5"]


def test_spans_give_headers_and_labels():
    table = create_table(
        [RawCell([], 2, 2), RawCell(["2026"], 1, 4), RawCell(["Change"], 2)],
        [RawCell(["Low"], 1, 2), RawCell(["High"], 1, 2)],
        [RawCell(["EPS"], 3), "GAAP", "$", "1.00", "$", "1.10", "5%"],
        "",
        ["Adjusted", RawCell(["1.25"], 1, 4), "6%"],
    )
    document = build_document([table])
    assert get_values(document) == [
        ("EPS GAAP", "2026", "Low", "$1.00"),
        ("EPS GAAP", "2026", "High", "$1.10"),
        ("EPS GAAP", "Change", "5%"),
        ("EPS Adjusted", "2026", "Low", "High", "1.25"),
        ("EPS Adjusted", "Change", "6%"),
    ]
    geometry = {document.text[c.start : c.end]: c[2:6] for c in document.tables[0].cells}
    assert (geometry["EPS"], geometry["1.25"]) == ((2, 0, 2, 1), (3, 2, 1, 2))


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        (["|Q1", "A|1", "|Q2", "A|2"], [("A", "Q1", "1"), ("A", "Q2", "2")]),
        (["Year|2025|2026", "A|1|2"], [("A", "2025", "1"), ("A", "2026", "2")]),
        (["Units|vs. Q1 '25 %", "A|1"], [("A", "vs. Q1 '25 %", "1")]),
        (["|At 2% inflation", "A|1"], [("A", "At 2% inflation", "1")]),
        (["|Low|", "A|$|1", "B||2"], [("A", "Low", "$1"), ("B", "Low", "2")]),
        (["Q4||FY", "1|Sales|4"], [("Sales", "Q4", "1"), ("Sales", "FY", "4")]),
        (["Sales|EPS", "$5|$1.20"], [("", "Sales", "$5"), ("", "EPS", "$1.20")]),
        (["A|1", "737|2"], [("A", "1"), ("737", "2")]),
        (["5.25% notes|100"], [("5.25% notes", "100")]),
        (
            ["|2026", "Sales|Mid-single digits", "Tax|Similar to 2025", "Capex|Lower"],
            [
                ("Sales", "2026", "Mid-single digits"),
                ("Tax", "2026", "Similar to 2025"),
                ("Capex", "2026", "Lower"),
            ],
        ),
    ],
)
def test_values_have_labels_and_headers(rows, expected):
    assert get_values(build_document([create_table(*rows)])) == expected


def test_section_ends_at_its_total():
    rows = ["Income statement", "|2026", "Costs:", "Rent|1", "Total costs|1", "Profit|2"]
    [table] = build_document([create_table(*rows)]).tables
    assert table.caption == "Income statement"
    assert [c.section for c in table.cells if c.kind == "value"] == ["Costs:", "Costs:", ""]


def test_nested_row_is_the_text_of_its_cell():
    table = create_table("|2026", ["EPS", RawCell([create_table("$|(0.14|)")])])
    assert get_values(build_document([table])) == [("EPS", "2026", "$(0.14)")]


def test_caption_has_headings_and_applies_to_adjacent_table():
    prose = "Demand was steady in all of our regions."
    table = create_table("Sales|5")
    blocks = [prose, "Outlook", "7", "(in millions)", table, table, "Stores", table]
    captions = [table.caption for table in build_document(blocks).tables]
    assert captions == ["Outlook\n(in millions)", "Outlook\n(in millions)", "Stores"]


@pytest.mark.parametrize(
    ("note", "rows", "expected"),
    [
        ("($ in billions)", ["Sales|$4.25|5%|$9 million|n/a"], [10**9, 1, 1, 1]),
        ("(Millions of dollars)", ["Sales|5", "Diluted EPS|2", "Tax rate|21"], [10**6, 1, 1]),
        ("($000s)", ["Sales|5", "5.25% notes|9", "Yield|1.64"], [1000, 1000, 1]),
        ("(in millions)", ["Income used in per share calculation|5"], [10**6]),
        ("($M)", ["Sales|5", "Number of stores|9"], [10**6, 1]),
        ("Outlook", ["Sales (in millions)|5", "Stores|9"], [10**6, 1]),
        ("Outlook", ["|$ millions|Units", "Sales|5|9"], [10**6, 1]),
        ("Outlook", ["(in thousands)|2026", "Sales|5"], [1000]),
        ("(in millions)", ["|Amount|Per share", "Profit|5|0.10"], [10**6, 1]),
        ("(in millions)", ["|2026|Change", "Sales|5|3%", "Costs|4|2"], [10**6, 1, 10**6, 1]),
        ("(in millions)", ["|2026", "Earnings per share:", "Basic|0.46"], [1]),
        ("(in millions)", ["|2026", "Shares used in per share calculation:", "Basic|9"], [10**6]),
        ("(in millions, except per share)", ["Sales|45.25", "Amortization|0.25"], [10**6, 1]),
        ("(in thousands, except share and per share data)", ["Diluted shares|900"], [1]),
        ("(dollars in thousands)", ["Diluted shares|8,456,659|8,457"], [1, 1000]),
        (
            "(In millions, except number of shares, which are reflected in thousands)",
            ["Sales|5", "Diluted shares|15,576,641"],
            [10**6, 1000],
        ),
    ],
)
def test_scale_follows_the_nearest_note(note, rows, expected):
    [table] = build_document([note, create_table(*rows)]).tables
    assert [cell.scale for cell in table.cells if cell.kind == "value"] == expected


def test_caption_has_only_the_last_sentence_of_a_paragraph():
    blocks = ["Sales were $5 million. Our outlook is as follows.", create_table("Sales|5")]
    assert build_document(blocks).tables[0].caption == "Our outlook is as follows."


def test_table_survives_json_and_msgpack():
    [table] = build_document(["Outlook", create_table("|Q1", "Sales|5")]).tables
    assert json.loads(json.dumps(table.to_dict())) == table.to_dict()
    unpacked = srsly.msgpack_loads(srsly.msgpack_dumps(table.to_dict()), use_list=False)
    assert Table.from_dict(unpacked) == table


def test_row_spans_count_toward_the_cell_limit():
    rows = [[RawCell(["5"], row_span=1000)] * 1000, *[[]] * 999]
    with pytest.raises(LimitError, match="500,000 cells"):
        build_document([RawTable(rows)])


@settings(derandomize=True, max_examples=50, deadline=None)
@given(st.lists(st.integers(-999, 999), min_size=1, max_size=6))
def test_adjacent_numbers_keep_their_values(numbers):
    text = build_document([create_table(["Sales", *map(str, numbers)])]).text
    assert [numeral.value for numeral in find_numerals(text)] == numbers


TEXTS = "|$|(|)|%|5|(0.14|2026|to|-|—|•|(1)|Sales|Total|(in millions)|A\nB|1\n2|up".split("|")
SPANS = st.integers(1, 3)


def create_table_strategy(blocks):
    cells = st.builds(RawCell, st.lists(blocks, max_size=2), SPANS, SPANS, st.booleans())
    return st.builds(RawTable, st.lists(st.lists(cells, max_size=5), max_size=4), st.just(""))


def join_texts(block):
    if isinstance(block, str):
        return block
    return "".join(join_texts(b) for row in block.rows for cell in row for b in cell.blocks)


@settings(derandomize=True, max_examples=150, deadline=None)
@given(
    create_table_strategy(st.recursive(st.sampled_from(TEXTS), create_table_strategy, max_leaves=4))
)
def test_any_grid_keeps_its_text_and_has_valid_offsets(table):
    document = build_document([table])
    assert sorted(filter(str.isalnum, document.text)) == sorted(
        filter(str.isalnum, join_texts(table))
    )
    for cell in (cell for table in document.tables for cell in table.cells):
        text = document.text[cell.start : cell.end]
        assert text == text.strip() != ""
        assert "|" not in text
