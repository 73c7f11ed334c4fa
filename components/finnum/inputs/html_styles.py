"""The CSS properties that decide whether and where an element's text is displayed."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from functools import cache
from itertools import chain
from typing import NamedTuple

from .html_selectors import SelectorMatcher

_COMMENT = re.compile(r"/\*.*?(?:\*/|\Z)|<!--|-->|<!\[CDATA\[|\]\]>", re.DOTALL)
_BRACE = re.compile(r"([^{}]*+)([{}]|\Z)")
# A page is read as a desktop displays it, without the copy of its text for small screens.
_OTHER_MEDIUM = re.compile(r".{0,15}print|@media.{0,40}max-width: ?\d{1,3}(?!\d)")
_SIMPLE_SELECTOR = re.compile(r"[\w:-]*+(?<!:)[.#][\w-]++|\w++")
_CLASS_OR_ID = re.compile(r"[.#](?:[\w-]|\\.)+")
_LENGTH = re.compile(r"(-?\d*+\.?\d++|-?\d++)([a-z%]*)")
_POINTS_PER_UNIT = {"px": 0.75, "em": 10, "rem": 10, "ex": 5, "%": 0.1, "in": 72, "cm": 28}
_FOOTNOTE_LINK = re.compile(r"#.{0,20}(?:fn|ftn|note)", re.IGNORECASE)
# A saved page lacks the external style sheet that defines these classes.
_SUPERSCRIPT_CLASS = re.compile(r"(?<!\S)(?:sup|superscript|footnote-?ref\w*)(?!\S)", re.IGNORECASE)
_USER_AGENT_STYLES = {
    **dict.fromkeys(
        "address article aside blockquote body caption center dd details dialog dir div dl dt "
        "fieldset figcaption figure footer form h1 h2 h3 h4 h5 h6 header hgroup hr legend li main "
        "menu nav ol p page section summary table td th tr ul".split(),
        "display:block",
    ),
    **dict.fromkeys(
        "-comment datalist head iframe ix:header ix:hidden noembed noframes rp script select style "
        "svg template title".split(),
        "display:none",
    ),
    **dict.fromkeys(["del", "s", "strike"], "text-decoration:line-through"),
    **dict.fromkeys(["pre", "listing", "xmp"], "display:block;white-space:pre"),
    **dict.fromkeys(["button", "img"], "padding-left:1em"),
}


class Style(NamedTuple):
    """A field that is None is inherited from the parent."""

    is_removed: bool
    is_block: bool
    is_flex: bool
    is_spaced: bool
    is_raised: bool
    is_invisible: bool | None
    has_zero_size: bool | None
    keeps_line_breaks: bool | None


class StyleSheet:
    """The rules of <style> elements whose selector is `tag`, `.class`, `tag.class` or `#id`.

    Rules with `display: none` can also combine these with descendant and child combinators.
    """

    def __init__(self, sources: Iterable[str]) -> None:
        #: For each selector and property, the position of its last rule, and its value.
        self.rules: defaultdict[str, dict[str, tuple[int, str]]] = defaultdict(dict)
        #: Tags, classes and IDs that an unsupported rule may display. Their text is never dropped.
        self.displayed_names: set[str] = set()
        self.hiding_selectors = SelectorMatcher()
        self.rule_count = 0
        self._get_cached_style = cache(self._compute_style)
        for source in sources:
            self._add_rules(_COMMENT.sub("", source))

    def _add_rules(self, source: str) -> None:
        preludes: list[str] = []
        for text, brace in _BRACE.findall(source):
            if brace == "{":
                preludes.append(text.rpartition(";")[2].strip())
            elif preludes:
                selectors, properties = preludes.pop(), _parse_declarations(text)
                if not (preludes and _OTHER_MEDIUM.match(preludes[0])):
                    self._add_rule(selectors, properties, is_conditional=bool(preludes))

    def _add_rule(self, selectors: str, properties: dict[str, str], is_conditional: bool) -> None:
        self.rule_count += 1
        for selector in map(str.strip, selectors.lower().split(",")):
            subject = selector.rpartition(" ")[2]
            if not is_conditional and _SIMPLE_SELECTOR.fullmatch(selector):
                self.rules[selector] |= {k: (self.rule_count, v) for k, v in properties.items()}
            elif "." in subject and properties.get("vertical-align") == "super":
                self.rules[subject]["vertical-align"] = self.rule_count, "super"
            elif properties.get("display") == "none":
                # A script removes the class "no-js" when the page loads.
                if not is_conditional and ".no-js" not in selector:
                    self.hiding_selectors.add_selector(selector)
            elif "display" in properties or (properties.get("visibility") == "visible"):
                subject = subject.rpartition(">")[2]
                names = _CLASS_OR_ID.findall(subject) or re.findall(r"^\w+", subject)
                self.displayed_names.update(name.replace("\\", "") for name in names)

    def get_style(
        self, tag: str, attributes: Mapping[str, str | None], state: int
    ) -> tuple[Style, int]:
        """`state` is that of `hiding_selectors`. Return the style, and the children's state."""
        inline = attributes.get("style") or ""
        # React streams visible content in <div hidden id="S:1">, which a script then moves.
        if "hidden" in attributes and not (attributes.get("id") or "").startswith("S:"):
            inline = f"display:none;{inline}"
        classes = attributes.get("class")
        if (
            tag == "sup"
            or (tag == "a" and _FOOTNOTE_LINK.match(attributes.get("href") or ""))
            or (classes and _SUPERSCRIPT_CLASS.search(classes))
        ):
            inline = f"{inline};vertical-align:super"
        if not (self.rules or self.hiding_selectors.masks):
            return self._get_cached_style(tag, inline, None, None, 0)
        return self._get_cached_style(tag, inline, classes, attributes.get("id"), state)

    def _compute_style(
        self, tag: str, inline: str, classes: str | None, element_id: str | None, state: int
    ) -> tuple[Style, int]:
        names = [f".{name}" for name in (classes or "").lower().split()]
        id_names = [f"#{element_id.lower()}"] if element_id else []
        by_specificity = [
            [tag],
            names,
            [tag + name for name in names],
            id_names,
            [tag + name for name in id_names],
        ]
        declarations = [
            (specificity, position, name, value)
            for specificity, selectors in enumerate(by_specificity)
            for selector in selectors
            for name, (position, value) in self.rules.get(selector, {}).items()
        ]
        is_hidden, state = self.hiding_selectors.match_element(chain(*by_specificity), state)
        if is_hidden and tag not in self.displayed_names:
            declarations.append((2, 0, "display", "none"))  # It overrides only `tag` and `.class`.
        matched = {name: value for _, _, name, value in sorted(declarations)}
        if not self.displayed_names.isdisjoint(names + id_names):
            matched = {k: v for k, v in matched.items() if v not in ("none", "hidden")}
        properties = _parse_declarations(_USER_AGENT_STYLES.get(tag, ""))
        if properties.get("display") != "none":
            properties |= matched | _parse_declarations(inline)
        # Pages hide <body> until their scripts have loaded.
        return _build_style({"display": "block"} if tag in ("html", "body") else properties), state


