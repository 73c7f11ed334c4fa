"""Repairs of words that typesetting changed: hyphenation, and ligatures without a Unicode value."""

import re
from collections.abc import Container, Sequence
from itertools import pairwise

from .glyphs import UNMAPPED
from .lines import Line

_HYPHENS = "-‐‑–\xad"
_LETTERS = re.compile(r"[^\W\d_]++")
_PREFIXES = frozenset("non mid self".split())
# Parts of common compounds, for a document too short to contain them elsewhere.
_COMPOUND_PARTS = frozenset(
    """one two three four five six seven eight nine ten twenty thirty forty fifty sixty seventy
    eighty ninety first second third thirds fourth half full year month quarter week day date time
    long short near medium term high low single double digit digits teens over on to end per share
    stock based forward looking same store constant currency pre post after tax run rate cash free
    flow""".split()
)
# Any other unmapped ligature is "fi", the most frequent one.
_LIGATURE_CONTEXTS = {
    "ffi": r"(?:\bo|\be|\bine|di|su|tra|\ba)_(?:c|li|rm)|rea_rm|sta_ng",
    "fl": r"_(?:ow|uct|ex|at|ight|eet|oor|oat|ood|ag|uen|uid)|re_ect|con_ict",
    "ff": r"(?:\b[aeo]|\bine|\buna|\bdi|\bsu|\bbu)_[aeo]|o_(?![a-rt-z])|(?:tari|sta)_",
}
_LIGATURE = re.compile(
    "|".join(
        f"(?P<{letters}>{context.replace('_', UNMAPPED)})"
        for letters, context in _LIGATURE_CONTEXTS.items()
    )
    + rf"|(?P<fi>{UNMAPPED}(?=[a-z]))",
    re.IGNORECASE,
)


def restore_ligatures(lines: Sequence[Line]) -> None:
    for segment in (segment for line in lines for segment in line.segments):
        if UNMAPPED in segment.text:
            segment.text = _LIGATURE.sub(
                lambda match: match[0].replace(UNMAPPED, match.lastgroup or ""), segment.text
            )


def join_hyphenated_words(lines: Sequence[Line]) -> None:
    """Move the end of a word or range that a line break splits to the line where it starts.

    This can leave a line without segments.
    """
    breaks = [
        (before, after)
        for before, after in pairwise(lines)
        if before.segments[-1].text[-1] in _HYPHENS and after.left < before.right
    ]
    vocabulary = _collect_vocabulary(lines) if breaks else set()
    for before, after in breaks:
        if not before.segments:
            continue
        last, first = before.segments[-1], after.segments[0]
        head = last.text.rpartition(" ")[2]
        tail, _, remainder = first.text.partition(" ")
        if len(head) < 2 or head[-2] in "-$€£" or tail in ("and", "or"):
            continue  # A dash, a table's zero, or "short- and long-term".
        if _is_syllable_break(head, tail, vocabulary):
            last.text = last.text[:-1]
        last.text += tail
        first.text = remainder
        if not remainder:
            del after.segments[0]


def _collect_vocabulary(lines: Sequence[Line]) -> set[str]:
    """Return the lower-case words, except the halves of those that a line break splits."""
    text = "\n".join(line.text for line in lines).lower()
    words = set(re.sub(r"(?<!\S)\S++(?<=[-‐])\n\S++", " ", text).split())
    return set(_LETTERS.findall(" ".join(words))) | _COMPOUND_PARTS


def _is_syllable_break(head: str, tail: str, vocabulary: Container[str]) -> bool:
    if head[-1] == "\xad":
        return True
    start, end = head[:-1].lstrip("([“‘\"'"), _LETTERS.match(tail)
    if head[-1] not in "-‐" or not end or not start[-1:].isalpha():
        return False
    if (_LETTERS.findall(start)[-1] + end[0]).lower() in vocabulary:
        return True
    return (
        start.isalpha()
        and len(start) > 1
        and (start[1:] + end[0]).islower()
        and start.lower() not in _PREFIXES
        and not (start.lower() in vocabulary and end[0] in vocabulary)
    )
