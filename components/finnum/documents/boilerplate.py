"""Removal of boilerplate: a vendor's cover, headers, footers and page numbers."""

import math
import re
from collections.abc import Sequence
from itertools import pairwise

from ..text.offsets import Rewriter
from .headings import find_headings
from .lines import Line, split_lines, splits_amount
from .pages import find_page_lines
from .summary import find_cover_end

_RULE = re.compile(r"[._=*–—-]{10,}")
_SENTENCE_END = re.compile(r"""[.?!:]["'”’)\]]*$""")
_INCOMPLETE_PHRASE = re.compile(
    r"(?:\b(?:to|and|of|or|the|between|be|from|in|at|by|approximately)|[,$])$", re.IGNORECASE
)
# PDF readers emit these for a hyphen at the end of a line, and for a bullet.
_REPLACEMENTS = {"\x02": "-", "\ufffe": "-", "\uf0b7": "•"}
_LINE_BREAK, _PARAGRAPH_BREAK = "\n", "\n\n"


def remove_boilerplate(text: str) -> Rewriter:
    """Return `text` without boilerplate, and with each speaker heading as its own paragraph."""
    for character, replacement in _REPLACEMENTS.items():
        text = text.replace(character, replacement)
    lines = split_lines(text)
    rules = {index for index, line in enumerate(lines) if _RULE.fullmatch(line.text)}
    removed, cover_end = rules | find_page_lines(lines), find_cover_end(text)
    indices = [i for i, line in enumerate(lines) if i not in removed and line.start >= cover_end]
    wrap_width = _estimate_wrap_width(lines)
    separators = [""]
    for before, after in pairwise(indices):
        if after > before + 1 or lines[after].after_form_feed:  # A sentence can span pages.
            is_continued = rules.isdisjoint(range(before, after)) and not lines[before].is_table_row
        else:
            is_continued = (
                not lines[after].after_blank
                or _is_wrapped(lines[before], wrap_width)
                or splits_amount(lines[before], lines[after])
            )
        separators.append(_LINE_BREAK if is_continued else _PARAGRAPH_BREAK)
    kept = [lines[index] for index in indices]
    draft = _join_lines(text, kept, separators)
    # A heading has no full stop, so only a blank line separates it from the adjacent sentences.
    headings, _ = find_headings(draft.text)
    edges = {edge for heading in headings for edge in (heading.start, heading.end)}
    for index, (start, _, _) in enumerate(draft.offset_map[1:], 1):
        if start in edges or start - len(separators[index]) in edges:
            separators[index] = _PARAGRAPH_BREAK
    return _join_lines(text, kept, separators)


def _join_lines(text: str, lines: Sequence[Line], separators: Sequence[str]) -> Rewriter:
    rewriter = Rewriter(text)
    for line, separator in zip(lines, separators, strict=False):
        rewriter.write(separator)
        rewriter.copy(line.start, line.end)
    return rewriter


def _estimate_wrap_width(lines: Sequence[Line]) -> float:
    """Return the minimum length of a full line of hard-wrapped text; infinity for other text."""
    lengths = sorted(len(line.text) for line in lines) or [0]
    width = max(25, 0.7 * lengths[len(lengths) * 9 // 10])
    # Table rows also lack a full stop, but they end with a figure.
    wrapped_count = sum(len(line.text) >= width and line.text[-1].isalpha() for line in lines)
    return width if wrapped_count >= 0.35 * len(lines) and width < 140 else math.inf


def _is_wrapped(line: Line, wrap_width: float) -> bool:
    return (
        not _SENTENCE_END.search(line.text[-8:])
        and (len(line.text) >= wrap_width or bool(_INCOMPLETE_PHRASE.search(line.text[-16:])))
        and not line.is_table_row
    )
