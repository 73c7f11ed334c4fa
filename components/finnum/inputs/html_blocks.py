"""The visible paragraphs and tables of an HTML document."""

import re
from collections.abc import Callable, Mapping
from functools import cache, partial
from typing import TYPE_CHECKING, NamedTuple

from .builder import Block, Preformatted, RawCell, RawTable
from .html_styles import Style, StyleSheet
from .html_tree import TAG_PREFIX, parse_tree
from .typography import is_footnote_mark

if TYPE_CHECKING:
    from selectolax.lexbor import LexborNode

_RAISED = "\0"  # Encloses superscript text until its paragraph ends. The DOM never contains it.
_SPAN = re.compile(r"\s*\+?0*(\d{1,5})")
_MAX_SPAN = 65_534  # The HTML Standard's limit for rowspan.


class _Context(NamedTuple):
    """What a text node inherits from its ancestors."""

    is_raised: bool = False
    is_invisible: bool = False
    has_zero_size: bool = False
    keeps_line_breaks: bool = False
    in_flex: bool = False


def read_html_blocks(source: str) -> list[Block]:
    tree = parse_tree(source)
    sheets = [node for node in tree.css("style") if node.attributes.get("media") != "print"]
    sheets = [node for node in sheets if node.parent and node.parent.tag != "noscript"]
    return _Reader(StyleSheet(node.text() for node in sheets)).read_blocks(tree.root)


class _Reader:
    def __init__(self, style_sheet: StyleSheet) -> None:
        self.style_sheet = style_sheet
        self.blocks: list[Block] = []  # Those of the innermost open cell, or of the document.
        self.rows: list[list[RawCell]] = []  # Those of the innermost open table.
        self.caption: list[Block] = []
        self.pieces: list[str] = []
        self.bullet = ""
        self.in_pre = False

    def read_blocks(self, node: LexborNode | None) -> list[Block]:
        context, selector_state = _Context(), 0
        # Elements can nest deeper than the recursion limit.
        stack: list[tuple[LexborNode, _Context, int, Callable[[], None] | None]] = []
        while node is not None or stack:
            if node is None:
                node, context, selector_state, close_element = stack.pop()
                if close_element:
                    close_element()
            elif (tag := node.tag or "") == "-text":
                self._add_text(node.text_content or "", context)
            else:
                tag, attributes = tag.removeprefix(TAG_PREFIX), node.attributes
                style, child_state = self.style_sheet.get_style(tag, attributes, selector_state)
                child = None if style.is_removed else node.first_child
                if child is None and tag in ("td", "th"):
                    if style.is_block:  # An empty or struck-out cell keeps its column.
                        self._add_cell([], tag, attributes)
                elif not style.is_removed:
                    close_element = self._open_element(tag, attributes, style, context)
                    stack.append((node, context, selector_state, close_element))
                    node, context = child, _inherit_context(context, style)
                    selector_state = child_state
                    continue
                elif style.is_block:
                    self._end_paragraph()
            node = node.next
        self._end_paragraph()
        return self.blocks

    def _add_text(self, text: str, context: _Context) -> None:
        if context.is_invisible or context.has_zero_size:
            text = " " * len(text) if self.in_pre or text.isspace() else ""
        if not context.keeps_line_breaks:
            text = text.replace("\n", " ")
        self.pieces.append(f"{_RAISED}{text}{_RAISED}" if context.is_raised else text)

    def _open_element(
        self, tag: str, attributes: Mapping[str, str | None], style: Style, context: _Context
    ) -> Callable[[], None] | None:
        """Return the function to call at the end of the element."""
        if tag == "br":
            self.pieces.append("\n")
            return None
        if tag == "sub" and self.pieces and self.pieces[-1][-1:].isdigit():
            self.pieces.append(" ")  # A subscript is not a digit of the preceding number.
        if not (style.is_block or tag in ("td", "th", "tr", "table", "li")):
            if style.is_spaced or context.in_flex:
                self.pieces.append(" ")
                return partial(self.pieces.append, " ")
            return None
        self._end_paragraph()
        match tag:
            case "td" | "th" | "caption":
                close_cell = partial(self._close_cell, self.blocks)
                self.blocks = self.caption if tag == "caption" else []
                if tag != "caption":
                    self._add_cell(self.blocks, tag, attributes)
                return close_cell
            case "tr":
                self.rows.append([])
            case "table":
                close_table = partial(self._close_table, self.rows, self.caption)
                self.rows, self.caption, self.bullet = [], [], ""
                return close_table
            case "li":
                self.bullet = "• "
                return self._close_list_item
            case "pre" if not self.in_pre:
                self.in_pre = True
                return self._close_pre
        return self._end_paragraph

    def _add_cell(
        self, blocks: list[Block], tag: str, attributes: Mapping[str, str | None]
    ) -> None:
        row_span, column_span = attributes.get("rowspan"), attributes.get("colspan")
        cell = RawCell(
            blocks,
            _parse_span(row_span) or _MAX_SPAN if row_span else 1,  # 0 spans the remaining rows.
            _parse_span(column_span) or 1 if column_span else 1,
            tag == "th",
        )
        if not self.rows:  # In MathML, <td> is an ordinary element.
            self.rows.append([])
        self.rows[-1].append(cell)

    def _close_cell(self, outer_blocks: list[Block]) -> None:
        self._end_paragraph()
        self.blocks = outer_blocks

    def _close_table(self, outer_rows: list[list[RawCell]], outer_caption: list[Block]) -> None:
        self._end_paragraph()
        self.blocks += [*self.caption, RawTable(self.rows)]
        self.rows, self.caption = outer_rows, outer_caption

    def _close_list_item(self) -> None:
        self._end_paragraph()
        self.bullet = ""

    def _close_pre(self) -> None:
        self._end_paragraph()
        self.in_pre = False

    def _end_paragraph(self) -> None:
        if not self.pieces:
            return
        text = "".join(self.pieces)
        self.pieces.clear()
        if _RAISED in text:
            text = _remove_footnote_marks(text)
        if text and not text.isspace():
            self.blocks.append(Preformatted(text) if self.in_pre else self.bullet + text.strip())
            self.bullet = ""


@cache
def _inherit_context(context: _Context, style: Style) -> _Context:
    return _Context(
        style.is_raised or (context.is_raised and not style.is_block),
        context.is_invisible if style.is_invisible is None else style.is_invisible,
        context.has_zero_size if style.has_zero_size is None else style.has_zero_size,
        context.keeps_line_breaks if style.keeps_line_breaks is None else style.keeps_line_breaks,
        style.is_flex,
    )


def _parse_span(value: str) -> int:
    match = _SPAN.match(value)
    return min(int(match[1]), _MAX_SPAN) if match else 1


def _remove_footnote_marks(text: str) -> str:
    """Keep other superscripts, such as the "st" of "1st" and the numerator of a fraction."""
    pieces = text.replace(_RAISED * 2, "").split(_RAISED)
    for index in range(1, len(pieces), 2):
        before, raised, after = pieces[index - 1 : index + 2]
        if is_footnote_mark(raised) and not re.match(r"[/⁄]\d{1,2}\b", after):
            is_between_words = after[:1].isalnum() or raised[-1].isspace()
            pieces[index] = "\n" * raised.count("\n") or " " * is_between_words
        elif before[-1:].isdigit() and raised[:1].isdigit():
            pieces[index] = f" {raised}"
    return "".join(pieces)
