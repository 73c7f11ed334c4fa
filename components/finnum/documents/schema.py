"""What a parser returns, and what the pipeline reads from `doc._.document`."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple, Self

from ..text.offsets import OffsetMap, to_source
from .tables import Table


class Turn(NamedTuple):
    """A speaker's turn, which lasts until the next turn starts."""

    start: int
    speaker: str | None = None
    role: str | None = None
    section: str | None = None
    for_company: bool = True  # False for analysts, whose figures are not guidance.


class Metadata(NamedTuple):
    """The ticker (else the name), the ISO date, and the quarter reported on (`Q3 2025`)."""

    company: str | None = None
    date: str | None = None
    reporting_period: str | None = None


@dataclass(frozen=True, slots=True)
class Document:
    """One call, press release or tweet. All offsets refer to `text`."""

    text: str
    source: str | None = None
    turns: Sequence[Turn] = field(default_factory=list)
    tables: Sequence[Table] = field(default_factory=list)
    metadata: Metadata = field(default_factory=Metadata)
    #: From `text` to the file's own text. Empty if their offsets are equal.
    offset_map: OffsetMap = field(default_factory=list)

    def to_source_offsets(self, start: int, end: int) -> tuple[int, int]:
        if not self.offset_map:
            return start, end
        return to_source(self.offset_map, start), to_source(self.offset_map, end - 1) + 1

    def to_dict(self) -> dict[str, Any]:
        """Return everything except `text` as JSON types."""
        return {
            "source": self.source,
            "turns": [turn._asdict() for turn in self.turns],
            "tables": [table.to_dict() for table in self.tables],
            "metadata": self.metadata._asdict(),
            "offset_map": list(self.offset_map),
        }

    @classmethod
    def from_dict(cls, text: str, data: dict[str, Any]) -> Self:
        return cls(
            text,
            data["source"],
            [Turn(**turn) for turn in data["turns"]],
            [Table.from_dict(table) for table in data["tables"]],
            Metadata(**data["metadata"]),
            [(new, old, length) for new, old, length in data["offset_map"]],
        )
