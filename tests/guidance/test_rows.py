import textwrap
from decimal import Decimal

import pytest
import spacy
from hypothesis import given
from hypothesis import strategies as st

from finnum import pipe_files
from finnum.errors import InputError
from finnum.guidance.metrics import Metrics
from finnum.guidance.periods import find_periods


def to_decimals(*values):
    return tuple(None if value is None else Decimal(str(value)) for value in values)


@pytest.mark.parametrize(
    ("words", "low", "high", "is_change"),
    [
        ("revenue of $1.2 to $1.4 billion", 1.2e9, 1.4e9, False),
        ("revenue of $410−$430 million", 4.1e8, 4.3e8, False),
        ("revenue of $410 − $430 million", 4.1e8, 4.3e8, False),
        ("revenue of $410--$430 million", 4.1e8, 4.3e8, False),
        ("sales growth of −2% to −1%", -2, -1, True),
        ("revenue between $50 million and $60 million", 5e7, 6e7, False),
        ("revenue to range from $50 million to $60 million", 5e7, 6e7, False),
        ("EPS of $1.10 per share to $1.20 per share", 1.1, 1.2, False),
        ("free cash flow of at least $2 billion", 2e9, None, False),
        ("free cash flow of $2 billion or more", 2e9, None, False),
        ("capex of no more than $300 million", None, 3e8, False),
        ("gross margin of >50%", 50, None, False),
        ("capex of up to $300 million", None, 3e8, False),
        ("revenue of $6.5 billion, plus or minus 2%", 6.37e9, 6.63e9, False),
        ("EPS of $1.45 ± $0.07", 1.38, 1.52, False),
        ("gross margin of 52.3%, plus or minus 70 basis points", 51.6, 53, False),
        ("gross margin of 52% +/- 1%", 51, 53, False),
        ("sales to be down 3% to 5%", -5, -3, True),
        ("sales to decline by at least 3%", None, -3, True),
        ("a 3% to 5% decline in sales", -5, -3, True),
        ("sales to be down 2% to up 1%", -2, 1, True),
        ("sales to be flat to down 2%", -2, 0, True),
        ("sales growth of -2% to +1%", -2, 1, True),
        ("sales to grow 5 to 7 percent", 5, 7, True),
        ("operating margin to decline to 20%", 20, 20, False),
        ("operating margin to improve from 10% to 12%", 12, 12, False),
        ("a net loss of $0.20 to $0.10 per share", -0.2, -0.1, False),
        ("net loss per share, basic and diluted, of $0.07 to $0.06", -0.07, -0.06, False),
        ("EPS between a loss of $0.05 and a profit of $0.02", -0.05, 0.02, False),
    ],
)
def test_figures(nlp, words, low, high, is_change):
    (row,) = nlp(f"For the full year, we expect {words}.")._.guidance
    assert (row.low, row.high, row.is_change) == (*to_decimals(low, high), is_change)


@pytest.mark.parametrize(
    ("text", "new", "old", "revision"),
    [
        (
            "We now expect EPS of $4.40 to $4.50, up from our prior range of $4.20 to $4.40.",
            (4.4, 4.5),
            (4.2, 4.4),
            "raised",
        ),
        (
            "We are narrowing our EPS guidance from $6.26 to $6.36 to $6.30 to $6.33.",
            (6.3, 6.33),
            (6.26, 6.36),
            "narrowed",
        ),
        ("We now expect EPS of $2 to $3 from $1 to $2.", (2, 3), (1, 2), "raised"),
        ("We are lowering our EPS guidance from $4.00 to $3.80.", (3.8, 3.8), (4, 4), "lowered"),
        (
            "We are raising our EPS guidance by $0.20 to a range of $4.30 to $4.50.",
            (4.3, 4.5),
            (None, None),
            "raised",
        ),
        (
            "We are reaffirming our previous EPS guidance of $2 to $3.",
            (2, 3),
            (None, None),
            "reaffirmed",
        ),
        (
            "We now expect EPS of $2 to $3. Our prior guidance was $3 to $4.",
            (2, 3),
            (3, 4),
            "lowered",
        ),
        ("We expect EPS of $2 to $3, up from $1.80 last year.", (2, 3), (None, None), None),
    ],
)
def test_revisions(nlp, text, new, old, revision):
    (row,) = nlp(text)._.guidance
    assert (row.low, row.high, row.previous_low, row.previous_high) == to_decimals(*new, *old)
    assert (row.metric, row.revision) == ("eps", revision)


@pytest.mark.parametrize(
    "text",
    [
        "Revenue was $5.2 billion, above our guidance range of $4.9 billion to $5.1 billion.",
        "Revenue increased 12% to $845 million.",
        "We expect gross margin in the mid-40% range.",
        "We expect the sensitivity of a one-point change to be $35 million to $40 million.",
        "Should we expect revenue growth of 5% to 7% next year?",
        "We will say more in the next two to three years, and on May 5 at 10:30.",
        "Caller Two -- Example Bank -- Analyst\n\nWe expect revenue of $1 billion to $2 billion.",
    ],
)
def test_what_is_not_guidance(nlp, text):
    assert nlp(text)._.guidance == []


