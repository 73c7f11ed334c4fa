"""The `numeral_attacher` component."""

from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator

from spacy.language import Language
from spacy.tokens import Doc

from ..models.types import WindowModel
from ..numerals.cashtags import Cashtag, find_cashtags
from ..numerals.formats import View, make_views
from ..numerals.numeral import find_numeral_index
from ..numerals.schema import RELATION_LABELS
from ..text.offsets import from_source
from ..text.passages import split_passages
from .classifier import DEFAULT_MODEL, DocPredictions, Query, ViewClassifier
from .gold import ATTACHMENTS_KEY, Gold
from .storage import get_entries, load_numerals, make_span, record_run

#: A text up to this length is read whole. In a longer one, pairs are made within such passages.
MAX_PASSAGE_CHARS = 1000


class NumeralAttacher(ViewClassifier):
    """Scores every numeral-cashtag pair of a tweet from one pass of the encoder."""

    classifies_pairs = True

    def build_queries(self, doc: Doc) -> Iterator[tuple[View, list[Query]]]:
        text = doc.text
        if not (cashtags := find_cashtags(text)):
            return
        numerals = load_numerals(doc)
        # A blank line in a tweet does not separate a numeral from its cashtag.
        single_line = text.replace("\n", " ").replace("\u2029", " ")
        for passage in split_passages(
            single_line, numerals, MAX_PASSAGE_CHARS, MAX_PASSAGE_CHARS, MAX_PASSAGE_CHARS
        ):
            first, last = (bisect_left(cashtags, (edge,)) for edge in passage[:2])
            for view in make_views(text, numerals, passage, "marker", "passage"):
                yield (
                    view,
                    [
                        # The letter after the dollar sign tells one cashtag from another.
                        Query((index, symbol), offset, from_source(view.offset_map, start + 1))
                        for index, offset in view.targets
                        for symbol, start in _find_nearest_mentions(
                            cashtags[first:last], numerals[index].start
                        ).items()
                    ],
                )

    def get_query_keys(self, doc: Doc, records: list[Gold]) -> list[tuple[int | None, str | None]]:
        numerals = load_numerals(doc)
        return [
            (find_numeral_index(numerals, record.start, record.end), record.cashtag)
            for record in records
        ]

    def set_annotations(self, docs: Iterable[Doc], scores: list[DocPredictions]) -> None:
        for doc, predictions in zip(docs, scores, strict=True):
            entries, spans = get_entries(doc) if predictions else [], []
            for (index, symbol), prediction in predictions.items():
                origin, data = entries[index]
                score = prediction.probabilities["relation"][1]
                attached = score >= self.threshold
                data.setdefault("cashtags", {})[symbol] = {"attached": attached, "score": score}
                start, end = origin + data["start"], origin + data["end"]
                spans.append(make_span(doc, start, end, RELATION_LABELS[attached], symbol))
            doc.spans[ATTACHMENTS_KEY] = spans
            record_run(doc, "numeral_attacher")


def _find_nearest_mentions(cashtags: list[Cashtag], offset: int) -> dict[str, int]:
    """Map each symbol, in order of first mention, to the start of its nearest mention."""
    nearest: dict[str, int] = {}
    for start, symbol in cashtags:
        if symbol not in nearest or abs(start - offset) < abs(nearest[symbol] - offset):
            nearest[symbol] = start
    return nearest


@Language.factory(
    "numeral_attacher",
    requires=["span._.numeral_data"],
    assigns=["doc._.numeral_attachments", "span._.numeral_attachments", "doc.spans"],
    default_config={
        "model": DEFAULT_MODEL,
        "threshold": 0.5,
        "class_weights": False,
        "scorer": {"@scorers": "finnum.attachment_scorer.v1"},
    },
    default_score_weights={
        "attachment_macro_f": 1.0,
        "attachment_micro_f": None,
        "correct_single_cashtag_not_attached": 0.0,
    },
)
def make_attacher(
    nlp: Language,
    name: str,
    model: WindowModel,
    threshold: float,
    class_weights: bool,
    scorer: Callable | None,
) -> NumeralAttacher:
    return NumeralAttacher(
        nlp.vocab,
        model,
        name,
        heads={"relation": RELATION_LABELS},
        threshold=threshold,
        class_weights=class_weights,
        scorer=scorer,
    )
