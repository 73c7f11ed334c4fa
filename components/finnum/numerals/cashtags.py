"""Cashtags: `$AAPL`, `$BRK.B`, `$CL_F`, `$0700.HK`, but not `$600`."""

import re
from typing import NamedTuple

from .patterns import CASHTAG, URL

_CASHTAG = re.compile(rf"{URL} | (?P<cashtag>{CASHTAG})", re.IGNORECASE | re.VERBOSE | re.ASCII)


class Cashtag(NamedTuple):
    start: int
    symbol: str  # In capitals, with its dollar sign.


def find_cashtags(text: str) -> list[Cashtag]:
    if "$" not in text:
        return []
    return [Cashtag(m.start(), m[0].upper()) for m in _CASHTAG.finditer(text) if m["cashtag"]]
