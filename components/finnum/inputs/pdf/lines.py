"""From the words of a PDF page to its lines, without superscript footnote marks."""

import math
import re
from bisect import bisect_left
from dataclasses import dataclass
from operator import attrgetter

from ..typography import is_footnote_mark
from .glyphs import Box, Glyphs

_NUMBER = re.compile(r"(?!(?:19|20)\d\d$)[$( ]*+[\d.,]++[ %)]*+")
_MIN_COLUMN_GAP = 0.65  # In line heights.
_MAX_NEIGHBORS = 20
_MAX_SEGMENT_CHARS = 1_000  # Keeps concatenation linear.


@dataclass(slots=True)
class Segment:
    """Consecutive words without a wide gap: a line of prose, or a line of a table cell."""

    text: str
    left: float
    right: float

    @property
    def center(self) -> float:
        return (self.left + self.right) / 2


@dataclass(slots=True)
class Line:
    segments: list[Segment]
    bottom: float
    height: float

    @property
    def text(self) -> str:
        return " ".join(segment.text for segment in self.segments)

    @property
    def left(self) -> float:
        return self.segments[0].left

    @property
    def right(self) -> float:
        return self.segments[-1].right


def read_lines(glyphs: Glyphs) -> list[Line]:
    """Return the lines in content order."""
    lines: list[Line] = []
    segment = Segment("", math.inf, math.inf)
    # These describe the previous fragment that is no footnote mark.
    index, base, height, follows_mark = 0, math.inf, 0.0, False
    for text, space, start, left, top, right, bottom in glyphs.read_fragments():
        gap, rise, text_height = left - segment.right, bottom - base, top - bottom
        is_adjacent = -height < gap < _MIN_COLUMN_GAP * height
        is_raised = is_lowered = False
        if is_adjacent and text_height != height:
            # The boxes of two fonts can differ on one baseline.
            shift = glyphs.read_baseline(start) - glyphs.read_baseline(index)
            is_raised = _is_superscript(shift, text_height, height)
            is_lowered = _is_superscript(-shift, height, text_height)
        if is_raised and is_footnote_mark(text):
            segment.right, follows_mark = right, True
            continue
        text = text.replace("\x02", "-")
        if not (gap > -height and abs(rise) < 0.55 * max(height, text_height)):
            segment = Segment(text, left, right)
            lines.append(Line([segment], bottom, text_height))
        elif (
            not is_adjacent
            or (space and len(segment.text) > _MAX_SEGMENT_CHARS)
            or (
                (text[0] == "$" or gap > 0.35 * height)
                and _are_adjacent_numbers(segment.text, text)
            )
        ):
            segment = Segment(text, left, right)
            lines[-1].segments.append(segment)
        elif is_lowered and is_footnote_mark(segment.text):  # The mark that starts a footnote.
            segment.text, segment.right = text, right
            lines[-1].bottom, lines[-1].height = bottom, text_height
        else:
            # pdfium inserts a line break at a change of baseline, even between adjacent glyphs.
            is_spaced = (
                space not in ("", "\r\n")
                or gap > 0.1 * height
                or (follows_mark and text[0].isalnum())
                or (is_raised and text[0].isdigit())
            )
            segment.text += " " + text if is_spaced else text
            segment.right = right
        index, base, height, follows_mark = start, bottom, text_height, False
    return _remove_detached_marks(_clip_lines(lines, glyphs.page_box))


def _clip_lines(lines: list[Line], page_box: Box) -> list[Line]:
    """Drop the segments outside `page_box`. One that crosses an edge is kept whole."""
    left, top, right, bottom = page_box
    for line in lines:
        if line.left < left or line.right > right:
            line.segments = [s for s in line.segments if s.right >= left and s.left <= right]
    return [line for line in lines if line.segments and bottom - line.height <= line.bottom <= top]


def _are_adjacent_numbers(first: str, second: str) -> bool:
    """The columns of a dense table can be only a space apart."""
    return second[0] in "$(0123456789" and _NUMBER.fullmatch(first) is not None


def _is_superscript(rise: float, height: float, line_height: float) -> bool:
    """The lower limit on `height` excludes the text beside a drop capital."""
    return 0.13 < rise / (line_height or 1) < 0.6 and 0.4 < height / (line_height or 1) < 0.9


def _remove_detached_marks(lines: list[Line]) -> list[Line]:
    """A browser prints a mark that CSS positions after the rest of the page."""
    ordered = sorted(lines, key=attrgetter("bottom"))

    def is_mark(line: Line) -> bool:
        if not all(is_footnote_mark(segment.text) for segment in line.segments):
            return False
        end = bisect_left(ordered, line.bottom, key=attrgetter("bottom"))
        return any(
            _is_superscript(line.bottom - other.bottom, line.height, other.height)
            and any(
                segment.left < line.left < segment.right + _MIN_COLUMN_GAP * line.height
                for segment in other.segments[:_MAX_NEIGHBORS]
            )
            for other in ordered[max(0, end - _MAX_NEIGHBORS) : end]
        )

    return [line for line in lines if not is_mark(line)]
