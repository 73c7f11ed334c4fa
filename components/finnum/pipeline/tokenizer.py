"""Tokenizers. The components read characters, so tokens matter only to spans and entities."""

import re
from collections.abc import Callable
from functools import partial

import spacy
from spacy.language import Language
from spacy.tokenizer import Tokenizer
from spacy.tokens import Doc
from spacy.util import compile_infix_regex, compile_prefix_regex, compile_suffix_regex, registry
from spacy.vocab import Vocab

from ..limits import MAX_TEXT_CHARS

_DIGIT_EDGES = [
    r"(?<=\d)(?=[^\d.,/:]|[.,/:]\D)",
    r"(?<=[^\d.,/:])(?=\d)",
    r"(?<=\D[,/:])(?=\d)",
    r"(?<=[^\w.])(?=\.\d)",
]


@registry.tokenizers("finnum.Tokenizer.v1")
def create_numeral_tokenizer() -> Callable[[Language], Tokenizer]:
    """spaCy's tokenizer, with a token boundary on both sides of each run of digits."""
    return _make_tokenizer


@registry.tokenizers("finnum.SingleToken.v1")
def create_single_token_tokenizer() -> Callable[[Language], Callable[[str], Doc]]:
    """The whole text as one token, for callers that use no spans: it has no rules to load."""
    return lambda nlp: partial(_make_single_token_doc, nlp.vocab)


def create_blank_pipeline() -> Language:
    # spaCy's default batch size of 1,000 would hold that many whole calls in memory.
    config = {"nlp": {"tokenizer": {"@tokenizers": "finnum.Tokenizer.v1"}, "batch_size": 32}}
    return spacy.blank("en", config=config)


def _make_single_token_doc(vocab: Vocab, text: str) -> Doc:
    return Doc(vocab, [text], [False]) if text else Doc(vocab)


def _make_tokenizer(nlp: Language) -> Tokenizer:
    # spaCy's own limit guards the memory of a parser; these components need little.
    nlp.max_length = MAX_TEXT_CHARS
    defaults = nlp.Defaults
    # One call: each attribute that is set later makes spaCy rebuild all its special cases.
    return Tokenizer(
        nlp.vocab,
        rules=defaults.tokenizer_exceptions,
        prefix_search=compile_prefix_regex(defaults.prefixes or []).search,
        suffix_search=compile_suffix_regex(defaults.suffixes or []).search,
        infix_finditer=compile_infix_regex([*(defaults.infixes or []), *_DIGIT_EDGES]).finditer,
        # Splitting affixes from a long unspaced run takes quadratic time, so it stays one token.
        token_match=re.compile(r".{100}").match,
        url_match=defaults.url_match,
    )
