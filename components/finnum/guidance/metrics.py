"""Canonical metrics, and finding their names in a sentence."""

import re
import tomllib
from pathlib import Path
from typing import Any, NamedTuple

from ..errors import InputError

_BUILT_IN = Path(__file__).with_name("metrics.toml")
_WORD = re.compile(r"[^\W_]+(?:&[^\W_]+)?|&")
# "Earnings call" and "sales force" name no metric.
_OTHER_SENSE = re.compile(
    r"\s+(?:call|release|press|presentation|force|team|reps?|cycles?)\b", re.IGNORECASE
)


class Mention(NamedTuple):
    start: int
    end: int
    metric: str


class Metrics:
    """The built-in table, with a user's tables on top."""

    def __init__(self, path: Path | None = None) -> None:
        self._names: dict[tuple[str, ...], str] = {}
        self.per_share: dict[str, str] = {}
        for table in (_read(_BUILT_IN), _read(path) if path else {}):
            for metric, phrases in table.get("metrics", {}).items():
                self._names |= {tuple(_WORD.findall(phrase.lower())): metric for phrase in phrases}
            self.per_share |= table.get("per_share", {})
        self._longest = max(map(len, self._names))

    def find(self, sentence: str) -> list[Mention]:
        words = list(_WORD.finditer(sentence))
        lower = tuple(word[0].lower() for word in words)
        mentions, index = [], 0
        while index < len(words):
            sizes = range(min(self._longest, len(words) - index), 0, -1)
            size = next((size for size in sizes if lower[index : index + size] in self._names), 0)
            if size and not _OTHER_SENSE.match(sentence, end := words[index + size - 1].end()):
                mentions.append(
                    Mention(words[index].start(), end, self._names[lower[index : index + size]])
                )
            index += size or 1
        return mentions


def _read(path: Path) -> dict[str, Any]:
    try:
        table = tomllib.loads(path.read_text("utf-8-sig"))
    except (OSError, ValueError) as error:
        raise InputError(f"{path}: The file cannot be read as UTF-8 TOML: {error}") from None
    metrics, per_share = table.get("metrics"), table.get("per_share", {})
    if not isinstance(metrics, dict) or not all(
        isinstance(phrases, list) and all(isinstance(p, str) and _WORD.search(p) for p in phrases)
        for phrases in metrics.values()
    ):
        raise InputError(f'{path}: expected a [metrics] table with lines like: arpu = ["arpu"]')
    if not isinstance(per_share, dict) or not all(isinstance(v, str) for v in per_share.values()):
        raise InputError(f'{path}: expected lines like ffo = "ffo_per_share" under [per_share]')
    return table
