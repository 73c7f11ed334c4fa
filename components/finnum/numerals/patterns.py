"""The grammar's patterns. Each repeat is bounded or never backtracks, so scanning is linear."""

import re
from collections.abc import Iterable

from . import currencies
from .lexicon import POINTS, SCALE_LETTERS, SCALE_WORDS, UNITS
from .words import NUMBER_WORDS

# ASCII keeps case folding from matching look-alikes (`ſix`) that no table holds.
_FLAGS = re.IGNORECASE | re.VERBOSE | re.ASCII
_SPACE = r"(?:[\s\u00a0\u2009\u202f]|&nbsp;)"
_GAP = rf"(?:[-‑]?{_SPACE}{{0,4}})"
_WORD_END = r"(?![a-z])"


def _any_of(phrases: Iterable[str]) -> str:
    longest_first = sorted(phrases, key=lambda phrase: (-len(phrase), phrase))
    return "|".join(
        re.escape(p).replace(r"\ ", rf"(?:[-‑]|{_SPACE}){{1,4}}") for p in longest_first
    )


URL = r"(?:https?://|www\.|\.(?:com|org|net|io|ly|co)/)\S++"
CASHTAG = r"""(?<![a-z0-9$])\$
    (?: [a-z][a-z0-9]{0,11}+(?:(?:[._][a-z]{1,2}|-[abc])(?![a-z0-9]))?
      | \d{4,6}\.[a-z]{1,2}\b | \d[a-z]_f\b )"""
_SYMBOLS = _any_of(sign for sign in currencies.SIGNS if not sign.isalpha())
_MEASURE_NEXT = rf"{_SPACE}?(?:%|(?:{_any_of([*SCALE_WORDS, 'percent', 'per cent', 'm'])})\b)"

#: The number itself. The name of the group that matches says how to read it.
NUMBER = re.compile(
    rf"""
    (?=[\d.(½⅓⅔¼¾⅛⅜⅝⅞]) (?:
        (?P<code>
            (?:1[-.\ ])?(?:\(\d{{3}}\)\ ?|\d{{3}}[-.])\d{{3}}[-.\ ]\d{{4}}(?!\d)   # telephone
          | (?<=\+)\d{{1,3}}(?:[-.\ ]\d{{2,4}}){{3,5}}(?!\d) | (?:\d{{3}}-)?0\d{{2,}}+(?![.,]\d)
          | \d{{4}}-\d\d-\d\d(?!\d) | \d++(?:/\d++){{2,}}+                     # date
          | \d++(?::\d++)++ )                                                  # time, ratio
      | (?P<mixed>(?<![a-z])\d{{1,3}}[-\ \u00a0](?:1/[2348]|2/3|3/[48]|[57]/8)(?![\d/]))
      | (?P<slashed>\d++/\d++(?![.,]\d))
      | (?P<vulgar>(?:\d{{1,3}}\ ?)?[½⅓⅔¼¾⅛⅜⅝⅞])
      | (?P<decimal_comma>
            \d{{1,3}}(?:\.\d{{3}}){{1,5}},\d{{1,2}}(?!\d)
          | (?<![a-z])\d{{1,3}},\d{{1,2}}(?={_MEASURE_NEXT})
          | (?<![a-z])0,\d++
          | (?:(?<=[€$£])|(?<=€\ ))\d{{1,3}},\d{{1,2}}(?![\d,]) )
      | (?P<version>\d++(?:\.\d++){{2,}}+)
      | (?P<digits>
            (?: (?<!\bq)\d{{1,3}}(?:,\d{{3}}(?!\d)|[\ \u00a0]000(?!\d))++
              | \d{{1,2}}(?:,\d\d){{1,5}},\d{{3}}(?!\d)                        # Indian grouping
              | \d++ ) (?:\.\d++)?
          | (?<![\w.%)])\.\d++ ) )
  | (?P<skipped> (?=[$&hw.]) (?: {URL} | {CASHTAG} | &(?:amp;)?\#x?[\da-f]{{1,7}}; ) )
  | \b(?<!7-)(?=a[-\s]|on|t[whe]|f[oi]|s[ie]|e[il]|ni|ze|ha|qu) (?: {NUMBER_WORDS} )
    """,
    _FLAGS,
)

#: Groups of three digits that may be one number. `grouping` decides from the context.
GROUPED_NUMBER = re.compile(
    r"""(?P<grouped>
        [1-9]\d{0,2} (?P<separator>['’‘ʼ\ \u00a0\u2007-\u200a\u202f]) \d{3}
        (?:(?P=separator)\d{3}){0,8}+ (?:\.\d++|,\d\d?)?+ ) (?!\d|,\d|(?P=separator)\d)""",
    _FLAGS,
)

#: What may stand before the number, searched backwards from it.
PREFIX = re.compile(
    rf"""
    (?P<outer>\()?
    (?P<sign> (?<![a-z]) (?:negative|minus|positive){_SPACE}{{1,4}} | −\ ? | [-–+] )?
    (?: (?P<currency> (?<![a-z])(?:{_SYMBOLS}) | [$€£¥]
                    | (?<![a-z\d])(?:[a-z]{{3}}\ ?\$|[a-z]{{2,4}})
                    | (?<![\w&-])(?-i:R)\Z )
        {_SPACE}{{0,3}} )?
    (?P<inner>\()? (?P<inner_sign>[-−–])? \Z
    """,
    _FLAGS,
)

