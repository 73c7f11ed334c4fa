import decimal
import json
from decimal import Decimal
from itertools import pairwise
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from finnum import find_numerals
from finnum.numerals.numeral import find_numeral_index

CASES = [
    json.loads(line) for line in Path(__file__).with_name("cases.jsonl").read_bytes().splitlines()
]
PIECES = (
    "1 23 4,567 .5 0 2019 9.75 1/3 ½ $ € US$ EUR % ( ) - – − + . , / : ' to and between negative "
    "million bn m k x cents bps percent one two twenty hundred thousand billion a half third "
    "quarter of point zero oh dozen Q FY ſ İ ٣ ² \n"
).split(" ")
TEXTS = st.lists(st.sampled_from([*PIECES, *[" "] * 20]), max_size=25).map("".join)


def read(text):
    return " | ".join(f"{n.value} {n.unit or ''}".strip() for n in find_numerals(text))


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["kind"])
def test_model_labelled_cases(case):
    numerals = find_numerals(case["text"])
    valued = []
    for gold in case["numerals"]:
        if gold["value"] is not None:
            numeral = numerals[
                find_numeral_index(numerals, gold["at"], gold["at"] + len(gold["digits"]))
            ]
            assert (numeral.value, numeral.unit) == (Decimal(gold["value"]), gold["unit"])
            valued.append(numeral)
    assert [n for n in numerals if n.value is not None] == valued


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("$900 to $1.1 billion", "900000000 USD | 1100000000 USD"),
        ("$500,000 to $1 million", "500000 USD | 1000000 USD"),
        ("between 2.5 and 2.6 billion euros", "2500000000 EUR | 2600000000 EUR"),
        ("5 to 7 cents", "0.05 USD | 0.07 USD"),
        ("95 cents to $1.05", "0.95 USD | 1.05 USD"),
        ("5% -7%", "5 percent | 7 percent"),
        ("negative 2% to 3%", "-2 percent | -3 percent"),
        ("down 6 to down 3 percent", "6 percent | 3 percent"),
        ("grew 51% to 80.1 million", "51 percent | 80100000"),
        ("from 2019 to 25%", "2019 | 25 percent"),
        ("on December 31 to $45 million", "31 | 45000000 USD"),
        ("EPS of $2.10 and $3.2 billion of cash", "2.10 USD | 3200000000 USD"),
        ("paid $5 million to 200 holders", "5000000 USD | 200"),
        ("a loss of ($5 million)", "-5000000 USD"),
        ("$(5) million", "-5000000 USD"),
        ("a charge ($5 million) in Europe", "5000000 USD"),
        ("Net loss (1,234)", "-1234"),
        ("adjusted EPS (1)", "1"),
        ("+/-2%", "2 percent"),
        ("plus or minus 2%", "2 percent"),
        ("$4-plus billion", "4000000000 USD"),
        ("20+%", "20 percent"),
        ("RMB4.4 billion", "4400000000 CNY"),
        ("$5 million Canadian dollars", "5000000 CAD"),
        ("in 2020 dollars", "2020"),
        ("50 million pounds of copper", "50000000"),
        ("€1.234,56", "1234.56 EUR"),
        ("₹1,25,000", "125000 INR"),
        ("3 times a year", "3"),
        ("2½ years", "2.5"),
        ("half a billion dollars", "500000000 USD"),
        ("a million and a half", "1500000"),
        ("two-thirds of sales", "0.666666666667"),
        ("the first three quarters of 2019", "3 | 2019"),
        ("between two hundred and three hundred million", "200000000 | 300000000"),
        ("one billion two hundred million", "1200000000"),
        ("twenty twenty-four", "2024"),
        ("one of our one-time items", ""),
        ("3P sellers, the NXE:3400C and 4K video", "None | None | None"),
        ("FY2019 and fiscal '20", "None | None"),
        ("on 1/2 we met", "None"),
        ("($0.10) to $0.05", "-0.10 USD | 0.05 USD"),
        ("2 points of margin", "2 percentage_points"),
        ("the Dow fell 300 points", "300"),
        ("the Russell 2000 in 2024-25", "None | 2024 | None"),
        ("dial +44 20 7946 0958, passcode 1234567", "None | None"),
        ("see example.com/2024/q1", ""),
        ("&euro;5&nbsp;million", "5000000 EUR"),
        ("$450p and 250c", "450 USD | None"),
        ("1e999999", "None | None"),
        ("9" * 5000, "None"),
    ],
    ids=lambda text: text[:40],
)
def test_values(text, expected):
    assert read(text) == expected


@pytest.mark.parametrize(
    ("text", "annotated", "repaired", "written"),
    [
        ("Slide 7.", ["7."], "7", "7"),
        ("LEAP-1 engines", ["-1"], "1", "1"),
        ("about 1800 stores", ["800"], "1800", "1800"),
        ("about 2118 stores", ["2", "118"], "2118", "2118"),
        ("$300 million", ["300"], "300 million", "300000000"),
        ("about 1/3 of it", ["1", "3"], "1/3", "1/3"),
        ("at 10:30 today", ["10", "30"], "10:30", "10:30"),
    ],
)
def test_repairs_of_table_2(text, annotated, repaired, written):
    (numeral,) = numerals = find_numerals(text)
    assert (text[numeral.start : numeral.end], numeral.written) == (repaired, written)
    for span in annotated:
        assert find_numeral_index(numerals, text.index(span), text.index(span) + len(span)) == 0


def test_the_callers_decimal_context_changes_nothing():
    with decimal.localcontext(prec=2):
        assert read("-$1.234 billion or 12.345 cents") == "-1234000000 USD | 0.12345 USD"


@given(TEXTS | st.text(max_size=40))
def test_spans_are_ordered_and_inside_the_text(text):
    numerals = find_numerals(text)
    assert all(0 <= n.left <= n.start < n.end <= n.right <= len(text) for n in numerals)
    assert all(a.right <= b.left for a, b in pairwise(numerals))


@given(
    st.decimals("0.01", "999999", places=2),
    st.sampled_from([("", 0), (" thousand", 3), (" million", 6), ("bn", 9), ("\nTRILLION", 12)]),
    st.sampled_from([("$", "USD"), ("€", "EUR"), ("CHF ", "CHF"), ("HK$", "HKD")]),
    st.sampled_from([("{}", 1), ("-{}", -1), ("({})", -1), ("negative {}", -1)]),
    st.sampled_from([",", ""]),
)
def test_written_amounts_read_back(number, scale, currency, sign, grouping):
    amount = sign[0].format(f"{currency[0]}{number:{grouping}f}{scale[0]}")
    (numeral,) = find_numerals(f"Income was {amount} this year.")
    assert (numeral.value, numeral.unit) == (sign[1] * number.scaleb(scale[1]), currency[1])
