"""The network as a trainable Thinc model, on spacy-transformers' loading and serialisation."""

from collections.abc import Callable, Iterator
from functools import cached_property
from typing import Any, Self

import numpy as np
import srsly
import torch
from spacy_transformers.data_classes import HFObjects
from spacy_transformers.layers.hf_shim import HFShim
from spacy_transformers.layers.transformer_model import huggingface_from_pretrained
from thinc.api import ArgsKwargs, Model, Optimizer, get_torch_default_device
from transformers import AutoConfig

from ..numerals.formats import EXP, NUM
from .dropout import replace_dropout
from .losses import compute_cross_entropy, compute_negative_log_likelihood
from .network import AutoNetwork, Network
from .runtime import build_exported_model
from .text_to_text import TextToText, encode_tasks
from .threads import get_default_thread_count
from .types import (
    ExportedModel,
    GetTrainingSet,
    HeadConfig,
    LossFunction,
    Scores,
    Window,
    WindowModel,
    get_backend,
)
from .windows import ViewTokenizer

_TOKENS_PER_RUN = 2048
# Torch caches memory and kernels for each shape, so there must be few shapes.
_PAD_TO = 16


def cpu_autocast(enabled: bool = True) -> torch.autocast:
    """bf16 on CPUs that compute it natively; elsewhere it would be slower than fp32."""
    native = torch.cpu.get_capabilities().get("avx512_bf16", False)
    return torch.autocast("cpu", torch.bfloat16, enabled=enabled and native)


class TorchBackend(HFShim):
    """Adds mixed precision on the CPU, and torch's fused AdamW in place of Thinc's slower loop."""

    def __init__(
        self, encoder_name: str, head: str, mixed_precision: bool, head_rate_factor: float
    ) -> None:
        super().__init__(
            HFObjects(None, None, None, {}, {}),
            mixed_precision=mixed_precision and get_torch_default_device().type == "cuda",
            grad_scaler_config={},
            model_cls=AutoNetwork,
        )
        self.encoder_name, self.head = encoder_name, head
        self.mixed_precision = mixed_precision
        self.head_rate_factor = head_rate_factor

    def initialize(self, heads: HeadConfig, get_training_set: GetTrainingSet) -> None:
        config_cls = _ConfigWithHeads({**heads, "head": self.head})
        self._hfmodel = huggingface_from_pretrained(
            self.encoder_name, {}, {}, config_cls=config_cls, model_cls=AutoNetwork
        )
        self._model, tokenizer = self._hfmodel.transformer, self._hfmodel.tokenizer
        tokenizer.add_tokens([NUM, EXP], special_tokens=True)
        if len(tokenizer) > self._model.config.vocab_size:
            self._model.encoder.resize_token_embeddings(len(tokenizer), mean_resizing=False)
        embeddings = self._model.encoder.get_input_embeddings().weight.data
        # A known symbol is a better start than noise for a token that the heads read.
        for token, initial_token in ((NUM, "#"), (EXP, "^")):
            new, known = tokenizer.convert_tokens_to_ids([token, initial_token])
            embeddings[new] = embeddings[known]
        if isinstance(self._model, TextToText):
            self._model.config.finnum["tasks"] = encode_tasks(heads["labels"], tokenizer)
        self._prepare_network()

    def get_loss_function(self) -> LossFunction:
        is_generative = isinstance(self.network, TextToText)
        return compute_negative_log_likelihood if is_generative else compute_cross_entropy

    def set_thread_count(self, thread_count: int) -> None:
        torch.set_num_threads(thread_count)

    def can_prefetch(self) -> bool:
        return False  # torch's device and autocast settings are thread-local.

    def export(self, quantize: bool) -> ExportedModel:
        from .export import export_graph  # It imports onnx, which training does not need.

        return build_exported_model(export_graph(self.network, quantize), self.tokenizer)

    def to_bytes(self) -> bytes:
        if not isinstance(self._model, TextToText):
            return super().to_bytes()
        # safetensors refuses tensors that share memory, as T5's embeddings do.
        with self._model.register_state_dict_post_hook(_clone_tensors):
            return super().to_bytes()

    def from_bytes(self, bytes_data: bytes) -> Self:
        stored: Any = srsly.msgpack_loads(bytes_data)
        # spacy-transformers would hand anything but safetensors to `torch.load`, which unpickles.
        if stored["config"] and not _is_safetensors(stored["state"]):
            raise ValueError("The weights are not in safetensors format. Pickles are not loaded.")
        del stored
        super().from_bytes(bytes_data)
        if self._model is not None:
            self._prepare_network()
        return self

    def _prepare_network(self) -> None:
        """Set up a new network, and clear what was cached for the previous one."""
        self.dropout_layers = replace_dropout(self.network)
        vars(self).pop("tokenizer", None)
        vars(self).pop("_adamw", None)

    @property
    def network(self) -> Network | TextToText:
        if self._model is None:
            raise ValueError("The model has no weights. Call nlp.initialize() or load a pipeline.")
        return self._model

    @cached_property
    def tokenizer(self) -> ViewTokenizer:
        # RoBERTa's position table has two rows that no token may use. T5 has no table.
        positions = getattr(self.network.config, "max_position_embeddings", 514) - 2
        pretrained = self._hfmodel.tokenizer
        mask_token = pretrained.mask_token or "<extra_id_0>"
        return ViewTokenizer.from_pretrained(
            pretrained.backend_tokenizer, mask_token, min(512, positions)
        )

    @cached_property
    def _adamw(self) -> torch.optim.AdamW:
        encoder = list(self.network.encoder.parameters())
        heads = [
            p for name, p in self.network.named_parameters() if not name.startswith("encoder.")
        ]
        return torch.optim.AdamW([{"params": encoder}, {"params": heads}], fused=True)

    def begin_update(self, inputs: ArgsKwargs) -> Any:
        embeddings = self.network.encoder.get_input_embeddings()
        if embeddings.weight.grad is None:
            # A batch's rows are added to one persistent gradient: a new table for each run is slow.
            embeddings.sparse, embeddings.weight.grad = True, torch.zeros_like(embeddings.weight)
        with cpu_autocast(self.mixed_precision):
            return super().begin_update(inputs)

    def finish_update(self, optimizer: Optimizer) -> None:
        if not self._grad_scaler.found_inf:
            for group, factor in zip(
                self._adamw.param_groups, (1, self.head_rate_factor), strict=True
            ):
                group["lr"] = optimizer.learn_rate * factor
                group["betas"] = (optimizer.b1, optimizer.b2)
                group["eps"], group["weight_decay"] = optimizer.eps, optimizer.L2
            if optimizer.grad_clip:
                torch.nn.utils.clip_grad_norm_(self.network.parameters(), optimizer.grad_clip)
            self._adamw.step()
        self._adamw.zero_grad(set_to_none=False)
        self._grad_scaler.update()


