"""Several models as one. Each member has its own tokenizer, so the component runs them in turn."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import NoReturn

import numpy as np
from thinc.api import Model

from .types import Prediction, Window, WindowModel

type LabelCounts = Mapping[str, Sequence[float]]  # For each head, each label's training frequency.


def build_model(members: list[WindowModel], vote: bool) -> WindowModel:
    return Model("finnum_ensemble", _forward, layers=members, attrs={"vote": vote})


def _forward(model: WindowModel, windows: list[Window], is_train: bool) -> NoReturn:
    raise ValueError("An ensemble cannot be trained. Train its members, then run finnum ensemble.")


def get_members(model: WindowModel) -> list[WindowModel]:
    """Return the members of an ensemble, or a single model as its own member."""
    return model.layers or [model]


def combine_predictions(
    ensemble: WindowModel, predictions: Sequence[Prediction], label_counts: LabelCounts
) -> Prediction:
    if ensemble.attrs["vote"]:
        probabilities = count_votes(predictions, label_counts)
    else:
        probabilities = {
            head: np.mean([p.probabilities[head] for p in predictions], axis=0).tolist()
            for head in predictions[0].probabilities
        }
    return Prediction(probabilities, Counter(p.subject for p in predictions).most_common(1)[0][0])


def count_votes(
    predictions: Sequence[Prediction], label_counts: LabelCounts
) -> dict[str, list[float]]:
    """Return each label's share of the votes. A tie goes to the more frequent training label."""
    probabilities = {}
    for head, counts in label_counts.items():
        choices = [np.argmax(prediction.probabilities[head]) for prediction in predictions]
        votes = np.bincount(choices, minlength=len(counts)) + 1e-6 * np.divide(counts, sum(counts))
        probabilities[head] = (votes / votes.sum()).tolist()
    return probabilities
