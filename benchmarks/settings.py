"""The claim threshold and the category balance, tried on folds of train and never on dev."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import spacy
from common import main
from sklearn.metrics import f1_score

from finnum.pipeline.classifier import get_classifier
from finnum.training.calibration import predict_gold_records
from finnum.training.corpus import Corpus

ENSEMBLE = Path("training/experiments/minilm-five-folds/model")  # jrird-small.toml leaves it.
Head = tuple[np.ndarray, np.ndarray]  # Each record's label, and the probability of each label.


def predict_held_out_folds(corpus: Path) -> Iterator[dict[str, Head]]:
    """Each member's predictions on the fold that it left out."""
    nlp = spacy.load(ENSEMBLE)
    textcat = get_classifier(nlp)
    members = list(textcat.members)
    for fold, member in enumerate(members, 1):
        textcat.model.layers[:] = [member]
        held_out = Corpus(corpus, "held-out", fold=fold, folds=len(members))
        pairs = list(predict_gold_records(nlp, held_out(nlp)))
        yield {
            head: (
                np.argmax([record.labels[head] for record, _ in pairs], axis=1),
                np.array([prediction.probabilities[head] for _, prediction in pairs]),
            )
            for head in textcat.heads
        }


def folds(data: Path) -> None:
    """The folds' mean macro-F1 for each threshold and each balance."""
    predictions = list(predict_held_out_folds(data / "finnum3"))
    claims, categories = ([fold[head] for fold in predictions] for head in ("claim", "category"))
    for threshold in (0.3, 0.4, 0.5, 0.6, 0.7):
        scores = [f1_score(gold, p[:, 1] >= threshold, average="macro") for gold, p in claims]
        print(f"threshold {threshold}: {np.mean(scores):.3f}")
    counts = np.bincount(np.concatenate([gold for gold, _ in categories])) + 1
    for power in (0, 0.25, 0.5):
        scores = [
            f1_score(gold, (p / counts**power).argmax(axis=1), average="macro")
            for gold, p in categories
        ]
        print(f"balance {power}: {np.mean(scores):.3f}")


if __name__ == "__main__":
    main(folds)