@pytest.mark.parametrize(
    ("words", "name"),
    [
        ("the third quarter of fiscal 2021", "Q3 2021"),
        ("3q'21", "Q3 2021"),
        ("4q22", "Q4 2022"),
        ("q3 fy23", "Q3 2023"),
        ("the 2024 first quarter", "Q1 2024"),
        ("q3", "Q3"),
        ("the june quarter", "Q"),
        ("the second half of 2021", "H2 2021"),
        ("fiscal '22", "FY2022"),
        ("the full year 2022", "FY2022"),
        ("fy2025", "FY2025"),
        ("the full year", "FY"),
    ],
)
def test_period_names(words, name):
    assert [p.name for p in find_periods(f"for {words} we expect growth versus 2019")] == [name]


def test_each_figure_gets_its_own_metric_basis_and_period(nlp):
    text = (
        "We expect GAAP EPS of $1.10 to $1.20 and non-GAAP earnings of $1.50 to $1.60 per share in "
        "the second quarter. For 2024, we expect core FFO of $5.00 to $5.10 per share and a tax "
        "rate of 21%."
    )
    assert [(r.metric, r.basis, r.period) for r in nlp(text)._.guidance] == [
        ("eps", "gaap", "Q2"),
        ("eps", "adjusted", "Q2"),
        ("ffo_per_share", "adjusted", "FY2024"),
        ("tax_rate", None, "FY2024"),
    ]


def test_the_lead_in_gives_the_period_or_the_cell_is_empty(nlp):
    figure = "We expect revenue of $5 million to $6 million."
    assert nlp(f"Now to our full-year outlook.\n\n{figure}")._.guidance[0].period == "FY"
    assert nlp(f"Third-quarter sales were $4 million. {figure}")._.guidance[0].period is None


@pytest.mark.parametrize(
    "change",
    [
        str.upper,
        str.lower,
        lambda text: "\n\n".join(textwrap.fill(p, 60) for p in text.split("\n\n")),
    ],
    ids=["upper", "lower", "wrapped"],
)
def test_case_and_wrapping_change_no_row(nlp, call, change):
    def get_fields(text):
        return [
            (r.metric, r.period, r.low, r.high, r.revision, r.section, r.score)
            for r in nlp(text)._.guidance
        ]

    assert len(get_fields(call)) == 8
    assert get_fields(change(call)) == get_fields(call)


def test_users_extend_the_metrics(tmp_path):
    path = tmp_path / "mine.toml"
    path.write_text('[metrics]\narpu = ["Revenue per user"]')
    nlp = spacy.load("en_finnum_claim", config={"components.guidance_extractor.metrics": str(path)})
    assert nlp("We expect revenue per user of $12 to $13.")._.guidance[0].metric == "arpu"
    path.write_text('[metrics]\narpu = "arpu"')
    with pytest.raises(InputError, match=r"mine\.toml: expected a \[metrics\] table"):
        Metrics(path)


WORDS = (
    "we expect,raising our guidance,revenue,EPS,loss of,from,to,by,and,between,down,up,flat,"
    "at least,plus or minus,prior range of,$5,$0,3%,20 bps,7 million,Q3,2024,.,;,\n\n"
)


@given(st.lists(st.sampled_from(WORDS.split(",")), max_size=18).map(" ".join))
def test_any_row_is_well_formed(nlp, words):
    text = f"We expect revenue of $1 million to $2 million.\n\nWe expect {words}"
    rows = nlp(text)._.guidance
    assert (rows[0].low, rows[0].high) == (1_000_000, 2_000_000)
    for row in rows:
        ends = [end for end in (row.low, row.high) if end is not None]
        assert ends
        assert ends == sorted(ends)
        assert " ".join(text[row.start_char : row.end_char].split()) in row.quote


@pytest.mark.parametrize(
    ("part", "subject"),
    [
        (", including net deferrals of $0.12", "net deferrals"),
        (" which includes the recognition of deferrals of $0.12", "recognition of deferrals"),
        (", which excludes a charge of approximately $0.12", "charge"),
        (", including a loss on disposals of $0.12", "loss on disposals"),
        (", including costs associated with closures of $0.12", "costs associated with closures"),
    ],
)
def test_a_part_does_not_take_the_name_of_its_total(nlp, part, subject):
    total, row = nlp(f"For the full year, we expect adjusted EPS of $3.54{part}.")._.guidance
    assert (total.metric, row.metric) == ("eps", None)
    assert row.subject == subject


def test_a_figure_in_a_table_takes_the_scale_of_its_cell(nlp, root):
    (doc,) = pipe_files(nlp, root / "tests/inputs/cases/table-in-millions.html")
    assert [(row.low, row.high) for row in doc._.guidance] == [(8.2e9, 8.4e9), (9e8, 9.5e8)]
