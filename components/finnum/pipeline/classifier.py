"""The base class of the trainable components: windows in, a probability for each label out."""

from collections import defaultdict
from collections.abc import Callable, Container, Hashable, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache, partial
from itertools import batched, chain, pairwise
from typing import Any, NamedTuple

import numpy as np
from spacy.language import Language
from spacy.pipeline import TrainablePipe
from spacy.tokens import Doc
from spacy.training import Example, validate_examples, validate_get_examples
from spacy.vocab import Vocab
from thinc.api import Optimizer, set_dropout_rate

from ..errors import InputError
from ..models.ensemble import combine_predictions, get_members
from ..models.losses import softmax
from ..models.subjects import decode_subjects, find_subject_tokens
from ..models.types import (
    Floats,
    HeadConfig,
    Prediction,
    Scores,
    Targets,
    Window,
    WindowModel,
    get_backend,
)
from ..numerals.formats import View
from .gold import Gold, get_gold

DEFAULT_MODEL = {
    "@architectures": "finnum.Transformer.v1",
    "name": "sentence-transformers/all-MiniLM-L6-v2",
}
_MAX_WINDOWS_PER_BATCH = 512  # Bounds the memory that a long text takes.
_SUBJECT_HEAD = "subject"

type DocPredictions = dict[Any, Prediction]  # By the key of the query.


class Query(NamedTuple):
    """One decision: about a numeral, or about a numeral and a cashtag. Offsets are in the view."""

    key: Hashable
    offset: int
    partner_offset: int


class EncodedWindow(NamedTuple):
    """One window of one Doc, with the keys of the queries that it covers."""

    doc_index: int
    view: View
    window: Window
    keys: list[Hashable]