HALF = re.compile(rf"{_GAP}and{_GAP}(?:a|one){_GAP}half\b", _FLAGS)
# `$4-plus billion`, `20+%`, and a transcriber's doubt: `$62 [Phonetic] million`.
_ASIDE = rf"(?:\+|{_GAP}(?:plus|some|odd|\[ph(?:onetic)?\]))?"
SCALE = re.compile(rf"{_ASIDE}{_GAP}(?P<scale>{_any_of(SCALE_WORDS)}){_WORD_END}", _FLAGS)
SCALE_LETTER = re.compile(
    rf"(?P<gap>{_SPACE})?(?P<scale>{_any_of(SCALE_LETTERS)})(?![a-z&\d]|-[a-z]|['’]s)", _FLAGS
)
UNIT = re.compile(
    rf"""{_ASIDE}(?P<gap>{_GAP})(?:of\ an?\ (?=percent|cent))?
    (?P<unit>{_any_of([*UNITS, *POINTS, *currencies.NAMES, *currencies.SUBUNITS])})
    (?:(?<![a-z])|(?![a-z\d]))""",
    _FLAGS,
)
#: A code or symbol after the number (`640 MSEK`, `30$`), unless it opens the next amount.
TRAILING_CURRENCY = re.compile(
    rf"{_SPACE}{{0,2}}(?P<currency>[a-z]{{3,4}}\b|[$€£¥](?![a-z]))(?!{_SPACE}?[$(]?\.?\d)", _FLAGS
)
#: What shows that letters before a number are a currency, not a name such as `R2` or `R410A`.
MONEY_AMOUNT = re.compile(
    rf"""\d++(?:\.\d\d\b|,\d\d) | \d{{1,3}}{_SPACE}\d{{3}}\b | \d[\d.,]{{0,12}}+
    (?: (?:\ to\ |\ and\ |\ ?[-–]\ ?) R?\d[\d.,]{{0,12}}+ )?
    (?: {_SPACE}?(?:{_any_of(SCALE_WORDS)}) | (?-i:m) )\b""",
    _FLAGS,
)
TOUCHING_LETTERS = re.compile(r"[a-z]{1,12}", _FLAGS)
PREVIOUS_WORD = re.compile(
    rf"(?<![a-z&])(?P<word>[a-z&]++)\.?(?P<gap>{_SPACE}{{1,4}}|[-‑])\Z", _FLAGS
)
PLURAL_NEXT = re.compile(
    rf"\+?{_SPACE}{{1,4}}(?:new\ |more\ |active\ )?"
    r"(?!(?:has|was|is|as|its|this|plus|versus|across|vs)\b)(?:[a-z]{2,20}s|people)\b",
    _FLAGS,
)

#: Names that open with digits. `10K` and `3M` are left to their context.
NAME = re.compile(
    r"""(?:10|8|6|11)[-‑][kq]s?\b | (?:20|40)[-‑]f\b | 10q\b | (?:10|8)k\s(?:filing|report|form)
      | 40[13]\ ?\([kb]\) | 401\ ?k\b | 403b\b
      | 7-eleven | [2-6]g\b | [12]h\b | 7\d7[-\s]max\b | 1080p | 720p
      | [48]k[-\s](?:video|tv|resolution|uhd|hdr|display|content|stream|and\ 8k)
      | \d{1,2}\ ?[ap]\.?m\b""",
    _FLAGS,
)
FILING_BEFORE = re.compile(
    r"\b(?:form|our|the|its|their|an?|annual|recent|latest)\s{1,4}\Z", _FLAGS
)
DATE_BEFORE = re.compile(
    r"\b(?:on|since|until|till|through|thru|as\ of|ended|ending|dated|due|exp)\s{1,4}\Z", _FLAGS
)
LENGTH_NEXT = re.compile(
    r"\s{1,4}(?:deep|long|wide|high|tall|thick|depth|of\ (?:water|depth))\b", _FLAGS
)
OCCASIONS_NEXT = re.compile(r"\s{1,4}(?:a|per|each|this|in|during|over|since|before)\b", _FLAGS)
WEIGHT = re.compile(
    r"pounds\s+(?:of|per)\b|\b(?:produc|sold|ship|volume|weigh|capacity|copper|lost|lose)", _FLAGS
)
#: Words after which an amount in parentheses is the value itself, not an aside.
VALUE_EXPECTED = re.compile(
    r"""(?:\b(?:was|were|is|are|be|of|to|from|at|by|and|with|between|versus|vs\.?|approximately
          |about|around|totaled|totalled|reached|eps)|loss\)|[:=])\s{1,4}\Z""",
    _FLAGS,
)
RANGE_NEXT = re.compile(r"\s{1,4}to\s{1,4}[$€£(]{0,2}\d", _FLAGS)
#: Bare "points" are percentage points near these words.
SHARE_OF_SOMETHING = re.compile(r"\b(?:margin|growth|headwind|tailwind|percent)|%", _FLAGS)
ROW_BEFORE = re.compile(r"[\d%)][ \t]{1,20}\Z")
ROW_NEXT = re.compile(r"[ \t]{1,20}[$(]{0,2}\d")
TOLERANCE_BEFORE = re.compile(
    r"(?:plus(?:[-\s]{1,4}or[-\s]{1,4}|\ ?/\ ?|\s)|\+\ ?/?\ ?|\+\ or\ )\Z", _FLAGS
)