def _clone_tensors(module: Any, state: dict[str, torch.Tensor], *unused: Any) -> None:
    state.update({name: tensor.clone() for name, tensor in state.items()})


def _is_safetensors(state: bytes) -> bool:
    """Such a file starts with the length of its JSON header, in eight bytes."""
    return state[8:9] == b"{" and not state.startswith(b"PK")


class _ConfigWithHeads:
    def __init__(self, heads: dict[str, Any]) -> None:
        self.heads = heads

    def from_pretrained(self, name: str, **settings: Any) -> Any:
        config = AutoConfig.from_pretrained(name, **settings)
        config.finnum = self.heads
        return config


def build_model(
    name: str, mixed_precision: bool, head_rate_factor: float, head: str
) -> WindowModel:
    backend = TorchBackend(name, head, mixed_precision, head_rate_factor)
    return Model("finnum_transformer", _forward, shims=[backend], attrs={"dropout_rate": 0.1})


def _forward(
    model: WindowModel, windows: list[Window], is_train: bool
) -> tuple[list[Scores], Callable]:
    backend = get_backend(model)
    assert isinstance(backend, TorchBackend)
    if is_train:
        if isinstance(backend.network, TextToText) and any(len(w.positions) > 1 for w in windows):
            raise ValueError('T5 classifies one numeral in each pass. Set scope = "numeral".')
        for layer in backend.dropout_layers:
            layer.p = model.attrs["dropout_rate"]
    elif get_default_thread_count() == 1:
        # In a forked worker, torch would also wait forever for the parent's OpenMP threads.
        torch.set_num_threads(1)
    scores: dict[int, Scores] = {}
    runs = []
    for indices in _group_by_length(windows):
        batch = [windows[index] for index in indices]
        outputs, backprop = backend(_pad_windows(batch, backend), is_train)
        arrays = [output.detach().cpu().numpy() for output in outputs]
        scores.update(zip(indices, _split_outputs(arrays, batch), strict=True))
        if is_train:
            runs.append((indices, batch, outputs))

    def backprop_all(gradients: list[Scores]) -> list[Window]:
        ends, tensors = [], []
        for indices, batch, outputs in runs:
            arrays = [np.zeros(output.shape, np.float32) for output in outputs]
            for index, views in zip(indices, _split_outputs(arrays, batch), strict=True):
                for view, gradient in zip(views, gradients[index], strict=True):
                    if view is not None:
                        view[...] = gradient
            ends += outputs
            tensors += [torch.from_numpy(array).to(backend.device) for array in arrays]
        # One call for all runs: with mixed precision, each call unscales the gradients so far.
        if runs:
            backprop(ArgsKwargs(args=(ends,), kwargs={"grad_tensors": tensors}))
        return windows

    return [scores[index] for index in range(len(windows))], backprop_all


def _group_by_length(windows: list[Window]) -> Iterator[list[int]]:
    group: list[int] = []
    for index in sorted(range(len(windows)), key=lambda index: len(windows[index].ids)):
        if group and (len(group) + 1) * len(windows[index].ids) > _TOKENS_PER_RUN:
            yield group
            group = []
        group.append(index)
    if group:
        yield group


def _pad_windows(batch: list[Window], backend: TorchBackend) -> ArgsKwargs:
    lengths = np.array([len(window.ids) for window in batch])
    width = min(-(-int(lengths.max()) // _PAD_TO) * _PAD_TO, backend.tokenizer.max_length)
    mask = np.arange(width) < lengths[:, None]
    ids = np.full(mask.shape, backend.network.config.pad_token_id or 0)
    ids[mask] = np.concatenate([window.ids for window in batch])
    positions = np.array(
        [(row, *pair) for row, window in enumerate(batch) for pair in window.positions]
    )
    tensors = (
        torch.from_numpy(array).long().to(backend.device) for array in (ids, positions, mask)
    )
    return ArgsKwargs(args=tuple(tensors), kwargs={})


def _split_outputs(arrays: list[np.ndarray], batch: list[Window]) -> Iterator[Scores]:
    """Each window's part of a run's arrays, without padding, as views that can be written to."""
    logits, *pointer = arrays
    end = 0
    for window in batch:
        start, end = end, end + len(window.positions)
        yield Scores(logits[start:end], *(p[start:end, :, : len(window.ids)] for p in pointer))
