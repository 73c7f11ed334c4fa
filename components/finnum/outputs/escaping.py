"""Making users' text safe to print."""

import re

# C0 and C1 controls, and the bidirectional overrides that reorder a line.
_CONTROL_CHARACTER = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")


def remove_control_characters(text: str) -> str:
    return _CONTROL_CHARACTER.sub(" ", text)
