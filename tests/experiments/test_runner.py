import json
import shutil

import pytest
import spacy
from spacy.cli.train import train

from finnum.errors import InputError
from finnum.experiments import runner

PLAN = """
[defaults]
task = "claims"
vars = {{ encoder = '{encoder}', epochs = 1, batch_size = 64 }}

[folded]
folds = 2
grid.learn_rate = [1e-9, 0.01]
keep = true

[svm]
model = {{ "@architectures" = "finnum.Svm.v1" }}
vars.format = ["mask", "digit"]
vars.joint = [false, true]

[t5]
vars = {{ encoder = '{t5}', scope = "numeral", by_record = true }}
folds = [{{ batch_size = 32 }}, {{ batch_size = 64 }}]
vote = true

[majority]
task = "attachment"
model = {{ "@architectures" = "finnum.Majority.v1" }}

[tiny]
task = "attachment"
vars.head = ["bilstm", "cnn"]

[both]
task = "attachment"
members = ["tiny,head=bilstm", "tiny,head=cnn"]
"""


@pytest.fixture
def calls(monkeypatch, finnum, root):
    """Runs each step in this process, which spares it the import of torch."""
    commands = []

    def call(directory, program, command, *arguments):
        commands.append(command)
        if command == "train":
            train(arguments[0], arguments[2])
        elif (outcome := finnum(command, *arguments))[0]:
            raise InputError(outcome[2])

    monkeypatch.chdir(root)
    monkeypatch.setattr(runner, "_run_module", call)
    return commands


def test_every_kind_of_system_from_plan_to_report(finnum, calls, tiny_encoder, tiny_t5, tmp_path):
    plan, out = tmp_path / "plan.toml", tmp_path / "out"
    plan.write_text(PLAN.format(encoder=tiny_encoder, t5=tiny_t5))
    counted = finnum("experiment", plan, "--out", out, "--dry-run")[1]
    assert counted == "Systems: 10. Training runs: 13. Pending: 13.\n"
    status, _, errors = finnum("experiment", plan, "--out", out)
    assert status == 0, errors

    runs = json.loads((out / "folded/result.json").read_bytes())["runs"]
    for fold in (runs[:2], runs[2:]):
        assert [run["score"] for run in fold if run["chosen"]] == [max(r["score"] for r in fold)]
    kept = {path.parent.name for path in out.glob("*/model")}
    assert (kept, list(out.glob("*/runs"))) == ({"folded", "tiny,head=bilstm", "tiny,head=cnn"}, [])
    assert len(spacy.load(out / "folded/model").get_pipe("numeral_textcat").members) == 2

    calls.clear()
    assert "Pending: 0" in finnum("experiment", plan, "--out", out)[1]
    assert calls == []

    assert finnum("report", out, "--out", tmp_path / "report")[0] == 0
    report = (tmp_path / "report/report.md").read_text("utf-8")
    for title in [
        *(f"Table {n}:" for n in (4, 5, 6, 7, 8, 9, 11)),
        "between formats",
        "| joint | category |",
        "Difficulty",
    ]:
        assert title in report
    assert (tmp_path / "report/scores.png").read_bytes().startswith(b"\x89PNG")
    assert "p = 1.000" in finnum("compare", out / "majority", out / "majority")[1]
    assert "not scored on the same" in finnum("compare", out / "majority", out / "t5")[2]


SVM = """
[svm]
task = "attachment"
model = { "@architectures" = "finnum.Svm.v1" }
vars.epochs = 1
folds = 2
grid.class_weights = [false, true]
"""


