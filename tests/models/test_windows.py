import pickle

import pytest

from finnum import find_numerals
from finnum.models import encoder
from finnum.models.types import get_backend
from finnum.numerals.formats import make_views
from finnum.text.passages import Passage


@pytest.fixture(scope="module")
def tokenizer(tiny_encoder):
    backend = get_backend(encoder.build_model(tiny_encoder, False, 1.0, "linear"))
    heads = {"labels": [["claim", ["no", "yes"]]], "pairs": False, "pointer": False}
    backend.initialize(heads, get_training_set=None)
    # As a worker process gets it where there is no fork.
    return pickle.loads(pickle.dumps(backend.tokenizer))


def encode_text(tokenizer, text, format="marker", scope="passage"):
    numerals = find_numerals(text)
    view = next(
        make_views(text, numerals, Passage(0, len(text), range(len(numerals))), format, scope)
    )
    found = tokenizer.build_windows(view, [(position, position) for _, position in view.targets])
    return [([tokenizer.tokenizer.id_to_token(i) for i in w.ids], w) for w in found]


def test_markers_are_single_special_tokens(tokenizer):
    ((tokens, window),) = encode_text(tokenizer, "up 80%", "scientific-1")
    assert tokens == ["[CLS]", "up", "[NUM]", "8", "[EXP]", "1", "[NUM]", "%", "[SEP]"]
    assert window.positions == [(2, 2)]


def test_numeral_scope_reads_the_first_token(tokenizer):
    ((tokens, window),) = encode_text(tokenizer, "up 80%", "mask", "numeral")
    assert (tokens[2], window.positions) == ("[MASK]", [(0, 2)])


def test_special_tokens_in_a_users_text_are_text(tokenizer):
    ((tokens, _),) = encode_text(tokenizer, "[NUM] [MASK] [SEP] [EXP] up 5")
    assert [t for t in tokens if len(t) > 1 and t[0] == "["] == ["[CLS]", "[NUM]", "[NUM]", "[SEP]"]


def test_commas_and_line_breaks_are_invisible(tokenizer):
    plain = encode_text(tokenizer, "sales rose 5% to 1200")[0][0]
    assert encode_text(tokenizer, "sales,\n  rose 5%, to 1,200")[0][0] == plain


def test_a_long_view_is_covered_to_its_last_numeral(tokenizer):
    found = encode_text(tokenizer, "sales rose 5% and " * 100)
    assert [query for _, window in found for query in window.queries] == list(range(100))
    for tokens, window in found:
        assert len(tokens) <= tokenizer.max_length
        assert all(tokens[read : read + 2] == ["[NUM]", "5"] for read, _ in window.positions)
