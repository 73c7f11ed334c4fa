"""Footnote marks and symbol fonts, which several formats have in common."""

import re

_FOOTNOTE_MARK = re.compile(
    r"""[\s,()\[\]]*+ (?:
        (?: (?<=[(\[]) [\w\s,*]{1,12}+ (?=[)\]])  # "(A)" and "[Note 1]"
          | \d{1,2}+(?!\.?\d) | (?:[ivx]{2,4}+|[a-z]|TM|SM)(?![a-zA-Z]) | [*†‡§\#+]++
        ) [\s,.()\[\]]*+
    )*+""",
    re.VERBOSE,
)
#: The Symbol font's glyphs are stored as U+F000 plus their byte value.
SYMBOL_CHARACTERS = {
    0xF000 + ord(character): character for character in " %()+,./0123456789<=>"
} | {
    0xF02D: "-",  # Authors use this minus sign in ranges too.
    0xF07E: "~",
    0xF0A0: "€",
    0xF0A3: "≤",
    0xF0B1: "±",
    0xF0B3: "≥",
    0xF0B4: "×",
    0xF0B7: "•",
    0xF0BB: "≈",
    0xF0BE: "—",
}


def is_footnote_mark(superscript: str) -> bool:
    """Return True for "1", "(2)(3)", "a" and "*", and False for "th", "%" and the "B" of "$2B"."""
    return bool(superscript and _FOOTNOTE_MARK.fullmatch(superscript))
