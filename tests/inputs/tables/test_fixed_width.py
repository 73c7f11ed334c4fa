import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from finnum.inputs.html import parse_html
from finnum.inputs.plain_text import parse_plain_text

STATEMENT = """\
Norvik reported its results for the second quarter, which were in line with its plan.

                            Statements of Income
                      (In thousands, except per share)

                           Three Months Ended       Six Months Ended
{}
                            2026       2025         2026       2025
Revenues                 $ 19,217   $ 16,850     $ 39,003   $ 27,922
Selling, general and
 administrative            (3,707)        --        7,539      6,807
                         --------   --------     --------   --------
Net income per share:
  Diluted ...........       $0.43      $0.33        $0.80      $0.61
"""


def get_values(document):
    return [
        (cell.row_label, *cell.column_headers, document.text[cell.start : cell.end], cell.scale)
        for table in document.tables
        for cell in table.cells
        if cell.kind == "value"
    ]


@pytest.mark.parametrize("underline", ["", " " * 25 + "-" * 19 + " " * 5 + "-" * 19])
@pytest.mark.parametrize(
    ("parse", "template"),
    [
        (parse_plain_text, "{}"),
        (parse_html, "<h1>News</h1><pre>{}</pre>"),
        (parse_html, "<table><tr><td><pre>{}</pre></td></tr></table>"),
    ],
)
def test_statement_has_headers_labels_and_scales(parse, template, underline):
    document = parse(template.format(STATEMENT.format(underline)).encode())
    values = get_values(document)
    assert values[:4] == [
        ("Revenues", "Three Months Ended", "2026", "$ 19,217", 1000),
        ("Revenues", "Three Months Ended", "2025", "$ 16,850", 1000),
        ("Revenues", "Six Months Ended", "2026", "$ 39,003", 1000),
        ("Revenues", "Six Months Ended", "2025", "$ 27,922", 1000),
    ]
    label = "Selling, general and administrative"
    assert values[4] == (label, "Three Months Ended", "2026", "(3,707)", 1000)
    assert values[11:] == [("Diluted", "Six Months Ended", "2025", "$0.61", 1)]
    assert document.tables[0].caption == "Statements of Income\n(In thousands, except per share)"


@pytest.mark.parametrize(
    "text",
    [
        "\tLow\tHigh\nOperating income\t5\t6\nEPS\t1\t2\n",
        "\t\t\tLow\tHigh\nOperating income\t5\t6\nEPS\t\t\t1\t2\n",
    ],
)
def test_tabs_separate_or_pad_cells(text):
    assert get_values(parse_plain_text(text.encode())) == [
        ("Operating income", "Low", "5", 1),
        ("Operating income", "High", "6", 1),
        ("EPS", "Low", "1", 1),
        ("EPS", "High", "2", 1),
    ]


def test_one_space_separates_cells_that_fill_their_columns():
    text = b"         Jun 30, Mar 31,\n- ------ ------- -------\nSales    $10,100 $20,200\n"
    assert get_values(parse_plain_text(text)) == [
        ("Sales", "Jun 30,", "$10,100", 1),
        ("Sales", "Mar 31,", "$20,200", 1),
    ]


@pytest.mark.parametrize(
    "text",
    [
        "Sales  rose  to  $5.0  million,  compared  with\n$4.0  million  in  2025,  or  25%  more.",
        "Ann Orr:      It was about 25% more for\nBo Lund:      Yes, it's down $2 though.",
        "Well... 5%",
    ],
)
def test_running_text_is_not_a_table(text):
    assert not parse_plain_text(text.encode()).tables


PIECES = ["Sales", "2026", "5", "$", "(1.5)", "%", "to", "-", "----", "....", "<S>", "<TABLE>"]


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.lists(st.sampled_from([*PIECES, " ", "    ", "    5", "\t", "\n", "\n"]), min_size=20))
def test_text_is_unchanged_and_cells_are_ordered(pieces):
    text = "".join(pieces)
    document = parse_plain_text(text.encode())
    assert document.text == text
    offsets = [offset for table in document.tables for cell in table.cells for offset in cell[:2]]
    assert offsets == sorted(offsets)


def test_label_continues_after_a_conjunction():
    text = "                  2026\nSelling and\n  Marketing        500\nTaxes               20"
    assert get_values(parse_plain_text(text.encode()))[0][0] == "Selling and Marketing"
