from datetime import date, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from finnum.documents.dates import parse_date


@pytest.mark.parametrize(
    "value",
    [
        date(2025, 10, 28),
        datetime(2025, 10, 28, 17, 30),
        20251028,
        "2025-10-28T17:00:00-04:00",
        "Tuesday, Oct. 28th, 2025 5:00 PM ET",
        "28th of October 2025",
        "10/28/2025",
        "28.10.2025",
    ],
)
def test_parse_date_returns_iso_format(value):
    assert parse_date(value) == "2025-10-28"


@pytest.mark.parametrize(
    "value",
    [None, "", "01/02/2024", "10/28/25", "2025-02-30", "October 2025", "2025-01-01 to 2025-03-31"],
)
def test_parse_date_rejects_ambiguous_and_invalid_values(value):
    assert parse_date(value) is None


@given(
    st.dates(date(1900, 1, 1), date(2099, 12, 31)),
    st.sampled_from(["%Y-%m-%d", "%Y/%m/%d", "%Y%m%d", "%B %d, %Y", "%d-%b-%Y", "%Y-%b-%d"]),
)
def test_parse_date_inverts_strftime(day, date_format):
    assert parse_date(day.strftime(date_format)) == day.isoformat()
