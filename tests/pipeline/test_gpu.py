"""These run only where torch sees a CUDA GPU and cupy is installed."""

import pytest
import spacy
import torch
from spacy.util import load_config, load_model_from_config
from thinc.api import Adam, fix_random_seed
from thinc.compat import has_cupy_gpu, has_torch_cuda_gpu

from finnum.models.types import get_backend
from finnum.pipeline.classifier import get_classifier
from finnum.training.corpus import Corpus
from finnum.training.packaging import export_pipeline

pytestmark = pytest.mark.skipif(not (has_cupy_gpu and has_torch_cuda_gpu), reason="needs a GPU")

TEXT = "$ACME: for the full year we expect net sales of $3.2 billion to $3.3 billion."
CORPORA = {"claims": "corpus/finnum3", "attachment": "corpus/finnum2"}


@pytest.fixture(autouse=True)
def require_gpu():
    spacy.require_gpu()
    yield
    spacy.require_cpu()


def initialize_pipeline(root, task, count, **variables):
    fix_random_seed(0)
    overrides = {f"vars.{name}": value for name, value in variables.items()}
    nlp = load_model_from_config(
        load_config(root / f"configs/{task}.cfg", overrides), auto_fill=True
    )
    examples = list(Corpus(root / CORPORA[task], "train")(nlp))[:count]
    get_classifier(nlp).initialize(lambda: examples)
    return nlp, examples


def get_scores(nlp):
    doc = nlp(TEXT)
    if "numeral_textcat" in nlp.pipe_names:
        return [claim.claim_score for claim in doc._.numeral_claims]
    return [pair.score for pair in doc._.numeral_attachments]


@pytest.mark.parametrize(
    ("task", "head"),
    [
        ("claims", "linear"),
        ("attachment", "linear"),
        ("attachment", "bilstm"),
        ("attachment", "cnn"),
    ],
)
def test_a_model_trained_on_the_gpu_matches_on_the_cpu(root, tiny_encoder, tmp_path, task, head):
    nlp, examples = initialize_pipeline(
        root, task, 6, encoder=tiny_encoder, head=head, head_rate_factor=1.0
    )
    assert get_backend(get_classifier(nlp).model).device.type == "cuda"
    optimizer = Adam(0.003, use_averages=False)
    for _ in range(100):
        nlp.update(examples, sgd=optimizer, annotates=nlp.pipe_names[:-1])
    result = nlp.evaluate(examples)
    assert result["claim_macro_f" if task == "claims" else "attachment_macro_f"] == 1
    on_gpu = get_scores(nlp)
    nlp.to_disk(tmp_path)
    spacy.require_cpu()
    assert get_scores(spacy.load(tmp_path)) == pytest.approx(on_gpu, abs=0.01)
    export_pipeline([spacy.load(tmp_path)], tmp_path / "exported", quantize=False)
    assert get_scores(spacy.load(tmp_path / "exported")) == pytest.approx(on_gpu, abs=0.01)


@pytest.mark.parametrize("encoder", ["tiny_encoder", "tiny_t5"])
def test_mixed_precision_keeps_the_gradient_of_every_run(root, request, monkeypatch, encoder):
    monkeypatch.setattr("finnum.models.encoder._TOKENS_PER_RUN", 512)
    directory = request.getfixturevalue(encoder)

    def compute_gradient(mixed):
        nlp, examples = initialize_pipeline(
            root, "claims", 16, encoder=directory, scope="numeral", mixed_precision=mixed
        )
        nlp.update(examples, sgd=False, annotates=nlp.pipe_names[:-1])
        weights = get_backend(get_classifier(nlp).model).network.parameters()
        return torch.cat([weight.grad.flatten() for weight in weights if weight.grad is not None])

    exact = compute_gradient(False)
    assert (compute_gradient(True) - exact).norm() < 0.05 * exact.norm()


def test_the_shipped_pipeline_is_unchanged_when_spacy_uses_the_gpu():
    on_gpu = spacy.load("en_finnum_claim")(TEXT)
    spacy.require_cpu()
    on_cpu = spacy.load("en_finnum_claim")(TEXT)
    assert on_gpu._.numeral_claims == on_cpu._.numeral_claims != []
    assert on_gpu._.numeral_attachments == on_cpu._.numeral_attachments != []
