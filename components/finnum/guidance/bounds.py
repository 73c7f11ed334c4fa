"""Working out a figure's low and high from the words around it."""

import re
from decimal import Decimal

from ..numerals.amount import EXACT, normalize_decimal
from ..numerals.currencies import CURRENCIES
from . import cues
from .figures import RATIOS, Figure, are_alike
from .statement import Quantity

_LEVEL_WORDS = (None, "loss", "profit", "income", "earnings")


def set_bounds(text: str, figure: Figure) -> bool:
    """Set `low`, `high` and `is_change`. False where the words give no sound figure."""
    first, last = figure.ends[0], figure.ends[-1]
    before, after = _direction(figure)
    is_loss = figure.unit not in RATIOS and bool(
        cues.LOSS_BEFORE.search(figure.before) or cues.LOSS_AFTER.match(figure.after)
    )
    figure.is_change = bool(before or after) or (not is_loss and _is_classed_as_change(figure))
    leading = before or -is_loss
    link = cues.LINK.fullmatch(text, first.right, last.left) if first is not last else None
    if link is None:
        # "Growth of 3% despite headwinds" is growth; "add a $5 million headwind" is a headwind.
        sign = (leading or after) if figure.unit in RATIOS else (after or leading)
        figure.low = figure.high = _signed(first, sign)
        return _widen(figure, figure.tolerance) if figure.tolerance else _open(figure, sign < 0)

    # A word before or after a range covers both ends, unless an end has one of its own.
    first_word, second_word = (_sign_of(link[name]) for name in ("first", "second"))
    if link["plus"] or text.startswith(("+", "positive"), last.left):
        second_word = 1
    low = _signed(first, first_word or leading or (0 if second_word else after))
    high = _signed(last, second_word or first_word or leading or after)
    figure.is_change |= any(link[name] not in _LEVEL_WORDS for name in ("first", "second"))
    figure.low, figure.high = sorted([low, high])
    # "$85 million to $1.05" is a slip of the speaker or the transcriber.
    return not (low > high > 0 and not are_alike(first, last, 2))


def _signed(quantity: Quantity, sign: int) -> Decimal:
    return quantity.value.copy_negate() if sign < 0 < quantity.value else quantity.value


def _sign_of(word: str | None) -> int:
    if word is None:
        return 0
    return -1 if word == "loss" or cues.DOWN_BEFORE.fullmatch(word) else 1


def _vote(down: re.Match[str] | None, up: re.Match[str] | None) -> int:
    return -1 if down else 1 if up else 0


def _direction(figure: Figure) -> tuple[int, int]:
    """The sign that the words before and after a figure give it as a change, or 0."""
    before = _vote(cues.DOWN_BEFORE.search(figure.before), cues.UP_BEFORE.search(figure.before))
    after = _vote(cues.DOWN_AFTER.match(figure.after), cues.UP_AFTER.match(figure.after))
    if cues.LEVEL_BEFORE.search(figure.before):
        before = 0
    # After a sum of money, "growth" usually opens a remark on it.
    if after > 0 and figure.unit in CURRENCIES and figure.ends[0].category != "change":
        after = 0
    return before, after


def _is_classed_as_change(figure: Figure) -> bool:
    category = figure.ends[0].category
    if cues.LEVEL_BEFORE.search(figure.before) and figure.unit not in RATIOS:
        return False
    is_ratio_of_change = figure.unit in RATIOS and category in ("relative", "quantity_relative")
    return category == "change" or is_ratio_of_change


def _widen(figure: Figure, tolerance: Quantity) -> bool:
    assert figure.low is not None
    centre, margin = figure.low, tolerance.value.copy_abs()
    if figure.unit in RATIOS and tolerance.unit in RATIOS:
        margin = EXACT.divide(EXACT.multiply(margin, RATIOS[tolerance.unit]), RATIOS[figure.unit])
    elif tolerance.unit == "percent":
        margin = EXACT.divide(EXACT.multiply(margin, centre.copy_abs()), 100)
    elif tolerance.unit not in (figure.unit, None) and figure.unit is not None:
        return False
    figure.low = normalize_decimal(EXACT.subtract(centre, margin))
    figure.high = normalize_decimal(EXACT.add(centre, margin))
    return True


def _open(figure: Figure, falling: bool) -> bool:
    """A lone numeral may be a bound, or one end of a range to `flat`."""
    assert figure.low is not None
    value, before, after = figure.low, figure.before, figure.after
    if (tolerance := cues.TOLERANCE_BEFORE.search(before)) and (
        tolerance["flat"] or figure.unit in RATIOS
    ):
        figure.low, figure.high = value.copy_abs().copy_negate(), value.copy_abs()
        figure.is_change = True
        return bool(tolerance["flat"])
    if flat := cues.FLAT_BEFORE.search(before) or cues.FLAT_AFTER.match(after):
        figure.low, figure.high = sorted([Decimal(0), value])
        figure.is_change = not flat["level"]
    elif cues.AT_MOST_BEFORE.search(before) or cues.AT_MOST_AFTER.match(after):
        figure.low, figure.high = (value, None) if falling else (None, value)
    elif cues.AT_LEAST_BEFORE.search(before) or cues.AT_LEAST_AFTER.match(after):
        figure.low, figure.high = (None, value) if falling else (value, None)
    elif before.endswith("to ") and cues.LOW_END_BEFORE.search(before):
        figure.high = None
    elif before.endswith("to ") and cues.HIGH_END_BEFORE.search(before):
        figure.low = None
    else:
        return not cues.HALF_RANGE_BEFORE.search(before)
    return True
