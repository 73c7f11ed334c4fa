"""The shipped pipeline beside BERT-base, as ratios within one run."""

import json
import random
import statistics
import tempfile
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any

import spacy
import torch
from common import CALLS, FINNUM, TWEETS, main, measure_seconds, read_texts, time_command
from spacy.language import Language
from transformers import AutoModel, AutoTokenizer

from finnum import find_numerals
from finnum.text.passages import split_passages

SENTENCE = "For the full year we expect free cash flow of $1.2 to $1.4 billion, up 8%."
SAMPLED_PASSES = 96
WINDOW_SIDE = 6


@cache
def load_bert() -> tuple[Any, Any]:
    name = "google-bert/bert-base-cased"
    return AutoTokenizer.from_pretrained(name), AutoModel.from_pretrained(name).eval()


def time_bert(inputs: Sequence[Any], bf16: bool = False, sampled: int = SAMPLED_PASSES) -> float:
    """One pass for each input, in length-sorted batches, scaled up from a random sample."""
    tokenizer, bert = load_bert()
    sample = random.Random(0).sample(list(inputs), min(sampled, len(inputs)))
    sample.sort(key=lambda item: len(str(item)))

    def encode(part: list[Any]) -> None:
        for start in range(0, len(part), 8):
            batch = part[start : start + 8]
            bert(**tokenizer(batch, padding=True, truncation=True, return_tensors="pt"))

    with torch.inference_mode(), torch.autocast("cpu", torch.bfloat16, enabled=bf16):
        encode(sample[:8])
        return measure_seconds(encode, sample) * len(inputs) / len(sample)


def baseline_inputs(texts: Sequence[str]) -> tuple[list[str], list[str]]:
    """For each numeral: its marked passage, as in the paper, and its window of 13 words."""
    passages, windows = [], []
    for text in texts:
        numerals = find_numerals(text)
        for start, end, targets in split_passages(text, numerals, 1000, 1000, 1000):
            for numeral in (numerals[index] for index in targets):
                before, after = text[start : numeral.start], text[numeral.end : end]
                passages.append(f"{before} # {numeral.written} # {after}")
                words = before.split()[-WINDOW_SIDE:], after.split()[:WINDOW_SIDE]
                windows.append(" ".join([*words[0], numeral.written, *words[1]]))
    return passages, windows


def time_ours(nlp: Language, texts: list[str]) -> dict[str, float]:
    rounds = range(21 if len(texts) == 1 else 1)
    interfaces = {
        "nlp()": lambda: [nlp(text)._.numeral_claims for text in texts],
        "nlp.pipe": lambda: [doc._.numeral_claims for doc in nlp.pipe(texts)],
    }
    times = {
        name: statistics.median(measure_seconds(interface) for _ in rounds)
        for name, interface in interfaces.items()
    }
    with tempfile.TemporaryDirectory() as temporary_directory:
        path = Path(temporary_directory, "texts.jsonl")
        path.write_text("".join(f"{json.dumps({'text': text})}\n" for text in texts))
        times["CLI with start-up"] = time_command(
            FINNUM, "extract", "--all", path, "-o", f"{path}.csv"
        )
    return times


def claims(data: Path) -> None:
    """Claims for every numeral through each interface, beside one BERT-base pass for each."""
    nlp = spacy.load("en_finnum_claim", exclude=["numeral_attacher", "guidance_extractor"])
    nlp(SENTENCE)
    inputs = {
        "one sentence": [SENTENCE],
        "2,000 tweets": random.Random(1).sample(read_texts(data / TWEETS), 2000),
        "20 calls": random.Random(1).sample(read_texts(data / CALLS), 20),
    }
    for name, texts in inputs.items():
        passages, windows = baseline_inputs(texts)
        times = {
            "paper, fp32": time_bert(passages),
            "paper, bf16": time_bert(passages, bf16=True),
            "13-word window, fp32": time_bert(windows),
            **time_ours(nlp, texts),
        }
        print(f"{name}: {len(passages):,} numerals")
        for method, elapsed in times.items():
            print(f"  {method:<22}{elapsed:10.3f} s {times['paper, fp32'] / elapsed:8.2f} times")


def pairs(data: Path) -> None:
    """The whole pipeline on every pair of the tweets, beside one BERT-base pass for each."""
    texts, nlp, found = read_texts(data / TWEETS), spacy.load("en_finnum_claim"), []

    def ours() -> None:
        for text, doc in zip(texts, nlp.pipe(texts), strict=True):
            found.extend((text, f"{p.text} {p.cashtag}") for p in doc._.numeral_attachments)

    our_time = measure_seconds(ours)
    their_time = time_bert(found, sampled=400)
    print(f"{len(texts):,} tweets, {len(found):,} pairs: {our_time:.0f} s")
    print(f"BERT-base: {their_time:.0f} s, {their_time / our_time:.1f} times as long")


if __name__ == "__main__":
    main(claims, pairs)
