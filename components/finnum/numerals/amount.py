"""Reading one number together with the sign, scale and unit that touch it."""

import re
import unicodedata
from dataclasses import dataclass
from decimal import Context, Decimal

from . import currencies, patterns, words
from .lexicon import POINTS, SCALE_LETTERS, SCALE_WORDS, UNITS

#: More digits than this make an identifier, not a quantity.
MAX_DIGITS = 30
# Our own contexts, so that a caller's decimal settings cannot change a value.
EXACT = Context(prec=100)
_QUOTIENTS = Context(prec=12)
_DENOMINATORS = frozenset([2, 3, 4, 5, 6, 8, 10, 16, 32, 64, 100])
_YEAR = re.compile(r"(?:19|20)\d\d")
_CENT = Decimal("0.01")


@dataclass(slots=True)
class Amount:
    """A numeral while it is being read. `number` is None where the digits are no quantity."""

    start: int
    end: int
    left: int
    right: int
    number: Decimal | None
    spelling: str
    scale: Decimal | int = 1
    unit: str | None = None
    sign: str = ""
    negative: bool = False

    @property
    def is_bare(self) -> bool:
        return self.unit is None and self.scale == 1

    @property
    def is_year(self) -> bool:
        has_comma = self.end - self.start == len("2,000")
        return self.is_bare and not has_comma and bool(_YEAR.fullmatch(self.spelling))

    @property
    def magnitude(self) -> Decimal | None:
        if self.number is None or self.scale == 1:
            return self.number
        return normalize_decimal(EXACT.multiply(self.number, self.scale))


def normalize_decimal(number: Decimal) -> Decimal:
    """The same value without an exponent or trailing zeros."""
    return Decimal(format(number.normalize(EXACT), "f"))


def read_amount(text: str, match: re.Match[str], min_start: int) -> Amount:
    """Read around a match of `patterns.NUMBER`, using no text before `min_start`."""
    start, end = match.span()
    amount = Amount(start, end, start, end, *_read_number(match))
    if amount.number is None:
        return amount
    opened, split_by_parenthesis = _read_prefix(text, amount, min_start)
    if (half := patterns.HALF.match(text, end)) and match.lastgroup in ("digits", "cardinal"):
        _add_half(amount, half.end())
    # A closing parenthesis may come after any part: `(5) million`, `(5 million)`, `(5%)`.
    closed_at = None
    for read in (_read_scale, _read_unit, None):
        if opened and closed_at is None and text.startswith(")", amount.right):
            closed_at = amount.right = amount.right + 1
        if read:
            read(text, amount)
    if opened and closed_at is None:
        amount.left += text[amount.left] == "("
    elif closed_at and (split_by_parenthesis or closed_at < amount.right or _is_loss(text, amount)):
        amount.negative = amount.sign != "+"
    return amount


def _read_number(match: re.Match[str]) -> tuple[Decimal | None, str]:
    """The number's own value, and its spelling in digits."""
    kind, source = match.lastgroup, match[0]
    if kind in ("code", "version") or (kind != "cardinal" and len(source) > MAX_DIGITS):
        return None, source
    if kind == "digits":
        source = re.sub(r"[^\d.]", "", source)
        return Decimal(source), source
    if kind == "grouped":
        source = re.sub(r"[^\d.]", "", source.replace(",", "."))
        return Decimal(source), source
    if kind == "decimal_comma":
        source = source.replace(".", "").replace(",", ".")
        return Decimal(source), source
    if kind == "cardinal" or kind == "spoken_year":
        number = (words.read_cardinal if kind == "cardinal" else words.read_spoken_year)(source)
        return number, str(number)
    if kind == "part":
        source = "{}/{}".format(*words.read_part(source))
    elif kind == "vulgar":
        fraction = unicodedata.normalize("NFKC", source[-1]).replace("⁄", "/")
        source = f"{source[:-1].strip()} {fraction}".strip()
    *whole, numerator, denominator = map(int, re.findall(r"\d+", source))
    if kind == "slashed" and not (
        0 < numerator < denominator
        and denominator in _DENOMINATORS
        and "/0" not in f"/{source}"
        and not search_before(patterns.DATE_BEFORE, match.string, match.start())
    ):
        return None, source
    return EXACT.add(sum(whole), _QUOTIENTS.divide(numerator, denominator)), source


