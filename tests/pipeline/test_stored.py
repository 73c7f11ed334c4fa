"""What an earlier release stored must open whole. Add files to `stored/`; never regenerate one."""

import json
import shutil
from decimal import Decimal
from pathlib import Path

import pytest
import spacy
from spacy.tokens import Doc, DocBin

STORED = Path(__file__).with_name("stored")


def test_docs_from_release_0_1():
    call, tweet = DocBin().from_disk(STORED / "0.1.0.spacy").get_docs(spacy.blank("en").vocab)
    assert [(c.text, c.value, c.unit, c.in_claim, c.category) for c in call._.numeral_claims] == [
        ("1.2", Decimal("1.2e9"), "USD", True, "money"),
        ("1.4 billion", Decimal("1.4e9"), "USD", True, "money"),
    ]
    assert [(r.subject, r.metric, r.period, r.low, r.high) for r in call._.guidance] == [
        ("free cash flow", "free_cash_flow", "FY", Decimal("1.2e9"), Decimal("1.4e9"))
    ]
    assert [(p.text, p.cashtag, p.attached) for p in tweet._.numeral_attachments] == [
        ("6", "$ACME", True)
    ]


def read_docs_from_release_0_2(nlp, suffix):
    path = STORED / f"0.2.0{suffix}"
    if suffix == ".json":
        return [Doc(nlp.vocab).from_json(data) for data in json.loads(path.read_bytes())]
    return list(DocBin().from_disk(path).get_docs(nlp.vocab))


@pytest.mark.parametrize("suffix", [".spacy", ".json"])
def test_docs_from_release_0_2(nlp, suffix):
    call, tweet, *others = read_docs_from_release_0_2(nlp, suffix)
    assert [(c.text, c.value, c.in_claim, c.subject) for c in call._.numeral_claims] == [
        ("7", 7, False, "Revenue"),
        ("1.2", Decimal("1.2e9"), True, "free cash flow"),
        ("1.4 billion", Decimal("1.4e9"), True, "free cash flow"),
    ]
    assert [(r.metric, r.period, r.low, r.high) for r in call[4:]._.guidance] == [
        ("free_cash_flow", "FY", Decimal("1.2e9"), Decimal("1.4e9"))
    ]
    assert [(p.text, p.cashtag, p.attached) for p in tweet._.numeral_attachments] == [
        ("6", "$ACME", True)
    ]
    assert tweet._.guidance == call._.numeral_attachments == []
    assert all(doc._.numeral_claims == doc._.guidance == [] for doc in others)


def test_pipeline_from_release_0_2(tmp_path):
    """An ensemble of a torch model, its ONNX export and a majority baseline."""
    shutil.unpack_archive(STORED / "0.2.0-pipeline.zip", tmp_path)
    text = "Revenue rose 7%. For the full year, we expect free cash flow of $1.2 to $1.4 billion."
    claims = spacy.load(tmp_path)(text)._.numeral_claims
    assert [c.claim_score for c in claims] == pytest.approx([0.70198, 0.41501, 0.19842], abs=1e-4)
    assert [c.category for c in claims] == ["money", "change", "money"]
