"""Analysts' questions in text without speaker headings."""

import math
import re
from bisect import bisect_right
from itertools import pairwise

from ..text.sentences import split_sentences

_FLAGS = re.IGNORECASE | re.VERBOSE
#: The operator's call for a question.
_INTRODUCTION = re.compile(
    r"""\b(?:(?:first|next|last|final|following|(?:take|have)\s+(?:a|another)(?:\s+follow-up)?)\s+
        (?:questions?|caller)\s+
        (?:(?:today|is|will|be|has|going|to|comes?|coming|for|the|day|this|morning|afternoon
          |on|line)\s+){0,5}
        from\b(?!\s+(?:me|my|us|our|this|an?|you|your|earlier|before|last
          |the(?!\s+(?:line|phone)))\b)
      |(?:next|first)\s+(?:caller|questioner)\s+(?:today\s+)?(?:is|will\s+be)\b
      |(?:(?:go|move|hear)\s+(?:on\s+)?(?:next|first)\s+(?:to|from)
        |next\s+go\s+(?:to|with)|next\s+(?:up\s+is|in\s+(?:the\s+)?queue\s+is)
        |next,?\s+we(?:['’]ll|\s+will)\s+(?:go\s+to|hear\s+from))
        \s+(?!(?:the|our|an?|slide|page)\b)(?:[^\s\d]+\s+){2,3}
        (?:with|from|at|of)\s+(?!(?:the|our|an?)\b)
      |from\s+the\s+line\s+of\b
      |line\s+is\s+(?:now\s+)?(?:open|live)\b
      |(?:proceed|go\s+ahead)\s+with\s+your\s+question)""",
    _FLAGS,
)
#: Every introduction contains one of these, which are much faster to search for.
_INTRODUCTION_KEYWORD = re.compile(
    r"question|caller|line\b|next(?!\ (?:year|quarter))|first\ (?:to|from)"
)
_MAX_SENTENCE_CHARS = 1000
_MAX_QUESTION_CHARS = 1500
_MAX_ATTRIBUTED_QUESTION_CHARS = 400
_MIN_QUESTION_WORDS = 3
_MAX_COURTESY_WORDS = 7

_PLEASANTRY = re.compile(r"how\s+are|how's\s+it|you\s+doing|hear\s+me|operator", re.IGNORECASE)
#: Uses of "you" and "?" that ask nothing.
_FILLER = re.compile(
    r"""\b(?:you\s+know|thank\s+you|(?:as|if|when)\s+you(?!\s+could)|right\?
      |you(?:'ll|\s+will|\s+can)?\s+see|you're\s+(?:right|going\s+to)|(?:give|tell)s?\s+you)""",
    _FLAGS,
)
_REQUEST = re.compile(
    r"""\b(?:wonder(?:ing|ed)?|curious|(?:can|could|would)\s+you|if\s+you\s+could|help\s+us
      |hoping\s+you|(?:wanted|want|like)\s+to\s+ask)\b""",
    _FLAGS,
)
#: Each pattern adds its weight to the log-odds that a sentence is an analyst's.
_EVIDENCE = [
    (re.compile(r"\?"), 4.0),
    (_REQUEST, 3.0),
    (re.compile(r"\b(?:follow[-\s]up|you\s+guys|congrat|my\s+(?:\w+\s+)?question)", _FLAGS), 3.0),
    (re.compile(r"\byour?\b", _FLAGS), 1.5),
    (re.compile(r"\b(?:we|our)\b", _FLAGS), -1.5),
]
_PRIOR_LOG_ODDS = -0.4
_ANSWER_OPENING = re.compile(
    r"""(?:yeah|yes|yep|sure|well|no|look|hey|hi|absolutely|correct|okay
      |good\ \w+|let\ me|i'll|thanks?(?:\ you)?(?:,|\ for)
      |.{0,30}(?:good|great|the)\ question)\b""",
    _FLAGS,
)
_QUESTION_OPENING = re.compile(
    r"""(?:got\ it|okay|ok|great|understood|perfect|all\ right|thanks?|awesome|fair\ enough
      |and\ then|.{0,30}(?:helpful|makes\ sense|appreciate|follow[-\s]up))\b""",
    _FLAGS,
)
#: The cost of a switch to the company, by (follows a question mark, has an answer's opening).
_ANSWER_COSTS = {(False, False): 3.5, (False, True): 1.0, (True, False): 1.5, (True, True): -4.0}
#: The cost of a switch to the analyst, by whether the sentence has a question's opening.
_QUESTION_COSTS = {False: 3.5, True: 1.0}


