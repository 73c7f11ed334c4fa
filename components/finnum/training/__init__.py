"""Corpora, batching, evaluation and packaging. Importing this package registers its functions."""

from . import corpus, schedule

__all__ = ["corpus", "schedule"]
