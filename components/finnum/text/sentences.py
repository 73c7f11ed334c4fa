"""Sentence and paragraph boundaries that do not depend on letter case or line wrapping."""

import re
from typing import NamedTuple

_ABBREVIATIONS = (
    "mr mrs ms dr inc corp co ltd vs approx est st jr sr rs jan feb aug sept oct nov dec"
)
_NOT_ABBREVIATED = "".join(
    rf"(?<!\b{word}\.)" for word in [*_ABBREVIATIONS.split(), r"[a-z]\.[a-z]"]
)
_BOUNDARY = re.compile(
    rf"(?=[.!?\n•●▪\u2029])(?:[.!?]{_NOT_ABBREVIATED}[\"'”’)\]]{{0,2}}(?P<after_stop>\s++)"
    r"|(?P<blank_line>(?:\n[^\S\n]*+\n|\u2029)\s*+)|(?P<bullet>[•●▪]\s*+))",
    re.IGNORECASE,
)


class Sentence(NamedTuple):
    start: int
    end: int
    paragraph: int


def split_sentences(text: str) -> list[Sentence]:
    """Only a blank line ends a paragraph: a single line break may be a hard wrap."""
    sentences = []
    start = paragraph = 0
    for boundary in [*_BOUNDARY.finditer(text), None]:
        end, following = boundary.span(boundary.lastgroup or 0) if boundary else (len(text), 0)
        piece = text[start:end]
        if stripped := piece.strip():
            start += len(piece) - len(piece.lstrip())
            sentences.append(Sentence(start, start + len(stripped), paragraph))
        start = following
        paragraph += bool(boundary and (boundary[0].count("\n") > 1 or "\u2029" in boundary[0]))
    return sentences
