"""The words that give a number its scale or unit, or show that it is no quantity."""

SCALE_WORDS: dict[str, int] = {
    "dozen": 12,
    "hundred": 10**2,
    "thousand": 10**3,
    **dict.fromkeys(["lakh", "lakhs"], 10**5),
    **dict.fromkeys(["million", "mn", "mln", "mil", "mio"], 10**6),
    **dict.fromkeys(["crore", "crores"], 10**7),
    **dict.fromkeys(["billion", "bn", "bln", "bil"], 10**9),
    **dict.fromkeys(["trillion", "tn", "trn", "tln"], 10**12),
    "quadrillion": 10**15,
}

#: These have other meanings (`300mm`, `10K`, `3M`), so their context decides.
SCALE_LETTERS: dict[str, int] = {
    "k": 10**3,
    **dict.fromkeys(["m", "mm", "mill"], 10**6),
    "cr": 10**7,
    **dict.fromkeys(["b", "bb", "bill"], 10**9),
    **dict.fromkeys(["t", "tr"], 10**12),
}

UNITS: dict[str, str] = {
    **dict.fromkeys(["%", "％", "percent", "per cent", "pct"], "percent"),
    **dict.fromkeys(
        ["basis point", "basis points", "basis pts", "bp", "bps", "bips"], "basis_points"
    ),
    **dict.fromkeys(
        ["percentage point", "percentage points", "percentage pts", "percent points", "% points"]
        + ["pct points", "% pts", "pp", "ppt", "ppts", "pps", "p.p."],
        "percentage_points",
    ),
    **dict.fromkeys(["x", "×", "times", "fold"], "multiple"),
}

POINTS = ("point", "points", "pt", "pts")

#: Letters that may touch a quantity. Any others make a name of it (`5G`, `3Q`, `21st`, `90s`).
MEASURES = frozenset(
    "nm mm cm m km ft sf sqft mg g kg lb lbs oz t mt ml l gal bbl boe bcf mcf kb mb gb tb pb mbps "
    "gbps hz mhz ghz w kw mw gw kwh mwh gwh twh kv v sec min mins h hr hrs hour hours day days wk "
    "wks week weeks mo mos month months yr yrs year years pt pts points sh shs shares".split()
)

#: A bare whole number after one of these is part of a name.
NAME_WORDS = frozenset(
    "s&p sp fortune russell ftse nikkei dax cac stoxx nasdaq covid form rule section item asc asu "
    "ifrs fas sfas iso topic tier phase series basel windows office microsoft dynamics iphone "
    "playstation xbox boeing chapter fy cy "
    "passcode code id".split()
)

MONTHS = frozenset(
    "january february march april may june july august september october november december "
    "jan feb mar apr jun jul aug sep sept oct nov dec".split()
)

#: A number after one of these counts pages or days, so it shares nothing with its neighbour.
COUNTER_WORDS = MONTHS | frozenset(
    "slide slides page pages figure table exhibit chart note number day week month quarter year "
    "fiscal calendar top".split()
)
