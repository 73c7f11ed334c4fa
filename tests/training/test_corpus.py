import json

import numpy as np
import pytest

from finnum.errors import InputError
from finnum.training import pseudo_labeling
from finnum.training.corpus import Corpus
from finnum.training.records import read_records

RECORD = {
    "paragraph": "Sales fell. Sales rose 5%.",
    "target_num": "5",
    "offset_start": 23,
    "offset_end": 24,
    "claim": 0,
    "category": "relative",
}
PAIR = {
    "tweet": "$MU, up 5",
    "target_num": "5",
    "offset": 8,
    "target_cashtag": "MU,",
    "relation": 1,
}


def write_and_read(tmp_path, records, encoding="utf-8"):
    path = tmp_path / "train.json"
    path.write_text(json.dumps(records), encoding)
    return [record for _, record in read_records(path)]


@pytest.mark.parametrize(
    ("record", "cause"),
    [
        ({**RECORD, "offset_start": 22}, "offsets 22:24 give ' 5', not '5'"),
        ({**RECORD, "offset_start": "23"}, "must be integers"),
        ({**RECORD, "category": "percent"}, "category='percent' is not one of"),
        ({**RECORD, "claim": 2}, "claim=2 is not one of"),
        ({**RECORD, "subject": "profit"}, "'profit' is not in the paragraph"),
        ({k: v for k, v in RECORD.items() if k != "claim"}, "'claim' is missing"),
        ({**PAIR, "target_cashtag": "AMD"}, "'AMD' is not in the tweet"),
        ("text", "Expected a JSON object"),
    ],
)
def test_a_bad_record_is_named(tmp_path, record, cause):
    with pytest.raises(InputError, match=rf"train\.json: record 1: .*{cause}"):
        write_and_read(tmp_path, [RECORD, record])


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_other_encodings(tmp_path, encoding):
    assert write_and_read(tmp_path, [RECORD], encoding) == write_and_read(tmp_path, [RECORD])


def test_a_subject_is_its_nearest_mention(tmp_path):
    assert write_and_read(tmp_path, [{**RECORD, "subject": "Sales"}])[0].subject == (12, 17)


def test_stray_punctuation_in_a_cashtag(tmp_path):
    assert [
        r.cashtag for r in write_and_read(tmp_path, [PAIR, {**PAIR, "target_cashtag": ""}])
    ] == [
        "$MU",
        None,
    ]


def test_folds_are_consecutive_and_cover_the_training_file(root):
    def get_texts(part, fold):
        return [text for text, _ in Corpus(root / "corpus/finnum3", part, fold=fold).read_texts()]

    assert [text for fold in range(1, 6) for text in get_texts("held-out", fold)] == get_texts(
        "train", 0
    )
    assert set(get_texts("train", 2)) == set(get_texts("train", 0)) - set(get_texts("held-out", 2))


def test_every_fold_of_tweets_sorted_by_label_has_both_labels(tmp_path):
    write_and_read(
        tmp_path,
        [{**PAIR, "tweet": f"$MU, up 5 {'!' * i}", "relation": i // 10} for i in range(20)],
    )
    for fold in range(1, 6):
        held_out = Corpus(tmp_path, "held-out", fold=fold).read_texts()
        assert [records[0].labels["relation"][1] for _, records in held_out] == [0, 0, 1, 1]


def test_a_directory_without_training_files(tmp_path):
    with pytest.raises(InputError, match="file has 'train' in its name"):
        Corpus(tmp_path, "train").read_texts()


def test_held_out_text_is_never_pseudo_labelled():
    held_out = "we expect that sales in the new year will grow by about 5% in all markets"
    texts = [f"Thanks, all. {held_out.upper()}", "Sales rose 4%."]
    assert pseudo_labeling.sample_texts(texts, 5, [held_out]) == ["Sales rose 4%."]


def test_a_sentences_label_corrects_the_teacher():
    scores = np.array([0.3, 0.0])
    assert pseudo_labeling.condition_on_sentence_label(scores, True) == pytest.approx(
        [1, 0], abs=1e-4
    )
    assert pseudo_labeling.condition_on_sentence_label(scores, False).tolist() == [0, 0]


def test_a_teachers_records_read_back_as_soft_labels(nlp, tmp_path):
    text = "We expect $ACME revenue of $5 million."
    records = [
        *pseudo_labeling.label_claims(nlp, [text], {}),
        *pseudo_labeling.label_attachments(nlp, [text]),
    ]
    claim, pair = write_and_read(tmp_path, records)
    doc = nlp(text)
    assert claim.labels["claim"][1] == doc._.numeral_claims[0].claim_score
    assert pair.labels["relation"][1] == doc._.numeral_attachments[0].score
