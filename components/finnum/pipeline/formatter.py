"""The `numeral_formatter` component."""

from dataclasses import dataclass

from spacy.language import Language
from spacy.tokens import Doc

from ..numerals.formats import Format, Scope, Target, View, make_views
from ..text.passages import split_passages
from .storage import load_numerals

# A plain key, not an extension: `Doc.from_docs` could not shift what is stored here.
_VIEWS_KEY = "finnum.views"


@dataclass
class NumeralFormatter:
    """Leaves views on the Doc for `numeral_textcat`, which removes them once it has read them."""

    format: Format
    scope: Scope
    max_chars: int
    context_before: int
    context_after: int

    def __call__(self, doc: Doc) -> Doc:
        text, numerals = doc.text, load_numerals(doc)
        passages = split_passages(
            text, numerals, self.max_chars, self.context_before, self.context_after
        )
        doc.user_data[_VIEWS_KEY] = [
            view
            for passage in passages
            for view in make_views(text, numerals, passage, self.format, self.scope)
        ]
        return doc


@Language.factory(
    "numeral_formatter",
    requires=["span._.numeral_data"],
    assigns=["doc._.numeral_views"],
    default_config={
        "format": "marker",
        "scope": "passage",
        "max_chars": 1000,
        "context_before": 250,
        "context_after": 0,
    },
)
def make_formatter(
    nlp: Language,
    name: str,
    format: Format,
    scope: Scope,
    max_chars: int,
    context_before: int,
    context_after: int,
) -> NumeralFormatter:
    return NumeralFormatter(format, scope, max_chars, context_before, context_after)


def get_views(doc: Doc) -> list[View]:
    if _VIEWS_KEY not in doc.user_data:
        raise ValueError(
            "The Doc has no views. Add numeral_formatter before numeral_textcat; in training, "
            "also list it in training.annotating_components."
        )
    # Serialising turns named tuples into plain ones.
    views = (View(*view) for view in doc.user_data[_VIEWS_KEY])
    return [view._replace(targets=[Target(*target) for target in view.targets]) for view in views]


def clear_views(doc: Doc) -> None:
    doc.user_data.pop(_VIEWS_KEY, None)


Doc.set_extension("numeral_views", getter=get_views, force=True)
