"""The multiplier that a note such as "in millions, except per share" gives to a cell."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from .grid import MAX_CELL_CHARS

_MULTIPLIERS = {"t": 10**3, "k": 10**3, "0": 10**3, "m": 10**6, "b": 10**9}
_SCALE = re.compile(
    r"(?:\bin (?:(?:us ?)?[$€£¥] ?|usd |eur )?|[($€£¥] ?|^|\b(?:usd|eur|dollars|unaudited),? )"
    r"(?P<word>(?:thousand|million|billion)s?\b|[mb]il\b|['’]?000(?:['’]?s)?\b)"
    r"|(?:[$€£¥] ?(?:in )?|\bin )(?P<abbreviation>mm?|mn|bn?|k)\b"
)
_NOTE_START = re.compile(
    r"\((?!\w{1,2}\))|(?:\* ?|note: )?(?:all )?(?:in |\$|dollars|amounts|figures)", re.IGNORECASE
)
_SHARES = r"(?<!per )(?<!per-)\bshares?\b"
_SHARE_SUBJECT = re.compile(rf"{_SHARES},?(?: (?:amounts|data|counts?|which|are|reflected),?)* ?$")
_SHARE_EXCEPTION = re.compile(
    r"except.*?(?<!per )(?<!per-)(?<!common )\bshare(?:s\b|,| and| data| amounts)"
)
_SHARE_COUNT = re.compile(
    r"\bshares (?:used|outstanding|issued)|\bshare count|\b(?:number of|weighted)\b.*\bshares"
    r"|\b(?:basic|diluted|average|outstanding) (?:common |ordinary )?shares|^shares\b"
)
_PER_UNIT = re.compile(r"\bper[- ](?!cent)|\b(?:eps|dps|arpu|asp)\b|/ ?(?:share|sh|unit)\b")
_AMOUNT_AND_PER_UNIT = re.compile(r"\b(?:except|and)\b.*\bper\b|\bper\b.*\b(?:calcul|comput)")
_RATIO_OR_COUNT = re.compile(
    r"(?<!\d)%|\bpercent|\b(?:bps|basis points|headcount|number of|return on|days sales)\b"
    r"|^employees\b|\b(?:ratios?|(?:tax|growth|interest|exchange) rate)\W*$"
)
_OWN_UNIT = re.compile(
    r"\d[ )]*+(?:[%¢]|(?:x|bps?|p?pts?|pp|percent\w*|cents?|basis|points?|days|years|[mbk]|mm"
    r"|[mb]n|thousand|(?:m|b|tr)illions?)\b)"
)
_CENTS = re.compile(r"(?<![\d,])\d{0,2}\.\d\d")
_AMOUNT = re.compile(r"\b(?:revenues?|sales|ebitda)\b", re.IGNORECASE)
_DOLLARS_ONLY = re.compile(r"(?:\$|dollars?(?: amounts)?) in ")
_INTEGER = re.compile(r"\d[\d,]*")


class ScaleNote(NamedTuple):
    amounts: int | None = None
    shares: int | None = None  # Only where the note mentions shares.
    excepts_per_share: bool = False
    is_for_dollars: bool = False


@lru_cache(maxsize=1024)
def parse_scale_note(text: str) -> ScaleNote | None:
    text = text.lower()
    amounts = shares = None
    for match in _SCALE.finditer(text):
        multiplier = _MULTIPLIERS[(match["word"] or match["abbreviation"]).lstrip("'’")[0]]
        subject = text[: match.start()]
        if _SHARE_SUBJECT.search(subject) and (amounts or " and share" not in subject):
            shares = multiplier
        else:
            amounts = amounts or multiplier
    if not (amounts or shares):
        return None
    shares = shares or (1 if _SHARE_EXCEPTION.search(text) else None)
    return ScaleNote(
        amounts, shares, "except" in text and "per" in text, bool(_DOLLARS_ONLY.search(text))
    )


def find_scale_note(caption_lines: Sequence[str]) -> ScaleNote | None:
    return next(filter(None, map(parse_scale_note, reversed(caption_lines))), None)


def is_scale_note(text: str) -> bool:
    """Return whether `text` is only a note, unlike the title "Free cash flow (in millions)"."""
    return len(text) <= MAX_CELL_CHARS and bool(_NOTE_START.match(text) and parse_scale_note(text))


def get_scale(
    value: str, label: str, section: str, headers: Sequence[str], table_note: ScaleNote | None
) -> int:
    """The nearest note applies: the label's, a header's, the section's, then the table's."""
    notes = [*map(parse_scale_note, (label, *reversed(headers), section)), table_note]
    note = next(filter(None, notes), None)
    if note is None or _OWN_UNIT.search(value.lower()) or not any(map(str.isdigit, value)):
        return 1
    if notes[0] and not note.excepts_per_share:
        return note.amounts or note.shares or 1
    if headers and _is_unscaled(headers[-1], "$" in value):
        return 1
    has_cents = _CENTS.search(value) is not None
    if _is_share_count(label) or (_is_share_count(section) and not (has_cents or "$" in value)):
        return note.shares or _infer_share_scale(value, note)
    # The rows of a per-share reconciliation have the same labels as those of the amounts.
    is_per_share = has_cents and (
        _is_unscaled(section, False)
        or (note.excepts_per_share and note.amounts != 10**9 and not _AMOUNT.search(label))
        or note.amounts == 10**3
    )
    return 1 if is_per_share or _is_unscaled(label, "$" in value) else note.amounts or 1


def _infer_share_scale(value: str, note: ScaleNote) -> int:
    """Filers do not always scale their share counts: a count with too many digits is unscaled."""
    max_digits = 5 if note.amounts != 10**3 else 6 if note.is_for_dollars else 7
    integers = _INTEGER.findall(value.partition(".")[0])
    return 1 if any(len(n.replace(",", "")) > max_digits for n in integers) else note.amounts or 1


@lru_cache(maxsize=1024)
def _is_share_count(text: str) -> bool:
    return _SHARE_COUNT.search(text.lower()) is not None and "par value" not in text.lower()


@lru_cache(maxsize=1024)
def _is_unscaled(text: str, is_money: bool) -> bool:
    text = text.lower()
    if _PER_UNIT.search(text):
        return not _AMOUNT_AND_PER_UNIT.search(text)
    return not is_money and _RATIO_OR_COUNT.search(text) is not None
