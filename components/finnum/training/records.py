"""Reading and checking files in the official NTCIR formats."""

import json
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from ..errors import FormatError
from ..numerals.cashtags import find_cashtags
from ..numerals.schema import CATEGORIES
from ..pipeline.gold import Gold


def read_records(path: Path) -> Iterator[tuple[str, Gold]]:
    return parse_records(path, load_records(path))


def load_records(path: Path) -> list[Any]:
    try:
        records = json.loads(path.read_bytes())
    except (OSError, ValueError) as error:
        raise FormatError(f"{path}: The file cannot be read as JSON: {error}") from None
    if not isinstance(records, list) or not records:
        raise FormatError(f"{path}: Expected a JSON list with at least one record.")
    return records


def parse_records(
    path: Path, records: list[Any], labelled: bool = True
) -> Iterator[tuple[str, Gold]]:
    """Each record's text and annotation. A bad record stops the run, with its index."""
    for index, record in enumerate(records):
        try:
            if not isinstance(record, dict):
                raise FormatError("Expected a JSON object.")
            yield (_parse_finnum2 if "tweet" in record else _parse_finnum3)(record, labelled)
        except KeyError as error:
            raise FormatError(f"{path}: record {index}: The field {error} is missing.") from None
        except FormatError as error:
            raise error.with_source(f"{path}: record {index}") from None


def _parse_finnum2(record: dict[str, Any], labelled: bool) -> tuple[str, Gold]:
    text, start = record["tweet"], record["offset"]
    end = start + len(str(record["target_num"])) if type(start) is int else start
    _check_span(text, start, end, record["target_num"])
    labels = _parse_labels(record, {"relation": (0, 1)}) if labelled else {}
    return text, Gold(
        start, end, labels, cashtag=_parse_cashtag(str(record["target_cashtag"]), text)
    )


def _parse_cashtag(target: str, text: str) -> str | None:
    """The cashtag that a record means. The files add stray punctuation, or leave it empty."""
    named = find_cashtags(f"${target.lstrip('$')}")
    if not named:
        return None
    if named[0].symbol[1:] not in text.upper():
        raise FormatError(f"The cashtag {target!r} is not in the tweet.")
    return named[0].symbol


def _parse_finnum3(record: dict[str, Any], labelled: bool) -> tuple[str, Gold]:
    text, start, end = record["paragraph"], record["offset_start"], record["offset_end"]
    _check_span(text, start, end, record["target_num"])
    if not labelled:
        return text, Gold(start, end, {})
    # A file of subjects has no claim labels; every other file must have them.
    heads: dict[str, Sequence[Any]] = {"category": CATEGORIES} if "category" in record else {}
    if "claim" in record or "subject" not in record:
        heads["claim"] = (0, 1)
    labels = _parse_labels(record, heads)
    subject = _locate_subject(record["subject"], text, start, end) if "subject" in record else None
    return text, Gold(start, end, labels, subject)


def _check_span(text: Any, start: Any, end: Any, target: Any) -> None:
    if not (isinstance(text, str) and type(start) is int and type(end) is int):
        raise FormatError("The text must be a string, and its offsets must be integers.")
    if not 0 <= start < end <= len(text) or text[start:end] != str(target):
        raise FormatError(f"The offsets {start}:{end} give {text[start:end]!r}, not {target!r}.")


def _parse_labels(
    record: dict[str, Any], heads: dict[str, Sequence[Any]]
) -> dict[str, list[float]]:
    """One-hot labels, or the probabilities under `scores` that a teacher wrote."""
    labels = {}
    for head, known in heads.items():
        if record[head] not in known:
            raise FormatError(f"{head}={record[head]!r} is not one of {list(known)}.")
        one_hot = [float(label == record[head]) for label in known]
        labels[head] = record.get("scores", {}).get(head, one_hot)
    return labels


def _locate_subject(subject: str | None, text: str, start: int, end: int) -> Sequence[int]:
    """The files give a subject's words without offsets: take the mention nearest the numeral."""
    if not subject:
        return ()
    words = re.escape(str(subject).strip())
    matches = list(re.finditer(rf"(?<![A-Za-z]){words}(?![A-Za-z])", text)) or list(
        re.finditer(words, text)
    )
    if not matches:
        raise FormatError(f"The subject {subject!r} is not in the paragraph.")

    def measure_distance(match: re.Match[str]) -> tuple[int, int]:
        between = text[min(end, match.end()) : max(start, match.start())]
        return len(re.findall(r"\.['\"]? ", between)), len(between)

    return min(matches, key=measure_distance).span()
