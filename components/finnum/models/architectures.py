"""The registered architectures. Each returns a `WindowModel`."""

from typing import Any, Literal

from spacy.util import registry

from . import baselines, ensemble, runtime
from .types import WindowModel


@registry.architectures("finnum.Transformer.v1")
def build_transformer(
    name: str,
    mixed_precision: bool = True,
    head_rate_factor: float = 10.0,
    head: Literal["linear", "bilstm", "cnn"] = "linear",
) -> WindowModel:
    # Imported late: spaCy imports this module for every pipeline, and torch is optional.
    try:
        from . import encoder
    except ModuleNotFoundError as error:
        error.add_note('A trainable model needs the "train" extra: pip install ".[train]"')
        raise
    return encoder.build_model(name, mixed_precision, head_rate_factor, head)


@registry.architectures("finnum.Onnx.v1")
def build_onnx(threads: int | None = None) -> WindowModel:
    return runtime.build_model(threads)


@registry.architectures("finnum.Majority.v1")
def build_majority() -> WindowModel:
    return baselines.build_model("finnum.Majority.v1", baselines.fit_majority)


@registry.architectures("finnum.Svm.v1")
def build_svm() -> WindowModel:
    return baselines.build_model("finnum.Svm.v1", baselines.fit_svm)


@registry.architectures("finnum.Ensemble.v1")
def build_ensemble(members: dict[str, Any], vote: bool = False) -> WindowModel:
    return ensemble.build_model([members[name] for name in sorted(members)], vote)
