from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from finnum.errors import LimitError
from finnum.inputs.files import parse_item, read_items
from finnum.inputs.markdown import MAX_MARKDOWN_CHARS, parse_markdown


def parse_text(source):
    return parse_markdown(source.encode()).text


@pytest.mark.parametrize("suffix", [".md", ".markdown"])
def test_regression_case(tmp_path, suffix):
    path = tmp_path / f"release{suffix}"
    path.write_bytes((Path(__file__).parent / "cases/read-markdown.md").read_bytes())
    (item,) = read_items([str(path)], None, True)
    text = parse_item(item, with_structure=False).text
    assert "revenue of $410 million to $430 million" in text
    assert "capex of $50 million to $60 million" in text


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("$4**1**0 _million_", "$410 million"),
        ("[$410](https://example.com/2025) million", "$410 million"),
        ("~~$390~~ $410 million", "$410 million"),
        ("$2.30[^1].\n\n[^1]: Adjusted.", "$2.30.\n\nAdjusted."),
        ("$85^2^ million and $2.30<sup>1</sup>", "$85 million and $2.30"),
        ("R&amp;D <!-- $9 --> of \\$5", "R&D of $5"),
        ("**$430 **million and**$5** million", "$430 million and$5 million"),
        ("\\$410--\\$430 million -- up 5%--7%", "$410–$430 million -- up 5%–7%"),
        ("[$410 million]{.underline} to", "$410 million to"),
        ("| A |\n|---|\n| | Sales | $5 | $6 |", "A\n\nSales | $5 | $6"),
        ("> Sales rose.", "Sales rose."),
        ("- >50% of sales", "• >50% of sales"),
        ("**Dana:** Hello.\n**Owen:** Thanks.", "Dana: Hello.\nOwen: Thanks."),
        ("[Sales][1] rose.\n\n[1]: https://example.com/410", "Sales rose."),
    ],
)
def test_markup(source, expected):
    assert parse_text(source) == expected


@pytest.mark.parametrize(
    "source",
    [
        "~5% to ~7%",
        "<5% or >50%",
        "Growth will be\n>50% in 2026.",
        "2026. That is the target.",
        "$2.20* to $2.30*",
        "[Dana]: Yes.",
        "2*3 or 4*5",
        "$410 to $430",
    ],
)
def test_financial_punctuation_is_text(source):
    assert parse_text(source) == source


def test_table_cells():
    document = parse_markdown(
        b"In millions:\n\n| | Low | High |\n|---|--:|--:|\n| **Revenue** | \\$410 | \\$430 |\n"
    )
    assert [
        (cell.row_label, cell.column_headers, document.text[cell.start : cell.end], cell.scale)
        for cell in document.tables[0].cells
        if cell.kind == "value"
    ] == [("Revenue", ("Low",), "$410", 10**6), ("Revenue", ("High",), "$430", 10**6)]


def test_limits():
    with pytest.raises(LimitError, match="characters of Markdown"):
        parse_text("a" * (MAX_MARKDOWN_CHARS + 1))
    with pytest.raises(LimitError, match="levels deep"):
        parse_text("> " * 100 + "Sales rose.")


@given(
    st.lists(
        st.tuples(
            st.sampled_from(["$410", "~5%", "<5%", ">50%", "(0.14)", "million", "3-5%"]),
            st.sampled_from(["", "*", "**", "_", "__", "`"]),
        ),
        min_size=1,
    )
)
def test_emphasis_does_not_change_words(words):
    source = " ".join(f"{marker}{word}{marker}" for word, marker in words)
    assert parse_text(source) == " ".join(word for word, _ in words)


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("---\ntitle: Q4\ntags:\n  - 2026\n- call\n---\nSales rose.", "Sales rose."),
        ("---\nTitle: Q4\nDraft: true\n...\n\nSales rose.", "Sales rose."),
        ("---\nDana: Sales rose.\n---\nCosts fell.", "Dana: Sales rose.\n\nCosts fell."),
        ("---\nnote: Sales rose.\nCosts fell.\n---", "note: Sales rose.\nCosts fell."),
    ],
)
def test_only_front_matter_is_dropped(source, expected):
    assert parse_text(source) == expected


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("Sales of $410\n- $430 million.", "Sales of $410 - $430 million."),
        ("Sales of \\$410 million\n- \\$430 million.", "Sales of $410 million - $430 million."),
        ("Up 3%\n- 5%.", "Up 3% - 5%."),
        ("Outlook for 2026\n- $430 million", "Outlook for 2026\n\n• $430 million"),
        ("# Sales of $410\n- $43 in Asia", "Sales of $410\n\n• $43 in Asia"),
        ("Sales of $5\n- $4 in Asia\n- $1 in Peru", "Sales of $5\n\n• $4 in Asia\n\n• $1 in Peru"),
    ],
)
def test_wrapped_range_is_not_a_list(source, expected):
    assert parse_text(source) == expected


def test_unclosed_title_hides_no_text():
    assert parse_text("A <title> tag.\n\nSales rose.").split() == ["A", "tag.", "Sales", "rose."]
