"""The import order, the entry points, and the telemetry setting."""

import ast
import os
import re
import subprocess
import sys
from importlib.metadata import distribution
from importlib.util import resolve_name

import pytest
from spacy.language import Language
from spacy.util import registry

LAYERS = [
    {"errors", "limits"},
    {"text"},
    {"numerals"},
    {"documents"},
    {"guidance", "models"},
    {"pipeline"},
    {"inputs", "outputs"},
    {"training"},
    {"batch", "experiments"},
    {"cli", "spark"},
    {"__init__", "__main__"},
]
LAYER_INDICES = {name: index for index, layer in enumerate(LAYERS) for name in layer}


def find_imported_modules(path, package):
    for node in ast.walk(ast.parse(path.read_text("utf-8"))):
        if isinstance(node, ast.ImportFrom):
            module = resolve_name("." * node.level + (node.module or ""), package)
            yield from (f"{module}.{alias.name}" for alias in node.names)
        elif isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)


def test_imports_point_to_lower_layers(root):
    edges = set()
    for path in root.glob("components/finnum/**/*.py"):
        parts = path.relative_to(root / "components").with_suffix("").parts
        for module in find_imported_modules(path, ".".join(parts[:-1])):
            if module.startswith("finnum.") and (imported := module.split(".")[1]) != parts[1]:
                edges.add((parts[1], imported))
    assert ("pipeline", "models") in edges
    assert [(a, b) for a, b in edges if LAYER_INDICES[a] <= LAYER_INDICES[b]] == []


def test_the_architecture_page_lists_every_package(root):
    page = (root / "docs/architecture.md").read_text("utf-8")
    packages = {path.parent.name for path in root.glob("components/finnum/*/__init__.py")}
    assert set(re.findall(r"^\| `(\w+)/`", page, re.MULTILINE)) == packages


def test_every_registered_name_has_an_entry_point_that_resolves(root):
    source = "".join(path.read_text("utf-8") for path in root.glob("components/**/*.py"))
    registered = set(re.findall(r'@registry\.(\w+)\("(.+?)"', source))
    registered |= {("factories", n) for n in re.findall(r'@Language\.factory\(\s*"(.+?)"', source)}
    entry_points = {
        (point.group.removeprefix("spacy_"), point.name): point.load()
        for point in distribution("en_finnum_claim").entry_points
        if point.group not in ("console_scripts", "spacy_models")
    }
    assert entry_points.keys() == registered
    for (group, name), function in entry_points.items():
        if group == "factories":
            assert Language.has_factory(name)
        else:
            assert registry.get(group, name) is function


CHECK_TELEMETRY = """
import os, sys
class Probe:
    def find_spec(self, name, *args):
        if name == "onnxruntime":
            print("telemetry disabled:", os.environ.get("ORT_DISABLE_TELEMETRY"), flush=True)
            os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # A failing test must send nothing either.
sys.meta_path.insert(0, Probe())
"""


@pytest.mark.parametrize(
    "statement",
    [
        "import spacy; spacy.load('en_finnum_claim')('Up 5%.')",
        "import finnum.models.export",
        # What a Spark or CLI worker imports to unpickle its task.
        "import finnum.batch.job as j; j.Job('numerals', 'en_finnum_claim').load_pipeline()('5%')",
    ],
)
def test_telemetry_is_disabled_before_onnxruntime_is_imported(statement):
    environment = {k: v for k, v in os.environ.items() if k != "ORT_DISABLE_TELEMETRY"}
    script = CHECK_TELEMETRY + statement
    output = subprocess.check_output([sys.executable, "-c", script], env=environment, text=True)
    assert output.startswith("telemetry disabled: 1")
