"""CSS selectors with descendant and child combinators, matched in constant time per element."""

import re
from collections.abc import Iterable

MAX_COMPOUND_SELECTORS = 4_096  # Further selectors are ignored, so their text is kept.

_COMPOUND = r"(?:[\w-]*+[.#][\w-]++|\w++)"
_COMPLEX_SELECTOR = re.compile(rf"{_COMPOUND}(?:(?:\s*+>\s*+|\s++){_COMPOUND})++")
_STEP = re.compile(rf"(>?)\s*+({_COMPOUND})")


class SelectorMatcher:
    """The shift-and algorithm, in which each compound selector is one bit.

    A state has the bits of the compound selectors whose predecessors an element's ancestors match.
    """

    def __init__(self) -> None:
        self.masks: dict[str, int] = {}
        self.first_mask = self.last_mask = self.descendant_mask = 0

    def add_selector(self, selector: str) -> None:
        """Ignore `selector` unless its compounds are `tag`, `.class`, `tag.class` or `#id`."""
        if not _COMPLEX_SELECTOR.fullmatch(selector):
            return
        steps, start = _STEP.findall(selector), self.last_mask.bit_length()
        if start + len(steps) > MAX_COMPOUND_SELECTORS:
            return
        for index, (child_combinator, compound) in enumerate(steps, start):
            self.masks[compound] = self.masks.get(compound, 0) | 1 << index
            self.descendant_mask |= (not child_combinator) << index
        self.first_mask |= 1 << start
        self.last_mask |= 1 << (start + len(steps) - 1)

    def match_element(self, compounds: Iterable[str], state: int) -> tuple[bool, int]:
        """Return whether the element with `compounds` matches, and the state for its children."""
        matched = 0
        for compound in compounds:
            matched |= self.masks.get(compound, 0)
        matched &= state | self.first_mask
        return bool(matched & self.last_mask), (matched << 1) | (state & self.descendant_mask)
