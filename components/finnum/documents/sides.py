"""The side of each speaker: the company, or the analysts who question it."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from .layouts import is_operator_heading
from .names import ANONYMOUS
from .participants import Roster
from .questions import find_introductions
from .schema import Turn

_FLAGS = re.IGNORECASE | re.VERBOSE
_ANALYST_ROLE = re.compile(r"analyst|research\s+division|equity\s+research", _FLAGS)
_BROKER = re.compile(r"\bsecurities\b", _FLAGS)
_EXECUTIVE_ROLE = re.compile(
    r"""chief|\bc[eofi]o\b|chair|(?<!vice\ )president|^management
      |\b(?:company|corporate)\s+(?:rep|speaker|participant)""",
    _FLAGS,
)
_INVESTOR_RELATIONS = re.compile(r"relations|\bir\b", _FLAGS)
_CLOSING = re.compile(
    r"conclu|closing|further\s+questions|(?:turn|hand)\w*\s+(?:\S+\s+){0,3}(?:back|over)", _FLAGS
)
_QUESTION = re.compile(r"question|\?", _FLAGS)
_PRONOUN = re.compile(r"\b(?:thank you|you know|we|our|your?)\b|\?")
#: An introduction lies within this many characters of the analyst's turn.
_INTRODUCTION_CHARS = 400
_MAX_SAMPLE_CHARS = 3000


class Speech(NamedTuple):
    """A turn with its extent."""

    turn: Turn
    end: int
    by_operator: bool
    introductions: list[int]


def build_speeches(text: str, turns: Sequence[Turn]) -> list[Speech]:
    ends = [*(turn.start for turn in turns[1:]), len(text)]
    return [
        Speech(
            turn,
            end,
            is_operator_heading(turn.speaker, turn.role),
            find_introductions(text, turn.start, end),
        )
        for turn, end in zip(turns, ends, strict=True)
    ]


def assign_sides(
    text: str, speeches: Sequence[Speech], roster: Roster, qa_start: int | None
) -> list[bool]:
    """Return False for each analyst's speech. All speeches of a named speaker share one side."""
    indices_by_speaker: dict[str | int, list[int]] = defaultdict(list)
    for index, speech in enumerate(speeches):
        name = (speech.turn.speaker or "").lower()
        if (name or speech.turn.role) and not speech.by_operator:
            is_named = name and not ANONYMOUS.fullmatch(name)
            indices_by_speaker[name if is_named else index].append(index)
    introduced = {
        index
        for position, indices in enumerate(indices_by_speaker.values())
        if _is_introduced(text, speeches, indices[0], qa_start, position > 0)
        for index in indices
    }
    sides = [speech.turn.for_company for speech in speeches]
    for indices in indices_by_speaker.values():
        for_company = _infer_side(
            text,
            [speeches[index] for index in indices],
            roster,
            is_introduced=indices[0] in introduced,
            is_respondent=2 * sum(index - 1 in introduced for index in indices) > len(indices),
        )
        for index in indices:
            sides[index] = sides[index] and for_company
    return sides


def _is_introduced(
    text: str, speeches: Sequence[Speech], index: int, qa_start: int | None, has_remarks: bool
) -> bool:
    """Return whether the speech before `speeches[index]` ends by calling on an analyst."""
    previous, speech = speeches[index - 1], speeches[index]
    start = max(previous.turn.start, previous.end - _INTRODUCTION_CHARS)
    if previous.introductions and previous.introductions[-1] >= start:
        return True
    if not (previous.by_operator and has_remarks) or _CLOSING.search(text, start, previous.end):
        return False
    # In other wording, the operator can also be introducing the next presenter.
    in_qa = speech.turn.section == "qa" or (qa_start is not None and speech.turn.start > qa_start)
    return in_qa or bool(_QUESTION.search(text, start, speech.end))


def _infer_side(
    text: str, speeches: list[Speech], roster: Roster, is_introduced: bool, is_respondent: bool
) -> bool:
    """Vendors mislabel speakers, so a role or a list entry yields to strong contrary evidence."""
    first = speeches[0].turn
    label = f"{first.speaker or ''} {first.role or ''}".strip()
    if not first.for_company:
        return False
    if _INVESTOR_RELATIONS.search(label):  # This speaker often reads investors' questions aloud.
        return True
    sample = " ".join(
        text[s.turn.start : min(s.end, s.turn.start + _MAX_SAMPLE_CHARS)] for s in speeches[:10]
    )
    counts = Counter(_PRONOUN.findall(sample[:_MAX_SAMPLE_CHARS].lower()))
    first_person, second_person = counts["we"] + counts["our"], counts["you"] + counts["your"]
    presents = first_person > 2 * second_person + 4 * counts["?"] + 6
    asks = counts["?"] > 0 and second_person + 2 * counts["?"] > first_person
    is_executive = bool(_EXECUTIVE_ROLE.search(label))
    # A broker holds its own calls too.
    is_analyst = bool(_ANALYST_ROLE.search(label) or (_BROKER.search(label) and not is_executive))
    participant = roster.find_participant(first.speaker or "")
    if participant and participant.for_company:
        return not (is_introduced and asks and is_analyst)
    if is_analyst or (participant and participant.for_company is False):
        return presents and not is_introduced
    if is_executive:
        return not (is_introduced and asks)
    if is_introduced:
        return presents
    return is_respondent or not asks
