import json

import pytest
import spacy
from hypothesis import given
from hypothesis import strategies as st
from spacy.cli.evaluate import evaluate
from spacy.cli.train import train
from spacy.tokens import DocBin, Span

from finnum.errors import FormatError
from finnum.pipeline.gold import Gold, read_gold
from finnum.training.corpus import Corpus
from finnum.training.docbin import make_reference

BLANK = spacy.blank("en")


@st.composite
def annotated_texts(draw):
    text = draw(st.text("a1/$. \n", min_size=1, max_size=30).filter(str.strip))
    starts = [index for index, character in enumerate(text) if not character.isspace()]
    span = st.sampled_from(starts).map(lambda start: (start, start + 1))
    probability = st.sampled_from([0.0, 0.25, 1.0])
    records = [
        Gold(*offsets, {"claim": [1 - (p := draw(probability)), p]}, draw(subjects))
        for offsets in sorted(draw(st.sets(span, min_size=1)))
        for subjects in [st.none() | st.just(()) | span]
    ]
    return text, records


@given(annotated_texts())
def test_records_round_trip_through_span_groups(annotated):
    text, records = annotated
    data = DocBin(docs=[make_reference(BLANK, text, records)]).to_bytes()
    (doc,) = DocBin().from_bytes(data).get_docs(spacy.Vocab())
    assert (doc.text, read_gold(doc)) == (text, records)


@pytest.mark.parametrize("task", ["finnum3", "finnum2"])
def test_a_converted_corpus_has_the_same_records(finnum, root, tmp_path, task):
    def read_sorted(path, part):
        texts = Corpus(path, part).read_texts()
        return [(text, sorted(records, key=lambda record: record.start)) for text, records in texts]

    assert finnum("convert", root / "corpus" / task, "--out", tmp_path)[0] == 0
    for part in ("train", "dev"):
        assert read_sorted(tmp_path, part) == read_sorted(root / "corpus" / task, part)
    assert "is also an input directory" in finnum("convert", tmp_path, "--out", tmp_path)[2]


def test_spacy_train_and_evaluate_read_docbin_files(finnum, root, tiny_encoder, tmp_path):
    finnum("convert", root / "corpus/finnum3", "--out", tmp_path)
    dev_path = tmp_path / "dev.spacy"
    overrides = {"paths.corpus": "unused", "vars.encoder": tiny_encoder, "vars.epochs": 1}
    overrides |= {"paths.train": str(tmp_path / "train.spacy"), "paths.dev": str(dev_path)}
    train(root / "configs/claims.cfg", tmp_path, overrides=overrides)
    model = tmp_path / "model-last"
    scores = evaluate(str(model), dev_path, spans_key="numeral_claims")
    f_scores = [score["f"] for score in scores["spans_numeral_claims_per_type"].values()]
    performance = json.loads((model / "meta.json").read_bytes())["performance"]
    assert sum(f_scores) / 2 == pytest.approx(performance["claim_macro_f"])


@pytest.mark.parametrize(
    ("spans_key", "label", "message"),
    [
        ("numeral_claims", "CLAIM", r"Doc 0: The span '5' .* 'CLAIM', which is not one of out_of"),
        ("sc", "in_claim", "No Doc has labels"),
    ],
)
def test_invalid_annotations_are_named(tmp_path, spans_key, label, message):
    doc = BLANK("Up 5%")
    doc.spans[spans_key] = [Span(doc, 1, 2, label)]
    DocBin(docs=[doc]).to_disk(tmp_path / "train.spacy")
    with pytest.raises(FormatError, match=rf"train\.spacy: {message}"):
        Corpus(tmp_path, "train").read_texts()


def test_a_corrupt_docbin_is_named(tmp_path):
    (tmp_path / "train.spacy").write_bytes(b"not a DocBin")
    with pytest.raises(FormatError, match=r"train\.spacy: The file cannot be read as a DocBin"):
        Corpus(tmp_path, "train").read_texts()