def search_before(
    pattern: re.Pattern[str], text: str, end: int, max_chars: int = 24
) -> re.Match[str] | None:
    return pattern.search(text, max(0, end - max_chars), end)


def _add_half(amount: Amount, end: int) -> None:
    assert amount.number is not None
    amount.number = EXACT.add(amount.number, Decimal("0.5"))
    amount.spelling = str(amount.number)
    amount.end = amount.right = end


def _parse_currency(code: str) -> tuple[str, int] | None:
    """A symbol or code, with the scale that Nordic reports build into it (`MSEK`, `EURm`)."""
    code = code.lower()
    if code in currencies.SIGNS:
        return currencies.SIGNS[code], 1
    if code[-1] == "$":
        return _parse_currency(code[:3]) if code[:3] in currencies.SIGNS else None
    for letter, rest in ((code[0], code[1:]), (code[-1], code[:-1])):
        if letter in "kmbt" and rest in ("eur", "usd", "sek", "nok", "dkk", "chf", "gbp"):
            return rest.upper(), 1000 if letter == "t" else SCALE_LETTERS[letter]
    return None


def _parse_prefix_currency(text: str, prefix: re.Match[str]) -> tuple[str, int] | None:
    if code := currencies.CASED_PREFIXES.get(prefix["currency"]):
        return (code, 1) if patterns.MONEY_AMOUNT.match(text, prefix.end()) else None
    return _parse_currency(prefix["currency"])


def _read_prefix(text: str, amount: Amount, min_start: int) -> tuple[bool, bool]:
    """Take the sign and currency. Says if a parenthesis opens, and if after a currency."""
    search_start = max(min_start, amount.start - 20)
    prefix = patterns.PREFIX.search(text, search_start, amount.start)
    while prefix and prefix["currency"] and not _parse_prefix_currency(text, prefix):
        prefix = patterns.PREFIX.search(text, prefix.start("currency") + 1, amount.start)
    assert prefix, "every part of the pattern is optional"
    amount.left = prefix.start()
    if prefix["currency"] and (currency := _parse_prefix_currency(text, prefix)):
        amount.unit, amount.scale = currency
    sign = (prefix["sign"] or "").strip().lower()
    if sign and not prefix["outer"] and not _is_sign(text, sign, prefix.start()):
        sign, amount.left = "", prefix.end("sign")
    # `USD-5` and `5 USD - 7 USD` hold a hyphen; `$-5` holds a minus.
    if prefix["inner_sign"] and text[amount.start - 2] in "$€£¥( ":
        sign = "-"
    amount.sign = "+" if sign == "positive" else sign
    amount.negative = amount.sign not in ("", "+")
    return bool(prefix["outer"] or prefix["inner"]), bool(prefix["inner"] and prefix["currency"])


def _is_sign(text: str, sign: str, at: int) -> bool:
    if search_before(patterns.TOLERANCE_BEFORE, text, at):
        return False
    before = text[at - 1] if at else " "
    return sign[0] not in "-–−" or before.isspace() or before in '([{:=~≈<>/,;"“'


def _read_scale(text: str, amount: Amount) -> None:
    last = 1
    # Scales multiply upwards only: `5 hundred thousand`, `2 lakh crore`.
    while (word := patterns.SCALE.match(text, amount.right)) and (
        scale := SCALE_WORDS[word["scale"].lower()]
    ) > last:
        _scale_by(amount, scale, word.end())
        last = scale
    if last > 1:
        if half := patterns.HALF.match(text, amount.right):  # a million and a half
            _add_half(amount, half.end())
    elif (letter := patterns.SCALE_LETTER.match(text, amount.right)) and _is_scale(
        text, amount, letter
    ):
        _scale_by(amount, SCALE_LETTERS[letter["scale"].lower()], letter.end())


def _scale_by(amount: Amount, scale: int, end: int) -> None:
    amount.scale *= scale
    if amount.end == amount.right:
        amount.end = end
    amount.right = end


