"""The wording that tells what a figure means.

These read a `Statement`: lower case, single spaces, no commas. A `*_BEFORE` pattern is searched
in the words before a figure; a `*_AFTER` pattern is matched on the words after it.
"""

import re


def pattern(source: str) -> re.Pattern[str]:
    """Spaces count; line breaks and the indentation after them do not."""
    return re.compile(re.sub(r"\n *", "", source))


def one_of(phrases: str) -> str:
    """A group of alternatives, from a list joined by commas."""
    return "(?:{})".format("|".join(re.split(r",\s+", phrases.strip())))


def _words(most: int) -> str:
    return rf"(?: [\w&'-]+){{0,{most}}}"


_ABOUT = one_of(
    r"""about, approximately, approx\.?, around, roughly, nearly, almost, just, slightly, some, ~,
    well, close to, an additional, an incremental, another, a further"""
)
_RANGE_OF = r"(?:(?:in|within) )?(?:(?:a|an|the) )?(?:\w+ )?range (?:of|from|between)"
#: Words that may come between a cue and its figure, and then the end of the text.
_THEN = rf"(?: ?(?:{_ABOUT}|{_RANGE_OF}|between|somewhere|anywhere|in the|an?)){{0,5}} ?$"
_SHARE = r"(?:per|a|/) ?(?:fully |diluted |basic |common |adjusted )*(?:share|ads|unit)\b"
#: The start of the words after a figure.
_NEXT = rf" ?(?:{_SHARE} )?"
_DOWN = one_of(
    r"""down, declin\w+, decreas\w+, fall(?:s|ing)?, drops?, contract(?:ion|ing)?, shrink\w*,
    lower, reduc\w+, headwinds?, drag, compress\w+, deleverage, dilut(?:ion|ive)"""
)
_UP = one_of(
    r"""up, grow(?:s|ing|th)?, increas\w+, ris(?:e|es|ing), expan\w+, improv\w+, higher, gain,
    tailwinds?, cagr, accreti\w+"""
)
_BOUND = one_of(
    """at least, more than, over, less than, up to, at most, as much as, in excess of,
    greater than"""
)
_HOW = one_of(
    """year[- ](?:over|on)[- ]year, sequential(?:ly)?, annual(?:ly)?, organic(?:ally)?, slightly,
    modestly"""
)
_GUIDANCE = one_of(
    """guidance, guide, outlook, forecast, range, expectations?, estimates?, projections?,
    targets?, view, midpoint, plan"""
)
_OLD = one_of("prior, previous, previously, original, originally, initial, earlier, old, last")
_COMPARED = r"compar\w+ (?:\w+ )?(?:to|with)|versus|vs\.?|relative to|against"

