"""The run properties that decide whether text is read, and the styles that set them."""

import re

from .package import Attributes, get_attribute

_HIDING_PROPERTIES = ("vanish", "strike", "dstrike")
PROPERTY_NAMES = frozenset([*_HIDING_PROPERTIES, "vertAlign", "position"])
_MAX_INHERITANCE_DEPTH = 20
# Generators refer to these built-in styles without defining them.
_REFERENCE_STYLE = re.compile(r"(?:foot|end)note ?(?:reference|anchor)", re.IGNORECASE)

type Properties = dict[str, bool | str]


def parse_flag(value: str | None) -> bool:
    return value not in ("0", "false", "off")


def parse_property(name: str, value: str | None) -> bool | str:
    match name:
        case "vertAlign":
            return value or "baseline"
        case "position":  # In half-points. Smaller offsets only align text with a picture.
            return bool(value and len(value) < 5 and value.isdecimal() and int(value) >= 6)
        case _:
            return parse_flag(value)


class Styles:
    """`start_element` is the handler for styles.xml."""

    def __init__(self) -> None:
        self.properties: dict[str | None, Properties] = {}
        self.parents: dict[str | None, str | None] = {}
        self.resolved: dict[str | None, Properties] = {None: {}}
        self.style_id: str | None = None

    def start_element(self, element: str, attributes: Attributes) -> None:
        name = element.rpartition(" ")[2]
        if name == "style":
            self.style_id = get_attribute(element, attributes, "styleId")
        elif name == "basedOn":
            self.parents[self.style_id] = get_attribute(element, attributes)
        elif name in PROPERTY_NAMES:
            # A tracked change lists the superseded properties after the current ones.
            self.properties.setdefault(self.style_id, {}).setdefault(
                name, parse_property(name, get_attribute(element, attributes))
            )

    def combine_properties(
        self, paragraph_style: str | None, run_style: str | None, direct: Properties
    ) -> Properties:
        outer, inner = self._resolve_style(paragraph_style), self._resolve_style(run_style)
        return outer | inner | direct

    def _resolve_style(self, style_id: str | None) -> Properties:
        if style_id not in self.resolved:
            properties: Properties = {}
            ancestor = style_id
            for _ in range(_MAX_INHERITANCE_DEPTH):
                if ancestor is not None:
                    properties = self.properties.get(ancestor, {}) | properties
                    ancestor = self.parents.get(ancestor)
            if _REFERENCE_STYLE.fullmatch(style_id or ""):
                properties.setdefault("vertAlign", "superscript")
            self.resolved[style_id] = properties
        return self.resolved[style_id]


def is_hidden(properties: Properties) -> bool:
    return any(map(properties.get, _HIDING_PROPERTIES))


def get_vertical_alignment(properties: Properties) -> str:
    """Return "superscript", "subscript" or "baseline"."""
    if properties.get("position"):
        return "superscript"
    return str(properties.get("vertAlign", "baseline"))
