import pytest

from finnum.documents.quarters import parse_reporting_period


@pytest.mark.parametrize(
    "value",
    [
        *("Q3 2025", "3Q25", "3Q 25", "Q325", "q32025", "Q3'25", "Q3/2025", "Q3-2025", "FQ3 2025"),
        *("2025Q3", "2025-Q3", "2025_q3", "2025/Q3", "FY25 Q3", "FY25Q3", "Q3 FY2025", "Q3FY25"),
        *("Q3 FY 2024-25", "Third Quarter of Fiscal 2025", "3rd qtr 2025", "Quarter 3, 2025"),
    ],
)
def test_parse_reporting_period_returns_canonical_form(value):
    assert parse_reporting_period(value) == "Q3 2025"


@pytest.mark.parametrize(
    ("quarter", "year"), [(3, 2025), (3.0, 2025.0), ("Q3", "FY25"), ("3", "25"), ("Q3 2025", 2024)]
)
def test_parse_reporting_period_joins_quarter_and_year(quarter, year):
    assert parse_reporting_period(quarter, year) == "Q3 2025"


def test_two_digit_year_can_be_in_the_last_century():
    assert parse_reporting_period("3Q97") == "Q3 1997"


@pytest.mark.parametrize(
    "value", [None, "", "Q3", 2025, "FY2025", "H1 2025", "Q5 2025", "Q3 2025-28", "Q3 2025 call"]
)
def test_parse_reporting_period_rejects_other_values(value):
    assert parse_reporting_period(value) is None
