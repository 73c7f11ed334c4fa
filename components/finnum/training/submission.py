"""An official file's records with a pipeline's predictions."""

from pathlib import Path
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc

from ..errors import InputError
from ..pipeline.classifier import get_classifier
from ..pipeline.gold import Gold
from ..pipeline.scorers import match_attachments, match_claims
from .records import load_records, parse_records


def predict_records(nlp: Language, path: Path) -> tuple[list[dict[str, Any]], int]:
    """The records in order, and how many of them name no numeral or pair that the finder sees.

    Those get the majority label, because the format has no way to abstain.
    """
    records = load_records(path)
    parsed = list(parse_records(path, records, labelled=False))
    is_tweets = "tweet" in records[0]
    component_name = "numeral_attacher" if is_tweets else "numeral_textcat"
    if component_name not in nlp.pipe_names:
        raise InputError(f"{path}: The file needs a --model with a {component_name} component.")
    by_text: dict[str, list[int]] = {}
    for index, (text, _) in enumerate(parsed):
        by_text.setdefault(text, []).append(index)
    joint = not is_tweets and "category" in get_classifier(nlp, component_name).heads
    fallback = {"prediction": int(is_tweets), **({"category_prediction": "other"} if joint else {})}
    enabled = {"numeral_finder", "numeral_formatter", component_name}
    docs = nlp.pipe(by_text, disable=[name for name in nlp.pipe_names if name not in enabled])
    missed_count = 0
    for indices, doc in zip(by_text.values(), docs, strict=True):
        predictions = _get_predictions(doc, [parsed[index][1] for index in indices], is_tweets)
        for index, prediction in zip(indices, predictions, strict=True):
            missed_count += prediction is None
            records[index] |= {name: (prediction or fallback)[name] for name in fallback}
    return records, missed_count


def _get_predictions(doc: Doc, targets: list[Gold], is_tweets: bool) -> list[dict[str, Any] | None]:
    if is_tweets:
        return [
            {"prediction": int(p.attached)} if p else None for p in match_attachments(doc, targets)
        ]
    return [
        {"prediction": int(bool(c.in_claim)), "category_prediction": c.category} if c else None
        for c in match_claims(doc, targets)
    ]
