"""Recognising the files that `finnum extract` and `finnum attach` write."""

import re
from pathlib import Path

_HEAD_BYTES = 4096
_SUFFIXES = (".csv", ".jsonl", ".html")
_COLUMNS = (["source", "start_char", "end_char"], ["source", "text", "start_char", "end_char"])
_SIGNATURE = re.compile(
    rb"source,(?:text,)?start_char,end_char,"
    rb'|\{"source": "(?:[^"\\]|\\.)*+", (?:"text": "(?:[^"\\]|\\.)*+", )?"start_char": \d+, '
    rb"|<!doctype html>.*<style>\s*:root \{ color-scheme: light dark; --line: #8884; --figure:",
    re.DOTALL,
)


def is_own_output(path: str) -> bool:
    """A file that cannot be opened is not an output: reading it as an input reports the cause."""
    suffix = Path(path).suffix.lower()
    try:
        if suffix == ".parquet":
            return _has_output_schema(path)
        if suffix not in _SUFFIXES:
            return False
        with open(path, "rb") as file:
            head = file.read(_HEAD_BYTES)
    except OSError:
        return False
    # A JSONL output without rows is empty.
    return bool(_SIGNATURE.match(head)) or (suffix == ".jsonl" and not head)


def _has_output_schema(path: str) -> bool:
    import pyarrow.parquet

    try:
        names = pyarrow.parquet.read_schema(path).names
    except pyarrow.ArrowException:
        return False
    return any(names[: len(columns)] == columns for columns in _COLUMNS)
