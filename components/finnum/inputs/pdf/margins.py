"""Running headers, running footers and page numbers of PDF pages."""

import re
from collections import Counter
from collections.abc import Hashable, Sequence
from itertools import takewhile

from .lines import Line

_MAX_MARGIN_LINES = 6
_INTEGER = re.compile(r"(?<![\w.,$€£])\d{1,3}(?![\w%]|[.,]\d)")
_PAGE_NUMBER = re.compile(
    r"[-–|\[( ]*+(?:page[ |]*+)?\d++(?: ?(?:of|/) ?\d++)?[-–|\]) ]*+", re.IGNORECASE
)
# An amount, a table's scale, or a speaker's label.
_BODY_TEXT = re.compile(r"[$€£¥%]|\b(?:thousand|million|billion)s?\b|:$", re.IGNORECASE)

#: What is constant about a line (None for a bare page number), and its page number's offset.
type _Key = tuple[Hashable, int | None]


def remove_margins(pages: Sequence[list[Line]]) -> list[list[Line]]:
    """The first page keeps its header, which often names the company and the date."""
    text_counts = Counter(line.text for page in pages for line in page)
    removed: set[int] = set()
    first_header: list[Line] = []
    for direction in (1, -1):
        stacks = [sorted(page, key=lambda line: direction * line.bottom) for page in pages]
        keys = [
            [_get_keys(line, index) for line in stack[:_MAX_MARGIN_LINES]]
            for index, stack in enumerate(stacks)
        ]
        counts = Counter(key for page_keys in keys for key in set().union(*page_keys))
        for index, (stack, page_keys) in enumerate(zip(stacks, keys, strict=True)):
            repeated = [
                [
                    key
                    for key in line_keys
                    if _is_repeated(key, counts[key], text_counts[line.text], len(pages))
                ]
                for line, line_keys in zip(stack, page_keys, strict=False)
            ]
            lines = stack[: _count_margin_lines(stack, repeated)]
            if direction == -1 and index == 0:
                first_header = [line for line in lines if not _PAGE_NUMBER.fullmatch(line.text)]
            removed.update(map(id, lines))
    bodies = [[line for line in page if id(line) not in removed] for page in pages]
    if first_header:  # In content order, it could follow the body and split a sentence.
        bodies[0][:0] = first_header
    return bodies


def _get_keys(line: Line, page_index: int) -> set[_Key]:
    """A line matches on another page if it is equal, or if one number advances with the page."""
    text = line.text
    if len(text) > 300 or _BODY_TEXT.search(text):
        return set()
    position = round(line.bottom / 4)
    is_page_number = _PAGE_NUMBER.fullmatch(text)
    return {((text, position), None)} | {
        (
            None if is_page_number else (text[: number.start()], text[number.end() :], position),
            int(number[0]) - page_index,
        )
        for number in _INTEGER.finditer(text)
    }


def _is_repeated(key: _Key, count: int, text_count: int, page_count: int) -> bool:
    """`count` pages have `key` in this margin, and the text occurs `text_count` times anywhere."""
    if key[0] is None:  # An appendix can have page numbers of its own.
        return count > 1
    # Odd and even pages can have different headers. Unlike a speaker's name, a header occurs
    # in the body at most once, as the title.
    return count >= max(2, min(3, page_count - 1), 0.4 * page_count) and text_count <= count + 1


def _count_margin_lines(stack: list[Line], repeated: list[list[_Key]]) -> int:
    """`stack` is ordered from the page's edge inwards. A margin ends at a page number or a gap."""
    count = 0
    for index, keys in enumerate(takewhile(bool, repeated)):
        line, inner = stack[index], stack[min(index + 1, len(stack) - 1)]
        # The header of a table that continues over pages is repeated too.
        min_gap = (3 if len(inner.segments) > 1 else 1.7) * line.height
        has_page_number = any(offset is not None for _, offset in keys)
        if has_page_number or inner is line or abs(inner.bottom - line.bottom) > min_gap:
            count = index + 1
    return count
