"""Behaviour that spaCy users expect of a pipeline package."""

import json
import re

import pytest
import spacy
from hypothesis import given
from hypothesis import strategies as st
from spacy import displacy
from spacy.tokens import Doc, DocBin
from spacy.training import Example

import finnum

SENTENCES = [
    "Revenue rose 7% to $410 million.",
    "We expect free cash flow of $1.2 to $1.4 billion.",
    "$ACME is up 6%.",
]
TEXT = " ".join(SENTENCES)


def get_records(doclike):
    return doclike._.numeral_claims, doclike._.numeral_attachments, doclike._.guidance


def get_texts(doc, records):
    return [doc.text[record.start_char : record.end_char] for record in records]


def copy_through_json(doc):
    return Doc(doc.vocab).from_json(json.loads(json.dumps(doc.to_json(["numeral_data"]))))


def copy_through_docbin(doc):
    data = DocBin(docs=[doc], store_user_data=True).to_bytes()
    return next(DocBin().from_bytes(data).get_docs(spacy.Vocab()))


def test_spans_have_the_records_that_lie_within_them(nlp):
    doc = nlp(TEXT)
    assert [sentence.text for sentence in doc.sents] == SENTENCES
    by_sentence = [get_records(sentence) for sentence in doc.sents]
    assert [len(claims) for claims, _, _ in by_sentence] == [2, 2, 1]
    assert [len(rows) for _, _, rows in by_sentence] == [0, 1, 0]
    for index, records in enumerate(get_records(doc)):
        assert [record for parts in by_sentence for record in parts[index]] == records
    half_of_range = doc.char_span(TEXT.index("$1.2"), TEXT.index(" billion"))
    assert [claim.text for claim in half_of_range._.numeral_claims] == ["1.2"]
    assert half_of_range._.guidance == []


def test_existing_sentence_boundaries_are_kept(nlp):
    doc = nlp(Doc(nlp.vocab, ["Up", "5", "%", "today"], sent_starts=[True, False, False, True]))
    assert [len(sentence) for sentence in doc.sents] == [3, 1]


def test_as_doc_has_only_its_own_records_at_new_offsets(nlp):
    first, second, third = (sentence.as_doc(copy_user_data=True) for sentence in nlp(TEXT).sents)
    assert get_texts(second, second._.numeral_claims) == ["1.2", "1.4 billion"]
    assert get_texts(second, second._.guidance) == ["$1.2 to $1.4 billion"]
    joined = Doc.from_docs([third, first])
    assert get_texts(joined, joined._.numeral_claims) == ["6", "7", "410 million"]
    assert joined._.guidance == []


@pytest.mark.parametrize("copy", [lambda doc: doc, copy_through_json, copy_through_docbin])
@pytest.mark.parametrize("text", [TEXT, "No figures here.", ""])
def test_only_a_disabled_component_gives_none(nlp, text, copy):
    assert get_records(copy(nlp(text))) == get_records(nlp(text))
    assert None not in get_records(nlp(text))
    doc = copy(nlp(text, disable=["numeral_attacher", "guidance_extractor"]))
    assert get_records(doc) == (nlp(text)._.numeral_claims, None, None)
    assert get_records(copy(nlp.make_doc(text))) == (None, None, None)


def test_without_the_classifier_there_are_values_but_no_guidance(nlp):
    doc = nlp(SENTENCES[1], disable=["numeral_formatter", "numeral_textcat"])
    assert [(c.value, c.in_claim) for c in doc._.numeral_claims] == [(1.2e9, None), (1.4e9, None)]
    assert doc._.guidance is None


def test_annotation_settings(nlp):
    config = {
        "components.numeral_finder.spans_key": "figures",
        "components.numeral_finder.set_sents": False,
        "components.numeral_textcat.set_ents": False,
    }
    custom_nlp = spacy.load("en_finnum_claim", config=config)
    doc = custom_nlp(TEXT)
    assert (doc.ents, doc.has_annotation("SENT_START"), "numerals" in doc.spans) == (
        (),
        False,
        False,
    )
    assert [span.label_ for span in doc.spans["figures"]] == [e.label_ for e in nlp(TEXT).ents]
    assert get_records(copy_through_json(doc)) == get_records(nlp(TEXT))
    assert custom_nlp.evaluate([Example(custom_nlp.make_doc(TEXT), doc)])["category_macro_f"] == 1


