"""Splitting a text into the passages that the model reads."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from typing import NamedTuple, Protocol

from .sentences import Sentence, split_sentences


class Target(Protocol):
    """A numeral: `start` is its first digit, and `left:right` includes its sign and unit."""

    @property
    def start(self) -> int: ...
    @property
    def left(self) -> int: ...
    @property
    def right(self) -> int: ...


class Passage(NamedTuple):
    start: int
    end: int
    targets: range  # Indices of the numerals that are classified in this passage.


def split_passages(
    text: str, numerals: Sequence[Target], max_chars: int, before: int, after: int
) -> Iterator[Passage]:
    """Give each numeral one passage: whole sentences of one paragraph, where they fit.

    Up to `before` and `after` characters of neighbouring sentences come along as context.
    """
    if not numerals:
        return
    sentences = split_sentences(text)
    starts = [sentence.start for sentence in sentences]
    indices = [bisect_right(starts, numeral.start) - 1 for numeral in numerals]
    first = 0
    while first < len(numerals):
        opening = sentences[indices[first]]
        lead_in = min(before, max(0, max_chars - (opening.end - opening.start)))
        start = _find_farthest_sentence(
            sentences, indices[first], -1, opening.start - lead_in
        ).start
        start = max(start, min(numerals[first].left, numerals[first].right - max_chars))
        if opening.end - start > max_chars:  # One long sentence, or a table.
            start = max(start, numerals[first].left - max_chars // 4)
        limit = start + max_chars
        last = first
        while last + 1 < len(numerals):
            sentence = sentences[indices[last + 1]]
            reach = (
                numerals[last + 1].right + max_chars // 8 if sentence == opening else sentence.end
            )
            if sentence.paragraph != opening.paragraph or min(reach, sentence.end) > limit:
                break
            last += 1
        end = _find_farthest_sentence(
            sentences, indices[last], 1, min(limit, sentences[indices[last]].end + after)
        ).end
        yield Passage(start, max(min(end, limit), numerals[last].right), range(first, last + 1))
        first = last + 1


def _find_farthest_sentence(
    sentences: list[Sentence], index: int, step: int, bound: int
) -> Sentence:
    """The farthest sentence of the same paragraph, in one direction, that stays within `bound`."""
    while 0 <= index + step < len(sentences):
        neighbour = sentences[index + step]
        fits = neighbour.end <= bound if step > 0 else neighbour.start >= bound
        if not fits or neighbour.paragraph != sentences[index].paragraph:
            break
        index += step
    return sentences[index]
