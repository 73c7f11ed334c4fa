"""Digits that are part of a name or label: `Q3`, `10-K`, `COVID-19`, `S&P 500`, `'19`."""

from . import patterns
from .amount import Amount, search_before
from .lexicon import COUNTER_WORDS, MEASURES, NAME_WORDS

_ORDINAL_ENDINGS = frozenset(["rd", "rds", "th", "ths"])
# These join a quantity with a hyphen, where other words make a name of it.
_MODIFIERS = COUNTER_WORDS | frozenset(
    "mid sub low high pre post early late to and of in for".split()
)


def is_name(text: str, amount: Amount) -> bool:
    start = amount.start
    if not text[start].isdigit():
        return False
    before = text[start - 1] if start else " "
    prefixed = amount.left < start and amount.unit is not None and before not in "-–(+"
    if not prefixed and patterns.NAME.match(text, start):
        return True
    if amount.right == amount.end and (
        letters := patterns.TOUCHING_LETTERS.match(text, amount.end)
    ):
        touching = letters[0].lower()
        is_fraction = "/" in amount.spelling and touching in _ORDINAL_ENDINGS
        is_measure = touching in MEASURES and not text[letters.end() : letters.end() + 1].isdigit()
        if not (is_fraction or is_measure or (prefixed and touching != "s")):
            return True
        if amount.spelling + touching in ("3m", "10k", "8k") and not prefixed:
            return True
    if before.isascii() and before.isalpha() and not prefixed:
        # A lost space leaves `up5%` a quantity; `B2B` and `Q3` are not.
        return amount.unit != "percent" and amount.end - start < len("1 million")
    if not amount.is_bare:
        return False
    if (before in "'’‘" and len(amount.spelling) == 2) or before == "_":
        return True
    return amount.spelling.isdigit() and _follows_name(text, amount)


def continues_name(text: str, previous: Amount, amount: Amount) -> bool:
    """The tail of `10b5-1` or `2024-25`."""
    joined = amount.start - previous.end == 1 and text[previous.end] in "-–" and amount.is_bare
    is_short = len(amount.spelling) <= 2
    return joined and is_short and (previous.number is None or previous.is_year)


def _follows_name(text: str, amount: Amount) -> bool:
    previous = search_before(patterns.PREVIOUS_WORD, text, amount.start)
    if not previous:
        return False
    word = previous["word"].lower()
    if not previous["gap"].isspace():
        return word not in _MODIFIERS and not amount.is_year
    if "." in previous[0]:
        return False
    if amount.is_year:
        return word == "russell"
    if word in NAME_WORDS or word == "fiscal":
        return "," not in text[amount.start : amount.end]
    # Elsewhere a capital in mid-sentence marks a product (`Model 3`), unless something is counted.
    earlier = search_before(patterns.PREVIOUS_WORD, text, previous.start())
    return bool(
        previous["word"].istitle()
        and word not in _MODIFIERS
        and earlier
        and earlier["word"].islower()
        and "." not in earlier[0]
        and not patterns.PLURAL_NEXT.match(text, amount.end)
    )
