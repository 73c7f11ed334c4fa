"""From a TOML file of experiments to the systems and training runs that it stands for."""

import hashlib
import re
import tomllib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import product
from pathlib import Path
from typing import Any

from spacy.util import load_config
from thinc.api import Config

from ..errors import InputError
from ..training.corpus import find_split_files

_COMPONENTS = {"claims": "numeral_textcat", "attachment": "numeral_attacher"}
_SETTINGS: dict[str, Any] = {
    "task": str,
    "vars": dict,
    "grid": dict,
    "folds": int | list,
    "model": dict,
    "members": list,
    "vote": bool,
    "keep": bool,
}


@dataclass(frozen=True)
class Run:
    """One `spacy train`. `name` changes with its config and its data."""

    name: str
    choice: dict[str, Any]
    config: Config


@dataclass
class System:
    """One row of a table: the best run of each fold, or earlier systems, joined."""

    name: str
    task: str
    vars: dict[str, Any]
    dev: Path
    folds: list[list[Run]]
    members: list[System]
    vote: bool
    keep: bool

    @property
    def runs(self) -> list[Run]:
        return [run for fold in self.folds for run in fold]

    @property
    def fingerprint(self) -> str:
        parts = [*(run.name for run in self.runs), *(m.fingerprint for m in self.members)]
        return _compute_digest(f"{parts} {self.vote}".encode())


def _compute_digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:12]


def _expand_grid(choices: Mapping[str, Any]) -> Iterator[dict[str, Any]]:
    lists = (value if isinstance(value, list) else [value] for value in choices.values())
    return (dict(zip(choices, values, strict=True)) for values in product(*lists))


def read_plan(path: Path, corpora: Mapping[str, Path], configs: Path) -> list[System]:
    try:
        tables = tomllib.loads(path.read_text("utf-8-sig"))
    except (OSError, ValueError) as error:
        raise InputError(f"{path}: The file cannot be read as UTF-8 TOML: {error}") from None
    systems: dict[str, System] = {}
    defaults = tables.pop("defaults", {})
    for name, own in tables.items():
        try:
            table = _apply_defaults(own, defaults)
            _validate_table(table)
            for system in _build_systems(name, table, corpora[table["task"]], configs, systems):
                if systems.setdefault(system.name, system) is not system:
                    raise InputError(f"The system {system.name} is defined twice.")
        except InputError as error:
            raise error.with_source(f"{path}: [{name}]") from None
    if not systems:
        raise InputError(f"{path}: The plan has no experiment.")
    return list(systems.values())


def _apply_defaults(table: Any, defaults: Any) -> dict[str, Any]:
    if not (isinstance(table, dict) and isinstance(defaults, dict)):
        raise InputError("Expected a TOML table.")
    both = (key for key in ("vars", "grid") if isinstance(table.get(key), dict))
    return {**defaults, **table, **{key: {**defaults.get(key, {}), **table[key]} for key in both}}


def _validate_table(table: dict[str, Any]) -> None:
    if table.get("task") not in tuple(_COMPONENTS):
        raise InputError('task must be "claims" or "attachment".')
    for key, value in table.items():
        if key not in _SETTINGS:
            raise InputError(f"The setting {key!r} is not one of {', '.join(_SETTINGS)}.")
        if not isinstance(value, _SETTINGS[key]):
            raise InputError(f"{key}={value!r} has the wrong type.")
    if "grid" in table and not table.get("folds"):
        raise InputError("grid requires folds, because the dev file must not select a run.")


def _build_systems(
    experiment: str, table: dict[str, Any], corpus: Path, configs: Path, earlier: dict[str, System]
) -> Iterator[System]:
    task, varied = table["task"], table.get("vars", {})
    base = load_config(configs / f"{task}.cfg")
    base["paths"]["corpus"] = str(corpus.resolve())
    if "model" in table:
        base["components"][_COMPONENTS[task]]["model"] = table["model"]
    (dev, *_) = files = [
        *find_split_files(corpus, "dev", [".json"]),
        *find_split_files(corpus, "train"),
    ]
    data = _compute_digest(b"".join(file.read_bytes() for file in files))
    members = _find_members(table.get("members", []), task, earlier)
    for chosen in _expand_grid(varied):
        own = [f"{k}={v}".lower() for k, v in chosen.items() if isinstance(varied[k], list)]
        yield System(
            re.sub(r"[^\w=,-]", "_", ",".join([experiment, *own])),
            task,
            chosen if members else {**base["vars"], **chosen},
            dev,
            [] if members else list(_plan_folds(base, chosen, table, data)),
            members,
            table.get("vote", False),
            table.get("keep", False),
        )


def _find_members(names: list[str], task: str, earlier: dict[str, System]) -> list[System]:
    for name in names:
        if name not in earlier or earlier[name].task != task:
            raise InputError(f"The member {name!r} is not an earlier system of this task.")
        earlier[name].keep = True
    return [earlier[name] for name in names]


def _plan_folds(
    base: Config, chosen: dict[str, Any], table: dict[str, Any], data: str
) -> Iterator[list[Run]]:
    folds = table.get("folds", 0)
    own = folds if isinstance(folds, list) else [{}] * folds
    numbered = [{**each, "fold": i, "folds": len(own)} for i, each in enumerate(own, 1)] or [{}]
    for fold in numbered:
        runs = []
        for point in _expand_grid(table.get("grid", {})):
            config, settings = base.copy(), {**chosen, **point, **fold}
            if unknown := settings.keys() - base["vars"].keys():
                raise InputError(
                    f"The variable {min(unknown)!r} is not one of {', '.join(base['vars'])}."
                )
            config["vars"].update(settings)
            # The data is hashed by content, so that its directory may move.
            name = _compute_digest(
                (config.merge({"paths": {"corpus": data}}).to_str(interpolate=False)).encode()
            )
            runs.append(Run(name, {**point, **fold}, config))
        yield runs
