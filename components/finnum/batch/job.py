"""The work that the CLI and Spark do on each batch: parse, run the pipeline, collect its rows."""

import hashlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from spacy.language import Language
from spacy.tokens import Doc

from ..documents.metadata import override_metadata
from ..documents.schema import Document, Metadata
from ..errors import InputError
from ..guidance.metrics import Metrics
from ..inputs.files import parse_item
from ..inputs.items import Failure, Item, RawFile
from ..outputs.arrow import check_decimal_range
from ..outputs.rows import COLUMNS, Result, TableName, build_result
from ..pipeline.classifier import ViewClassifier
from ..pipeline.documents import make_doc
from ..pipeline.loading import load_pipeline

type Outcome = Result | Failure

_BATCH_CHARS = 40_000
_ITEM_OVERHEAD_CHARS = 100
_UNUSED_COMPONENTS = {
    "guidance": ["numeral_attacher"],
    "numerals": ["numeral_attacher", "guidance_extractor"],
    "pairs": ["numeral_formatter", "numeral_textcat", "guidance_extractor"],
}


@cache
def _load_pipeline_for_table(model: str, table: TableName) -> Language:
    required = "numeral_attacher" if table == "pairs" else "numeral_textcat"
    nlp = load_pipeline(model, required, exclude=_UNUSED_COMPONENTS[table])
    if table == "guidance" and "guidance_extractor" not in nlp.pipe_names:
        nlp.add_pipe("guidance_extractor")  # `spacy train` writes pipelines without it.
    return nlp


def batch_by_size(items: Iterable[Item]) -> Iterator[list[Item]]:
    """Short texts share a batch to amortise its overhead; long ones do not, to bound memory."""
    batch, size = [], 0
    for item in items:
        batch.append(item)
        size += _get_size(item) + _ITEM_OVERHEAD_CHARS
        if size >= _BATCH_CHARS:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def _get_size(item: Item) -> int:
    if isinstance(item, Failure):
        return 0
    return len(item.data if isinstance(item, RawFile) else item.text)


@dataclass(frozen=True)
class Job:
    table: TableName
    model: str
    metrics: Metrics | None = None  # None uses the pipeline's own.
    keep_text: bool = False
    for_arrow: bool = False
    overrides: Metadata = field(default_factory=Metadata)

    @property
    def columns(self) -> tuple[str, ...]:
        return COLUMNS[self.table]

    def load_pipeline(self) -> Language:
        """Return the pipeline, which each process loads once."""
        return _load_pipeline_for_table(self.model, self.table)

    def compute_fingerprint(self) -> str:
        """Hash everything that can change a row: the options, the weights and the code."""
        options = (self.table, self.keep_text, self.metrics and vars(self.metrics), self.overrides)
        digest = hashlib.sha256(repr(options).encode())
        for directory in (Path(str(self.load_pipeline().path)), Path(__file__).parents[1]):
            for path in sorted(directory.rglob("*")):
                if path.is_file() and "__pycache__" not in path.parts:
                    with path.open("rb") as file:
                        digest.update(hashlib.file_digest(file, "sha256").digest())
        return digest.hexdigest()

    def run(self, items: list[Item], thread_count: int) -> list[Outcome]:
        """Return one outcome for each item."""
        nlp = self.load_pipeline()
        for _, component in nlp.pipeline:
            if isinstance(component, ViewClassifier):
                component.set_thread_count(thread_count)
        try:
            parsed = [parse_item(item, with_structure=self.table != "pairs") for item in items]
            documents = [
                override_metadata(item, self.overrides)
                for item in parsed
                if isinstance(item, Document)
            ]
            with nlp.memory_zone():  # Otherwise the vocabulary grows with every text.
                docs = nlp.pipe(
                    (make_doc(nlp, document) for document in documents),
                    batch_size=max(1, len(documents)),
                    component_cfg={"guidance_extractor": {"metrics": self.metrics}},
                )
                outcomes = iter([self._build_outcome(doc) for doc in docs])
        except Exception as error:
            error.add_note(f"The batch started at {items[0].source!r} and had {len(items)} inputs.")
            raise
        return [item if isinstance(item, Failure) else next(outcomes) for item in parsed]

    def _build_outcome(self, doc: Doc) -> Outcome:
        result = build_result(doc, self.table, self.keep_text)
        try:
            if self.for_arrow:
                check_decimal_range(result.rows)
        except InputError as error:
            return Failure(result.source, error)
        return result
