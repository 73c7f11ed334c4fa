import io

import numpy as np
import pytest
import spacy
import srsly
import torch
from spacy.training import Example
from thinc.api import Adam, fix_random_seed

from finnum.errors import InputError
from finnum.models.ensemble import count_votes
from finnum.models.types import Prediction, get_backend
from finnum.pipeline.gold import Gold
from finnum.training.calibration import balance_categories, fit_temperature
from finnum.training.corpus import Corpus
from finnum.training.docbin import make_reference
from finnum.training.ensembles import build_ensemble_pipeline
from finnum.training.packaging import export_pipeline

TEXT = "For the full year we expect net sales of $3.2 billion to $3.3 billion."


def build_pipeline(model, format="marker", scope="passage", **textcat):
    fix_random_seed(0)
    nlp = spacy.blank("en")
    nlp.add_pipe("numeral_finder")
    nlp.add_pipe("numeral_formatter", config={"format": format, "scope": scope})
    nlp.add_pipe("numeral_textcat", config={"model": model, **textcat})
    return nlp


def overfit(nlp, corpus, count, steps=80):
    examples = list(Corpus(corpus, "train")(nlp))[:count]
    nlp.initialize(lambda: examples)
    optimizer = Adam(0.003, use_averages=False)
    for _ in range(steps):
        nlp.update(examples, sgd=optimizer, annotates=nlp.pipe_names[:-1])
    return nlp.evaluate(examples)


@pytest.fixture(scope="module")
def trained(root, tiny_model):
    nlp = build_pipeline(tiny_model)
    return nlp, overfit(nlp, root / "corpus/finnum3", 6)


@pytest.fixture
def trained_copy(trained):
    """For tests that change the weights."""
    nlp = build_pipeline({"@architectures": "finnum.Transformer.v1", "name": "unused"})
    return nlp.from_bytes(trained[0].to_bytes())


def get_claim_scores(nlp, text=TEXT):
    return [claim.claim_score for claim in nlp(text)._.numeral_claims]


def test_overfits_saves_and_reloads(trained, tmp_path):
    nlp, result = trained
    assert result["claim_macro_f"] == result["category_macro_f"] == result["subject_f"] == 1
    nlp.to_disk(tmp_path)
    assert spacy.load(tmp_path)(TEXT)._.numeral_claims == nlp(TEXT)._.numeral_claims


def test_numeral_scope_without_a_category_head(root, tiny_model):
    nlp = build_pipeline(tiny_model, "digit", "numeral", joint=False)
    result = overfit(nlp, root / "corpus/finnum3", 3)
    assert (result["claim_macro_f"], result["category_macro_f"]) == (1, None)
    assert {claim.category for claim in nlp(TEXT)._.numeral_claims} == {None}


@pytest.mark.parametrize(("quantize", "tolerance"), [(False, 1e-4), (True, 0.05)])
def test_export_matches_torch(trained, tmp_path, quantize, tolerance):
    export_pipeline([trained[0]], tmp_path, quantize)
    exported = spacy.load(tmp_path)
    for text in ("5", TEXT, TEXT * 4):
        assert get_claim_scores(exported, text) == pytest.approx(
            get_claim_scores(trained[0], text), abs=tolerance
        )
    assert exported(TEXT)._.numeral_claims[0].subject == "net sales"
    assert b"site-packages" not in (tmp_path / "numeral_textcat/model").read_bytes()


def test_balancing_favours_rare_categories_and_leaves_claims(trained, trained_copy, root):
    nlp = trained_copy
    balance_categories(nlp, Corpus(root / "corpus/finnum3", "train"), 20)
    assert {claim.category for claim in nlp(TEXT)._.numeral_claims} <= {"time", "ranking"}
    assert get_claim_scores(nlp) == get_claim_scores(trained[0])


def test_worker_processes_after_torch_has_run(trained):
    nlp, _ = trained
    expected = get_claim_scores(nlp)
    for doc in nlp.pipe([TEXT] * 4, n_process=2, batch_size=1):
        assert [c.claim_score for c in doc._.numeral_claims] == pytest.approx(expected, abs=1e-5)


