"""Unlabelled text, labelled by a large model for a small one to learn from."""

import gzip
import json
import random
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain, islice
from pathlib import Path
from typing import Any

import numpy as np
from spacy.language import Language
from spacy.tokens import Doc
from spacy.util import minibatch

from ..models.encoder import cpu_autocast
from ..numerals.cashtags import find_cashtags
from ..numerals.finder import find_numerals
from ..numerals.schema import CATEGORIES
from ..pipeline.classifier import DocPredictions, get_classifier
from ..pipeline.storage import load_numerals
from ..text.passages import split_passages

_SHINGLE_WORDS = 12
_PASSAGE_CHARS = 500
_UNITLESS_SHARE = 0.2
_PAIRS_PER_TWEET = 6


def read_texts(paths: Sequence[Path], skip: Sequence[str]) -> Iterator[str]:
    """Yield the texts of gzipped JSONL files, unless `id` starts with a ticker in `skip`."""
    for path in paths:
        with gzip.open(path, "rt", encoding="utf-8") as lines:
            for record in map(json.loads, lines):
                if "id" not in record or re.split("[_-]", str(record["id"]))[0] not in skip:
                    yield record["text"]


def read_held_out_texts(corpus: Path) -> set[str]:
    files = [path for path in corpus.glob("*.json") if re.search("dev|test", path.name.lower())]
    records = (record for path in files for record in json.loads(path.read_bytes()))
    return {record.get("paragraph") or record["tweet"] for record in records}


def _get_shingles(text: str) -> set[tuple[str, ...]]:
    words = re.findall(r"\w+", text.lower().replace(",", ""))
    return {
        tuple(words[i : i + _SHINGLE_WORDS]) for i in range(max(1, len(words) - _SHINGLE_WORDS + 1))
    }


def extract_passages(texts: Iterable[str]) -> Iterator[str]:
    """Yield passages of calls. Most of those with only dates and names are skipped."""
    rng = random.Random(0)
    for text in texts:
        numerals = find_numerals(text)
        for start, end, targets in split_passages(text, numerals, _PASSAGE_CHARS, 200, 0):
            if any(numerals[index].unit for index in targets) or rng.random() < _UNITLESS_SHARE:
                yield " ".join(text[start:end].split())


def deduplicate_tweets(tweets: Iterable[str]) -> list[str]:
    """One tweet for each wording: bots post the same words with other tickers and numbers."""
    by_wording = {
        " ".join(re.sub(r"[$@#]\S+|http\S+|[\W\d]", " ", t.lower()).split()[:5]): t for t in tweets
    }
    return [tweet for tweet in by_wording.values() if _has_pair(tweet)]


def splice_tweets(tweets: Sequence[str], count: int) -> list[str]:
    """New tweets in the style of the given ones: the start of one, and the end of another."""
    rng = random.Random(0)
    spliced = []
    for _ in range(count):
        head, tail = (rng.choice(tweets).split() for _ in range(2))
        words = head[: rng.randint(1, len(head))] + tail[rng.randrange(len(tail)) :]
        spliced.append(" ".join(words))
    return [tweet for tweet in spliced if _has_pair(tweet)]


def _has_pair(tweet: str) -> bool:
    return bool(find_cashtags(tweet) and find_numerals(tweet))


def sample_texts(texts: Iterable[str], count: int, held_out: Iterable[str]) -> list[str]:
    """A seeded sample that shares no long run of words with the held-out texts."""
    forbidden = set().union(*map(_get_shingles, held_out))
    candidates = list(dict.fromkeys(texts))
    random.Random(0).shuffle(candidates)
    return list(
        islice((text for text in candidates if forbidden.isdisjoint(_get_shingles(text))), count)
    )


def _predict_texts(
    teacher: Language, texts: Iterable[str], name: str
) -> Iterator[tuple[Doc, DocPredictions]]:
    component = get_classifier(teacher, name)
    for docs in minibatch(teacher.pipe(texts, disable=[name]), 512):
        with cpu_autocast():
            by_doc = component.predict(docs)
        yield from zip(docs, by_doc, strict=True)


def read_sentences(path: Path) -> dict[str, bool]:
    """Whether each sentence holds a claim, from JSONL with `text` and `label`."""
    with path.open(encoding="utf-8") as lines:
        return {record["text"]: bool(record["label"]) for record in map(json.loads, lines)}


def condition_on_sentence_label(scores: np.ndarray, has_claim: bool) -> np.ndarray:
    """Return each numeral's claim probability, given whether at least one is a claim."""
    if not has_claim:
        return np.zeros_like(scores)
    scores = np.clip(scores, 1e-6, 1)
    return np.minimum(1, scores / (1 - np.prod(1 - scores)))


def label_claims(
    teacher: Language, texts: Iterable[str], sentences: Mapping[str, bool]
) -> Iterator[dict[str, Any]]:
    """FinNum-3 records for texts and labelled sentences, with probabilities under `scores`."""
    textcat = get_classifier(teacher, "numeral_textcat")
    for doc, predictions in _predict_texts(teacher, chain(texts, sentences), "numeral_textcat"):
        text, numerals = doc.text, load_numerals(doc)
        claims = np.array(
            [prediction.probabilities["claim"][1] for prediction in predictions.values()]
        )
        if text in sentences:
            claims = condition_on_sentence_label(claims, sentences[text])
        for (index, (scores, subject)), claim in zip(
            predictions.items(), claims.tolist(), strict=True
        ):
            start, end = numerals[index][:2]
            record = {
                "paragraph": text,
                "target_num": text[start:end],
                "offset_start": start,
                "offset_end": end,
                "claim": round(claim),
                "scores": {**scores, "claim": [1 - claim, claim]},
            }
            if "category" in scores:
                record["category"] = CATEGORIES[np.argmax(scores["category"])]
            if textcat.cfg["subjects"]:
                record["subject"] = subject and text[slice(*subject)]
            yield record


def label_attachments(teacher: Language, texts: Iterable[str]) -> Iterator[dict[str, Any]]:
    """FinNum-2 records, with the teacher's probabilities under `scores`."""
    rng = random.Random(0)
    for doc, predictions in _predict_texts(teacher, texts, "numeral_attacher"):
        text, numerals, pairs = doc.text, load_numerals(doc), list(predictions.items())
        # A watch list has hundreds of pairs, which would outweigh every other tweet.
        for (index, symbol), prediction in rng.sample(pairs, min(len(pairs), _PAIRS_PER_TWEET)):
            yield {
                "tweet": text,
                "target_num": text[numerals[index].start : numerals[index].end],
                "offset": numerals[index].start,
                "target_cashtag": symbol[1:],
                "relation": round(prediction.probabilities["relation"][1]),
                "scores": prediction.probabilities,
            }
