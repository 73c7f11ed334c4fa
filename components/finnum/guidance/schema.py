"""A row of guidance."""

from collections.abc import Callable
from dataclasses import dataclass
from decimal import Decimal
from typing import Any, Self

from ..numerals.schema import Record

_AMOUNTS = ("low", "high", "previous_low", "previous_high")


@dataclass(frozen=True, slots=True)
class Guidance(Record):
    """`start_char:end_char` is the figure and `quote` its sentence. None: the text does not say."""

    source: str | None
    start_char: int
    end_char: int
    speaker: str | None
    role: str | None
    section: str | None
    subject: str | None
    metric: str | None
    basis: str | None
    period: str | None
    low: Decimal | None
    high: Decimal | None
    unit: str | None
    is_change: bool
    revision: str | None
    previous_low: Decimal | None
    previous_high: Decimal | None
    category: str | None
    score: float
    quote: str
    company: str | None = None
    date: str | None = None
    reporting_period: str | None = None

    @property
    def is_range(self) -> bool:
        return self.low is not None and self.high is not None and self.low != self.high

    def to_stored(self, origin: int) -> dict[str, Any]:
        """Return JSON types with exact amounts, and offsets relative to `origin`."""
        return _convert_fields(self.to_row(), -origin, lambda amount: format(amount, "f"))

    @classmethod
    def from_stored(cls, data: dict[str, Any], origin: int) -> Self:
        return cls(**_convert_fields(data, origin, Decimal))


def _convert_fields(
    fields: dict[str, Any], shift: int, convert_amount: Callable[[Any], Any]
) -> dict[str, Any]:
    return {
        **fields,
        **{name: fields[name] + shift for name in ("start_char", "end_char")},
        **{name: convert_amount(fields[name]) for name in _AMOUNTS if fields[name] is not None},
    }
