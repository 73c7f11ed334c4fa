"""The `numeral_textcat` component."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc, Span, SpanGroup
from spacy.vocab import Vocab

from ..models.types import WindowModel
from ..numerals.formats import View
from ..numerals.numeral import find_numeral_index
from ..numerals.schema import CLAIM_LABELS
from .classifier import DEFAULT_MODEL, DocPredictions, Query, ViewClassifier
from .formatter import clear_views, get_views
from .gold import CLAIMS_KEY, HEAD_LABELS, Gold, set_subject_spans
from .storage import (
    NUMERAL_LABEL,
    find_span_group,
    get_entries,
    load_numerals,
    make_span,
    record_run,
)


class NumeralTextcat(ViewClassifier):
    """Predicts claim or fact, the category and the subject of every numeral."""

    def __init__(
        self, vocab: Vocab, model: WindowModel, name: str, *, set_ents: bool, **settings: Any
    ) -> None:
        super().__init__(vocab, model, name, **settings)
        self.set_ents = set_ents

    def build_queries(self, doc: Doc) -> Iterable[tuple[View, list[Query]]]:
        for view in get_views(doc):
            yield view, [Query(numeral, offset, offset) for numeral, offset in view.targets]

    def get_query_keys(self, doc: Doc, records: list[Gold]) -> list[int | None]:
        numerals = load_numerals(doc)
        return [find_numeral_index(numerals, record.start, record.end) for record in records]

    def set_annotations(self, docs: Iterable[Doc], scores: list[DocPredictions]) -> None:
        for doc, predictions in zip(docs, scores, strict=True):
            self._annotate_doc(doc, predictions)
            clear_views(doc)
            record_run(doc, "numeral_textcat")

    def _annotate_doc(self, doc: Doc, predictions: DocPredictions) -> None:
        text, categories = doc.text, self.heads.get("category")
        category_spans, claim_spans, subjects = [], [], []
        for index, (origin, data) in enumerate(get_entries(doc)):
            probabilities, subject = predictions[index]
            data["claim_score"] = probabilities["claim"][1]
            data["in_claim"] = data["claim_score"] >= self.threshold
            if categories:
                data["category_score"], data["category"] = max(
                    zip(probabilities["category"], categories, strict=True)
                )
            data["subject"] = subject and {
                "text": " ".join(text[slice(*subject)].split()),
                "start": subject[0] - origin,
                "end": subject[1] - origin,
            }
            start, end = origin + data["start"], origin + data["end"]
            span = make_span(doc, start, end, data.get("category", NUMERAL_LABEL))
            category_spans.append(span)
            claim_spans.append(Span(doc, span.start, span.end, CLAIM_LABELS[data["in_claim"]]))
            subjects.append((start, end, subject))
        if (group := find_span_group(doc)) is not None:
            doc.spans[group.name] = SpanGroup(
                doc, name=group.name, attrs=group.attrs, spans=category_spans
            )
        doc.spans[CLAIMS_KEY] = claim_spans
        if self.cfg.get("subjects"):
            set_subject_spans(doc, subjects)
        if self.set_ents and category_spans:
            _add_entities(doc, category_spans)


def _add_entities(doc: Doc, spans: Sequence[Span]) -> None:
    """Add the spans that overlap no existing entity."""
    is_entity = doc.to_array("ENT_TYPE").astype(bool)
    entities = []
    for span in spans:
        if not is_entity[span.start : span.end].any():
            is_entity[span.start : span.end] = True
            entities.append(span)
    doc.set_ents(entities, default="unmodified")


@Language.factory(
    "numeral_textcat",
    requires=["span._.numeral_data", "doc._.numeral_views"],
    assigns=["doc._.numeral_claims", "span._.numeral_claims", "doc.spans", "doc.ents"],
    default_config={
        "model": DEFAULT_MODEL,
        "joint": True,
        "threshold": 0.5,
        "class_weights": False,
        "set_ents": True,
        "scorer": {"@scorers": "finnum.claim_scorer.v1"},
    },
    default_score_weights={
        "claim_macro_f": 1.0,
        "claim_micro_f": None,
        "category_macro_f": 0.0,
        "category_micro_f": None,
        "subject_f": 0.0,
    },
)
def make_textcat(
    nlp: Language,
    name: str,
    model: WindowModel,
    joint: bool,
    threshold: float,
    class_weights: bool,
    set_ents: bool,
    scorer: Callable | None,
) -> NumeralTextcat:
    heads = ("claim", "category") if joint else ("claim",)
    return NumeralTextcat(
        nlp.vocab,
        model,
        name,
        heads={head: HEAD_LABELS[head] for head in heads},
        threshold=threshold,
        class_weights=class_weights,
        set_ents=set_ents,
        scorer=scorer,
    )