def find_introductions(text: str, start: int, end: int) -> list[int]:
    """Return the offsets between `start` and `end` at which someone calls for a question."""
    offsets = set()
    # The ASCII round trip keeps the offsets, which `str.lower` alone can shift.
    lower_text = text[start:end].encode("ascii", "replace").lower().decode()
    for keyword in _INTRODUCTION_KEYWORD.finditer(lower_text):
        offset = start + keyword.start()
        if match := _INTRODUCTION.search(text, max(start, offset - 30), min(end, offset + 80)):
            offsets.add(match.start())
    return sorted(offsets)


def _is_question(sentence: str) -> bool:
    """Return False for a greeting, a handover ("Owen?") and a tag question."""
    return (
        ("?" in _FILLER.sub("", sentence[-20:]) or bool(_REQUEST.search(sentence)))
        and len(sentence.split()) >= _MIN_QUESTION_WORDS
        and not _PLEASANTRY.search(sentence)
    )


def split_exchanges(
    text: str, start: int, end: int, introductions: list[int], is_attributed: bool
) -> list[tuple[int, bool]]:
    """Return the offset of each sentence of the Q&A, and whether the company says it.

    If `is_attributed`, a heading gives the text to a company speaker, so an introduction counts
    only if a question follows it closely.
    """
    if not introductions:
        return []
    starts = [
        offset
        for sentence in split_sentences(text[start:end])
        if start + sentence.end > introductions[0]
        for offset in range(start + sentence.start, start + sentence.end, _MAX_SENTENCE_CHARS)
    ]
    sentences = [
        text[left:right].replace("’", "'").strip() for left, right in pairwise([*starts, end])
    ]
    scores = [_score_sentence(sentence) for sentence in sentences]
    is_question = [_is_question(sentence) for sentence in sentences]
    max_chars = _MAX_ATTRIBUTED_QUESTION_CHARS if is_attributed else _MAX_QUESTION_CHARS
    for offset in introductions:
        first = max(0, bisect_right(starts, offset) - 1)
        stop = bisect_right(starts, offset + max_chars)
        last = next((i for i in range(first, stop) if is_question[i]), None)
        if last is None and not is_attributed:
            last = _find_first_statement(sentences, first, stop)
        if last is not None:
            scores[first : last + 1] = [math.inf] * (last + 1 - first)
    if math.inf not in scores:
        return []
    return list(zip(starts, _decode_sides(sentences, scores), strict=True))


def _find_first_statement(sentences: list[str], first: int, stop: int) -> int:
    """Return the index of the first sentence after `first` that is more than a courtesy."""
    indices = range(first + 1, stop)
    return next((i for i in indices if sentences[i].count(" ") >= _MAX_COURTESY_WORDS), stop - 1)


def _score_sentence(sentence: str) -> float:
    sentence = _FILLER.sub("", sentence)
    return _PRIOR_LOG_ODDS + sum(
        weight for pattern, weight in _EVIDENCE if pattern.search(sentence)
    )


def _decode_sides(sentences: list[str], scores: list[float]) -> list[bool]:
    """Return whether each sentence is the company's, by Viterbi decoding over the two sides."""
    company_cost = analyst_cost = 0.0
    switches = []
    for previous, sentence, score in zip(["", *sentences], sentences, scores, strict=False):
        answer_cost = _ANSWER_COSTS[previous.endswith("?"), bool(_ANSWER_OPENING.match(sentence))]
        question_cost = _QUESTION_COSTS[bool(_QUESTION_OPENING.match(sentence))]
        to_company, to_analyst = analyst_cost + answer_cost, company_cost + question_cost
        switches.append((to_analyst < analyst_cost, to_company < company_cost))
        company_cost = min(company_cost, to_company) + score
        analyst_cost = min(analyst_cost, to_analyst)
    sides = []
    for_company = company_cost < analyst_cost
    for switched in reversed(switches):
        sides.append(for_company)
        for_company ^= switched[for_company]
    return sides[::-1]
