"""Loading the pipeline that a command names."""

from typing import Any

import spacy
from spacy.language import Language

from ..errors import InputError


def load_pipeline(
    name: str, required_component: str | None = None, gpu_id: int = -1, **options: Any
) -> Language:
    if gpu_id >= 0:
        spacy.require_gpu(gpu_id)
    try:
        nlp = spacy.load(name, **options)
    except OSError:
        raise InputError(
            f"{name}: The model is neither an installed pipeline nor a pipeline directory."
        ) from None
    if required_component and required_component not in nlp.pipe_names:
        raise InputError(f"{name}: The pipeline has no {required_component} component.")
    return nlp
