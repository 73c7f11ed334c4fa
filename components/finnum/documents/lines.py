"""The non-blank lines of a text, for any line end."""

import re
from typing import NamedTuple

from ..errors import LimitError
from ..limits import MAX_LINE_COUNT

_LINE = re.compile(r"\S[^\n\r\f]*")
_NUMERIC_CELL = re.compile(r"(?:\t| \| )[-–~($€£ ]{0,4}+\d++(?!-\d+-)")
_UNIT_WORD = re.compile(
    r"(?:thousand|(?:m|b|tr)illion|percent|cents|basis\spoints)\b(?!\sof\b)", re.IGNORECASE
)


class Line(NamedTuple):
    start: int
    end: int
    text: str
    after_blank: bool
    after_form_feed: bool

    @property
    def is_table_row(self) -> bool:
        return bool(_NUMERIC_CELL.search(self.text))


def split_lines(text: str) -> list[Line]:
    lines: list[Line] = []
    end = 0
    for match in _LINE.finditer(text):
        if len(lines) == MAX_LINE_COUNT:
            raise LimitError(
                f"The text exceeds the limit of {MAX_LINE_COUNT:,} non-blank lines. "
                "Split it into smaller files."
            )
        start, content = match.start(), match[0].rstrip()
        gap = text[end:start]
        after_blank = not end or gap.count("\n") > 1 or gap.count("\r") > 1
        end = start + len(content)
        lines.append(Line(start, end, content, after_blank, "\f" in gap))
    return lines


def splits_amount(before: Line, after: Line) -> bool:
    """Return whether `before` ends with a number and `after` starts with its scale or unit."""
    return (
        before.text[-1].isdigit()
        and not (before.is_table_row or after.is_table_row)
        and bool(_UNIT_WORD.match(after.text))
    )
