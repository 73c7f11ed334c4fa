"""Converting between the pointer head's tokens and a subject's character offsets."""

from collections.abc import Sequence

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from ..numerals.formats import View
from ..text.offsets import from_source, to_source
from .types import Floats, Window

_MAX_TOKENS = 14


def find_subject_tokens(
    view: View, window: Window, subject: Sequence[int]
) -> tuple[int, int] | None:
    """Return the first and last token: token 0 for no subject, None if outside the window."""
    if not subject:
        return 0, 0
    start, end = (from_source(view.offset_map, position) for position in subject)
    inside = [i for i, (a, b) in enumerate(window.offsets) if a < end and start < b]
    return (inside[0], inside[-1]) if inside else None


def decode_subjects(
    text: str, view: View, window: Window, pointer: Floats
) -> list[tuple[int, int] | None]:
    """For each numeral, the best span of the Doc's text, or None where "no subject" wins."""
    offsets = window.offsets
    special = np.array([start == end for start, end in offsets])
    scores = np.full((*pointer.shape[:2], len(offsets) + _MAX_TOKENS - 1), -np.inf, np.float32)
    scores[:, :, : len(offsets)] = np.where(special, -np.inf, pointer)
    spans = scores[:, 0, : len(offsets), None] + sliding_window_view(
        scores[:, 1], _MAX_TOKENS, axis=1
    )
    spans = spans.reshape(len(pointer), -1)
    found = spans.max(axis=1) > pointer[:, :, 0].sum(axis=1)
    subjects: list[tuple[int, int] | None] = []
    for best, has_subject in zip(spans.argmax(axis=1).tolist(), found.tolist(), strict=True):
        first, length = divmod(best, _MAX_TOKENS)
        start = to_source(view.offset_map, offsets[first][0])
        end = to_source(view.offset_map, offsets[first + length][1])
        subjects.append(_expand_to_words(text, start, end) if has_subject else None)
    return subjects


def _expand_to_words(text: str, start: int, end: int) -> tuple[int, int] | None:
    while start < end and not text[start].isalnum():
        start += 1
    while start < end and not text[end - 1].isalnum():
        end -= 1
    if start == end:
        return None
    # A word piece may be part of a word. No word is longer than this.
    min_start, max_end = max(0, start - 40), min(len(text), end + 40)
    while start > min_start and text[start - 1 : start + 1].isalpha():
        start -= 1
    while end < max_end and text[end - 1 : end + 1].isalpha():
        end += 1
    return start, end
