import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from finnum import find_numerals


def format_values(text):
    """In `text`, `~` stands for a no-break space."""
    numerals = find_numerals(text.replace("~", "\u00a0"))
    return " | ".join(f"{n.value} {n.unit or ''}".strip() for n in numerals)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("CHF 1’250 million", "1250000000 CHF"),
        ("CHF 12'345'678.50", "12345678.50 CHF"),
        ("SEK 1~250 million", "1250000000 SEK"),
        ("SEK~1~250~million", "1250000000 SEK"),
        ("SEK1~250m", "1250000000 SEK"),
        ("€1\u202f250,5 million", "1250500000 EUR"),
        ("12~500 employees", "12500"),
        ("12~500~employees", "12500"),
        ("about 120~500 employees", "120500"),
        ("Revenue 1~250 1~180", "1250 | 1180"),
        ("SEK 1 250 million", "1250000000 SEK"),
        ("sales of 1 250 million", "1250000000"),
        ("sales reach 1 250 MSEK", "1250000000 SEK"),
        ("EUR 12 500 per tonne", "12500 EUR"),
        ("1 250 000 shares", "1250000"),
        ("1 100 to 1 250 million euros", "1100000000 EUR | 1250000000 EUR"),
        ("SEK 1 100–1 250 million", "1100000000 SEK | 1250000000 SEK"),
        ("SEK 950 to 1~050 million", "950000000 SEK | 1050000000 SEK"),
    ],
)
def test_grouped_digits_are_one_number(text, expected):
    assert format_values(text) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("in 2025 300 stores", "2025 | 300"),
        ("in 2025~300 stores", "2025 | 300"),
        ("in Q4~250 million", "None | 250000000"),
        ("in FY25\u2009250 stores", "None | 250"),
        ("on March 31~250 stores", "31 | 250"),
        ("at $5 250 stores", "5 USD | 250"),
        ("Stores 120 135", "120 | 135"),
        ("Stores 120~135", "120 | 135"),
        ("Stores~95~135", "95 | 135"),
        ("Stores 95~135~98", "95 | 135 | 98"),
        ("Stores 5~98~135", "5 | 98 | 135"),
        ("Other assets 54~767~Total", "54 | 767"),
        ("around 300 390 million", "300 | 390000000"),
        ("in lot 2 150 bps higher", "2 | 150 basis_points"),
        ("Total 85~100%", "85 | 100 percent"),
        ("Sales, EUR 410 430", "410 EUR | 430"),
        ("$41 430,000", "41 USD | 430000"),
    ],
)
def test_adjacent_numbers_stay_separate(text, expected):
    assert format_values(text) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("C$410 million to $430 million", "410000000 CAD | 430000000 CAD"),
        ("between A$4.10 and $4.30", "4.10 AUD | 4.30 AUD"),
        ("$410 to $430 million Canadian dollars", "410000000 CAD | 430000000 CAD"),
        ("C$410 million to US$430 million", "410000000 CAD | 430000000 USD"),
        ("C$410 million or $300 million", "410000000 CAD | 300000000 USD"),
        ("C$410 million and $300 million of debt", "410000000 CAD | 300000000 USD"),
        ("€410 million to $430 million", "410000000 EUR | 430000000 USD"),
        ("R410 million", "410000000 ZAR"),
        ("R410 to R430 million", "410000000 ZAR | 430000000 ZAR"),
        ("R1 250 million", "1250000000 ZAR"),
        ("R4.10 per share, or R1.2bn", "4.10 ZAR | 1200000000 ZAR"),
        ("the R2 platform and R410A", "None | None"),
        ("RM410 million and Rp5 trillion", "410000000 MYR | 5000000000000 IDR"),
        ("₦410 billion", "410000000000 NGN"),
        ("Mex$410 million", "410000000 MXN"),
    ],
)
def test_currency_prefixes(text, expected):
    assert format_values(text) == expected


@settings(derandomize=True, max_examples=200)
@given(st.integers(1000, 10**12), st.sampled_from(",'’ \u00a0\u2009\u202f"))
def test_separator_does_not_change_value(number, separator):
    digits = f"{number:,}".replace(",", separator)
    assert format_values(f"We expect CHF {digits} million.") == f"{number * 10**6} CHF"