def test_the_scorer_counts_original_records(trained):
    nlp, _ = trained
    doc = nlp("About 1/3 at www.example.com/7")
    for entry in doc.spans["numerals"][0]._.numeral_data:
        entry["in_claim"] = True
    records = [Gold(start, start + 1, {"claim": [0, 1]}) for start in (6, 8, 29)]
    reference = make_reference(nlp, doc.text, records)
    result = nlp.get_pipe("numeral_textcat").score([Example(doc, reference)])
    assert result["numerals_found"] == result["claim_micro_f"] == pytest.approx(2 / 3)
    assert result["claim_macro_f"] == pytest.approx(0.4)


def test_unlabelled_numerals_give_no_gradient(trained):
    nlp, _ = trained
    doc = nlp(TEXT, disable=["numeral_textcat"])
    reference = make_reference(nlp, TEXT, [Gold(42, 45, {"claim": [1, 0]})])
    textcat = nlp.get_pipe("numeral_textcat")
    (encoded,) = textcat.encode_docs(textcat.model, [doc])
    (output,) = textcat.model.predict([encoded.window])
    _, (gradient,) = textcat.get_loss([Example(doc, reference)], [(encoded, output)])
    assert np.argwhere(gradient.logits).tolist() == [[0, 0], [0, 1]]


def test_a_batch_of_several_runs_is_unscaled_once(trained_copy, root, monkeypatch):
    """On a GPU, a second unscaling would all but erase the first run's gradients."""
    nlp = trained_copy
    backend = get_backend(nlp.get_pipe("numeral_textcat").model)
    calls = []
    backend.network.register_forward_hook(lambda *unused: calls.append("run"))
    monkeypatch.setattr(backend._grad_scaler, "unscale", lambda gradients: calls.append("unscale"))
    examples = list(Corpus(root / "corpus/finnum3", "train")(nlp))
    nlp.update(examples, annotates=nlp.pipe_names[:-1])
    assert calls.count("run") > 1
    assert calls.count("unscale") == 1


def test_padding_changes_no_score_in_bf16(trained):
    network = get_backend(trained[0].get_pipe("numeral_textcat").model).network.eval()
    ids, reads = torch.arange(5, 45)[None], torch.tensor([[0, 2, 2]])
    with torch.no_grad(), torch.autocast("cpu", torch.bfloat16):
        alone, _ = network(ids[:, :4], reads)
        padded, _ = network(ids, reads, ids < 9)
        unmasked, _ = network(ids, reads, ids > 0)
    assert (padded - alone).abs().max() < (unmasked - alone).abs().max() / 5


@pytest.mark.parametrize("head", ["linear", "bilstm", "cnn"])
def test_the_attacher_overfits_with_class_weights(root, tiny_model, head):
    fix_random_seed(0)
    nlp = spacy.blank("en")
    nlp.add_pipe("numeral_finder")
    model = {**tiny_model, "head": head}
    nlp.add_pipe("numeral_attacher", config={"model": model, "class_weights": True})
    result = overfit(nlp, root / "corpus/finnum2", 8)
    assert result["attachment_macro_f"] == result["correct_single_cashtag_not_attached"] == 1
    tweet = "$ACME up 5 and $ZETA down 3"
    alone, (padded, _) = nlp(tweet), nlp.pipe([tweet, f"{tweet} {'sales ' * 30}"])
    assert [pair.score for pair in padded._.numeral_attachments] == pytest.approx(
        [pair.score for pair in alone._.numeral_attachments], abs=1e-5
    )


def test_class_weights_favour_the_rare_label(root):
    def get_first_score(class_weights):
        nlp = build_pipeline({"@architectures": "finnum.Majority.v1"}, class_weights=class_weights)
        nlp.initialize(lambda: Corpus(root / "corpus/finnum3", "train")(nlp))
        return get_claim_scores(nlp)[0]

    assert get_first_score(False) < 0.45
    assert get_first_score(True) == pytest.approx(0.5, abs=0.01)


def test_calibration_reduces_the_error_of_an_overfitted_model(trained_copy, root):
    nlp = trained_copy
    held_out = Corpus(root / "corpus/finnum3", "held-out", fold=5)
    before = nlp.evaluate(held_out(nlp))
    assert fit_temperature(nlp, held_out(nlp)) > 1
    after = nlp.evaluate(held_out(nlp))
    assert after["claim_macro_f"] == before["claim_macro_f"]
    assert after["claim_calibration_error"] < before["claim_calibration_error"]


