"""Numbers spelled out in words."""

import re
from decimal import Decimal

from text_to_num import text2num

_GAP = r"(?:-\s{0,2}|\s{1,4})"
_DIGIT = r"(?:one|two|three|four|five|six|seven|eight|nine)\b"
_TEEN = r"(?:ten|eleven|twelve|(?:thir|four|fif|six|seven|eigh|nine)teen)\b"
_TENS = rf"(?:twen|thir|for|fif|six|seven|eigh|nine)ty\b(?:{_GAP}{_DIGIT})?"
_UNDER_100 = rf"(?:{_TENS}|{_TEEN}|{_DIGIT})"
_SCALE = r"(?:thousand|[mb]illion|trillion)\b"
# In "between two hundred and three hundred" the "and" joins two numbers.
_AND = rf"{_GAP}(?:and{_GAP})?"
_GROUP = (
    rf"(?:(?:{_UNDER_100}|a){_GAP}hundred\b(?:{_AND}(?>{_UNDER_100})(?!{_GAP}hundred))?"
    rf"|{_UNDER_100})"
)
_THOUSANDS = rf"{_GROUP}{_GAP}thousand\b(?:{_AND}{_GROUP})?"
_PARTS = {"half": 2, "third": 3, "quarter": 4, "fourth": 4, "fifth": 5, "eighth": 8, "tenth": 10}
_OF_A = rf"(?:{_GAP}of)?{_GAP}an?"
_MEASURED = rf"(?={_GAP}(?:{_SCALE}|dozen|percent|point|cent\b))"

#: A lone scale word at the end is left to the code that reads `5 million`.
NUMBER_WORDS = rf"""
    (?P<spoken_year>(?:nineteen|twenty){_GAP}(?:{_TENS}|{_TEEN}))
  | (?P<part>
        (?:(?:a|one){_GAP})?half(?:{_OF_A})?{_MEASURED}
      | (?:(?:a|one|three){_GAP})?quarters?{_OF_A}{_MEASURED}
      | a{_GAP}quarter(?={_GAP}{_SCALE})
      | {_DIGIT}{_GAP}(?:half|thirds|fourths|fifths|eighths|tenths)\b
      | one{_GAP}(?:third|fourth|fifth|eighth|tenth)\b(?![-\s](?:party|quarter))
      | a{_GAP}(?:third|fifth|tenth)(?=\s+of\b)
      | (?:one-quarter|three-quarters)\b(?=\s+of\b|\s*[.,])
      | (?:one\s+quarter|three\s+quarters)(?=\s+of\s+(?:our|all|total|its|their)\b) )
  | (?P<cardinal>
        (?:{_GROUP}|a){_GAP}billion{_GAP}{_GROUP}{_GAP}million\b(?:{_GAP}{_THOUSANDS})?
      | (?:{_GROUP}|a){_GAP}million{_GAP}{_THOUSANDS}
      | (?:{_GROUP}|a){_GAP}thousand{_AND}(?>{_GROUP})(?!{_GAP}{_SCALE})
      | (?:{_GROUP}|zero\b|a(?={_GAP}(?:{_SCALE}|dozen\b)))
        (?:{_GAP}point(?:{_GAP}(?:{_UNDER_100}|zero\b|oh\b)){{1,6}})? )
"""

# "One" is a pronoun in "no one", "the big one" and "one of", and no count in "one-time".
_PRONOUN_BEFORE = re.compile(
    r"\b(?:no|any|every|some|this|that|which|each|another|the|on|an?|first|last|next|quick|all\s+in|one\s+by)\s+\Z"
    r"|\b(?:the|an?|this|that)\s+(?!is\b|was\b|has\b|had\b|of\b)[a-z]+\s+\Z"
    r"|\bone-(?:on|to)-\Z",
    re.IGNORECASE,
)
_PRONOUN_AFTER = re.compile(
    r"['’]s|[-\s]+(?:of|another|time|off|stop|on|hand|thing|that|which|where|who|is|was|can|could"
    r"|would|might|should|must|by\s+one|point(?!\s+of\s+(?!view))|day\s+(?:we|i|it|you))\b|-(?:to-one|way|size)",
    re.IGNORECASE,
)


def is_pronoun(text: str, start: int, end: int) -> bool:
    """Whether the bare word at `start:end` is a `one` that counts nothing."""
    return text[start:end].lower() == "one" and bool(
        _PRONOUN_BEFORE.search(text, max(0, start - 24), start) or _PRONOUN_AFTER.match(text, end)
    )


def _words(spelled: str) -> list[str]:
    return [{"a": "one", "oh": "zero"}.get(w, w) for w in re.findall("[a-z]+", spelled.lower())]


def _whole(words: list[str]) -> int:
    return int(text2num(" ".join(word for word in words if word != "and"), "en"))


def read_cardinal(spelled: str) -> Decimal:
    words = _words(spelled)
    if "point" not in words:
        return Decimal(_whole(words))
    point = words.index("point")
    # Decimals are said digit by digit, or in pairs: "point two five", "point twenty-five".
    decimals = re.findall(rf"{_UNDER_100}|zero", " ".join(words[point + 1 :]))
    return Decimal(f"{_whole(words[:point])}.{''.join(str(_whole([d])) for d in decimals)}")


def read_part(spelled: str) -> tuple[int, int]:
    """The numerator and denominator of `two-thirds` or `half a`."""
    words = [word.removesuffix("s") for word in _words(spelled)]
    denominator = next(_PARTS[word] for word in words if word in _PARTS)
    return (1 if words[0] in _PARTS else _whole(words[:1])), denominator


def read_spoken_year(spelled: str) -> Decimal:
    century, *year = _words(spelled)
    return Decimal(_whole([century]) * 100 + _whole(year))