# Ranges
LINK = pattern(
    rf"""{_NEXT}(?:(?P<first>{_DOWN}|{_UP}|loss) )?(?:(?:on|at) the low end )?
    (?:(?P<to>and to|but (?:less than|below|under)|-?to-?|through|(?<! )--(?! )|[-‐‑–—−])|and) ?
    (?:(?:an? |net |{_ABOUT} )*(?P<second>{_DOWN}|{_UP}|loss|profit|income|earnings)(?: of)? ?)?
    (?:{_ABOUT} ?)?(?:an? )?(?P<plus>plus )?\$?"""
)
BETWEEN_BEFORE = pattern(r"\b(?:between|range of|range from)(?: [\w~]+){0,4} ?$")
RANGE_BEFORE = pattern(
    rf"\b(?:rang\w+|between|anywhere|somewhere)(?: is| of| from| to be)*(?: {_ABOUT})? ?$"
)
_FLAT = one_of("flat, flattish, unchanged, (?P<level>break-? ?even)")
FLAT_BEFORE = pattern(
    rf"""\b{_FLAT}(?: {_HOW})? (?:to|and) (?:an? )?
    (?:(?:{_DOWN}|{_UP}|loss|profit)(?: of| by)? )?(?:{_ABOUT} )?(?:plus )?$"""
)
FLAT_AFTER = pattern(rf" ?(?:(?:{_DOWN}|{_UP}|loss) )?(?:to|and) (?:{_ABOUT} )?{_FLAT}\b")
_PLUS_OR_MINUS = one_of(
    r"""plus[- ]or[- ]minus, plus ?/ ?minus, plus minus, \+ ?/ ?[-−–], \+ or -, \+-, ±,
    give or take"""
)
TOLERANCE_BEFORE = pattern(rf"(?P<flat>\bflat(?: {_HOW})? )?{_PLUS_OR_MINUS}(?: of| {_ABOUT})? ?$")
#: The other end is missing or was not understood, or the number is a region: "mid-20% range".
HALF_RANGE_BEFORE = pattern(r"\bbetween $|\d\S* (?:\w+ )?(?:--|to) $|\b(?:low|mid|high|upper)[- ]$")
SECOND_THOUGHT = pattern(rf" ?(?:--|or|maybe|or maybe|i mean|sorry|excuse me)? ?(?:{_ABOUT} )?")
DURATION_AFTER = pattern(
    r"""(?:(?: to | or | |[-–])\S+(?= \w+s\b))?[- ](?:(?:more|full|fiscal) )?
    (?:hour|day|week|month|quarter|year|decade)s?\b"""
)

# Bounds
_NOT_NEARLY = r"(?<!just )(?<!slightly )(?<!little )(?<!bit )"
_NOT_MOVING = r"(?<!back )(?<!move )(?<!step )(?<!ramp )(?<!ing )(?<!go )(?<!it )(?<!guidance )"
AT_MOST_BEFORE = pattern(
    rf"""\b(?:(?:no|not) (?:to |be )?(?:more than|higher than|greater than|exceed)|at most
    |(?<!no ){_NOT_NEARLY}(?:less than|lower than|below|under)|{_NOT_MOVING}up to
    |as (?:much|high) as|maximum of){_THEN}|[<≤] ?$"""
)
AT_LEAST_BEFORE = pattern(
    rf"""\b(?:at least|no (?:less|lower) than|in excess of|north of|minimum of|upwards of
    |(?<!-){_NOT_NEARLY}(?:(?:more|greater|higher|better) than|over|above)
    |(?:exceed|surpass)(?:s|ing)?(?: (?:the|our) [\w -]{{3,30}} of)?){_THEN}|[>≥] ?$"""
)
AT_LEAST_AFTER = pattern(
    r"""\+(?![/-])|[- ]plus\b(?![- ](?:(?:or|minus|the|an?)\b|/|\W?\d))
    | (?:or|and) (?:more|better|higher|above|greater)\b"""
)
AT_MOST_AFTER = pattern(r" or (?:less|lower|below|fewer)\b")
LOW_END_BEFORE = pattern(r"\b(?:low(?:er)?|bottom)[- ]end\b(?!.*\b(?:high|top|upper|range of)\b)")
HIGH_END_BEFORE = pattern(r"\b(?:high(?:er)?|top|upper)[- ]end\b(?!.*\b(?:low|bottom|range of)\b)")
MIDPOINT_BEFORE = pattern(r"\bmid-?point(?: \w+){0,2}? (?:of|is|to|at|was)(?: \w+)? ?$")
MIDPOINT_AFTER = pattern(rf"{_NEXT}(?:at the )?mid-?point")

