"""Paragraph breaks, from the spacing and the length of lines."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from .lines import Line

_BULLETS = tuple("•●▪■◦○‣➢\uf0a7")
_SENTENCE_END = re.compile(r"""[.?!:;]["'”’)\]]*$""")
_INCOMPLETE_END = re.compile(
    r"(?:\b(?:to|and|of|or|the|a|between|be|from|in|at|by|about|approximately)|[,$€£])$"
)
_MIN_PROSE_CHARS = 50


def split_paragraphs(lines: Sequence[Line], line_spacing: float) -> Iterator[list[Line]]:
    paragraph: list[Line] = []
    for line in lines:
        if paragraph and _starts_paragraph(paragraph, line, line_spacing):
            yield paragraph
            paragraph = []
        paragraph.append(line)
    if paragraph:
        yield paragraph


def measure_line_spacing(lines: Sequence[Line]) -> float:
    """Return the usual distance between the lines of a sentence, in line heights."""
    spacings = sorted(
        (before.bottom - after.bottom) / after.height
        for before, after in pairwise(lines)
        if before.bottom - after.bottom > after.height / 2 > 0
        and _continues_sentence(before, after)
    )
    return spacings[len(spacings) // 2] if spacings else 1.3


def pop_interrupting_footnotes(page: list[Line], next_page: Sequence[Line]) -> list[Line]:
    """Remove and return the smaller lines under a sentence that continues on `next_page`."""
    if not next_page:
        return []
    continuation, end = next_page[0], len(page)
    while end and page[end - 1].height < 0.92 * continuation.height:
        end -= 1
    footnotes = page[end:]
    if not (
        end
        and all(line.bottom < page[end - 1].bottom for line in footnotes)
        and all(len(line.segments) <= 2 for line in footnotes)  # More segments are a table row.
        and page[end - 1].height < 1.08 * continuation.height
        and _continues_sentence(page[end - 1], continuation)
    ):
        return []
    del page[end:]
    return footnotes


def _continues_sentence(before: Line, after: Line) -> bool:
    end = before.segments[-1].text[-16:]
    is_lower_case = after.segments[0].text[:1].islower()
    return bool(_INCOMPLETE_END.search(end)) or (is_lower_case and not _SENTENCE_END.search(end))


def _starts_paragraph(paragraph: list[Line], line: Line, line_spacing: float) -> bool:
    previous = paragraph[-1]
    if line.segments[0].text.startswith(_BULLETS):
        return True
    if _continues_sentence(previous, line):
        return False
    heights = sorted([previous.height, line.height])
    is_spaced = previous.bottom - line.bottom > 1.25 * line_spacing * heights[0]
    if is_spaced or heights[1] > 1.25 * heights[0]:
        return True
    # A line that leaves room for more words ends a heading or a list item.
    widest = max([line, *paragraph[-2:-1]], key=lambda other: other.right)
    return len(
        widest.text
    ) >= _MIN_PROSE_CHARS and widest.left < previous.right < widest.right - 0.3 * (
        widest.right - widest.left
    )