def _is_scale(text: str, amount: Amount, letter: re.Match[str]) -> bool:
    scale, end = letter["scale"].lower(), letter.end()
    trailing = patterns.TRAILING_CURRENCY.match(text, end)
    if amount.unit or (trailing and _parse_currency(trailing["currency"])):
        return True
    counts = patterns.PLURAL_NEXT.match(text, end)
    if scale == "mm":
        return bool(counts and re.search("share|unit|barrel|ton|user|sub", counts[0].lower()))
    if letter["gap"] or scale not in ("k", "m", "b", "mill", "bill"):
        return False
    name = amount.spelling + scale
    if name in ("10k", "8k") and search_before(patterns.FILING_BEFORE, text, amount.start):
        return bool(counts and not re.search("filing|report", counts[0].lower()))
    if name == "3m":
        return bool(
            counts and re.search("share|unit|user|sub|customer|people|member", counts[0].lower())
        )
    return not patterns.LENGTH_NEXT.match(text, end)


def _read_unit(text: str, amount: Amount) -> None:
    if match := patterns.UNIT.match(text, amount.right):
        name = " ".join(re.split(r"[-‑\s]+", match["unit"].lower()))
        if name in POINTS:
            near = text[max(0, amount.start - 40) : match.end() + 30]
            if amount.is_bare and not amount.is_year and patterns.SHARE_OF_SOMETHING.search(near):
                amount.unit, amount.right = "percentage_points", match.end()
        elif name in UNITS:
            if not (amount.unit and UNITS[name] == "multiple") and _is_unit(
                text, amount, name, match
            ):
                amount.unit, amount.right = UNITS[name], match.end()
        elif _is_unit(text, amount, name, match):
            if name in currencies.SUBUNITS:
                # "$0.05 cents" says five cents twice.
                if amount.unit is None or "." not in amount.spelling:
                    amount.scale *= _CENT
                amount.unit, amount.right = amount.unit or currencies.SUBUNITS[name], match.end()
            else:
                _name_currency(amount, currencies.NAMES.get(name), match.end())
    elif (
        (match := patterns.TRAILING_CURRENCY.match(text, amount.right))
        and (currency := _parse_currency(match["currency"]))
        and not (amount.is_year and match[0][0].isspace())
    ):
        amount.scale *= currency[1]
        _name_currency(amount, currency[0], match.end())


def _name_currency(amount: Amount, code: str | None, end: int) -> None:
    # A name after the number says which dollar a `$` is: `$5 million Canadian dollars`.
    if amount.unit in (None, "USD"):
        amount.unit, amount.right = code, end


def _is_unit(text: str, amount: Amount, name: str, match: re.Match[str]) -> bool:
    """Whether a word with other meanings is a unit here."""
    if name in ("c", "p"):
        # `3P` and `3400C` are names; `$450p` and `250c` are options.
        if amount.unit or (name == "c" and len(amount.spelling.partition(".")[0]) > 2):
            return False
        is_price = match["unit"].islower() or "." in amount.spelling
        return not match["gap"] and (
            is_price or text[match.end() : match.end() + 4].lower() == " per"
        )
    if match["unit"] in ("Dollar", "Euro") and amount.is_bare:  # 83 Dollar Tree stores
        return False
    if name == "x":
        return not match["gap"] or not re.match(r"-| ?\d", text[match.end() : match.end() + 2])
    if name == "times":
        occasions = "." not in amount.spelling and patterns.OCCASIONS_NEXT.match(text, match.end())
        return amount.scale == 1 and not occasions
    if name == "won":
        return amount.scale > 1 or len(amount.spelling) > 4
    if name == "pounds":
        return not patterns.WEIGHT.search(text, max(0, amount.start - 40), match.end() + 5)
    return not (amount.is_year and match["gap"])  # in 2020 dollars


def _is_loss(text: str, amount: Amount) -> bool:
    """Whether parentheses around a whole amount are accounting notation rather than an aside."""
    if amount.is_bare:  # `(1)` is a footnote and `(2019)` a year.
        return any(mark in text[amount.start : amount.end] for mark in ",.")
    in_table = search_before(patterns.ROW_BEFORE, text, amount.left) and patterns.ROW_NEXT.match(
        text, amount.right
    )
    opens_range = patterns.RANGE_NEXT.match(text, amount.right)
    return bool(
        in_table or opens_range or search_before(patterns.VALUE_EXPECTED, text, amount.left)
    )