# Changes and losses
_LINKING = one_of(
    rf"""{_HOW}, {_BOUND}, rates?, guidance, outlook, expectations?, target, range, is, are, will,
    would, should, to, be, now, expected, of, by, at, from(?= ?$)"""
)
_OF_WHAT = rf"(?: (?:in|to|on|for){_words(4)}(?= (?:of|by)\b))?(?: {_LINKING}){{0,8}}{_THEN}"
_BY = rf"{_words(8)} by(?: {_BOUND})?{_THEN}"
_HARM = r"(?:negative|unfavorable|adverse)(?: [\w-]+){0,2} (?:impact|effect)"
DOWN_BEFORE = pattern(
    rf"""\b(?:{_DOWN}|{_HARM}){_OF_WHAT}
    |\b(?:reduc\w+|lower|decrease|negatively (?:impact|affect)\w*|hurt|pressure|dilute){_BY}"""
)
UP_BEFORE = pattern(
    rf"\b{_UP}{_OF_WHAT}|\b(?:grow|increase|expand|improve|benefit|boost|lift){_BY}"
)
#: "Rise to 20%" gives a level, though "growth to be 20%" gives a change.
LEVEL_BEFORE = pattern(rf"(?<!growth)(?<!flat) to(?: {_BOUND})?{_THEN}")
_CLAUSE_OPENER = one_of(
    r"""and, or, with, which, as, but, an?, the, to, for, on, in, at, from, due, driven, despite,
    given, (?!operating)\w+ing"""
)
_QUALIFIERS = rf"{_NEXT}(?:of )?(?:(?!{_CLAUSE_OPENER}\b)[a-z&-]+ ){{0,3}}"
# In "$5 million, a decline of 3%", the decline belongs to the next figure.
_NOT_THE_NEXTS = rf"\b(?! of\W*(?:{_ABOUT} ?)?\W?$)"
DOWN_AFTER = pattern(
    rf"""{_QUALIFIERS}(?:declines?|decreases?|drop|reduction|contraction|compression|headwinds?
    |drag|pressure|dilution|dilutive|deleverage|unfavorable|{_HARM}){_NOT_THE_NEXTS}
    |{_NEXT}(?:lower|less|below)\b(?! year| than (?:last|the prior).{{0,12}}$| .{{0,30}}\bby\b)"""
)
UP_AFTER = pattern(
    rf"""{_QUALIFIERS}(?:growth|increases?|expansion|improvement|tailwinds?|cagr|accreti\w+)
    {_NOT_THE_NEXTS}|{_NEXT}(?:higher|above)\b"""
)
_AFTER_A_LOSS = one_of(
    r"and(?! diluted), income, profit, earnings, eps, revenues?, shares, using, assum\w+, with, on"
)
LOSS_BEFORE = pattern(
    rf"""(?<!credit )(?<!loan )(?<!cat )(?<!catastrophe )\bloss(?:es)?\b(?! ratio)
    (?:(?!\b{_AFTER_A_LOSS}\b).){{0,90}}$"""
)
LOSS_AFTER = pattern(rf"{_NEXT}(?:net |operating )?loss\b(?! of)")
PER_SHARE_AFTER = pattern(rf" ?{_SHARE}")

