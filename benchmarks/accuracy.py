"""The shipped pipeline's accuracy, with 95% intervals, and how stable its decisions are."""

import random
import re
import textwrap
from collections.abc import Iterable
from itertools import accumulate
from pathlib import Path

import numpy as np
import spacy
from common import CALLS, main, read_jsonl, read_texts
from spacy.language import Language
from spacy.tokens import Doc

from finnum.experiments.statistics import Labels
from finnum.numerals.schema import NumeralClaim
from finnum.pipeline.scorers import compute_calibration_error, match_claims
from finnum.text.sentences import split_sentences
from finnum.training.corpus import Corpus, find_split_files
from finnum.training.submission import predict_records

CUE = re.compile(r"\b(expect|anticipat|guid|outlook|forecast|project|target|plan\b|will\b)", re.I)
STUDENT = Path("training/claims-student/model-calibrated")


def has_cue(doc: Doc, claim: NumeralClaim | None) -> bool:
    """The baseline: an amount of money or a percentage in a sentence with a cue word."""
    if not claim or not claim.unit:
        return False
    start, end, _ = next(s for s in split_sentences(doc.text) if s.end > claim.start_char)
    return bool(CUE.search(doc.text, start, end))


def scores(data: Path) -> None:
    """Macro-F1 on each dev set, beside a cue-word baseline."""
    nlp = spacy.load("en_finnum_claim")
    for directory, heads in {
        "finnum3": {"claim": "prediction", "category": "category_prediction"},
        "finnum2": {"relation": "prediction"},
    }.items():
        records, _ = predict_records(nlp, find_split_files(data / directory, "dev")[0])
        texts = [record.get("paragraph") or record["tweet"] for record in records]
        for head, column in heads.items():
            labels = Labels(texts, [r[head] for r in records], [r[column] for r in records])
            print(f"{head}: {labels.format_summary()}, micro-F1 {labels.micro_f1:.3f}")

    rows = []
    for text, gold in Corpus(data / "finnum3", "dev").read_texts():
        doc = nlp(text)
        for record, claim in zip(gold, match_claims(doc, gold), strict=True):
            score = (claim and claim.claim_score) or 0.0
            rows.append((text, int(record.labels["claim"][1]), int(has_cue(doc, claim)), score))
    cue_labels = Labels(*zip(*(row[:3] for row in rows), strict=True))
    print(f"claim, cue words: {cue_labels.format_summary()}")
    print(f"calibration error: {compute_calibration_error([(row[1], row[3]) for row in rows]):.3f}")

    sentences = read_jsonl(data / "sentences/dev.jsonl")
    texts, truth = [s["text"] for s in sentences], [s["label"] for s in sentences]
    docs = list(nlp.pipe(texts))
    for name, rule in {"ours": lambda doc, claim: claim.in_claim, "cue words": has_cue}.items():
        found = [int(any(rule(doc, claim) for claim in doc._.numeral_claims)) for doc in docs]
        print(f"sentences, {name}: {Labels(texts, truth, found).format_summary()}")


def get_decisions(nlp: Language, texts: Iterable[str]) -> dict[tuple[int, int], bool]:
    """Keyed by the text and by how many letters and digits precede the numeral."""
    found = {}
    for number, doc in enumerate(nlp.pipe(texts)):
        counts = [0, *accumulate(map(str.isalnum, doc.text))]
        found |= {(number, counts[c.start_char]): c.in_claim for c in doc._.numeral_claims}
    return found


def show_changes(name: str, before: dict, after: dict) -> None:
    """A numeral that is no longer found counts as out of claim."""
    changed = np.mean([after.get(key, False) != decision for key, decision in before.items()])
    print(f"{name}: {changed:.2%} of {len(before):,} get_decisions change")


def stability(data: Path) -> None:
    """The share of claim decisions that change when a text is written another way."""
    nlp = spacy.load("en_finnum_claim", exclude=["numeral_attacher", "guidance_extractor"])
    texts = [text for text, _ in Corpus(data / "finnum3", "dev").read_texts()]
    plain = get_decisions(nlp, texts)
    for name, rewrite in {
        "upper case": str.upper,
        "lower case": str.lower,
        "hard wraps": lambda text: textwrap.fill(text, 72, break_long_words=False),
    }.items():
        show_changes(name, plain, get_decisions(nlp, map(rewrite, texts)))

    starts = [0, *accumulate(sum(map(str.isalnum, text)) for text in texts)]
    shifted = {(0, starts[number] + at): decision for (number, at), decision in plain.items()}
    for name, gap in {"after a blank line": "\n\n", "after a line break": "\n"}.items():
        show_changes(f"in one long text, {name}", shifted, get_decisions(nlp, [gap.join(texts)]))

    calls = random.Random(2).sample(read_texts(data / CALLS), 10)
    without = get_decisions(nlp, (call.replace(",", "") for call in calls))
    show_changes("10 calls without commas", get_decisions(nlp, calls), without)
    if STUDENT.is_dir():  # The distil workflow leaves it.
        show_changes("int8", get_decisions(spacy.load(STUDENT), texts), plain)


if __name__ == "__main__":
    main(scores, stability)
