"""Speaker turns: who speaks, in which section, and whether for the company."""

import re
from collections.abc import Iterator, Sequence

from .headings import find_headings
from .layouts import is_operator_heading
from .participants import Roster
from .questions import split_exchanges
from .schema import Turn
from .sides import Speech, assign_sides, build_speeches
from .summary import find_vendor_summary

_QA_HEADING = re.compile(
    r"""q(?:uestions?[-\ ](?:and|&)[-\ ]answers?|\ ?&\ ?a)(?:\ (?:section|session))?
      (?::?[^\S\n\r\f]*+(?![^\n\r\f])|(?P<inline>:|\ operator\b))""",
    re.IGNORECASE | re.VERBOSE,
)
_MAX_OPERATOR_CHARS = 1000


def is_operator(turn: Turn) -> bool:
    return is_operator_heading(turn.speaker, turn.role)


def find_turns(text: str) -> list[Turn]:
    """Return the turns of `text`. The first starts at offset 0 and has no speaker."""
    headings, roster = find_headings(text)
    turns = [Turn(h.end, h.speaker, h.role, for_company=not h.is_questioner) for h in headings]
    turns = _resolve_turns(text, turns, roster)
    if summary := find_vendor_summary(text, headings[0].start if headings else None):
        return [
            *([Turn(0)] if summary.start else []),
            Turn(summary.start, for_company=False),
            Turn(summary.stop),
            *(turn for turn in turns if turn.start >= summary.stop),
        ]
    return turns


def complete_turns(text: str, turns: Sequence[Turn]) -> list[Turn]:
    """Fill in the section of each turn, and whether it speaks for the company."""
    return _resolve_turns(text, turns, Roster())


def _resolve_turns(text: str, turns: Sequence[Turn], roster: Roster) -> list[Turn]:
    qa_start = _find_qa_heading(text, turns[0].start if turns else 0)
    if not turns and qa_start is not None:
        turns = [Turn(qa_start, section="qa")]
    speeches = build_speeches(text, [Turn(0), *_fill_roles(turns, roster)])
    resolved: list[Turn] = []
    in_qa = False
    sides = assign_sides(text, speeches, roster, qa_start)
    for speech, for_company in zip(speeches, sides, strict=True):
        turn = speech.turn
        in_qa = (
            in_qa
            or turn.section == "qa"
            or (not for_company if qa_start is None else turn.start > qa_start)
            or (speech.by_operator and bool(speech.introductions) and len(resolved) > 1)
        )
        # Before the Q&A, the operator's turn can hold remarks under an unrecognized heading.
        turn = turn._replace(for_company=not in_qa if speech.by_operator else for_company)
        resolved.append(turn._replace(section="qa" if in_qa else "remarks"))
        if for_company:
            resolved += _split_speech(text, speech, turn.for_company)
            in_qa = resolved[-1].section == "qa"
    if not in_qa or any(turn.speaker for turn in turns):
        resolved[0] = Turn(0)
    return resolved


def _split_speech(text: str, speech: Speech, for_company: bool) -> Iterator[Turn]:
    """Yield a turn for each question and answer that has no heading of its own."""
    is_attributed = bool(speech.turn.speaker) and not speech.by_operator
    introductions = speech.introductions
    if not for_company and speech.end - speech.turn.start > _MAX_OPERATOR_CHARS:
        introductions = introductions or [speech.turn.start]  # The wording was not recognized.
    exchanges = split_exchanges(text, speech.turn.start, speech.end, introductions, is_attributed)
    for offset, is_answer in exchanges:
        if is_answer != for_company:
            for_company = is_answer
            yield Turn(offset, section="qa", for_company=for_company)


def _find_qa_heading(text: str, start: int) -> int | None:
    for match in _QA_HEADING.finditer(text, start):
        before = text[max(0, match.start() - 80) : match.start()].rstrip(" \t")
        if not before or before[-1] in ("\n\r\f.?!" if match["inline"] else "\n\r\f"):
            return match.start()
    return None


def _fill_roles(turns: Sequence[Turn], roster: Roster) -> Iterator[Turn]:
    """A turn without a role takes the speaker's previous role, or the one in `roster`."""
    roles: dict[str, str | None] = {}
    for turn in turns:
        if turn.speaker:
            name = turn.speaker.lower()
            if name not in roles and (participant := roster.find_participant(name)):
                roles[name] = participant.role
            roles[name] = turn.role or roles.get(name)
            turn = turn._replace(role=roles[name])
        yield turn
