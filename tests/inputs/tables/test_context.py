import pytest

from finnum.inputs.html import parse_html
from finnum.inputs.plain_text import parse_plain_text


def create_table(*rows):
    return "<table>" + "".join("<tr><td>" + row.replace("|", "<td>") for row in rows) + "</table>"


def get_context(source, table_index=-1):
    table = parse_html(source.encode()).tables[table_index]
    return [(*cell.column_headers, cell.scale) for cell in table.cells if cell.kind == "value"]


HEADER = "|2026|Change"
FIRST = create_table(HEADER, "Revenue|$410|5%")
SECOND = create_table("Costs|310|4")


@pytest.mark.parametrize(
    "note", ["(in millions)", "* Dollars in millions.", "Note: All figures in millions."]
)
def test_note_below_a_table_gives_its_scale(note):
    table = create_table(HEADER, "Revenue|$410|5%", "Costs|310|4", "EPS|$2.30|3")
    assert [scale for _, scale in get_context(f"{table}<p>{note}")] == [10**6, 1, 10**6, 1, 1, 1]


def test_note_below_a_fixed_width_table_gives_its_scale():
    text = "             2026\nRevenue      $410\nCosts         310\n\n(in millions)\n"
    assert parse_plain_text(text.encode()).tables[0].cells[-1].scale == 10**6


@pytest.mark.parametrize(
    "following",
    [f"<p>(in millions)</p>{FIRST}", "<p>Cash flow (in millions)", "<p>(1) Sales in millions."],
)
def test_note_about_something_else_is_ignored(following):
    assert get_context(FIRST + following, 0) == [("2026", 1), ("Change", 1)]


def test_note_above_a_table_has_precedence():
    assert get_context(f"<p>(in thousands)</p>{FIRST}<p>(in millions)")[0] == ("2026", 1000)


@pytest.mark.parametrize("gap", ["<p>7</p>", "<p>Page 2 of 9</p>", "<p>Results (continued)</p>"])
@pytest.mark.parametrize("continuation", [SECOND, create_table(HEADER, "Costs|310|4")])
def test_continuation_inherits_headers_and_scale(gap, continuation):
    source = f"<p>(in millions)</p>{FIRST}{gap}{continuation}"
    assert get_context(source) == [("2026", 10**6), ("Change", 1)]


@pytest.mark.parametrize(
    "following",
    [
        f"<p>Stores</p>{SECOND}",
        "<p>7</p>" + create_table("Stores|310"),
        "<p>7</p>" + create_table("|Opened|Closed", "Stores|310|4"),
        "<p>7</p>" + create_table("Stores", "Europe", "Owned|310|4"),
    ],
)
def test_other_table_inherits_nothing(following):
    context = get_context(f"<p>(in millions)</p>{FIRST}{following}")
    assert {item for cell in context for item in cell}.isdisjoint({"2026", 10**6})
