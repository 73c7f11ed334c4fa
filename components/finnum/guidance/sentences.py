"""A text's sentences, each within one speaker's turn and with its numerals."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from ..documents.schema import Turn
from ..numerals.numeral import Numeral
from ..text.sentences import split_sentences

_MAX_CHARS = 1200


class ClassifiedNumeral(NamedTuple):
    number: int  # Its index among the numerals of the text.
    numeral: Numeral
    claim_score: float
    in_claim: bool
    category: str | None
    subject: tuple[int, int] | None


class SentenceSpan(NamedTuple):
    start: int
    end: int
    turn: Turn
    numerals: list[ClassifiedNumeral]

    def get_quote(self, text: str) -> str:
        return " ".join(text[self.start : self.end].split())


def split_sentence_spans(
    text: str, turns: Sequence[Turn], numerals: list[ClassifiedNumeral]
) -> Iterator[SentenceSpan]:
    turn_starts = [turn.start for turn in turns]
    position = 0
    for sentence in split_sentences(text):
        first, last = (
            bisect_right(turn_starts, edge) for edge in (sentence.start, sentence.end - 1)
        )
        cuts = [sentence.start, *turn_starts[first:last], sentence.end]
        for turn, (start, limit) in zip(turns[first - 1 : last], pairwise(cuts), strict=True):
            while start < limit:
                end, taken = _find_split_offset(text, start, limit), position
                while position < len(numerals) and numerals[position].numeral.start < end:
                    end = max(end, numerals[position].numeral.right)
                    position += 1
                yield SentenceSpan(start, end, turn, numerals[taken:position])
                start = end


def _find_split_offset(text: str, start: int, limit: int) -> int:
    """A table or a list without full stops is read in pieces, cut between items or words."""
    if limit - start <= _MAX_CHARS:
        return limit
    limit = start + _MAX_CHARS
    offsets = (text.rfind(gap, (start + limit) // 2, limit) + 1 for gap in (";", "\n", " "))
    return next((offset for offset in offsets if offset), limit)
