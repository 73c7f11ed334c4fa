"""The interface between the trainable components and their models."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple, Protocol, TypedDict, runtime_checkable

import numpy as np
from numpy.typing import NDArray
from thinc.api import Model

from ..numerals.formats import View

type Floats = NDArray[np.float32]
type Targets = dict[str, Floats]  # For each labelled head, the weight of each label.
type GetTrainingSet = Callable[[], tuple[list[Window], list[Targets]]]
type LossFunction = Callable[[Floats, Floats], tuple[float, Floats]]


class Window(NamedTuple):
    """The input of one encoder pass."""

    ids: list[int]
    offsets: list[tuple[int, int]]  # In the view; empty for special tokens.
    queries: list[int]  # The indices of the view's queries that this window covers.
    positions: list[tuple[int, int]]  # For each, the token that the heads read and its partner.


class Scores(NamedTuple):
    """The network's output for one window, or its gradient."""

    logits: Floats  # queries x labels of all heads
    pointer: Floats | None = None  # queries x (start, end) x tokens

    def zeros_like(self) -> Scores:
        pointer = None if self.pointer is None else np.zeros_like(self.pointer)
        return Scores(np.zeros_like(self.logits), pointer)


class Prediction(NamedTuple):
    """The decoded output for one query."""

    probabilities: dict[str, list[float]]  # For each head, one for each label.
    subject: tuple[int, int] | None


class HeadConfig(TypedDict):
    """The outputs that a component needs. Trained models store it under these keys."""

    labels: Sequence[tuple[str, Sequence[str]]]
    pairs: bool
    pointer: bool


class ExportedModel(NamedTuple):
    """A model that runs without torch: its config section, and the bytes of its backend."""

    config: dict[str, Any]
    data: bytes


class WindowTokenizer(Protocol):
    def build_windows(self, view: View, queries: Sequence[tuple[int, int]]) -> Iterator[Window]:
        """Cover every query: a numeral's offset in the view and its partner's, in order."""


@runtime_checkable
class Backend(Protocol):
    """The shim of a `WindowModel`, which holds its weights and its tokenizer."""

    @property
    def tokenizer(self) -> WindowTokenizer: ...

    def initialize(self, heads: HeadConfig, get_training_set: GetTrainingSet) -> None:
        """Create the weights. Only models that fit in one step call `get_training_set`."""

    def get_loss_function(self) -> LossFunction: ...

    def set_thread_count(self, thread_count: int) -> None: ...

    def can_prefetch(self) -> bool:
        """Whether prediction may run in a background thread, beside other components."""

    def export(self, quantize: bool) -> ExportedModel: ...

    def from_bytes(self, data: bytes, /) -> object: ...


# Not a `type` statement: spaCy validates factory arguments against this annotation.
WindowModel = Model[list[Window], list[Scores]]


def get_backend(model: WindowModel) -> Backend:
    for shim in model.shims:
        if isinstance(shim, Backend):
            return shim
    raise TypeError(f"The model {model.name!r} has no shim that implements {Backend.__name__}.")
