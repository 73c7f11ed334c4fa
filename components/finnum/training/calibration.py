"""Adjusting a trained classifier's scores. Both changes are folded into its last layer."""

from collections.abc import Iterable, Iterator

import numpy as np
import torch
from scipy.optimize import minimize_scalar
from scipy.special import expit, logit
from sklearn.metrics import log_loss
from spacy.language import Language
from spacy.training import Example

from ..errors import InputError
from ..models.encoder import TorchBackend
from ..models.network import Network
from ..models.types import Prediction, get_backend
from ..pipeline.classifier import ViewClassifier, get_classifier
from ..pipeline.gold import Gold
from .corpus import Corpus


def _get_output_layer(component: ViewClassifier) -> torch.nn.Linear:
    backend, *others = map(get_backend, component.members)
    if others or not isinstance(backend, TorchBackend) or not isinstance(backend.network, Network):
        raise InputError(
            f"{component.name} cannot be calibrated: its model must be one finnum.Transformer.v1 "
            "encoder that is not T5 and has not been exported."
        )
    return backend.network.classifier


def predict_gold_records(
    nlp: Language, examples: Iterable[Example]
) -> Iterator[tuple[Gold, Prediction]]:
    """Yield each gold record that the classifier has a prediction for, with that prediction."""
    component, examples = get_classifier(nlp), list(examples)
    docs = nlp.pipe((example.predicted for example in examples), disable=[component.name])
    by_doc = zip(component.predict(docs), component.align_gold(examples), strict=True)
    for predictions, gold in by_doc:
        for key, prediction in predictions.items():
            for record in gold.get(key, []):
                yield record, prediction


def fit_temperature(nlp: Language, held_out: Iterable[Example]) -> float:
    """Scale the first head's logits to fit held-out labels. No decision at 0.5 changes."""
    component = get_classifier(nlp)
    layer, (head, columns) = (
        _get_output_layer(component),
        next(iter(component.head_columns.items())),
    )
    scores, labels = zip(
        *(
            (prediction.probabilities[head][1], np.argmax(record.labels[head]))
            for record, prediction in predict_gold_records(nlp, held_out)
            if head in record.labels
        ),
        strict=True,
    )
    margins = logit(np.clip(scores, 1e-7, 1 - 1e-7))
    temperature = minimize_scalar(
        lambda t: log_loss(labels, expit(margins / t), labels=[0, 1]), bounds=(0.25, 4)
    ).x
    with torch.no_grad():
        layer.weight[columns] /= temperature
        layer.bias[columns] /= temperature
    return float(temperature)


def balance_categories(nlp: Language, corpus: Corpus, power: float) -> None:
    """Divide each category's probability by its training frequency to this power.

    Cross-entropy favours frequent categories, while macro-F1 counts all alike.
    """
    component = get_classifier(nlp)
    if columns := component.head_columns.get("category"):
        records = (record for _, records in corpus.read_texts() for record in records)
        labels = [record.labels["category"] for record in records if "category" in record.labels]
        counts, bias = np.sum(labels, axis=0) + 1, _get_output_layer(component).bias
        with torch.no_grad():
            bias[columns] -= bias.new_tensor(power * np.log(counts / counts.sum()))
