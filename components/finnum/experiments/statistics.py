"""Intervals and tests. They resample whole texts, because one text's errors are correlated."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

_RESAMPLES = 5000


@dataclass
class Labels:
    """For each record: its text, its gold label, and a system's label."""

    texts: Sequence[str]
    gold: Sequence[Any]
    predicted: Sequence[Any]

    @property
    def correct(self) -> np.ndarray:
        return np.equal(self.gold, self.predicted)

    def count_by_text(self, classes: Sequence[Any] = ()) -> np.ndarray:
        """Texts x (hits, gold + predicted) x classes: all that F1 needs."""
        known = np.unique([*self.gold, *self.predicted, *classes])
        gold, predicted = (np.equal.outer(labels, known) for labels in (self.gold, self.predicted))
        texts = np.unique(np.array(self.texts, object), return_inverse=True)[1]
        counts = np.zeros((texts.max() + 1, 2, len(known)))
        np.add.at(counts, texts, np.stack([gold & predicted, gold + 1.0 * predicted], axis=1))
        return counts

    @property
    def macro_f1(self) -> float:
        return float(_compute_macro_f1(self.count_by_text().sum(axis=0)))

    @property
    def micro_f1(self) -> float:
        return float(self.correct.mean())

    def compute_interval(self) -> tuple[float, float]:
        """The 95% bootstrap interval of macro-F1."""
        counts = self.count_by_text()
        shares = np.full(len(counts), 1 / len(counts))
        draws = np.random.default_rng(0).multinomial(len(counts), shares, _RESAMPLES)
        low, high = np.percentile(_compute_macro_f1(np.tensordot(draws, counts, 1)), [2.5, 97.5])
        return float(low), float(high)

    def format_summary(self) -> str:
        return "{:.3f} ({:.3f}–{:.3f})".format(self.macro_f1, *self.compute_interval())


def _compute_macro_f1(counts: np.ndarray) -> np.ndarray:
    """As in scikit-learn, a class counts if it is among the gold or the predicted labels."""
    hits, totals = counts[..., 0, :], counts[..., 1, :]
    return (2 * hits / np.maximum(totals, 1)).sum(axis=-1) / (totals > 0).sum(axis=-1)


def compute_p_value(first: Labels, second: Labels) -> float:
    """Test the difference in macro-F1, two-sided, by swapping predictions on random texts."""
    a, b = first.count_by_text(second.predicted), second.count_by_text(first.predicted)
    swaps = np.random.default_rng(0).integers(2, size=(_RESAMPLES + 1, len(a)))
    swaps[0] = 0  # What was observed.
    moved = np.tensordot(swaps, b - a, 1)
    differences = np.abs(
        _compute_macro_f1(a.sum(axis=0) + moved) - _compute_macro_f1(b.sum(axis=0) - moved)
    )
    return float(np.mean(differences >= differences[0] - 1e-12))


def adjust_p_values(p_values: Sequence[float]) -> np.ndarray:
    """Holm's correction for testing them all."""
    order = np.argsort(p_values)
    stepped = np.maximum.accumulate(np.sort(p_values) * np.arange(len(order), 0, -1))
    return np.minimum(1, stepped)[np.argsort(order)]


def analyse_items(systems: Sequence[Labels]) -> dict[str, np.ndarray]:
    """Section 5.1 of the FinNum-2 overview, from the best and the worst five systems.

    With fewer than ten, it takes the better and the worse half.
    """
    correct = np.array([s.correct for s in sorted(systems, key=lambda s: -s.macro_f1)])
    k = min(5, len(systems) // 2)
    top, last = correct[:k].mean(axis=0), correct[-k:].mean(axis=0)
    return {
        "correct_rate": correct.mean(axis=0),
        "difficulty": (top + last) / 2,
        "discrimination": top - last,
    }
