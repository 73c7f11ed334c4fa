import dataclasses
import json
import pickle
from decimal import Decimal

import pytest
import spacy
from spacy import displacy
from spacy.tokens import Doc, DocBin

TEXT = "FY2019 revenue was $3bn. Next year we expect free cash flow of $1.2 to $1.4 billion."
TWEET = "$ACME up 6% to $42\n\nmuch better than $ZETA"


def get_records(doc):
    return doc._.numeral_claims, doc._.numeral_attachments, doc._.guidance


def test_claims(nlp):
    doc = nlp(TEXT)
    claims = doc._.numeral_claims
    assert doc.text == TEXT
    assert [(c.text, c.value, c.category, c.in_claim) for c in claims] == [
        ("2019", None, "date", False),
        ("3bn", Decimal("3e9"), "money", False),
        ("1.2", Decimal("1.2e9"), "money", True),
        ("1.4 billion", Decimal("1.4e9"), "money", True),
    ]
    assert claims[-1].subject == "free cash flow"
    for spans in (doc.spans["numerals"], doc.ents):
        assert [(s.start_char, s.end_char, s.label_) for s in spans] == [
            (c.start_char, c.end_char, c.category) for c in claims
        ]
    with pytest.raises(dataclasses.FrozenInstanceError):
        claims[0].value = 1


@pytest.mark.parametrize("text", ["", " \n", "No figures here.", "$ACME only"])
def test_text_without_numerals(nlp, text):
    assert get_records(nlp(text)) == ([], [], [])


@pytest.mark.parametrize("n_process", [1, 2])
def test_a_result_does_not_depend_on_its_batch(nlp, call, n_process):
    texts = [TEXT, call, "", TWEET, "Up 5%."]
    alone = [get_records(nlp(text)) for text in texts]
    assert [get_records(doc) for doc in nlp.pipe(texts, n_process=n_process, batch_size=3)] == alone


def test_the_pipeline_pickles_as_spawned_workers_need(nlp):
    assert get_records(pickle.loads(pickle.dumps(nlp))(TEXT)) == get_records(nlp(TEXT))


def test_every_numeral_of_a_long_line_is_classified(nlp):
    claims = nlp("sales rose 5% and " * 600)._.numeral_claims
    assert len(claims) == 600
    assert all(claim.claim_score is not None for claim in claims)


@pytest.mark.parametrize("text", [TEXT, TWEET])
def test_serialising_keeps_everything(nlp, text):
    doc = nlp(text)
    stored = DocBin(docs=[doc], store_user_data=True).to_bytes()
    (from_bin,) = DocBin().from_bytes(stored).get_docs(spacy.blank("en").vocab)
    from_json = Doc(nlp.vocab).from_json(json.loads(json.dumps(doc.to_json(["numeral_data"]))))
    assert get_records(from_bin) == get_records(from_json) == get_records(doc)


def test_a_doc_saved_without_its_data_says_so(nlp):
    (doc,) = DocBin(docs=[nlp(TEXT)]).get_docs(nlp.vocab)
    with pytest.raises(ValueError, match="store_user_data=True"):
        get_records(doc)


def test_joined_docs_keep_their_offsets(nlp):
    doc = Doc.from_docs([nlp(TEXT), nlp(TEXT)])
    assert [c.text for c in doc._.numeral_claims] == ["2019", "3bn", "1.2", "1.4 billion"] * 2
    assert [doc.text[r.start_char : r.end_char] for r in doc._.guidance] == [
        "$1.2 to $1.4 billion"
    ] * 2


def test_displacy(nlp):
    assert displacy.render(nlp(TEXT), style="ent").count("money") == 3
    assert "money" in displacy.render(nlp(TEXT), style="span", options={"spans_key": "numerals"})


def test_threshold_at_load_time():
    low_threshold_nlp = spacy.load(
        "en_finnum_claim", config={"components.numeral_textcat.threshold": 0.0}
    )
    assert all(claim.in_claim for claim in low_threshold_nlp(TEXT)._.numeral_claims)
    with pytest.raises(ValueError, match=r"threshold=50.* from 0 to 1"):
        spacy.load("en_finnum_claim", config={"components.numeral_textcat.threshold": 50})


def test_components_in_another_pipeline(nlp):
    host = spacy.blank("en")
    host.add_pipe("entity_ruler").add_patterns([{"label": "DATE", "pattern": "FY2019"}])
    tokens = [token.text for token in host(TEXT)]
    for name in nlp.pipe_names:
        host.add_pipe(name, source=nlp)
    doc = host(TEXT)
    assert [token.text for token in doc] == tokens
    assert [entity.label_ for entity in doc.ents] == ["DATE", "money", "money", "money"]
    assert get_records(doc) == get_records(nlp(TEXT))
    assert [c.text for c in host("3Q18 rose 5%-7%")._.numeral_claims] == ["3", "18", "5", "7"]


def test_attachments(nlp):
    tweet = "🚀 $acme &amp; $BRK.B https://x.example/77 up 6%, $ACME to $600"
    pairs = nlp(tweet)._.numeral_attachments
    assert [(tweet[p.start_char : p.end_char], p.cashtag) for p in pairs] == [
        ("6", "$ACME"),
        ("6", "$BRK.B"),
        ("600", "$ACME"),
        ("600", "$BRK.B"),
    ]
    assert nlp("$ACME up 6% today")._.numeral_attachments[0].attached


def test_a_watch_list_costs_one_pass_and_no_cashtag_none(nlp):
    attacher = nlp.get_pipe("numeral_attacher")
    watch_list = " ".join(
        [*(f"$A{c}" for c in "ABCDEFGHIJKLMNOPQRST"), *(f"at {n}" for n in range(10))]
    )
    assert len(nlp(watch_list)._.numeral_attachments) == 200
    assert len(list(attacher.encode_docs(attacher.model, [nlp(watch_list)]))) == 1
    assert list(attacher.encode_docs(attacher.model, [nlp(TEXT)])) == []


@pytest.mark.parametrize(
    "tweet",
    [
        "$ACME up 5% and $ZETA down 3%",
        "Bought $ACME at 5, sold $ZETA at 3",
        "$ACME target 5\n$ZETA target 3",
    ],
)
def test_each_clause_keeps_its_own_numeral(nlp, tweet):
    attached = [(p.text, p.cashtag) for p in nlp(tweet)._.numeral_attachments if p.attached]
    assert attached == [("5", "$ACME"), ("3", "$ZETA")]
