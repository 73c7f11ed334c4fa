"""The majority label and a tf-idf SVM, as `WindowModel`s."""

import re
import zlib
from collections.abc import Callable, Iterator, Sequence
from typing import Self

import numpy as np
import srsly
from thinc.api import Model, Optimizer, Shim

from ..numerals.formats import NUM, View
from .losses import compute_cross_entropy
from .types import (
    ExportedModel,
    Floats,
    GetTrainingSet,
    HeadConfig,
    LossFunction,
    Scores,
    Targets,
    Window,
    WindowModel,
    get_backend,
)

_BUCKETS = 2**18
_NEIGHBOURS = 3
_WORD = re.compile(r"\$?\w+|[^\w\s]")

type Fit = Callable[[list[Window], list[Targets], HeadConfig], dict[str, Floats]]


def _split_words(text: str) -> list[str]:
    return _WORD.findall(text.replace(NUM, " ").lower())


class FeatureHasher:
    """A `WindowTokenizer` with one window for each query, whose ids are its hashed features."""

    def build_windows(self, view: View, queries: Sequence[tuple[int, int]]) -> Iterator[Window]:
        for index, (numeral, partner) in enumerate(queries):
            before, after = _split_words(view.text[:numeral]), _split_words(view.text[numeral:])
            between = _split_words(view.text[min(numeral, partner) : max(numeral, partner)])
            cashtags = sum(word.startswith("$") for word in between)
            features = [
                *before,
                *after,
                *(f"before {i} {word}" for i, word in enumerate(before[::-1][:_NEIGHBOURS])),
                *(f"after {i} {word}" for i, word in enumerate(after[: _NEIGHBOURS + 1])),
                *(f"between {word}" for word in between),
                f"cashtags between {min(cashtags, 3)} {numeral < partner}",
            ]
            ids = [zlib.crc32(feature.encode()) % _BUCKETS for feature in features]
            yield Window(ids, [], [index], [(0, 0)])


class LinearBackend(Shim):
    """Plain arrays, because a pickled estimator is unsafe to load."""

    tokenizer = FeatureHasher()

    def __init__(self, architecture: str, fit: Fit) -> None:
        super().__init__(None)
        self.architecture, self.fit = architecture, fit
        self.arrays: dict[str, Floats] = {}

    def initialize(self, heads: HeadConfig, get_training_set: GetTrainingSet) -> None:
        self.arrays = self.fit(*get_training_set(), heads)

    def get_loss_function(self) -> LossFunction:
        return compute_cross_entropy

    def set_thread_count(self, thread_count: int) -> None:
        """It runs on one thread."""

    def can_prefetch(self) -> bool:
        return False  # It holds the GIL.

    def export(self, quantize: bool) -> ExportedModel:
        return ExportedModel({"@architectures": self.architecture}, self.to_bytes())

    def to_bytes(self) -> bytes:
        return srsly.msgpack_dumps(self.arrays)

    def from_bytes(self, data: bytes) -> Self:
        self.arrays = dict(srsly.msgpack_loads(data))
        return self

    def to_device(self, device_type: str, device_id: int) -> None:
        """It runs on the CPU."""

    def finish_update(self, optimizer: Optimizer) -> None:
        """It was fitted when it was initialised."""

    def score_window(self, window: Window) -> Scores:
        logits: np.ndarray = self.arrays["bias"]
        if "weights" in self.arrays:
            ids, counts = np.unique(window.ids, return_counts=True)
            vector = counts * self.arrays["idf"][ids]
            logits = logits + vector / np.linalg.norm(vector) @ self.arrays["weights"][ids]
        return Scores(logits[None].astype(np.float32))


def build_model(architecture: str, fit: Fit) -> WindowModel:
    return Model("finnum_linear", _forward, shims=[LinearBackend(architecture, fit)])


def _forward(
    model: WindowModel, windows: list[Window], is_train: bool
) -> tuple[list[Scores], Callable]:
    backend = get_backend(model)
    assert isinstance(backend, LinearBackend)
    return [backend.score_window(window) for window in windows], lambda gradients: windows


def fit_majority(
    windows: list[Window], targets: list[Targets], heads: HeadConfig
) -> dict[str, Floats]:
    counts = [
        np.sum([t[head] for t in targets if head in t], axis=0) for head, _ in heads["labels"]
    ]
    return {"bias": np.log(np.concatenate(counts) + 1)}


def fit_svm(windows: list[Window], targets: list[Targets], heads: HeadConfig) -> dict[str, Floats]:
    from scipy.sparse import csr_matrix
    from sklearn.feature_extraction.text import TfidfTransformer
    from sklearn.svm import LinearSVC

    ids = np.concatenate([window.ids for window in windows])
    rows = np.repeat(np.arange(len(windows)), [len(window.ids) for window in windows])
    tfidf = TfidfTransformer()
    vectors = tfidf.fit_transform(
        csr_matrix((np.ones(len(ids)), (rows, ids)), shape=(len(windows), _BUCKETS))
    )
    weights, biases = [], []
    for head, labels in heads["labels"]:
        labelled = [row for row, target in enumerate(targets) if head in target]
        head_targets = np.array([targets[row][head] for row in labelled])
        svm = LinearSVC(random_state=0)
        svm.fit(vectors[labelled], head_targets.argmax(axis=1), head_targets.sum(axis=1))
        # With two classes there is one margin. A label that never occurs can never win.
        signs = np.array([[-1], [1]]) if len(svm.classes_) == 2 else np.ones((1, 1))
        weights.append(np.zeros((len(labels), _BUCKETS), np.float32))
        biases.append(np.full(len(labels), -1e4))
        weights[-1][svm.classes_] = signs * svm.coef_
        biases[-1][svm.classes_] = signs[:, 0] * svm.intercept_
    return {"idf": tfidf.idf_, "weights": np.vstack(weights).T, "bias": np.concatenate(biases)}
