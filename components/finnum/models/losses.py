"""Loss functions. Each takes one query's output and target, and returns the loss and gradient."""

import numpy as np

from .types import Floats


def softmax(logits: Floats) -> Floats:
    exponentials = np.exp(logits - logits.max(axis=-1, keepdims=True))
    return exponentials / exponentials.sum(axis=-1, keepdims=True)


def compute_cross_entropy(logits: Floats, target: Floats) -> tuple[float, Floats]:
    """`target` need not sum to 1: class weights scale it."""
    probabilities = softmax(logits)
    loss = -float((target * np.log(probabilities + 1e-12)).sum())
    return loss, probabilities * target.sum(axis=-1, keepdims=True) - target


def compute_negative_log_likelihood(
    log_probabilities: Floats, target: Floats
) -> tuple[float, Floats]:
    return -float(target @ log_probabilities), -target
