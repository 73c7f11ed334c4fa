import gzip
import json
import os
import re
import shlex
import shutil
import subprocess
import sys

import pytest
import spacy
from weasel.util import load_project_config

from finnum.cli.workflow import restore_argument

USE_THE_WHEEL = """
import sys
sys.modules.update(dict.fromkeys(["torch", "transformers", "sklearn"]))
import importlib.metadata as metadata
found = metadata.entry_points
def without_torch(**query):
    points = found(**query)
    if isinstance(points, dict):
        return {group: without_torch(group=group) for group in points}
    return metadata.EntryPoints(p for p in points if "spacy_transformers" not in p.value)
metadata.entry_points = without_torch

import spacy, finnum
from spacy.training import Example
nlp = spacy.load("en_finnum_claim")
gold = nlp("We expect sales of $5 million.")
assert nlp.evaluate([Example(nlp.make_doc(gold.text), gold)])["claim_macro_f"] == 1
(claim,) = nlp("We expect sales of $5 million.")._.numeral_claims
print(finnum.__file__, nlp.path, nlp.get_pipe("numeral_formatter").format)
print(claim.value, claim.category)
"""


def run_python(*command, **options):
    done = subprocess.run(
        [sys.executable, *map(str, command)], capture_output=True, text=True, **options
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture
def project(root, tmp_path):
    directory = tmp_path / "my project"
    ignore = shutil.ignore_patterns("__pycache__", "*.whl")
    for name in ("components", "configs", "corpus", "packages"):
        shutil.copytree(root / name, directory / name, ignore=ignore)
    for name in ("project.yml", "pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(root / name, directory)
    return directory


def test_train_package_install_and_load(project, tiny_encoder, tmp_path):
    shipped = project / "packages/en_finnum_claim/numeral_textcat/model"
    before = shipped.read_bytes()
    settings = [
        "--vars.encoder",
        tiny_encoder,
        "--vars.format",
        "digit",
        "--vars.joint",
        "false",
        "--vars.epochs",
        "1",
    ]
    assert "starter corpus" in run_python(
        "-m", "spacy", "project", "run", "all", project, *settings
    )
    assert json.loads((project / "training/claims/scores.json").read_bytes())["numerals_found"] == 1
    assert shipped.read_bytes() == before

    (wheel,) = project.glob("packages/*.whl")
    site = tmp_path / "site"
    run_python("-m", "pip", "install", "--no-deps", "--no-index", "--target", site, wheel)
    printed = run_python(
        "-c", USE_THE_WHEEL, cwd=tmp_path, env={**os.environ, "PYTHONPATH": str(site)}
    )
    assert printed.split() == [
        str(site / "finnum/__init__.py"),
        str(site / "en_finnum_claim"),
        "digit",
        "5000000",
        "None",
    ]


def test_train_attachment_on_a_converted_corpus(project, tiny_encoder):
    run_python("-m", "spacy", "project", "run", "convert", project, "--vars.output", r"my\new")
    settings = [
        "--vars.tweets",
        r"my\new/corpus/attachment",
        "--vars.encoder",
        tiny_encoder,
        "--vars.class_weights",
        "true",
        "--vars.epochs",
        "1",
    ]
    run_python("-m", "spacy", "project", "run", "train-attachment", project, *settings)
    assert (project / r"my\new/corpus/attachment/train.spacy").is_file()
    scores = json.loads((project / "training/attachment/scores.json").read_bytes())
    assert scores["pairs_found"] == 1
    assert "correct_multi_cashtag_multi_numeral" in scores


def test_commands_split_alike_on_windows(root):
    variables = {"vars.corpus": r"my data\train", "vars.output": r"D:\runs\best"}
    commands = load_project_config(root, overrides=variables)["commands"]
    arguments = set()
    for line in (line for command in commands for line in command["script"]):
        posix, windows = (
            list(map(restore_argument, shlex.split(line, posix=is_posix)))
            for is_posix in (True, False)
        )
        assert posix == windows
        assert posix[:3] == ["python", "-m", "finnum.cli.workflow"]
        assert "python" not in posix[1:]  # Interpolation can join two commands.
        arguments.update(windows)
    assert arguments >= {r"my data\train", r"D:\runs\best/claims", ""}


def write_lines(path, records):
    path.parent.mkdir(exist_ok=True)
    lines = "".join(f"{json.dumps(record)}\n" for record in records).encode()
    path.write_bytes(gzip.compress(lines) if path.suffix == ".gz" else lines)


def test_distil_rebuilds_every_head_from_the_data_directory(project, tiny_encoder):
    data = shutil.copytree(project / "corpus", project / "data")
    shutil.copytree(data / "finnum3", data / "subjects")
    call, sentence = "We expect sales of $7 million.", "eps is expected to rise 4%."
    write_lines(data / "calls/full.jsonl.gz", [{"id": "ACME_q1", "text": call}])
    write_lines(data / "calls/remarks.jsonl.gz", [{"id": "VZ_q1", "text": "Sales rose 9%."}])
    write_lines(data / "sentences/analyst_train.jsonl", [{"text": sentence, "label": 1}])
    write_lines(data / "tweets/unlabelled.jsonl.gz", [{"text": "$OMNI looks cheap below 12"}])
    for file in (project / "project.yml", *project.glob("configs/*.cfg")):
        text = re.sub(
            r"(FacebookAI|sentence-transformers)/[\w-]+", tiny_encoder, file.read_text("utf-8")
        )
        text = re.sub(r"(--spliced|--joined) \d+", r"\1 20", text)
        file.write_text(re.sub(r"--vars.epochs \d", "--vars.epochs 1", text), "utf-8")

    run_python("-m", "spacy", "project", "run", "distil", project)

    claims = json.loads((project / "training/claims-silver.json").read_bytes())
    assert [record["paragraph"] for record in claims] == [call, sentence]
    assert claims[1]["claim"] == 1
    pairs = json.loads((project / "training/attachment-silver.json").read_bytes())
    assert {"scores" in record for record in pairs} == {True, False}  # Soft and hard labels.
    shipped = project / "packages/en_finnum_claim"
    assert all(file.stat().st_size < 1e6 for file in shipped.glob("*/model"))
    nlp = spacy.load(shipped)
    assert nlp.meta["performance"].keys() >= {"claim_macro_f", "subject_f", "attachment_macro_f"}
    doc = nlp(f"$ACME: {call}")
    assert doc._.numeral_claims[0].category
    assert [pair.cashtag for pair in doc._.numeral_attachments] == ["$ACME"]
