"""The `guidance_extractor` component."""

from dataclasses import dataclass
from pathlib import Path

from spacy.language import Language
from spacy.tokens import Doc

from ..guidance.extraction import extract_guidance
from ..guidance.metrics import Metrics
from ..guidance.sentences import ClassifiedNumeral
from .documents import get_document
from .storage import get_entries, has_run, record_run


@dataclass
class GuidanceExtractor:
    metrics: Metrics

    def __call__(self, doc: Doc, *, metrics: Metrics | None = None) -> Doc:
        # Without claim scores the rules would return an incomplete table.
        if has_run(doc, "numeral_textcat"):
            numerals = load_classified_numerals(doc)
            rows = extract_guidance(get_document(doc), numerals, metrics or self.metrics)
            for index, (origin, data) in enumerate(get_entries(doc)):
                data.pop("guidance", None)
                if index in rows:
                    data["guidance"] = rows[index].to_stored(origin)
            record_run(doc, "guidance_extractor")
        return doc


def load_classified_numerals(doc: Doc) -> list[ClassifiedNumeral]:
    return [
        ClassifiedNumeral(
            index,
            entry.numeral,
            entry.data.get("claim_score", 0.0),
            entry.data.get("in_claim", False),
            entry.data.get("category"),
            (entry.origin + subject["start"], entry.origin + subject["end"])
            if (subject := entry.data.get("subject"))
            else None,
        )
        for index, entry in enumerate(get_entries(doc))
    ]


@Language.factory(
    "guidance_extractor",
    requires=["doc._.numeral_claims"],
    assigns=["doc._.guidance", "span._.guidance"],
    default_config={"metrics": None},
)
def make_extractor(nlp: Language, name: str, metrics: str | None) -> GuidanceExtractor:
    return GuidanceExtractor(Metrics(Path(metrics) if metrics else None))