class ViewClassifier(TrainablePipe):
    """Subclasses build the queries of a Doc, match gold records to them, and store predictions."""

    classifies_pairs = False
    model: WindowModel

    def __init__(
        self,
        vocab: Vocab,
        model: WindowModel,
        name: str,
        *,
        heads: Mapping[str, Sequence[str]],
        threshold: float,
        class_weights: bool,
        scorer: Callable | None,
    ) -> None:
        if not 0 <= threshold <= 1:
            raise ValueError(f"components.{name}.threshold={threshold} must be from 0 to 1.")
        self.vocab, self.model, self.name, self.scorer = vocab, model, name, scorer
        # Not in `cfg`, whose saved copy would override `spacy.load(config=...)`.
        self.threshold, self.class_weights = threshold, class_weights
        self.cfg: dict[str, Any] = {
            "heads": [[head, list(labels)] for head, labels in heads.items()],
        }

    def build_queries(self, doc: Doc) -> Iterable[tuple[View, list[Query]]]:
        raise NotImplementedError

    def get_query_keys(self, doc: Doc, records: list[Gold]) -> Iterable[Hashable]:
        """Return the key of the query that each gold record labels."""
        raise NotImplementedError

    @property
    def heads(self) -> dict[str, list[str]]:
        return dict(self.cfg["heads"])

    @property
    def labels(self) -> tuple[str, ...]:
        return tuple(label for labels in self.heads.values() for label in labels)

    @property
    def head_columns(self) -> dict[str, slice]:
        """Each head's columns in the logits."""
        columns, end = {}, 0
        for head, labels in self.heads.items():
            start, end = end, end + len(labels)
            columns[head] = slice(start, end)
        return columns

    @property
    def members(self) -> list[WindowModel]:
        return get_members(self.model)

    def set_thread_count(self, thread_count: int) -> None:
        for member in self.members:
            get_backend(member).set_thread_count(thread_count)

    def encode_docs(
        self,
        model: WindowModel,
        docs: Iterable[Doc],
        keys_by_doc: Sequence[Container[Hashable]] | None = None,
    ) -> Iterator[EncodedWindow]:
        """With `keys_by_doc`, only the queries with those keys are encoded."""
        backend = get_backend(model)
        for doc_index, doc in enumerate(docs):
            for view, queries in self.build_queries(doc):
                if keys_by_doc is not None:
                    queries = [query for query in queries if query.key in keys_by_doc[doc_index]]
                if queries:
                    offsets = [(query.offset, query.partner_offset) for query in queries]
                    for window in backend.tokenizer.build_windows(view, offsets):
                        keys = [queries[index].key for index in window.queries]
                        yield EncodedWindow(doc_index, view, window, keys)

    def pipe(self, stream: Iterable[Doc], *, batch_size: int = 128) -> Iterator[Doc]:
        """Predict one batch ahead, so that the other components' Python overlaps the encoder."""
        if not all(get_backend(member).can_prefetch() for member in self.members):
            yield from super().pipe(stream, batch_size=batch_size)
            return
        with ThreadPoolExecutor(1) as pool:
            batches = map(list, batched(stream, batch_size, strict=False))
            tasks = ((docs, pool.submit(self.predict, docs)) for docs in batches)
            padded: Iterator[Any] = chain(tasks, [None])
            for (docs, future), _ in pairwise(padded):
                try:
                    self.set_annotations(docs, future.result())
                except Exception as error:
                    self.get_error_handler()(self.name, self, docs, error)
                else:
                    yield from docs

    def predict(self, docs: Iterable[Doc]) -> list[DocPredictions]:
        docs = list(docs)
        by_member = [self._predict_with(member, docs) for member in self.members]
        if len(by_member) == 1:
            return by_member[0]
        combine = partial(combine_predictions, self.model, label_counts=self.cfg["counts"])
        return [
            {key: combine([predictions[key] for predictions in of_doc]) for key in of_doc[0]}
            for of_doc in zip(*by_member, strict=True)
        ]

    def _predict_with(self, model: WindowModel, docs: list[Doc]) -> list[DocPredictions]:
        predictions: list[DocPredictions] = [{} for _ in docs]
        get_text, head_columns = cache(lambda index: docs[index].text), self.head_columns
        for batch in batched(self.encode_docs(model, docs), _MAX_WINDOWS_PER_BATCH, strict=False):
            outputs = model.predict([encoded.window for encoded in batch])
            for (doc_index, view, window, keys), output in zip(batch, outputs, strict=True):
                heads = {h: softmax(output.logits[:, c]).tolist() for h, c in head_columns.items()}
                subjects = (
                    [None] * len(keys)
                    if output.pointer is None
                    else decode_subjects(get_text(doc_index), view, window, output.pointer)
                )
                for row, key in enumerate(keys):
                    probabilities = {head: rows[row] for head, rows in heads.items()}
                    predictions[doc_index][key] = Prediction(probabilities, subjects[row])
        return predictions

    def initialize(
        self, get_examples: Callable[[], Iterable[Example]], *, nlp: Language | None = None
    ) -> None:
        validate_get_examples(get_examples, f"{type(self).__name__}.initialize")
        examples = list(get_examples())
        records = [record for example in examples for record in get_gold(example)]
        self.cfg["counts"] = {}
        for head, labels in self.heads.items():
            targets = [record.labels[head] for record in records if head in record.labels]
            self.cfg["counts"][head] = np.sum([[1.0] * len(labels), *targets], axis=0).tolist()
        self.cfg["subjects"] = any(record.subject is not None for record in records)
        heads = HeadConfig(
            labels=self.cfg["heads"], pairs=self.classifies_pairs, pointer=self.cfg["subjects"]
        )
        get_backend(self.model).initialize(heads, partial(self._build_training_set, examples, nlp))

    def _build_training_set(
        self, examples: list[Example], nlp: Language | None
    ) -> tuple[list[Window], list[Targets]]:
        docs = [example.predicted for example in examples]
        for _, component in nlp.pipeline[: nlp.pipe_names.index(self.name)] if nlp else []:
            docs = list(map(component, docs))
        gold = self.align_gold(examples)
        windows = list(self.encode_docs(self.model, docs, gold))
        targets = [self._build_targets(w, gold[w.doc_index][w.keys[0]]) for w in windows]
        return [encoded.window for encoded in windows], targets

    def update(
        self,
        examples: Iterable[Example],
        *,
        drop: float = 0.0,
        sgd: Optimizer | None = None,
        losses: dict[str, float] | None = None,
    ) -> dict[str, float]:
        examples = list(examples)
        validate_examples(examples, f"{type(self).__name__}.update")
        losses = {} if losses is None else losses
        losses.setdefault(self.name, 0.0)
        docs = [example.predicted for example in examples]
        if windows := list(self.encode_docs(self.members[0], docs, self.align_gold(examples))):
            set_dropout_rate(self.model, drop)
            scores, backprop = self.model.begin_update([encoded.window for encoded in windows])
            loss, gradients = self.get_loss(examples, list(zip(windows, scores, strict=True)))
            backprop(gradients)
            losses[self.name] += loss
            if sgd:
                self.finish_update(sgd)
        return losses

    def align_gold(self, examples: Iterable[Example]) -> list[dict[Hashable, list[Gold]]]:
        """Group each example's records by query key. A merged numeral has several records."""
        by_example = []
        for example in examples:
            records, by_key = get_gold(example), defaultdict(list)
            keys = self.get_query_keys(example.predicted, records)
            for key, record in zip(keys, records, strict=True):
                by_key[key].append(record)
            by_example.append(dict(by_key))
        return by_example

    def get_loss(
        self, examples: Iterable[Example], scores: list[tuple[EncodedWindow, Scores]]
    ) -> tuple[float, list[Scores]]:
        """Average the loss within each head and then over the heads, as in the paper."""
        gold, compute_loss = self.align_gold(examples), get_backend(self.model).get_loss_function()
        gradients = [output.zeros_like() for _, output in scores]
        terms = defaultdict(list)  # For each head: the output, its gradient's view, the target.
        for (encoded, output), gradient in zip(scores, gradients, strict=True):
            outputs, views = self._split_heads(output), self._split_heads(gradient)
            for row, key in enumerate(encoded.keys):
                targets = self._build_targets(encoded, gold[encoded.doc_index].get(key, []))
                for head, target in targets.items():
                    if head in outputs:
                        terms[head].append((outputs[head][row], views[head][row], target))
        total_loss = 0.0
        for head_terms in terms.values():
            weight = 1 / (len(terms) * len(head_terms))
            for logits, gradient_view, target in head_terms:
                loss, d_logits = compute_loss(logits, target)
                gradient_view[...] = weight * d_logits
                total_loss += weight * loss
        return total_loss, gradients

    def _split_heads(self, scores: Scores) -> dict[str, Floats]:
        heads = {head: scores.logits[:, columns] for head, columns in self.head_columns.items()}
        return heads if scores.pointer is None else heads | {_SUBJECT_HEAD: scores.pointer}

    def _build_targets(self, encoded: EncodedWindow, records: list[Gold]) -> Targets:
        targets: dict[str, Any] = {}
        for index, head in enumerate(self.heads):
            if labels := [record.labels[head] for record in records if head in record.labels]:
                targets[head] = np.mean(labels, axis=0)
                if self.class_weights and index == 0:
                    targets[head] *= np.mean(self.cfg["counts"][head]) / self.cfg["counts"][head]
        subject = next((record.subject for record in records if record.subject is not None), None)
        _, view, window, _ = encoded
        if subject is not None and (tokens := find_subject_tokens(view, window, subject)):
            targets[_SUBJECT_HEAD] = np.equal.outer(tokens, np.arange(len(window.ids))) / 2
        return targets


def get_classifier(nlp: Language, name: str | None = None) -> ViewClassifier:
    """Return the trainable component called `name`, or the only one in the pipeline."""
    classifiers = [
        component
        for pipe_name, component in nlp.pipeline
        if isinstance(component, ViewClassifier) and name in (None, pipe_name)
    ]
    if len(classifiers) != 1:
        expected = name or "trainable"
        raise InputError(f"{nlp.path}: Expected one {expected} component, not {len(classifiers)}.")
    return classifiers[0]
