import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import f1_score

from finnum.experiments.statistics import Labels, adjust_p_values, analyse_items, compute_p_value
from finnum.pipeline.scorers import compute_calibration_error

GOLD = [0, 0, 0, 1] * 50
TEXTS = [str(index) for index in range(200)]


def make_labels_with_errors(count, texts=TEXTS):
    return Labels(texts, GOLD, [1 - label for label in GOLD[:count]] + GOLD[count:])


@given(st.lists(st.tuples(*[st.sampled_from("abcd")] * 3), min_size=1))
def test_macro_f1_is_scikit_learns(records):
    texts, gold, predicted = zip(*records, strict=True)
    expected = f1_score(gold, predicted, average="macro")
    assert Labels(texts, gold, predicted).macro_f1 == pytest.approx(expected)


def test_errors_in_one_text_widen_the_interval():
    apart, together = (
        make_labels_with_errors(20),
        make_labels_with_errors(20, [str(index // 20) for index in range(200)]),
    )
    assert (
        together.compute_interval()[0]
        < apart.compute_interval()[0]
        < apart.macro_f1
        < apart.compute_interval()[1]
    )


def test_the_paired_test_is_a_sign_test_when_one_system_only_wins():
    assert compute_p_value(make_labels_with_errors(10), make_labels_with_errors(10)) == 1
    assert compute_p_value(make_labels_with_errors(0), make_labels_with_errors(3)) == pytest.approx(
        2 / 2**3, abs=0.02
    )
    assert compute_p_value(make_labels_with_errors(30), make_labels_with_errors(0)) < 0.001


def test_holm_correction():
    assert adjust_p_values([0.04, 0.01, 0.03]) == pytest.approx([0.06, 0.03, 0.06])


def test_item_analysis():
    measures = analyse_items(
        [
            make_labels_with_errors(4),
            make_labels_with_errors(1),
            make_labels_with_errors(3),
            make_labels_with_errors(2),
        ]
    )
    assert {name: values[:5].tolist() for name, values in measures.items()} == {
        "correct_rate": [0, 0.25, 0.5, 0.75, 1],
        "difficulty": [0, 0.25, 0.5, 0.75, 1],
        "discrimination": [0, 0.5, 1, 0.5, 0],
    }


def test_calibration_error():
    assert compute_calibration_error([(label, 0.25) for label in GOLD]) == 0
    assert compute_calibration_error(
        np.array([(1, 1.0), (0, 0.95), (0, 0.05)]).tolist()
    ) == pytest.approx(1 / 3)
