"""The paper's five numeral formats, and the views of a text that the model reads."""

import re
from collections.abc import Container, Iterator, Sequence
from decimal import Decimal
from typing import Literal, NamedTuple, get_args

from ..text.offsets import OffsetMap, Rewriter
from ..text.passages import Passage
from .finder import find_numerals
from .numeral import Numeral, find_numeral_index

Format = Literal["mask", "marker", "digit", "scientific-1", "scientific-4"]
Scope = Literal["numeral", "passage"]
NUM, EXP, MASK = "[NUM]", "[EXP]", "[MASK]"


class Target(NamedTuple):
    numeral: int  # Its index among the numerals of the text.
    position: int  # Where its opening marker, or its mask, stands in the view.


class View(NamedTuple):
    """A rewritten passage. Only what `marks` lists is a special token; the rest is plain text."""

    text: str
    marks: Sequence[tuple[int, str]]
    targets: Sequence[Target]
    offset_map: OffsetMap
    scope: Scope


def format_numeral(text: str, start: int, end: int, format: Format) -> str:
    """The text as the paper's model reads it when the numeral at `start:end` is the target."""
    if format not in get_args(Format):
        raise ValueError(f"Unknown format {format!r}: choose from {', '.join(get_args(Format))}.")
    numerals = find_numerals(text)
    index = find_numeral_index(numerals, start, end) if 0 <= start < end <= len(text) else None
    if index is None:
        raise ValueError(f"There is no numeral at {start}:{end} ({text[start:end]!r}).")
    passage = Passage(0, len(text), range(index, index + 1))
    return next(make_views(text, numerals, passage, format, "numeral")).text


def make_views(
    text: str, numerals: Sequence[Numeral], passage: Passage, format: Format, scope: Scope
) -> Iterator[View]:
    first, last = passage.targets[0], passage.targets[-1]
    while first > 0 and numerals[first - 1].start >= passage.start:
        first -= 1
    while last + 1 < len(numerals) and numerals[last + 1].end <= passage.end:
        last += 1
    shown = [(index, numerals[index]) for index in range(first, last + 1)]
    for targets in [passage.targets] if scope == "passage" else [[i] for i in passage.targets]:
        yield _make_view(text, shown, targets, passage, format, scope)


def _make_view(
    text: str,
    shown: list[tuple[int, Numeral]],
    marked: Container[int],
    passage: Passage,
    format: Format,
    scope: Scope,
) -> View:
    view = Rewriter(text)
    marks, targets = [], []
    position = passage.start
    for index, numeral in shown:
        if index not in marked and format in ("mask", "marker"):
            continue
        view.copy(position, numeral.start)
        position = numeral.end
        spaced = format != "mask"
        if spaced and view.pieces and not view.pieces[-1][-1].isspace():
            view.write(" ")
        tokens = _format_tokens(numeral.written, format)
        if index in marked:
            targets.append(Target(index, view.length))
            tokens = [NUM, *tokens, NUM] if spaced else tokens
        for count, token in enumerate(tokens):
            view.write(" " if count else "")
            if token in (NUM, EXP, MASK):
                marks.append((view.length, token))
            view.write(token)
        if spaced and position < passage.end and not text[position].isspace():
            view.write(" ")
    view.copy(position, passage.end)
    return View(view.text, marks, targets, view.offset_map, scope)


def _format_tokens(written: str, format: Format) -> list[str]:
    if format == "mask":
        return [MASK]
    if format == "marker":
        return [written]
    if format == "digit":
        return [character for character in written if not character.isspace()]
    # Both sides of `1/3` or `10:30` are converted.
    tokens: list[str] = []
    for number, other in re.findall(r"(\d+(?:\.\d+)?|\.\d+)|(\S)", written):
        tokens += _format_scientific(Decimal(number), int(format[-1])) if number else [other]
    return tokens


def _format_scientific(number: Decimal, digits: int) -> list[str]:
    # Decimal gives a zero the exponent of its last digit; float does not.
    mantissa, exponent = format(number or 0.0, f".{digits - 1}e").split("e")
    return [*mantissa, EXP, *str(int(exponent))]