# Revisions
_ANNOUNCED = one_of(
    """guided, expected, forecast(?:ed)?, estimated, anticipated, projected, communicated,
    announced, planned, provided, stated, gave, shared, issued"""
)
PREVIOUS_BEFORE = pattern(
    rf"""\b(?:{_OLD}(?! year\b){_words(8)} {_GUIDANCE}{_words(7)}
    |(?:previously|originally|initially|had|were|last quarter we) (?:\w+ )?{_ANNOUNCED}{_words(9)}
    |started the year{_words(8)}|previous(?:ly)?|prior){_THEN}"""
)
PREVIOUS_AFTER = pattern(
    rf"""{_NEXT}(?:range )?(?:(?:that |which )?(?:we )?(?:had )?(?:previously|before\b(?! \w))
    |(?:that |which )?we (?:had )?{_ANNOUNCED}|in our {_OLD} {_GUIDANCE}|prior\b(?![- ]\w))"""
)
#: Inside a `PREVIOUS_BEFORE` match, these show that the figure is today's after all.
CURRENT = pattern(r"\b(?:now|new|revised|updated|and|by|(?<!quarter )we)\b")
KEPT = pattern(r"(?:in line|consistent) with|within|unchanged|on track")
FROM_BEFORE = pattern(
    rf"""(?<!range )(?<!ranges )(?<!ranging )\bfrom(?: (?:the|our|its))?(?: {_BOUND})?
    (?: {_UP}| {_DOWN}| a loss)?(?: of)?{_THEN}"""
)
UP_FROM_BEFORE = pattern(rf"(?:\b(?:up|down|increased?|decreased?) |^{_NEXT})from\b")
MOVES_FROM_BEFORE = pattern(
    rf"""\b(?:go|going|move|moving|increase|improve|decline|decrease|rise|fall|drop|expand)
    {_words(6)} from{_THEN}"""
)
#: A figure was already given, so this "from" looks back.
FIGURE_THEN_FROM = pattern(rf"\d.{{0,30}} from{_THEN}")
ONWARD_AFTER = pattern(rf"{_NEXT}(?:previously |at (?:the )?mid-?point )?to\b")
BY_BEFORE = pattern(rf"\bby{_THEN}")
INCREASE_OF_BEFORE = pattern(
    rf"\b(?:an? )?(?:increase|decrease|reduction)s? of(?: {_BOUND})?{_THEN}"
)
GROWS_BY_BEFORE = pattern(r"\b(?:grow|increase|decline|decrease|expand)\b.{0,20}$")
VERSUS_PREVIOUS_AFTER = pattern(
    rf"""{_words(5)} (?:from|than|over|above|below|midpoints? of(?= our {_OLD})|{_COMPARED})
    (?: the (?:\w+ )?(?:midpoint|end) of| at the time of)?(?: (?:our|the|what we)(?: \w+)?)?
    [ ](?:{_OLD}(?![- ](?:year|quarter\b))|{_GUIDANCE}\b
    |(?:january|april|july|october)(?! \w*\d))"""
)
_REVISING = {
    "raised": r"rais(?:e|ed|ing)|(?:increas|lift|boost|upgrad)(?:ed|ing)|increase(?= our)",
    "lowered": r"(?:lower|reduc|trimm)(?:ed|ing)|cut(?:ting)?|(?:lower|reduce)(?= our)",
    "narrowed": r"(?:narrow|tighten)(?:ed|ing)?",
    "reaffirmed": r"(?:re-?)?(?:affirm|confirm)\w*|reiterat\w+|maintain(?:ed|ing|(?= our))",
}
_OBJECT = one_of(
    r"""our, the, its, both, that, this, guidance, outlook, full, fiscal, annual, range, fy,
    20\d\d, adjusted, eps, revenue"""
)
#: The group's name is the revision. The verb's object must be guidance, not prices or costs.
REVISION = pattern(
    r"\b(?:{})\b(?=(?: and \w+)? {})(?=.{{0,160}}?\b{}\b)".format(
        "|".join(f"(?P<{kind}>{verbs})" for kind, verbs in _REVISING.items()), _OBJECT, _GUIDANCE
    )
)
STILL = pattern(
    r"""\b(?:(?:continue to|still) (?:expect|anticipate|forecast|project|target)\w*
    |(?:remains?|is|are) unchanged|(?:guidance|outlook) remains|no change)\b"""
)
UNCHANGED_AFTER = pattern(
    rf"{_NEXT}(?:which )?(?:is |remains? )?(?:unchanged|consistent with our {_OLD})"
)

