"""Page headers, footers and numbers in text that was converted from a printed layout."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import accumulate, chain, compress, count, groupby, pairwise

from .layouts import Layout, parse_line
from .lines import Line, splits_amount

_FLAGS = re.IGNORECASE | re.VERBOSE
_MAX_HEADER_CHARS = 400
_MIN_PAGE_CHARS = 300
_MAX_COVER_PAGES = 2
_MIN_REPEAT_COUNT = 3

_VENDOR_MARK = re.compile(
    r"""(?:thomson\ reuters|refinitiv|lseg)(?:\ streetevents|\ \|\ contact\ us) | 1-877-factset
      | spglobal\.com/\w+(?:\ \d+)?$ | (?:corrected\ transcript|formatted\ report)$ | client\ id:
      | [a-z]{3,9}\ \d{1,2},\ \d{4}\ /\ \d{1,2}:\d\d.*\b(?:call|gmt)\b""",
    _FLAGS,
)
#: `(c) 2026` alone can be a list item.
_COPYRIGHT = re.compile(
    r"(?:copyright\ ?(?:©|\(c\))?|©)\ ?\d{4} | \(c\)\ ?\d{4}.*all\ rights\ reserved", _FLAGS
)
_PAGE_LABEL = re.compile(
    r"(?:[-–]?\ ?page\ (?:\|\ )?\d{1,3}(?:\ of\ \d{1,3})?\ ?[-–]? | <page> | [-(]more[-)])$", _FLAGS
)
#: These lines are boilerplate only next to a vendor's mark.
_VENDOR_DETAIL = re.compile(
    r"""\d\d-[a-z]{3}-\d{4}$ | total\ pages:
      | .{0,80}\bf?q\d\ \d{4}\b.{0,60}earnings\ call(?:\ \|.{0,20})?$
      | .{0,200}(?:written\ consent\ of|registered\ trademarks\ of)""",
    _FLAGS,
)
#: The same, for two lines that are boilerplate only together.
_VENDOR_DETAIL_PAIR = re.compile(
    r""".{3,60}\ \([a-z.]{1,6}\)\nq\d\ \d{4}\ earnings\ call$
      | .*registered\ trademarks\ of.*\n(?:its\ )?(?:affiliated\ )?companies\.$""",
    _FLAGS,
)
_PAGE_NUMBER = re.compile(r"(?:[-–]\ ?(?=\d+\ ?[-–]))?(\d{1,3})(?:\ ?[-–]|\ of\ \d{1,3})?", _FLAGS)
_EMBEDDED_PAGE_NUMBER = re.compile(
    r"\bpage\ \d{1,3}\b | ^\d{1,3}\b(?![.,]) | (?<![\d.,])\d{1,3}$", _FLAGS
)
_TRAILING_PAGE_LABEL = re.compile(r"\bpage \d+(?: of \d+)?$", re.IGNORECASE)
_CELL = re.compile(r"[\W\d]+")
_PROSE = re.compile(r"(?:\S+ ){4}")
_INCOMPLETE_RANGE = re.compile(r"\d(?: [a-z]+|%)? (?:to|and)$", re.IGNORECASE)
_FIGURE_START = re.compile(r"[$€£]?\d")
#: A figure, speech or the caption of a table.
_CONTENT = re.compile(
    r"""[$%€£¥₹] | \b(?:we|our|you|(?:m|b)illions?|thousands|percent|cents|basis\ points
      |expect\w*|outlook|guidance|forecast|gaap
      |(?:month|week|quarter|year)s?\ end(?:ed|ing))\b""",
    _FLAGS,
)
_TABLE_HEADER = re.compile(
    r"(?:(?:f?[qh]\d|fy|low|high|prior|current|actual|change|total)?[\W\d]*+){1,20}+", _FLAGS
)


def find_page_lines(lines: Sequence[Line]) -> set[int]:
    """Return the indices of the lines that are page headers, footers or numbers."""
    texts = [line.text if len(line.text) < _MAX_HEADER_CHARS else "" for line in lines]

    def find_matches(pattern: re.Pattern[str]) -> set[int]:
        indices = compress(count(), map(pattern.match, texts))
        return {index for index in indices if not _CONTENT.search(texts[index])}

    vendor_marks = find_matches(_VENDOR_MARK)
    marks = vendor_marks | find_matches(_COPYRIGHT) | find_matches(_PAGE_LABEL)
    marks |= _find_vendor_details(texts, vendor_marks, marks)
    edges = {i + side for i, line in enumerate(lines) if line.after_form_feed for side in (-1, 0)}
    edges |= {0, len(lines) - 1} if edges else set()
    marks |= _find_page_numbers(lines, marks, edges)
    return marks | _find_running_headers(lines, texts, marks, edges)


def _find_vendor_details(texts: list[str], vendor_marks: set[int], marks: set[int]) -> set[int]:
    """Return the lines of each vendor's footer block, with at most one page number."""
    nearby = {
        i for mark in vendor_marks for i in range(max(0, mark - 5), min(mark + 6, len(texts)))
    }
    details = {
        i for i in nearby if _VENDOR_DETAIL.match(texts[i]) and not _CONTENT.search(texts[i])
    }
    for index in nearby:
        if _VENDOR_DETAIL_PAIR.match("\n".join(texts[index : index + 2])):
            details |= {index, index + 1}
    numbers = {i for i in nearby if len(texts[i]) < 4 and texts[i].isdecimal()}
    found = set()
    for run in _find_anchored_runs(marks | details | numbers, vendor_marks):
        found |= run if len(run & numbers) == 1 else run - numbers
    return found


