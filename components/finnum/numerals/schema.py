"""The public records of numerals."""

from dataclasses import dataclass, fields
from decimal import Decimal
from typing import Any

#: FinNum-3's categories, spelled as in its data.
CATEGORIES = (
    "absolute",
    "change",
    "date",
    "money",
    "other",
    "product number",
    "quantity_absolute",
    "quantity_relative",
    "ranking",
    "relative",
    "time",
)
CLAIM_LABELS = ("out_of_claim", "in_claim")
RELATION_LABELS = ("not_attached", "attached")


@dataclass(frozen=True, slots=True)
class Record:
    @classmethod
    def get_field_names(cls) -> tuple[str, ...]:
        return tuple(field.name for field in fields(cls))

    def to_row(self) -> dict[str, Any]:
        """Return the fields, with exact `Decimal` amounts."""
        return {name: getattr(self, name) for name in self.get_field_names()}

    def to_dict(self) -> dict[str, Any]:
        """Return the fields as JSON types: an amount is an int if it is whole, else a float."""
        return {
            name: _to_number(value) if isinstance(value, Decimal) else value
            for name, value in self.to_row().items()
        }


def _to_number(value: Decimal) -> int | float:
    return int(value) if value == int(value) else float(value)


@dataclass(frozen=True, slots=True)
class NumeralClaim(Record):
    """One numeral. A field that no component or head has predicted is None."""

    text: str
    start_char: int
    end_char: int
    value: Decimal | None
    unit: str | None
    in_claim: bool | None
    claim_score: float | None
    category: str | None
    category_score: float | None
    subject: str | None


@dataclass(frozen=True, slots=True)
class NumeralAttachment(Record):
    """One numeral with one cashtag. A repeated cashtag makes one pair."""

    text: str
    start_char: int
    end_char: int
    value: Decimal | None
    unit: str | None
    cashtag: str
    attached: bool
    score: float
