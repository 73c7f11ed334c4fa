"""Scores over the gold records. A record whose numeral was not found still counts."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from typing import Any

import numpy as np
from spacy.scorer import PRFScore
from spacy.tokens import Doc
from spacy.training import Example
from spacy.util import registry

from ..numerals.cashtags import find_cashtags
from ..numerals.numeral import find_numeral_index
from ..numerals.schema import (
    CATEGORIES,
    CLAIM_LABELS,
    RELATION_LABELS,
    NumeralAttachment,
    NumeralClaim,
)
from .extensions import get_attachments, get_claims
from .gold import ATTACHMENTS_KEY, CLAIMS_KEY, HEAD_LABELS, Gold, get_gold
from .storage import DEFAULT_SPANS_KEY, load_numerals

_CATEGORIES_WITHOUT_SUBJECT = ("date", "other")


def match_claims(doc: Doc, records: Sequence[Gold]) -> list[NumeralClaim | None]:
    numerals, claims = load_numerals(doc), get_claims(doc) or []
    indices = (find_numeral_index(numerals, record.start, record.end) for record in records)
    return [None if index is None else claims[index] for index in indices]


def match_attachments(doc: Doc, records: Sequence[Gold]) -> list[NumeralAttachment | None]:
    pairs: dict[Any, NumeralAttachment] = {
        (pair.start_char, pair.cashtag): pair for pair in get_attachments(doc) or []
    }
    return [
        pairs.get((numeral and numeral.start_char, record.cashtag))
        for record, numeral in zip(records, match_claims(doc, records), strict=True)
    ]


def compute_calibration_error(pairs: Sequence[tuple[int, float]]) -> float | None:
    """Return the expected calibration error of (label, score) pairs, over ten equal bins."""
    if not pairs:
        return None
    labels, scores = np.array(pairs).T
    errors = np.bincount(np.minimum(scores * 10, 9).astype(int), scores - labels)
    return float(np.abs(errors).sum() / len(pairs))


def compute_f_scores(name: str, spans_key: str, pairs: Sequence[tuple[str, str]]) -> dict[str, Any]:
    """Score (gold, predicted) pairs. As in scikit-learn, the mean is over labels that occur."""
    by_label: dict[str, PRFScore] = defaultdict(PRFScore)
    for gold, predicted in pairs:
        if gold == predicted:
            by_label[gold].tp += 1
        else:
            by_label[gold].fn += 1
            by_label[predicted].fp += 1
    return {
        f"{name}_macro_f": _compute_mean([score.fscore for score in by_label.values()]),
        f"{name}_micro_f": _compute_mean([gold == predicted for gold, predicted in pairs]),
        # `spacy evaluate --spans-key` prints this table.
        f"spans_{spans_key}_per_type": {k: by_label[k].to_dict() for k in sorted(by_label)} or None,
    }


def _compute_mean(values: Sequence[float]) -> float | None:
    return float(np.mean(values)) if values else None


def _compute_word_f1(gold: str, predicted: str) -> float:
    expected, actual = set(gold.lower().split()), set(predicted.lower().split())
    return 2 * len(expected & actual) / (len(expected) + len(actual)) if expected or actual else 1.0


def _get_labels(record: Gold) -> dict[str, str]:
    return {head: HEAD_LABELS[head][np.argmax(target)] for head, target in record.labels.items()}


def score_claims(
    examples: Iterable[Example], *, labels: Sequence[str] = CATEGORIES, **kwargs: Any
) -> dict[str, Any]:
    """spaCy passes the component's `labels`, which show whether it has a category head."""
    has_category_head = CATEGORIES[0] in labels
    found, claims, scores, subjects = [], [], [], []
    categories: dict[bool, list[tuple[str, str]]] = {True: [], False: []}  # By "has a claim label".
    for example in examples:
        text, records = example.reference.text, get_gold(example)
        for record, numeral in zip(records, match_claims(example.predicted, records), strict=True):
            gold = _get_labels(record)
            if "claim" in gold:
                found.append(numeral is not None)
                claims.append((gold["claim"], CLAIM_LABELS[bool(numeral and numeral.in_claim)]))
                score = (numeral and numeral.claim_score) or 0.0
                scores.append((CLAIM_LABELS.index(gold["claim"]), score))
            if has_category_head and "category" in gold:
                category = numeral.category if numeral else None
                categories["claim" in gold].append((gold["category"], category or "other"))
            if record.subject is not None and gold.get("category") not in (
                _CATEGORIES_WITHOUT_SUBJECT
            ):
                expected = text[slice(*record.subject)] if record.subject else ""
                subjects.append(_compute_word_f1(expected, (numeral and numeral.subject) or ""))
    return {
        "numerals_found": _compute_mean(found),
        **compute_f_scores("claim", CLAIMS_KEY, claims),
        "claim_calibration_error": compute_calibration_error(scores),
        # Subject files label the same numerals' categories again, without claims.
        **compute_f_scores("category", DEFAULT_SPANS_KEY, categories[True] or categories[False]),
        "subject_f": _compute_mean(subjects),
    }


@registry.scorers("finnum.claim_scorer.v1")
def make_claim_scorer() -> Callable[..., dict[str, Any]]:
    return score_claims


def score_attachments(examples: Iterable[Example], **kwargs: Any) -> dict[str, Any]:
    """Return macro-F1, and the accuracy for each kind of tweet as in the overview's Table 8."""
    found, pairs = [], []
    correct: dict[str, list[bool]] = defaultdict(list)
    for example in examples:
        records = [record for record in get_gold(example) if record.cashtag]
        if not records:
            continue
        numerals = load_numerals(example.predicted)
        symbols = {cashtag.symbol for cashtag in find_cashtags(example.reference.text)}
        cashtag_kind = "multi_cashtag" if len(symbols) > 1 else "single_cashtag"
        numeral_kind = "multi_numeral" if len(numerals) > 1 else "single_numeral"
        matches = match_attachments(example.predicted, records)
        for record, pair in zip(records, matches, strict=True):
            gold = bool(np.argmax(record.labels["relation"]))
            predicted = pair.attached if pair else not gold  # A missing pair counts as an error.
            found.append(pair is not None)
            pairs.append((RELATION_LABELS[gold], RELATION_LABELS[predicted]))
            correct[f"{cashtag_kind}_{numeral_kind}"].append(predicted == gold)
            if len(symbols) == 1 and not gold:
                correct["single_cashtag_not_attached"].append(predicted == gold)
    return {
        "pairs_found": _compute_mean(found),
        **compute_f_scores("attachment", ATTACHMENTS_KEY, pairs),
        **{f"correct_{kind}": _compute_mean(correct[kind]) for kind in sorted(correct)},
    }


@registry.scorers("finnum.attachment_scorer.v1")
def make_attachment_scorer() -> Callable[..., dict[str, Any]]:
    return score_attachments