def _find_page_numbers(lines: Sequence[Line], marks: set[int], edges: set[int]) -> set[int]:
    """A number alone on a line is a table cell, unless it counts pages or interrupts a figure."""
    matches = enumerate(_PAGE_NUMBER.fullmatch(line.text) for line in lines)
    numbers = {index: int(match[1]) for index, match in matches if match}
    # At a form feed, it equals the page's position, or is shifted by unnumbered cover pages.
    pages = list(accumulate(int(line.after_form_feed) for line in lines))
    shifts = {index: numbers[index] - pages[index] - 1 for index in edges & numbers.keys()}
    shift_counts = Counter(shifts.values())
    found = {
        index
        for index, shift in shifts.items()
        if shift == 0 or (abs(shift) <= _MAX_COVER_PAGES and shift_counts[shift] > 1)
    }
    # Elsewhere, it increments by 1 after a page's worth of text.
    isolated = [index for index in numbers if _is_isolated(lines, index, marks)]
    for first, second in chain(pairwise(isolated), zip(isolated, isolated[2:], strict=False)):
        if (
            numbers[second] == numbers[first] + 1
            and lines[second].start - lines[first].end >= _MIN_PAGE_CHARS
            and lines[first].start >= (numbers[first] - _MAX_COVER_PAGES) * _MIN_PAGE_CHARS
        ):
            found |= {first, second}
    return found | {index for index in numbers if _interrupts_figure(lines, index, marks)}


def _is_isolated(lines: Sequence[Line], index: int, marks: set[int]) -> bool:
    """Return whether line `index` is next to a page mark, or in prose rather than in a table."""
    if not marks.isdisjoint((index - 1, index + 1)):
        return True
    before, after = lines[max(0, index - 2) : index], lines[index + 1 : index + 3]
    is_in_table = any(
        _CELL.fullmatch(line.text) and abs(line.start - lines[index].start) < _MIN_PAGE_CHARS
        for line in (*before, *after)
    )
    return not is_in_table and any(_PROSE.match(line.text) for line in (*before[-1:], *after[:1]))


def _interrupts_figure(lines: Sequence[Line], index: int, marks: set[int]) -> bool:
    previous, following = (index + step * (1 + (index + step in marks)) for step in (-1, 1))
    if previous < 0 or following >= len(lines):
        return False
    before, after = lines[previous], lines[following]
    return bool(
        (_INCOMPLETE_RANGE.search(before.text[-30:]) and _FIGURE_START.match(after.text))
        or (_PROSE.match(before.text) and splits_amount(before, after))
    )


def _find_running_headers(
    lines: Sequence[Line], texts: list[str], marks: set[int], edges: set[int]
) -> set[int]:
    """A running header recurs, apart from its page number, and mostly at page breaks."""
    indices_by_template = defaultdict(list)
    for index, text in enumerate(texts):
        if text and index not in marks:
            has_number = text[0].isdigit() or text[-1].isdigit()
            template = _EMBEDDED_PAGE_NUMBER.sub("", text) if has_number else text
            indices_by_template[template.lower()].append(index)
    break_count = max(len(_find_anchored_runs(marks, marks)), len(edges) // 2)
    has_two_pages = sum(line.after_form_feed for line in lines) == 1
    min_count = 2 if has_two_pages else _MIN_REPEAT_COUNT
    repeated = [
        indices
        for indices in indices_by_template.values()
        if len(indices) >= max(min_count, break_count / 3)
        and _can_be_header([lines[i] for i in indices])
    ]
    anchors = marks | edges
    anchors |= {i for indices in repeated for i in indices if _TRAILING_PAGE_LABEL.search(texts[i])}
    at_breaks = set().union(*_find_anchored_runs(marks.union(*repeated), anchors))
    running = [
        indices
        for indices in repeated
        if len(at_breaks.intersection(indices)) >= max(min_count, 0.7 * len(indices))
    ]
    return set().union(*_find_anchored_runs(marks.union(*running), anchors))


def _can_be_header(occurrences: list[Line]) -> bool:
    first = occurrences[0]
    heading = parse_line(first, None)
    is_heading = heading and heading.end == first.end and heading.layout is not Layout.NAME
    is_table = first.is_table_row or _TABLE_HEADER.fullmatch(first.text)
    if is_heading or is_table or _CONTENT.search(first.text):
        return False
    if len({line.text.lower() for line in occurrences}) == 1:
        return True
    # Otherwise `Stores 12` and `Stores 15` are table rows: only a page number increments by 1.
    matches = [_EMBEDDED_PAGE_NUMBER.search(line.text) for line in occurrences]
    numbers = {int(match[0].split()[-1]) for match in matches if match}
    increment_count = sum(number + 1 in numbers for number in numbers)
    return (
        2 * increment_count >= len(occurrences) - 1
        and min(numbers, default=0) <= _MAX_COVER_PAGES + 1
    )


def _find_anchored_runs(indices: set[int], anchors: set[int]) -> list[set[int]]:
    """Return the runs of consecutive `indices` that contain one of `anchors`."""
    groups = groupby(enumerate(sorted(indices)), key=lambda item: item[1] - item[0])
    runs = ({index for _, index in group} for _, group in groups)
    return [run for run in runs if not anchors.isdisjoint(run)]
