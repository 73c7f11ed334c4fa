from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from finnum import find_numerals, format_numeral
from finnum.text.passages import split_passages


@pytest.mark.parametrize(
    ("format", "expected"),
    [
        ("mask", "[MASK]"),
        ("marker", "[NUM] 2018 [NUM]"),
        ("digit", "[NUM] 2 0 1 8 [NUM]"),
        ("scientific-1", "[NUM] 2 [EXP] 3 [NUM]"),
        ("scientific-4", "[NUM] 2 . 0 1 8 [EXP] 3 [NUM]"),
    ],
)
def test_table_1(format, expected):
    text = "Fiscal Year 2018 Fourth Quarter"
    assert format_numeral(text, 12, 16, format) == f"Fiscal Year {expected} Fourth Quarter"


@pytest.mark.parametrize(
    ("text", "span", "format", "expected"),
    [
        ("1/3", (0, 1), "scientific-1", "[NUM] 1 [EXP] 0 / 3 [EXP] 0 [NUM]"),
        ("$30 billion", (1, 3), "scientific-1", "$ [NUM] 3 [EXP] 1 0 [NUM]"),
        ("$0.05", (1, 5), "scientific-1", "$ [NUM] 5 [EXP] - 2 [NUM]"),
        ("0.00", (0, 4), "scientific-4", "[NUM] 0 . 0 0 0 [EXP] 0 [NUM]"),
        ("Q3 rose 12%", (8, 10), "digit", "Q 3 rose [NUM] 1 2 [NUM] %"),
        ("Q3 rose 12%", (8, 10), "marker", "Q3 rose [NUM] 12 [NUM] %"),
        ("Q3 rose 12%", (8, 10), "mask", "Q3 rose [MASK]%"),
        ("was -4.", (4, 7), "marker", "was - [NUM] 4 [NUM] ."),
    ],
)
def test_section_4_1(text, span, format, expected):
    assert format_numeral(text, *span, format) == expected


def test_bad_arguments_are_named():
    with pytest.raises(ValueError, match="no numeral at 0:4"):
        format_numeral("Year 2018", 0, 4, "marker")
    with pytest.raises(ValueError, match="Unknown format 'words'"):
        format_numeral("Year 2018", 5, 9, "words")


@given(st.decimals("0.001", "1000000000", places=3))
def test_scientific_keeps_four_digits(number):
    view = format_numeral(f"{number:f}", 0, 1, "scientific-4")
    read_back = Decimal(view.replace("[NUM]", "").replace("[EXP]", "e").replace(" ", ""))
    assert abs(read_back - number) <= number / 2000


@given(
    st.lists(
        st.sampled_from(["word ", "12 ", "$3 million ", "end. ", "\n", "\n\n", "• ", "x" * 90]),
        max_size=90,
    ).map("".join),
    st.sampled_from([40, 200]),
)
def test_each_numeral_is_in_exactly_one_bounded_passage(text, limit):
    numerals = find_numerals(text)
    passages = list(split_passages(text, numerals, limit, 30, 30))
    assert [index for p in passages for index in p.targets] == list(range(len(numerals)))
    for start, end, targets in passages:
        assert start <= numerals[targets[0]].start
        assert numerals[targets[-1]].end <= end <= start + limit + 20
