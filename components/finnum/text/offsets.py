"""Rewritten text with a map back to the offsets of its source."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from operator import itemgetter

#: For each copied segment: its start in the rewritten text, its start in the source, its length.
type OffsetMap = Sequence[tuple[int, int, int]]


class Rewriter:
    def __init__(self, source: str) -> None:
        self.source = source
        self.pieces: list[str] = []
        self.offset_map: list[tuple[int, int, int]] = []
        self.length = 0

    def copy(self, start: int, end: int) -> None:
        self.offset_map.append((self.length, start, end - start))
        self.write(self.source[start:end])

    def substitute(self, offset: int, piece: str) -> None:
        """Write `piece`, and map each of its characters to the source's character at `offset`."""
        self.offset_map += [(self.length + index, offset, 1) for index in range(len(piece))]
        self.write(piece)

    def write(self, piece: str) -> None:
        if piece:
            self.pieces.append(piece)
            self.length += len(piece)

    @property
    def text(self) -> str:
        return "".join(self.pieces)


def to_source(offset_map: OffsetMap, offset: int) -> int:
    """An offset in inserted text maps to the end of the preceding copied segment."""
    new, old, length = offset_map[max(0, bisect_right(offset_map, offset, key=itemgetter(0)) - 1)]
    return old + max(0, min(offset - new, length))


def from_source(offset_map: OffsetMap, offset: int) -> int:
    """An offset in removed text maps to the end of the preceding copied segment."""
    index = bisect_left(offset_map, offset, key=itemgetter(1))
    if index < len(offset_map) and offset_map[index][1] == offset:
        return offset_map[index][0]
    new, old, length = offset_map[max(0, index - 1)]
    return new + max(0, min(offset - old, length))


def compose_maps(outer: OffsetMap, inner: OffsetMap) -> OffsetMap:
    """Return the map of `outer` followed by `inner`. An empty map is the identity."""
    if not outer or not inner:
        return outer or inner
    composed = []
    for new, middle, length in outer:
        index = max(0, bisect_right(inner, middle, key=itemgetter(0)) - 1)
        while index < len(inner) and inner[index][0] < middle + length:
            inner_new, old, inner_length = inner[index]
            start, end = max(middle, inner_new), min(middle + length, inner_new + inner_length)
            if start < end:
                composed.append((new + start - middle, old + start - inner_new, end - start))
            index += 1
    return composed
