"""An exported network as a Thinc model that runs on onnxruntime, without torch."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property
from typing import Any, NoReturn, Self

import numpy as np
import srsly
from thinc.api import Model, Shim
from tokenizers import Tokenizer

from .threads import get_default_thread_count
from .types import ExportedModel, Scores, Window, WindowModel, get_backend
from .windows import ViewTokenizer

_CONFIG = {"@architectures": "finnum.Onnx.v1"}


def build_exported_model(graph: bytes, tokenizer: ViewTokenizer) -> ExportedModel:
    stored = {
        "graph": graph,
        "tokenizer": tokenizer.tokenizer.to_str(),
        "mask_token": tokenizer.mask_token,
        "max_length": tokenizer.max_length,
    }
    return ExportedModel(dict(_CONFIG), srsly.msgpack_dumps(stored))


def _reject_training(*args: object) -> NoReturn:
    raise ValueError(
        "An exported model cannot be trained. List its component in training.frozen_components, "
        "or train a finnum.Transformer.v1 model and export it."
    )


class OnnxBackend(Shim):
    initialize = get_loss_function = _reject_training

    def __init__(self, thread_count: int | None) -> None:
        super().__init__(None)
        self.thread_count = thread_count
        self._stored: dict[str, Any] = {}

    def set_thread_count(self, thread_count: int) -> None:
        self.thread_count = thread_count

    def can_prefetch(self) -> bool:
        return (self.thread_count or get_default_thread_count()) > 1

    def export(self, quantize: bool) -> ExportedModel:
        return ExportedModel(dict(_CONFIG), self.to_bytes())

    def to_bytes(self) -> bytes:
        return srsly.msgpack_dumps(self._stored)

    def from_bytes(self, data: bytes) -> Self:
        vars(self).pop("tokenizer", None)
        vars(self).pop("_session", None)
        self._stored = dict(srsly.msgpack_loads(data))
        return self

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "_session"}

    def to_device(self, device_type: str, device_id: int) -> None:
        """int8 graphs run on the CPU, whatever device the rest of a pipeline uses."""

    # Both load on first use, so a component that no text reaches costs nothing.
    @cached_property
    def tokenizer(self) -> ViewTokenizer:
        if not self._stored:
            raise ValueError("The model has no weights. Source it from a loaded pipeline.")
        tokenizer = Tokenizer.from_str(self._stored["tokenizer"])
        return ViewTokenizer(tokenizer, self._stored["mask_token"], self._stored["max_length"])

    @cached_property
    def _session(self) -> Any:
        import onnxruntime

        # Covers a process that imported onnxruntime before finnum set ORT_DISABLE_TELEMETRY.
        onnxruntime.disable_telemetry_events()
        options = onnxruntime.SessionOptions()
        # Concurrent single-threaded runs are faster, and leave no thread pool to break a fork.
        options.intra_op_num_threads = 1
        return onnxruntime.InferenceSession(
            self._stored["graph"],
            options,
            ["CPUExecutionProvider"],
            # On a CPU this fused kernel is several times slower than the two that it replaces.
            disabled_optimizers=["SkipLayerNormFusion"],
        )

    def score_windows(self, windows: list[Window]) -> list[Scores]:
        """Run each window alone: int8 activations are scaled per run, so batching changes them."""
        if not windows:
            return []
        session = self._session

        def score_window(index: int) -> Scores:
            ids = np.array([windows[index].ids], np.int64)
            positions = np.array([(0, *pair) for pair in windows[index].positions], np.int64)
            return Scores(*session.run(None, {"ids": ids, "reads": positions}))

        indices = range(len(windows))
        thread_count = min(self.thread_count or get_default_thread_count(), len(windows))
        if thread_count == 1:
            return list(map(score_window, indices))
        # Longest first, so that the threads finish together.
        order = sorted(indices, key=lambda index: -len(windows[index].ids))
        with ThreadPoolExecutor(thread_count) as pool:
            scores = dict(zip(order, pool.map(score_window, order), strict=True))
        return [scores[index] for index in indices]


def build_model(thread_count: int | None) -> WindowModel:
    return Model("finnum_onnx", _forward, shims=[OnnxBackend(thread_count)])


def _forward(
    model: WindowModel, windows: list[Window], is_train: bool
) -> tuple[list[Scores], Callable]:
    backend = get_backend(model)
    assert isinstance(backend, OnnxBackend)
    return backend.score_windows(windows), _reject_training