def test_t5_scores_are_those_of_generating_each_label(root, tiny_t5, tmp_path):
    model = {"@architectures": "finnum.Transformer.v1", "name": tiny_t5, "mixed_precision": False}
    nlp = build_pipeline(model, "digit", "numeral")
    # A random one-layer T5 takes about 300 steps to learn which numeral is the target.
    result = overfit(nlp, root / "corpus/finnum3", 1, steps=500)
    assert result["claim_macro_f"] == result["category_macro_f"] == 1

    textcat = nlp.get_pipe("numeral_textcat")
    backend = get_backend(textcat.model)
    window = next(
        textcat.encode_docs(textcat.model, [nlp(TEXT, disable=["numeral_textcat"])])
    ).window
    logits = textcat.model.predict([window])[0].logits[0]
    encode = backend._hfmodel.tokenizer.encode
    for column, task, label in [(1, "claim", "in claim"), (7, "category", "product number")]:
        ids = encode(f"{task} classification :", add_special_tokens=False) + window.ids
        loss = backend.network.encoder.eval()(
            torch.tensor([ids]), labels=torch.tensor([encode(label)])
        ).loss
        assert logits[column] == pytest.approx(-loss.item() * len(encode(label)), abs=1e-3)

    export_pipeline([nlp], tmp_path, quantize=False)
    assert get_claim_scores(spacy.load(tmp_path)) == pytest.approx(get_claim_scores(nlp), abs=1e-3)
    with pytest.raises(ValueError, match='scope = "numeral"'):
        overfit(build_pipeline(model), root / "corpus/finnum3", 2)


def test_an_ensemble_averages_and_exports(trained, root, tmp_path):
    svm = build_pipeline({"@architectures": "finnum.Svm.v1"})
    assert overfit(svm, root / "corpus/finnum3", 60, steps=1)["claim_macro_f"] > 0.9
    expected = np.mean([get_claim_scores(trained[0]), get_claim_scores(svm)], axis=0)
    build_ensemble_pipeline([trained[0], svm], vote=False).to_disk(tmp_path / "joined")
    joined = spacy.load(tmp_path / "joined")
    assert get_claim_scores(joined) == pytest.approx(expected, abs=1e-5)
    export_pipeline([joined], tmp_path / "exported", quantize=False)
    assert get_claim_scores(spacy.load(tmp_path / "exported")) == pytest.approx(expected, abs=1e-4)
    with pytest.raises(InputError, match="share their heads, format and scope"):
        build_ensemble_pipeline(
            [svm, build_pipeline({"@architectures": "finnum.Svm.v1"}, "digit")], vote=False
        )


def test_a_tied_vote_goes_to_the_majority_label():
    predictions = [
        Prediction({"claim": [0.49, 0.51]}, None),
        Prediction({"claim": [0.99, 0.01]}, None),
    ]
    assert count_votes(predictions, {"claim": [9, 1]})["claim"][1] < 0.5
    assert count_votes(predictions, {"claim": [1, 9]})["claim"][1] > 0.5
    assert count_votes([predictions[0], *predictions], {"claim": [9, 1]})["claim"][1] > 0.5


def test_loading_never_unpickles(trained, tmp_path, monkeypatch):
    trained[0].to_disk(tmp_path)
    for name in ("pickle.load", "pickle.loads", "pickle.Unpickler", "torch.load"):
        monkeypatch.setattr(name, lambda *a, **k: pytest.fail("unpickled"))
    assert get_claim_scores(spacy.load(tmp_path))
    assert get_claim_scores(spacy.load("en_finnum_claim"))

    backend = get_backend(spacy.load(tmp_path).get_pipe("numeral_textcat").model)
    torch.save(backend.network.state_dict(), pickled := io.BytesIO())
    stored = {**srsly.msgpack_loads(backend.to_bytes()), "state": pickled.getvalue()}
    with pytest.raises(ValueError, match="not in safetensors format"):
        backend.from_bytes(srsly.msgpack_dumps(stored))
