"""One sentence in the plain form that the cues read, with its numerals."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import NamedTuple

from ..text.offsets import Rewriter, from_source, to_source
from .sentences import ClassifiedNumeral

# Lower-casing all of Unicode could change a text's length.
_PLAIN = str.maketrans("ABCDEFGHIJKLMNOPQRSTUVWXYZ’‘", "abcdefghijklmnopqrstuvwxyz''")
_NOISE = re.compile(r"(?:\s|,(?!\d)|\[(?:phonetic|ph|sic)\])++", re.IGNORECASE)


class Quantity(NamedTuple):
    """A numeral with a value. `left`, `right` and `subject` are positions in the statement."""

    numeral: int
    left: int
    right: int
    value: Decimal
    unit: str | None
    score: float
    in_claim: bool
    category: str | None
    subject: tuple[int, int] | None


@dataclass
class Statement:
    start: int
    end: int
    text: str
    _rewriter: Rewriter

    @classmethod
    def of(cls, source: str, start: int, end: int) -> Statement:
        rewriter, position = Rewriter(source), start
        for noise in _NOISE.finditer(source, start, end):
            if noise[0] != " ":
                rewriter.copy(position, noise.start())
                rewriter.write(" ")
                position = noise.end()
        rewriter.copy(position, end)
        return cls(start, end, rewriter.text.translate(_PLAIN), rewriter)

    def to_source(self, position: int) -> int:
        return to_source(self._rewriter.offset_map, position)

    def words(self, start: int, end: int) -> str:
        """The source's own spelling of a stretch of the statement."""
        return " ".join(self._rewriter.source[self.to_source(start) : self.to_source(end)].split())

    def quantities(self, numerals: Sequence[ClassifiedNumeral]) -> list[Quantity]:
        return [
            Quantity(
                index,
                *self._span(numeral.left, numeral.right),
                numeral.value,
                numeral.unit,
                score,
                in_claim,
                category,
                self._span(*subject)
                if subject and self.start <= subject[0] < subject[1] <= self.end
                else None,
            )
            for index, numeral, score, in_claim, category, subject in numerals
            if numeral.value is not None
        ]

    def _span(self, start: int, end: int) -> tuple[int, int]:
        return from_source(self._rewriter.offset_map, start), from_source(
            self._rewriter.offset_map, end
        )