def test_an_interrupted_matrix_skips_its_finished_runs(finnum, calls, monkeypatch, root, tmp_path):
    (tmp_path / "plan.toml").write_text(SVM)
    tweets = shutil.copytree(root / "corpus/finnum2", tmp_path / "tweets")
    command = ["experiment", tmp_path / "plan.toml", "--out", tmp_path / "out", "--tweets", tweets]
    run_module = runner._run_module

    def fail_last_call(*arguments):
        if len(calls) == 3:
            raise InputError("out of memory")
        run_module(*arguments)

    with monkeypatch.context() as patch:
        patch.setattr(runner, "_run_module", fail_last_call)
        assert finnum(*command)[0] == 1
    assert len(list(tmp_path.glob("out/svm/runs/*/model-*"))) == 2
    calls.clear()
    assert finnum(*command)[0] == 0
    assert calls == ["train", "ensemble", "submit"]

    records = json.loads((tweets / "starter_train.json").read_bytes())
    (tweets / "starter_train.json").write_text(json.dumps(records[1:]))
    assert "Pending: 4" in finnum(*command, "--dry-run")[1]


def test_runs_are_spread_over_the_devices(finnum, calls, monkeypatch, tmp_path):
    (tmp_path / "plan.toml").write_text(SVM)
    devices = []

    def record(*arguments):
        devices.append(arguments[-1])
        raise InputError("no such GPU")

    monkeypatch.setattr(runner, "_run_module", record)
    finnum("experiment", tmp_path / "plan.toml", "--out", tmp_path, "--gpu-ids", "3,5")
    assert (len(devices), set(devices)) == (4, {3, 5})


def test_a_failed_run_names_its_log(finnum, root, monkeypatch, tmp_path):
    monkeypatch.chdir(root)
    (tmp_path / "plan.toml").write_text('[a]\ntask = "claims"\nvars.format = "roman"')
    status, _, errors = finnum("experiment", tmp_path / "plan.toml", "--out", tmp_path)
    assert status == 1
    assert "log.txt: `spacy train` failed" in errors


@pytest.mark.parametrize(
    ("name", "systems", "runs"),
    [
        ("formats", 10, "10"),
        ("jrird-small", 3, "7"),
        ("jrird-submitted", 3, "15"),
        ("finnum2", 9, "8"),
        ("finnum2-small", 8, "8"),
    ],
)
def test_the_presets(finnum, calls, tmp_path, name, systems, runs):
    printed = finnum("experiment", f"experiments/{name}.toml", "--dry-run", "--out", tmp_path)[1]
    assert printed.startswith(f"Systems: {systems}. Training runs: {runs}.")


@pytest.mark.parametrize(
    ("setting", "cause"),
    [
        ("vars.epoch = 3", "The variable 'epoch' is not"),
        ("fold = 3", "The setting 'fold' is not"),
        ("grid.epochs = [1, 2]", "grid requires folds"),
        ('members = ["b"]', "The member 'b' is not an earlier system"),
    ],
)
def test_a_bad_plan_is_named(finnum, calls, tmp_path, setting, cause):
    (tmp_path / "plan.toml").write_text(f'[a]\ntask = "claims"\n{setting}')
    assert f"plan.toml: [a]: {cause}" in finnum("experiment", tmp_path / "plan.toml")[2]


@pytest.mark.parametrize(
    ("task", "added"),
    [("finnum3", {"prediction", "category_prediction"}), ("finnum2", {"prediction"})],
)
def test_submit_keeps_unlabelled_records_in_order(finnum, root, tmp_path, task, added):
    gold = json.loads((root / f"corpus/{task}/starter_dev.json").read_bytes())
    gold = gold[::2] + gold[1::2]
    labels = ("claim", "category", "relation", "subject")
    records = [{k: v for k, v in record.items() if k not in labels} for record in gold]
    (tmp_path / "test.json").write_text(json.dumps(records))
    assert finnum("submit", tmp_path / "test.json", "--out", tmp_path / "out.json")[0] == 0
    written = json.loads((tmp_path / "out.json").read_bytes())
    assert [{k: v for k, v in record.items() if k not in added} for record in written] == records
    assert all(record.keys() >= added for record in written)
    is_correct = [
        w["prediction"] == g.get("claim", g.get("relation"))
        for w, g in zip(written, gold, strict=True)
    ]
    assert sum(is_correct) >= 0.7 * len(is_correct)
    assert (
        "is also an input path"
        in finnum("submit", tmp_path / "test.json", "-o", tmp_path / "test.json")[2]
    )
