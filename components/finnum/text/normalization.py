"""Replacing typographic characters that would hide a word or change a number."""

import re
import unicodedata
from itertools import islice

from ..errors import LimitError
from .offsets import OffsetMap, Rewriter

MAX_NORMALIZATION_EDITS = 1_000_000

#: Each has a replacement of the same length: hyphens, and full-width ASCII and currency signs.
_VARIANT = re.compile("[\u2010\u2011\uff01-\uff5e\uffe0\uffe1\uffe5\uffe6]+")
_INVISIBLE = "\u00ad\u061c\u180e\u200b-\u200f\u202a-\u202e\u2060-\u2069\ufeff"
_SUPERSCRIPTS = "⁰¹²³⁴⁵⁶⁷⁸⁹"
_EDIT = re.compile(
    rf"""(?=[\ufb00-\ufb06{_INVISIBLE}{_SUPERSCRIPTS}⁽])(?:
        (?P<ligature>[\ufb00-\ufb06])
      | (?<=[^\W\d])\u00ad\n(?=[^\W\d])
      | [{_INVISIBLE}]+
      | (?<=\S)(?P<footnote>(?:[{_SUPERSCRIPTS}]++|⁽[{_SUPERSCRIPTS}ᵃᵇᶜᵈᵉ]++⁾)
            (?:[,˒]?(?:[{_SUPERSCRIPTS}]++|⁽[{_SUPERSCRIPTS}ᵃᵇᶜᵈᵉ]++⁾))*+)
    )""",
    re.VERBOSE,
)
_SQUARED_BASE = re.compile(r"(?<![^\W\d_])(?:[a-z]|[kcmn]m|ft|yd|mi|co)\Z", re.IGNORECASE)
_MILLIONS = re.compile(r"[$€£¥] ?[\d.,]+ ?[mbk]\Z", re.IGNORECASE)
_POWER_BASE = re.compile(r"(?:(?<![\d.,$€£¥])10|⁻)\Z")


def normalize_characters(text: str) -> tuple[str, OffsetMap]:
    """Return the normalized text, and its map to `text`, which is empty if no offset changed.

    Ligatures are expanded, variants become ASCII, and invisible characters and superscript
    footnote marks are removed. NFKC would turn `$2.30¹` into `$2.301`, and `1½` into `11⁄2`.
    """
    if text.isascii():
        return text, []
    text = _VARIANT.sub(_replace_variant, text)
    if next(islice(_EDIT.finditer(text), MAX_NORMALIZATION_EDITS, None), None):
        raise LimitError(
            f"The text exceeds the limit of {MAX_NORMALIZATION_EDITS:,} ligatures, footnote marks "
            "and invisible characters. Remove them, or split the text."
        )
    rewriter, position = Rewriter(text), 0
    for match in _EDIT.finditer(text):
        if match["footnote"] and _is_exponent_or_numerator(text, *match.span()):
            continue
        if position < match.start():
            rewriter.copy(position, match.start())
        position = match.end()
        if match["ligature"]:
            rewriter.substitute(match.start(), unicodedata.normalize("NFKC", match[0]))
        elif match["footnote"] and text[position : position + 1].isalnum():
            rewriter.substitute(match.start(), " ")
    if not position:
        return text, []
    rewriter.copy(position, len(text))
    return rewriter.text, rewriter.offset_map


def _replace_variant(match: re.Match[str]) -> str:
    return unicodedata.normalize("NFKC", match[0]).replace("\u2010", "-")


def _is_exponent_or_numerator(text: str, start: int, end: int) -> bool:
    before = text[max(0, start - 20) : start]
    if text[start:end] in ("²", "³") and _SQUARED_BASE.search(before):
        return not _MILLIONS.search(before)
    return bool(_POWER_BASE.search(before)) or text.startswith("⁄", end)
