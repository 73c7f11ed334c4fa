import time

import pytest
from hypothesis import given
from hypothesis import strategies as st

from finnum.documents.metadata import find_metadata, parse_overrides
from finnum.documents.quarters import parse_reporting_period
from finnum.documents.schema import Document, Metadata
from finnum.errors import InputError

CALL = "Norvik (NYSE: NVK) Q3 2025 Earnings Call, October 28, 2025\n\nWe expect growth."


def assert_field(text, field, expected):
    for variant in (text, text.upper(), text.lower(), text.replace("\n", "\r\n\r\n")):
        assert getattr(find_metadata(Document(variant)), field) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (CALL, "Q3 2025"),
        ("Welcome to the Norvik, Inc. third-quarter fiscal year\n2026 call.", "Q3 2026"),
        ("Thank you for joining Norvik's 2025 second quarter review.", "Q2 2025"),
        ("Thank you for joining us on our Q4 2024 conference call.", "Q4 2024"),
        ("Norvik Q3 FY 2025-26 Earnings Conference Call", "Q3 2026"),
        ("Ticker: NVK\nQuarter: Q1 2027", "Q1 2027"),
        ("Norvik Reports Fourth Quarter and Full-Year 2024 Results", "Q4 2024"),
        ("Norvik Reports Second Quarter and First Half 2025 Results", "Q2 2025"),
        ("Norvik Raises Outlook After Strong Third Quarter 2025 Results", "Q3 2025"),
        ("Norvik Reports Third Quarter 2025 Results and Fourth Quarter 2025 Outlook", "Q3 2025"),
        ("February 1, 2025\nFourth Quarter Results", "Q4 2024"),
        ("Norvik reported fiscal 2024 results for its second quarter of fiscal 2024.", "Q2 2024"),
        # A year-to-date report is on its last quarter.
        ("Norvik Announces 2024 Results", "Q4 2024"),
        ("Norvik Reports Fiscal 2025 Financial Results", "Q4 2025"),
        ("Welcome to Norvik's 2024 year-end conference call.", "Q4 2024"),
        ("Norvik Half Year 2025 Results", "Q2 2025"),
        ("Norvik Reports Nine Months 2025 Results", "Q3 2025"),
        # The title has no year.
        ("Norvik Reports Second Quarter Results\nfor the quarter ended Dec. 31, 2024", "Q2 2025"),
        ("Norvik Reports Fourth Quarter Results for the 14 weeks ended January 2, 2027", "Q4 2026"),
        ("Norvik Reports Results for the Year Ended June 30, 2025", "Q4 2025"),
        ("Norvik Reports First Quarter Results\nOSLO, April 24, 2025 - Sales grew.", "Q1 2025"),
        (
            "Welcome to our Q4 call. Sales were $5 million compared to $4.2 million in Q4 2023. "
            "We expect growth in fiscal 2025.",
            "Q4 2024",
        ),
        (
            "Norvik Reports First Quarter Results for the period ended May 3, 2025\n"
            "Sales\nQ1 2026\nQ1 2025",
            "Q1 2026",
        ),
        # There is no numbered quarter in a title.
        (
            "Norvik Reports Results for the Quarter Ended March 31, 2025\n"
            "See our Form 10-K for the year ended June 30, 2024.",
            "Q3 2025",
        ),
        ("Sales grew in Q2 2025. Margins widened in the second quarter of 2025. " * 2, "Q2 2025"),
    ],
)
def test_reporting_period_is_found(text, expected):
    assert_field(text, "reporting_period", expected)


