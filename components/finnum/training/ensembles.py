"""Several trained pipelines as one."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from spacy.language import Language
from spacy.util import load_model_from_config

from ..errors import InputError
from ..pipeline.classifier import get_classifier


def _get_member_configs(model: dict[str, Any]) -> list[dict[str, Any]]:
    """Return the config of each of a component's `members`."""
    members = model.get("members", {"": model})
    return [members[name] for name in sorted(members)]


def build_ensemble_config(members: Sequence[dict[str, Any]], vote: bool) -> dict[str, Any]:
    named = {f"member{index:03}": member for index, member in enumerate(members)}
    return {"@architectures": "finnum.Ensemble.v1", "vote": vote, "members": named}


def build_ensemble_pipeline(sources: Sequence[Language], vote: bool) -> Language:
    """A source that is an ensemble contributes each of its members."""
    components = [get_classifier(source) for source in sources]
    configs = [source.config.interpolate() for source in sources]
    signatures = [
        (component.cfg["heads"], config["components"].get("numeral_formatter"))
        for component, config in zip(components, configs, strict=True)
    ]
    if any(signature != signatures[0] for signature in signatures):
        raise InputError("The members of an ensemble must share their heads, format and scope.")
    name = components[0].name
    members = [m for c in configs for m in _get_member_configs(c["components"][name]["model"])]
    configs[0]["components"][name]["model"] = build_ensemble_config(members, vote)
    nlp = load_model_from_config(configs[0])
    ensemble = get_classifier(nlp)
    ensemble.model.layers[:] = [member for c in components for member in c.members]
    counts = {
        head: np.sum([component.cfg["counts"][head] for component in components], axis=0).tolist()
        for head in ensemble.heads
    }
    ensemble.cfg = {**components[0].cfg, "counts": counts}
    return nlp
