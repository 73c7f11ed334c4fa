"""From HTML source to a DOM tree, in linear time and memory."""

import html
import re
from collections import Counter
from typing import TYPE_CHECKING

from ..errors import LimitError
from ..limits import MAX_HTML_ATTRIBUTES, MAX_HTML_TAGS, MAX_HTML_TOTAL_DEPTH

if TYPE_CHECKING:
    from selectolax.lexbor import LexborHTMLParser


# HTML5 clones every unclosed formatting element into every later paragraph, which takes quadratic
# memory. With this prefix they are custom elements, which it does not clone.
TAG_PREFIX = "x-"
_FORMATTING_TAG = r"(?=(?:font|a|b|big|code|em|i|nobr|small|strong|tt|u)[\s/>])"
_FORMATTING_START = re.compile(f"<{_FORMATTING_TAG}", re.IGNORECASE)
_FORMATTING_END = re.compile(f"</{_FORMATTING_TAG}", re.IGNORECASE)
# These stay formatting elements, to end where a browser ends them. Identical ones are not cloned.
_STRIKE_ATTRIBUTES = re.compile(r"<(s|strike)[\s/][^<>]*+>", re.IGNORECASE)
# XHTML's <script/>, and the <S> that precedes <C> in EDGAR's text tables, would hide what follows.
_EMPTY_ELEMENT = re.compile(
    r"<(?:(?:script|title|style|iframe|textarea|sup|s|del|span)(?:\s[^<>]*+)?(?:/|(?<=/))>"
    r"|s>(?=\s*+<c>))",
    re.IGNORECASE,
)
# HTML5 reads the rest of the file as the text of an unclosed <title>.
_UNCLOSED_TITLE = re.compile(
    r"<title(?:\s[^<>]*+)?>(?!(?:[^<]++|<(?!/?title\b))*+</title)([^<]*+)", re.IGNORECASE
)
_XHTML = re.compile(r"<\?xml\s|www\.w3\.org/(?:1999|TR)/xhtml")
# The first two alternatives skip the contexts in which HTML5 does not parse markup.
_CDATA = re.compile(
    r"<(script|style)[\s>].*?(?:</\1|\Z)|<!--.*?(?:-->|\Z)|<!\[CDATA\[(.*?)(?:\]\]>|\Z)",
    re.IGNORECASE | re.DOTALL,
)
_TAG = re.compile(r"<(/?)([a-zA-Z][\w:-]*)")
_ATTRIBUTE = r"""[\s/]*+[^\s<>=/]++(?:\s*+=\s*+(?:"[^"]*+"|'[^']*+'|[^\s<>]*+))?+"""
_EXCESS_ATTRIBUTES = re.compile(
    rf"<[a-zA-Z][^\s<>/]*+(?:{_ATTRIBUTE}){{{MAX_HTML_ATTRIBUTES + 1}}}+"
)
_UNNESTED_TAGS = frozenset("area br col dd dt hr img input li link meta option wbr".split())
_INLINE_TAGS = frozenset("a b br em font i span strong u".split())  # Opening one needs no search.
_IMPLICITLY_CLOSED_TAGS = frozenset(["p", "td", "th", "tr"])


def parse_tree(source: str) -> LexborHTMLParser:
    from selectolax.lexbor import LexborDocumentOptions, LexborHTMLParser

    check_tag_count(tag_count := source.count("<"))
    if tag_count**2 // 2 > MAX_HTML_TOTAL_DEPTH:
        _check_depth(source)
    if _EXCESS_ATTRIBUTES.search(source):
        raise LimitError(
            f"An HTML tag exceeds the limit of {MAX_HTML_ATTRIBUTES:,} attributes. "
            "Save the page as text."
        )
    source = _STRIKE_ATTRIBUTES.sub(r"<\1>", _EMPTY_ELEMENT.sub("", source))
    if "<![CDATA[" in source and _XHTML.search(source):  # HTML5 reads CDATA as a comment.
        source = _CDATA.sub(lambda m: m[0] if m[2] is None else html.escape(m[2]), source)
    source = _UNCLOSED_TITLE.sub(r"<br>\1<br>", source)
    source = _FORMATTING_START.sub(f"<{TAG_PREFIX}", source)
    source = _FORMATTING_END.sub(f"</{TAG_PREFIX}", source)
    return LexborHTMLParser(source, options=LexborDocumentOptions.WO_EVENTS)


def check_tag_count(tag_count: int) -> None:
    if tag_count > MAX_HTML_TAGS:
        raise LimitError(f"The HTML exceeds the limit of {MAX_HTML_TAGS:,} tags. Split the file.")


def _check_depth(source: str) -> None:
    stack: list[str] = []
    open_counts: Counter[str] = Counter()
    total_depth = 0
    for match in _TAG.finditer(source):
        is_end, tag = match[1], match[2].lower()
        if is_end or tag in _IMPLICITLY_CLOSED_TAGS:
            remaining = open_counts[tag] - 1
            while open_counts[tag] > remaining >= 0:
                open_counts[stack.pop()] -= 1
        if not is_end and tag not in _UNNESTED_TAGS:
            stack.append(tag)
            open_counts[tag] += 1
        if is_end or tag not in _INLINE_TAGS:
            total_depth += len(stack)
        if total_depth > MAX_HTML_TOTAL_DEPTH:
            raise LimitError(
                f"The HTML is nested too deeply: the depths of its tags exceed the limit of "
                f"{MAX_HTML_TOTAL_DEPTH:,} in total. Close its elements, or save it as text."
            )
