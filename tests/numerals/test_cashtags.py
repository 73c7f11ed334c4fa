from finnum.numerals.cashtags import find_cashtags


def test_real_cashtags():
    tweet = (
        "🚀$brk.b, $CL_F $0700.HK to $600 ($5.5B) &amp; $SQ... US$m https://x.example/$NOT $BB's"
    )
    assert [c.symbol for c in find_cashtags(tweet)] == ["$BRK.B", "$CL_F", "$0700.HK", "$SQ", "$BB"]