# Forecast or not
_EXPECTED = one_of(
    """expected, anticipated, forecast(?:ed)?, projected, estimated, planned, targeted, assumed,
    budgeted, guided, likely, seen, slated"""
)
_NOT_COMPARING = r"(?<!than )(?<!than-)(?<!as )"
_LOOKS_AHEAD = one_of(
    rf"""{_NOT_COMPARING}(?:expect|forecast)(?:s|ing)?, (?:anticipat|estimat)(?:e|es|ing),
    project(?:s|ing), (?:is|are|be|'s|'re|remains?)(?: \w+){{0,2}}? {_EXPECTED},
    {_NOT_COMPARING}{_EXPECTED}(?= to\b| at\b| in the range),
    we(?: \w+)? (?:project|see|plan|intend|aim|target|assume|model|believe|think|look for),
    guidance, guid(?:e|ing), outlook, expectations? (?:is|are|for|of|that), target(?:s|ing)?, goal,
    planning, modeling, assum(?:es|ing|ption), will, should, going to, on track, on pace,
    looking for, committed to, (?:re)?affirm\w*, reiterat\w+, plans? to"""
)
FORWARD = pattern(rf"\b{_LOOKS_AHEAD}\b|'ll\b")
#: The `FORWARD` cues that also fill loose talk.
OPINION = pattern(
    r"we(?: \w+)? (?:believe|think|see|estimate)|estimat\w+|will|'ll|should|going to|assum\w+"
)
_DID = one_of(
    """delivered, generated, achieved, reported, posted, recorded, repurchased, returned, paid,
    spent, added, grown, closed, completed, invested, earned, realized, incurred, represented,
    contributed, resulted, bought, sold, opened, signed, experienced, recognized"""
)
_PAST_TENSE = one_of(
    rf"""was, were, had, grew, rose, fell, came in, totall?ed, ended, reached, exceeded, beat,
    finished, amounted, averaged, saw, did,
    (?:we|company|has|have|which|that|and)(?: also| just| already| now)? {_DID},
    (?:increased|decreased|declined|improved|expanded)(?= (?:by |to |{_ABOUT} |\W?\d|$))"""
)
PAST = pattern(rf"\b{_PAST_TENSE}\b")
_COMPARING = one_of(
    r"""which, up, down, and, or, compared, above, below, similar, consistent, growth, increase,
    over, versus, from, than, with, to, as, vs\."""
)
PAST_AFTER = pattern(
    rf"""{_NEXT}(?:(?!{_COMPARING}\s)[\w-]+ ){{0,4}}?
    (?:(?:last year|a year ago|last quarter)(?!'s)|year[- ]to[- ]date|so far
    |we (?:\w+ )?(?:{_DID}|saw|had))\b"""
)
COMPARISON_BEFORE = pattern(
    rf"""\b(?:{_COMPARED}|as opposed to|in contrast to|on top of|following|lapping|lap|absence of
    |from(?: \w+)? (?:last|(?:19|20)\d\d))
    (?:(?!\b(?:and|we|which|with|but|expect\w*|will|to be|of between|range)\b|[;:]).){{0,70}}$"""
)
#: "Above our guidance of" sets a result against guidance that is spent.
MEASURED_AGAINST = pattern(
    rf"""\b(?:above|below|within|in[- ]line with|consistent with|ahead of|exceed\w*|beat\w*|than
    |{_COMPARED}|met|(?:end|midpoint|half) of){_words(6)}? {_GUIDANCE}\b(?: {_GUIDANCE}\b)?"""
)
SENSITIVITY = pattern(
    r"\b(?:sensitivity|rule of thumb|hypothetical\w*|let's say|wondering"
    r"|point change|per point|for every)\b"
)
#: The speaker recalls what was once said, which may no longer hold.
RECALLED = pattern(
    r"""\b(?:at (?:that|the) (?:time|point)\b.{0,40}\bwe (?:had )?(?:said|provided|gave|guided)
    |we (?:indicated|said|noted) (?:in \w+ )?that we (?:anticipated|expected)|had said was)\b"""
)
#: An example, or a figure that belongs to someone else or to the economy.
NOT_OURS = pattern(
    r"""\b(?:every|each|for example|if you|consensus|street|gdp|econom(?:y|ies)|job growth
    |you'll need|(?:customers?|analysts|economists|experts) (?:expect|estimate|forecast)s?
    |your? (?:\w+ )?(?:said|guided|mentioned|guidance|guide))\b"""
)
OURS = pattern(r"\b(?:we|our|company|management)\b")
COMPONENT_BEFORE = pattern(
    rf"""^[^;]{{0,40}}\b(?:including|incorporating|inclusive of|of which|excluding|despite)
    (?: an estimated| an?| the)?{_THEN}"""
)