def test_to_dict_gives_json_types(nlp):
    doc = nlp("$ACME: we expect EPS of $1.10 to $2.")
    types = (finnum.NumeralClaim, finnum.NumeralAttachment, finnum.Guidance)
    for (record, *_), record_type in zip(get_records(doc), types, strict=True):
        assert isinstance(record, record_type)
        assert json.loads(json.dumps(record.to_dict())) == record.to_dict()
    row = doc._.guidance[0].to_dict()
    assert (repr(row["low"]), repr(row["high"])) == ("1.1", "2")


def test_output_is_gold_data_for_every_head_without_user_data(nlp):
    (reference,) = DocBin(docs=[nlp(TEXT)]).get_docs(nlp.vocab)
    scores = nlp.evaluate([Example(nlp.make_doc(TEXT), reference)])
    names = ("claim_macro_f", "category_macro_f", "subject_f", "attachment_macro_f")
    assert [scores[name] for name in names] == [1, 1, 1, 1]
    assert all(0.75 < nlp.meta["performance"][name] < 1 for name in names)


def test_displacy_colours_claims_and_facts_differently(nlp):
    markup = displacy.render(nlp(TEXT), style="span", options={"spans_key": "numeral_claims"})
    colors = re.findall(r"background: (#\w+)[^>]*>\s*(\w+_claim)", markup)
    assert len(set(colors)) == len(dict(colors)) == 2


def test_a_docs_document_survives_serialization(nlp, call):
    document = finnum.parse_text(call, source="call")
    doc = nlp(finnum.make_doc(nlp, document))
    assert doc._.document == copy_through_docbin(doc)._.document == document
    assert {row.source for row in doc._.guidance} == {"call"}


def test_the_single_token_tokenizer_gives_the_same_records(nlp):
    config = {"nlp.tokenizer.@tokenizers": "finnum.SingleToken.v1"}
    doc = spacy.load("en_finnum_claim", config=config, exclude=["tokenizer"])(TEXT)
    assert (len(doc), get_records(doc)) == (1, get_records(nlp(TEXT)))


FRAGMENTS = ["We expect sales of ", "$5 million", "7%", "$ACME", "Q3", "Operator: ", "Page 1"]
SEPARATORS = [" ", ". ", "\n", "\n\n", "\f", "\u00ad", "\u00a0", "\ufb01", " | ", "-"]


@given(st.lists(st.sampled_from(FRAGMENTS + SEPARATORS) | st.text(max_size=3), max_size=12))
def test_any_text_gives_rows_that_point_into_it(nlp, pieces):
    text = "Sales rose 42%. " + "".join(pieces)
    doc = nlp(finnum.make_doc(nlp, finnum.parse_text(text)))
    rows = finnum.get_rows(doc, "numerals")
    assert text[rows[0]["start_char"] : rows[0]["end_char"]] == "42"
    assert all(0 <= row["start_char"] < row["end_char"] <= len(text) for row in rows)
    assert sum(len(sentence._.numeral_claims) for sentence in doc.sents) <= len(rows)
    assert get_records(copy_through_docbin(doc)) == get_records(doc)


def test_a_prefetched_batch_that_fails_goes_to_the_error_handler(nlp):
    config = {"components.numeral_textcat.model.threads": 2}
    textcat = spacy.load("en_finnum_claim", config=config).get_pipe("numeral_textcat")
    failed = []
    textcat.set_error_handler(lambda name, component, docs, error: failed.extend(docs))
    first, last = (nlp(text, disable=nlp.pipe_names[2:]) for text in SENTENCES[:2])
    without_views = nlp.make_doc(SENTENCES[2])
    assert list(textcat.pipe([first, without_views, last], batch_size=1)) == [first, last]
    assert failed == [without_views]
    assert [claim.in_claim for claim in last._.numeral_claims] == [True, True]
