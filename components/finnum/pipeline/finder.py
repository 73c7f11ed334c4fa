"""The `numeral_finder` component."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from spacy.language import Language
from spacy.tokens import Doc

from ..numerals.finder import find_numerals
from ..text.sentences import split_sentences
from .storage import DEFAULT_SPANS_KEY, store_numerals


@dataclass
class NumeralFinder:
    spans_key: str
    set_sents: bool

    def __call__(self, doc: Doc) -> Doc:
        text = doc.text
        store_numerals(doc, text, find_numerals(text), self.spans_key)
        if self.set_sents and not doc.has_annotation("SENT_START"):
            _set_sentence_starts(doc, [sentence.start for sentence in split_sentences(text)])
        return doc


def _set_sentence_starts(doc: Doc, start_chars: list[int]) -> None:
    # A sentence starts at the token that contains its first character. The first starts the Doc.
    indices = np.searchsorted(doc.to_array("IDX"), start_chars[1:], side="right") - 1
    flags: Any = np.full(len(doc), -1)
    flags[0] = flags[indices] = 1
    doc.from_array(["SENT_START"], flags.astype(np.uint64)[:, None])


@Language.factory(
    "numeral_finder",
    assigns=["doc.spans", "span._.numeral_data", "token.is_sent_start", "doc.sents"],
    default_config={"spans_key": DEFAULT_SPANS_KEY, "set_sents": True},
)
def make_finder(nlp: Language, name: str, spans_key: str, set_sents: bool) -> NumeralFinder:
    return NumeralFinder(spans_key, set_sents)
