"""The words of a PDF page and their boxes, with as few calls to pdfium as possible."""

import ctypes
import math
import re
import struct
from collections.abc import Iterator
from typing import TYPE_CHECKING

from ..typography import SYMBOL_CHARACTERS

if TYPE_CHECKING:
    from pypdfium2 import PdfTextPage

#: Stands for a glyph that its font does not map to Unicode.
UNMAPPED = "\ufffd"

# pdfium writes U+FFFE both for a hyphen at the end of a line and for an unmapped glyph.
_SPECIAL_CHARACTER = re.compile(r"[\0-\x08\x0e-\x1b\uf020-\uf0ff\ufffe]")
_WORD = re.compile(r"(\s*+)([^\s\x02]++\x02?|\x02)")
_POSSIBLE_MARK = re.compile(r"\d(?![.,]?\d)(?=.)|(?<=\()[a-z](?=\).)")
_BASELINE_TOLERANCE = 0.1  # In line heights.

#: Left, top, right and bottom, in points. x grows in the direction of the text, and y upwards.
type Box = tuple[float, float, float, float]
#: A word or a part of one: its text, the whitespace before it, its first index, and its box.
type Fragment = tuple[str, str, int, float, float, float, float]


class Glyphs:
    def __init__(self, text_page: PdfTextPage) -> None:
        from pypdfium2 import raw

        self.raw, self.handle = raw, text_page.raw
        self.rectangle = raw.FS_RECTF()
        self.pointer = ctypes.byref(self.rectangle)
        self.unpack_box = struct.Struct("4f").unpack
        self.text = self._read_text(text_page)
        # A landscape page has rotated text. The median ignores a watermark.
        indexes = (len(self.text) * part // 9 for part in range(9))
        angle = sorted(raw.FPDFText_GetCharAngle(self.handle, index) for index in indexes)[4]
        self.quarter_turns = round(angle / (math.pi / 2)) % 4 if angle > 0 else 0
        left, bottom, right, top = text_page.page.get_bbox()
        #: The intersection of the media box and the crop box.
        self.page_box = self._rotate_box((left, top, right, bottom))

    def _read_text(self, text_page: PdfTextPage) -> str:
        """Return one character for each index. U+0002 is a hyphen at the end of a line."""
        text, count = text_page.get_text_range(), text_page.count_chars()
        if len(text) != count:  # It omits control characters, and combines surrogate pairs.
            codes = (self.raw.FPDFText_GetUnicode(self.handle, index) for index in range(count))
            text = "".join(chr(c) if c < 0xD800 or 0xE000 <= c <= 0x10FFFF else " " for c in codes)
        return _SPECIAL_CHARACTER.sub(self._replace_special_character, text)

    def _replace_special_character(self, match: re.Match[str]) -> str:
        if "\uf020" <= match[0] <= "\uf0ff":
            return match[0].translate(SYMBOL_CHARACTERS)
        return "\x02" if self.raw.FPDFText_IsHyphen(self.handle, match.start()) == 1 else UNMAPPED

    def read_box(self, index: int) -> Box:
        """A box spans the font's ascent and descent, whatever the glyph."""
        self.raw.FPDFText_GetLooseCharBox(self.handle, index, self.pointer)
        box = self.unpack_box(self.rectangle)
        return self._rotate_box(box) if self.quarter_turns else box

    def read_baseline(self, index: int) -> float:
        x, y = ctypes.c_double(), ctypes.c_double()
        self.raw.FPDFText_GetCharOrigin(self.handle, index, x, y)
        return self._rotate_box((x.value, y.value, x.value, y.value))[3]

    def _rotate_box(self, box: Box) -> Box:
        left, top, right, bottom = box
        for _ in range(self.quarter_turns):
            left, top, right, bottom = -top, right, -bottom, left
        return left, top, right, bottom

    def read_fragments(self) -> Iterator[Fragment]:
        """Yield the words, split where the baseline shifts."""
        read_box = self.read_box
        for match in _WORD.finditer(self.text.rstrip()):
            space, word = match.groups()
            start, end = match.span(2)
            left, top, right, bottom = read_box(start)
            if end - start > 1:
                _, _, right, last_bottom = read_box(end - 1)
                tolerance = (top - bottom) * _BASELINE_TOLERANCE
                if abs(last_bottom - bottom) > tolerance or (
                    not word.isalpha()
                    and any(
                        abs(read_box(start + mark.start())[3] - bottom) > tolerance
                        for mark in _POSSIBLE_MARK.finditer(word)
                    )
                ):
                    yield from self._split_word(space, start, end)
                    continue
            yield word, space, start, left, top, right, bottom

    def _split_word(self, space: str, start: int, end: int) -> Iterator[Fragment]:
        left, top, right, bottom = self.read_box(start)
        for index in range(start + 1, end):
            box = self.read_box(index)
            if abs(box[3] - bottom) > (top - bottom) * _BASELINE_TOLERANCE:
                yield self.text[start:index], space, start, left, top, right, bottom
                start, space, (left, top, _, bottom) = index, "", box
            right = box[2]
        yield self.text[start:end], space, start, left, top, right, bottom