@pytest.mark.parametrize(
    "text",
    [
        "For the first quarter ending March 31, 2026, we expect revenue of $410 million.",
        "For Q1 2026, we expect revenue of $5 million. We expect Q1 2026 EPS of $1.",
        "Norvik expects the following results for the full year 2026:",
        "Norvik Announces Third Quarter 2025 Guidance",
        "Norvik Announces Third Quarter 2025 Cash Dividend",
        "Orders rose in Q4 2024, and shipments follow in Q4 2024.",
        "Norvik to Report Third Quarter 2025 Results",
        "As we said on our third quarter 2025 earnings call, demand is strong.",
        "Sales rose 5% compared with third quarter 2024 results.",
        "Sales grew in Q1 2025. Costs were below our fourth quarter 2024 results.",
        "Welcome to our third quarter call. Sales were $4 million in Q3 2024.",
        "Welcome to our Q3 call. We expect growth in 2026, and raise our 2026 outlook.",
        "Welcome to the Norvik March quarter 2025 earnings call.",
        "Welcome to the Norvik fiscal 2025 investor day webcast.",
        "Norvik Reports Results for the Quarter Ended March 31, 2025",
        # A year that ends in January is named after either calendar year.
        "Norvik Reports First Quarter Results for the 13 weeks ended May 3, 2025",
    ],
)
def test_uncertain_reporting_period_is_null(text):
    assert_field(text, "reporting_period", None)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (CALL, "NVK"),
        ("Norvik Holdings (NVK)\nQ3 2025 Earnings Call", "NVK"),
        ("Edited Transcript\nNVK.OQ - Q3 2025 Norvik Inc Earnings Call", "NVK"),
        ("Company: Norvik\nTicker: NVK.B", "NVK.B"),
        ("Norvik Inc.\nNYSE symbol: NVK", "NVK"),
        ("Norvik (NasdaqGS:NVK), a shipper, reported a loss.", "NVK"),
        ("Norvik Reports Q3 Results\nOslo - (NYSE American: NVK) Norvik grew.", "NVK"),
        ("Norvik Reports Q3 Results\nAbout us\nNorvik (Nasdaq “NVK”) ships.", "NVK"),
        ("Norvik Reports Q3 Results\nNorvik agreed to buy Tarn (NYSE: TRN).", "Norvik"),
        ("THE NORVIK-TARN COMPANY REPORTS THIRD QUARTER RESULTS", "Norvik-Tarn"),
        ("OSLO — Norvik.com, Inc. today announced a loss.", "Norvik.com"),
        ("Welcome to Norvik & Tarn Corporation’s third quarter call.", "Norvik & Tarn"),
        ("Welcome to the Norvik (ph) third quarter call.", None),
        ("Transcript\nQ3 2025 Norvik Corp Earnings Call", "Norvik"),
        ("Tarn - Q3 2025 Earnings Call", "Tarn"),
        ("Welcome to our third quarter call.", None),
        ("It starts at 5 p.m. (ET)\nThird Quarter Earnings Call", None),
        ("Analysts\nIda Marsh - Tarn Securities (NYSE: TRN)\nWelcome to today's call.", None),
    ],
)
def test_company_is_own_ticker_else_name(text, expected):
    assert_field(text, "company", expected)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (CALL, "2025-10-28"),
        ("EVENT DATE/TIME: OCTOBER 28, 2025 / 8:30PM GMT", "2025-10-28"),
        ("Norvik\nTuesday, October 28, 2025, 5:00 PM", "2025-10-28"),
        ("Our CEO started October 6, 2025\nOSLO, Oct. 28, 2025 /PRNewswire/", "2025-10-28"),
        ("Three months ended\nSeptember 30, 2025\nSeptember 30, 2024\n28-Oct-2025", "2025-10-28"),
        ("The dividend is payable on\nNovember 14, 2025 (a Friday).", None),
        ("URL: https://example.com/2025/10/29/norvik\nScraped: 2026-05-30", None),
        ("Date: 01/02/2024", None),
    ],
)
def test_date_is_the_dateline(text, expected):
    assert_field(text, "date", expected)


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("calls/TRN_2024_Q2.txt", ("TRN", None, "Q2 2024")),
        ("TRN_2024-07-30_EX-99.1.htm.gz", ("TRN", "2024-07-30", None)),
        ("2024-Jul-30-TRN.txt", ("TRN", "2024-07-30", None)),
        ("tarn-q2-fy2024-call.pdf", (None, None, "Q2 2024")),
        ("calls.jsonl#TRN_Q2_2024", ("TRN", None, "Q2 2024")),
        ("TRN_2020Q1_2024Q4.csv#7", ("TRN", None, None)),
        ("TRN_2024_Q2/EX-99.1.htm", (None, None, None)),
    ],
)
def test_file_name_is_the_fallback(source, expected):
    assert find_metadata(Document("We expect growth.", source)) == expected


@pytest.mark.parametrize("quote", ["NVK+1.10%", "NVK -1.10%", "NVK0.63%"])
def test_scraped_heading_needs_no_spaces(quote):
    document = Document(f"Norvik({quote})Q1 2025 Earnings CallMay 30, 2024,5:00 p.m. ET")
    assert find_metadata(document) == ("NVK", "2024-05-30", "Q1 2025")


def test_parser_precedes_text_which_precedes_file_name():
    document = Document(CALL, "TRN_2024Q2_2024-07-30.txt", metadata=Metadata(date="2025-10-29"))
    assert find_metadata(document) == ("NVK", "2025-10-29", "Q3 2025")


def test_ticker_in_file_name_precedes_name_in_text():
    document = Document("Norvik Reports Third Quarter Results", "NVK_2025-10-28.txt")
    assert find_metadata(document) == ("NVK", "2025-10-28", "Q3 2025")


def test_overrides_are_canonical():
    assert parse_overrides(" Norvik ", "3Q25") == ("Norvik", None, "Q3 2025")


@pytest.mark.parametrize(
    ("company", "period"), [(" ", None), ("NVK\x1b[2J", None), (None, ""), (None, "FY2025")]
)
def test_invalid_override_is_rejected(company, period):
    with pytest.raises(InputError, match="Give "):
        parse_overrides(company, period)


@pytest.mark.parametrize("unit", ["a", "q1 ", "a. ", "- a", "nyse ", "1-", "q1 results versus "])
def test_time_does_not_depend_on_text_length(unit):
    document = Document(unit * (10_000_000 // len(unit)))
    start = time.process_time()
    find_metadata(document)
    assert time.process_time() - start < 0.5


WORDS = "Norvik reports welcome to Q3 fiscal 2025 FY 99 -26 results call ended May 31, (NYSE: ) İ ٣"


@given(st.lists(st.sampled_from([*WORDS.split(), "\n"])), st.text(max_size=20))
def test_any_text_gives_a_canonical_period_or_null(words, source):
    period = find_metadata(Document(" ".join(words), source)).reporting_period
    assert period == parse_reporting_period(period)
