"""Batches, and the number of them in an epoch."""

import math
import random
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from spacy.training import Example
from spacy.util import minibatch, registry

_BATCHES_PER_POOL = 32


@registry.batchers("finnum.batch_by_length.v1")
def create_batcher(size: int) -> Callable[[Iterable[Example]], Iterator[list[Example]]]:
    """Texts of similar length share a batch, which saves padding; the batches are shuffled."""

    def make_batches(examples: Iterable[Example]) -> Iterator[list[Example]]:
        for pool in minibatch(examples, size * _BATCHES_PER_POOL):
            batches = list(minibatch(sorted(pool, key=len), size))
            random.shuffle(batches)
            yield from batches

    return make_batches


@registry.misc("finnum.steps.v1")
def count_steps(corpus: Any, batch_size: int, epochs: float) -> int:
    """spaCy counts in steps, and a config cannot know the size of its corpus."""
    return math.ceil(epochs * math.ceil(len(corpus.read_texts()) / batch_size))