def _parse_declarations(text: str) -> dict[str, str]:
    pairs = (part.partition(":") for part in text.lower().replace("!important", "").split(";"))
    return {name.strip(): value.strip() for name, _, value in pairs if value}


def _build_style(properties: dict[str, str]) -> Style:
    get = properties.get
    display = get("display", "inline")
    is_block = not display.startswith(("inline", "contents", "none"))
    font_size = _parse_points(get("font-size"))
    indent = _parse_points(get("padding-left") or get("margin-left")) or 0
    width = get("width") or get("min-width")
    is_clipped = get("clip", "").startswith(("rect(0", "rect(1px"))
    is_off_screen = (_parse_points(get("left")) or 0) < -700
    return Style(
        is_removed=display == "none"
        or (get("position") == "absolute" and (is_clipped or is_off_screen))
        or "line-through" in get("text-decoration", "") + get("text-decoration-line", ""),
        is_block=is_block,
        is_flex=display.endswith(("flex", "grid")),
        is_spaced=indent >= 3
        or get("position") == "absolute"
        # Converters from PDF kern the digits of a number with narrower boxes.
        or (display == "inline-block" and width is not None and (_parse_points(width) or 2) >= 2),
        is_raised=not is_block and _is_raised(properties, font_size),
        is_invisible=get("visibility") != "visible" if "visibility" in properties else None,
        has_zero_size=font_size == 0 if "font-size" in properties else None,
        keeps_line_breaks=(
            properties["white-space"].startswith("pre") if "white-space" in properties else None
        ),
    )


def _is_raised(properties: dict[str, str], font_size: float | None) -> bool:
    alignment = properties.get("vertical-align", "")
    height = _parse_points(alignment) or 0
    if properties.get("position") == "relative":
        top, bottom = (_parse_points(properties.get(side)) or 0 for side in ("top", "bottom"))
        height += -top or bottom
    size = properties.get("font-size", "")
    is_small = size.endswith(("smaller", "x-small")) or (
        font_size is not None and font_size < (9 if size.endswith(("%", "em")) else 7.5)
    )
    return (
        "super" in (alignment, properties.get("font-variant-position"))
        or height >= 2
        or (is_small and (height > 0 or alignment.endswith("top")))
    )


def _parse_points(length: str | None) -> float | None:
    """Relative units assume a 10-point font."""
    match = _LENGTH.match(length or "")
    return float(match[1]) * _POINTS_PER_UNIT.get(match[2], 1) if match else None
