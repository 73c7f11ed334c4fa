import pytest

from finnum.errors import LimitError
from finnum.text import normalization
from finnum.text.normalization import normalize_characters


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("ﬁrst cash ﬂow, eﬃcient staﬀ", "first cash flow, efficient staff"),
        ("reve\u00adnue, mar\u00ad\ngin", "revenue, margin"),
        ("\ufeff$1\u200b,2\u206050 \u202amillion\u202c\u200e", "$1,250 million"),
        ("5\u20116% and 7\u20108%", "5-6% and 7-8%"),
        ("＄１，２５０．５ or ３％", "$1,250.5 or 3%"),
        ("$2.30¹ to $2.40², or 5%¹˒² of EPS⁽³⁾.⁴", "$2.30 to $2.40, or 5% of EPS."),
        ("$10² and $5m² in 2025¹²", "$10 and $5m in 2025"),
        ("$2.30¹5 stores", "$2.30 5 stores"),
        ("$2.3\u200b0\u200b¹", "$2.30"),
    ],
)
def test_characters_are_normalized(text, expected):
    assert normalize_characters(text)[0] == expected


@pytest.mark.parametrize(
    "text",
    ["500 m², 2km², 7 FT³, $5/m²", "1½% and 1¹⁄₂%", "3×10⁶ or 10⁻¹²", "¹ Adjusted", "1\u00a0250 €"],
)
def test_meaningful_characters_are_kept(text):
    assert normalize_characters(text) == (text, [])


def test_edit_count_is_limited(monkeypatch):
    monkeypatch.setattr(normalization, "MAX_NORMALIZATION_EDITS", 2)
    assert normalize_characters("ﬁﬂ")[0] == "fifl"
    with pytest.raises(LimitError, match="limit of 2 ligatures"):
        normalize_characters("ﬁﬂﬁ")
