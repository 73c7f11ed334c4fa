"""Joining a sentence's numerals into figures: a point, a range, or a point and its tolerance."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal
from itertools import pairwise

from ..numerals.currencies import CURRENCIES
from . import cues
from .statement import Quantity

#: Each ratio's unit, in percentage points.
RATIOS = {"percent": Decimal(1), "percentage_points": Decimal(1), "basis_points": Decimal("0.01")}
_LABEL_CATEGORIES = ("date", "time", "other", "product number", "ranking")
_REACH = 160


@dataclass
class Figure:
    """`before` and `after` are the words up to its neighbours."""

    ends: list[Quantity]
    tolerance: Quantity | None = None
    before: str = ""
    after: str = ""
    low: Decimal | None = None
    high: Decimal | None = None
    is_change: bool = False

    @property
    def left(self) -> int:
        return self.ends[0].left

    @property
    def before_start(self) -> int:
        return self.left - len(self.before)

    @property
    def right(self) -> int:
        return (self.tolerance or self.ends[-1]).right

    @property
    def unit(self) -> str | None:
        return self.ends[-1].unit or self.ends[0].unit

    @property
    def is_range(self) -> bool:
        return self.low is not None and self.high is not None and self.low != self.high

    @property
    def size(self) -> Decimal:
        return max(end.value.copy_abs() for end in self.ends)


def find_figures(text: str, quantities: list[Quantity]) -> list[Figure]:
    figures: list[Figure] = []
    for chain in _chains(text, [q for q in quantities if _is_amount(text, q)]):
        if figures and len(chain) == 1 and _is_tolerance(text, figures[-1], chain[0]):
            figures[-1].tolerance = chain[0]
        else:
            figures += map(Figure, _split_chain(text, chain))
    for index, figure in enumerate(figures):
        start = figures[index - 1].right if index else 0
        end = figures[index + 1].left if index + 1 < len(figures) else len(text)
        figure.before = text[max(start, figure.left - _REACH) : figure.left]
        figure.after = text[figure.right : min(end, figure.right + _REACH)]
    unsure = {f.left for pair in pairwise(figures) if _is_second_thought(*pair) for f in pair}
    return [figure for figure in figures if figure.left not in unsure]


def are_alike(first: Quantity, second: Quantity, ratio: int) -> bool:
    small, large = sorted([abs(float(first.value)), abs(float(second.value))])
    return large <= small * ratio


def _is_amount(text: str, quantity: Quantity) -> bool:
    """Years, days, slide numbers, lengths of time and small counts in words are no figures."""
    if quantity.unit:
        return True
    written = text[quantity.left : quantity.right]
    if re.fullmatch(r"(?:19|20)\d\d|.*/.*", written) or not re.search(r"\d|illion", written):
        return False
    if quantity.value < 100 and cues.DURATION_AFTER.match(text, quantity.right):
        return False
    return quantity.category not in _LABEL_CATEGORIES or quantity.value >= 10_000 or "." in written


def _is_tolerance(text: str, centre: Figure, quantity: Quantity) -> bool:
    gap = text[centre.right : quantity.left]
    cue = cues.TOLERANCE_BEFORE.search(gap) if len(gap) < 60 else None
    return bool(cue and not cue["flat"]) and len(centre.ends) == 1


def _is_second_thought(first: Figure, second: Figure) -> bool:
    """In "2%, 2.5%" or "7% -- 8%", neither is surely the figure."""
    return (
        first.unit == second.unit
        and len(first.ends) == len(second.ends) == 1
        and bool(cues.SECOND_THOUGHT.fullmatch(first.after))
        and are_alike(first.ends[0], second.ends[0], 2)
    )


def _chains(text: str, quantities: list[Quantity]) -> Iterator[list[Quantity]]:
    """Runs of like amounts that `to`, a dash or `between ... and` connects."""
    chain: list[Quantity] = []
    for quantity in quantities:
        if chain and not _are_linked(text, chain[-1], quantity):
            yield chain
            chain = []
        chain.append(quantity)
    if chain:
        yield chain


def _are_linked(text: str, first: Quantity, second: Quantity) -> bool:
    link = cues.LINK.fullmatch(text, first.right, second.left)
    # Transcribers drop one end's dollar sign.
    bare, other = sorted([first, second], key=lambda quantity: quantity.unit is not None)
    lost_sign = (
        bare.unit is None
        and other.unit in CURRENCIES
        and (not bare.value or are_alike(bare, other, 3))
    )
    if not link or not (first.unit == second.unit or lost_sign):
        return False
    return bool(link["to"] or cues.BETWEEN_BEFORE.search(_before(text, first)))


def _before(text: str, quantity: Quantity) -> str:
    return text[max(0, quantity.left - _REACH) : quantity.left]


def _split_chain(text: str, chain: list[Quantity]) -> list[list[Quantity]]:
    """`from $1 to $2 to $3 to $4` is two ranges; `by $0.10 to $4.50` is a step and a point."""
    if len(chain) == 2 and _moves_to(text, *chain):
        return [chain[:1], chain[1:]]
    # Of three, the first stands alone, unless it opens a range: "from a range of $1 to $2 to $3".
    alone = len(chain) % 2 and not cues.RANGE_BEFORE.search(_before(text, chain[0]))
    return [chain[:1]] * alone + [chain[i : i + 2] for i in range(alone, len(chain), 2)]


def _moves_to(text: str, first: Quantity, second: Quantity) -> bool:
    """Whether `A to B` moves to B, from A or by A, where a range would span them."""
    before = _before(text, first)
    if cues.RANGE_BEFORE.search(before) or " to " not in text[first.right : second.left]:
        return False
    start = first.left - len(before)
    revised = any(
        verb.lastgroup in ("raised", "lowered") and verb.start() < first.left
        for verb in cues.REVISION.finditer(text, start, first.left + _REACH)
    )
    if cues.FROM_BEFORE.search(before):
        is_old_range = cues.ONWARD_AFTER.match(text, second.right) or cues.FIGURE_THEN_FROM.search(
            before
        )
        return not is_old_range and bool(revised or cues.MOVES_FROM_BEFORE.search(before))
    if not 0 < first.value < second.value or are_alike(first, second, 5):
        return False
    by = bool(cues.BY_BEFORE.search(before))
    if first.unit in RATIOS:
        return revised and by
    return bool(revised or by or cues.UP_BEFORE.search(before) or cues.DOWN_BEFORE.search(before))
