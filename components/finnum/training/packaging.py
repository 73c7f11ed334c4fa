"""From trained pipelines to a torch-free pipeline directory, and from that to a wheel."""

import shutil
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from importlib.metadata import version
from pathlib import Path

from spacy.language import Language

from ..errors import InputError
from ..models.types import get_backend
from ..pipeline.classifier import get_classifier
from ..pipeline.tokenizer import create_blank_pipeline
from .ensembles import build_ensemble_config

PACKAGE = "en_finnum_claim"
_COMPONENT_ORDER = [
    "numeral_finder",
    "numeral_formatter",
    "numeral_textcat",
    "numeral_attacher",
    "guidance_extractor",
]
_META = {
    "name": "finnum_claim",
    "description": "Values, categories and claims for the numerals in financial text.",
    "license": "Code: MIT. Weights: non-commercial research use only; see LICENSE.",
    "sources": [
        {
            "name": "NTCIR-16 FinNum-3",
            "author": "Chen, Huang, Huang, Takamura and Chen",
            "license": "Research use",
        },
        {
            "name": "NTCIR-15 FinNum-2 (NumAttach)",
            "author": "Chen, Huang, Takamura and Chen",
            "license": "CC BY-NC-SA 4.0",
        },
        {
            "name": "General Numeral Attachment",
            "url": "https://github.com/minson123-github/General-Numeral-Attachment",
            "license": "None stated; treated as research only",
        },
        {
            "name": "Analysts' sentences and unlabelled earnings calls of fin-num-claim",
            "author": "Shah et al.",
            "url": "https://github.com/gtfintechlab/fin-num-claim",
            "license": "CC BY-NC 4.0",
        },
        {
            "name": "ECTSum (unlabelled)",
            "url": "https://github.com/rajdeep345/ECTSum",
            "license": "Repository under GPL-3.0; none stated for the data",
        },
        {
            "name": "StockNet tweets (unlabelled)",
            "url": "https://github.com/yumoxu/stocknet-dataset",
            "license": "MIT",
        },
    ],
}


def export_pipeline(
    sources: Sequence[Language], output_directory: Path, quantize: bool = True
) -> None:
    """Write one pipeline, with each component from the first source that has it."""
    nlp = create_blank_pipeline()
    for name in _COMPONENT_ORDER:
        if source := next((s for s in sources if name in s.pipe_names), None):
            _copy_component(source, nlp, name, quantize)
        elif name == "guidance_extractor":  # It has nothing to train, so no source needs it.
            nlp.add_pipe(name)
    nlp.meta.update(_META, version=version(PACKAGE))
    # Serialise to a temporary directory, so that a failure leaves an earlier export intact.
    with tempfile.TemporaryDirectory() as temporary_directory:
        nlp.to_disk(temporary_directory)
        shutil.copytree(
            temporary_directory, output_directory, dirs_exist_ok=True, copy_function=shutil.copyfile
        )
        output_directory.chmod(0o755)


def _copy_component(source: Language, nlp: Language, name: str, quantize: bool) -> None:
    config = dict(source.config.interpolate()["components"][name])
    factory = config.pop("factory")
    if "model" not in config:
        nlp.add_pipe(factory, name, config=config)
        return
    trained = get_classifier(source, name)
    models = [get_backend(member).export(quantize) for member in trained.members]
    configs = [model.config for model in models]
    vote = config["model"].get("vote", False)
    config["model"] = configs[0] if len(configs) == 1 else build_ensemble_config(configs, vote)
    nlp.add_pipe(factory, name, config=config)
    exported = get_classifier(nlp, name)
    exported.cfg = trained.cfg
    for member, model in zip(exported.members, models, strict=True):
        get_backend(member).from_bytes(model.data)


def build_wheel(project: Path, pipeline: Path, output_directory: Path) -> Path:
    """Build the project's wheel, with `pipeline` in place of the shipped one."""
    if not (pipeline / "config.cfg").is_file():
        raise InputError(f"{pipeline}: The directory has no config.cfg. Run finnum export first.")
    with tempfile.TemporaryDirectory() as temporary_directory:
        stage, shipped = Path(temporary_directory), Path("packages", PACKAGE)
        ignore = shutil.ignore_patterns("__pycache__")
        shutil.copytree(project / "components", stage / "components", ignore=ignore)
        shutil.copytree(pipeline, stage / shipped, ignore=ignore)
        for name in (
            "pyproject.toml",
            "README.md",
            "LICENSE",
            shipped / "__init__.py",
            shipped / "LICENSE",
        ):
            shutil.copyfile(project / name, stage / name)
        subprocess.run(
            [sys.executable, "-m", "build", "--wheel", "--no-isolation", temporary_directory],
            check=True,
        )
        output_directory.mkdir(parents=True, exist_ok=True)
        (wheel,) = stage.glob("dist/*.whl")
        return Path(shutil.copy(wheel, output_directory))
