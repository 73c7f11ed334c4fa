"""Participant lists, which give each speaker's role and side."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from .lines import Line
from .names import (
    DASH,
    MAX_TITLE_CHARS,
    OPERATOR,
    ROLE_WORD,
    is_name,
    is_title,
    split_name,
    starts_with_name,
)

# Spaces are optional, because letter-spaced headings lose them.
_GROUP_HEADING = re.compile(
    r"""(?:(?P<company>(?:corporate|company|management)\ ?(?:participants|representatives|speakers)
        |executives|management(?:\ team)?|presenters|speakers)
      |(?P<external>(?:conference\ ?call|other)\ ?(?:partici\w+|host)|analysts)
      |(?:call\ ?)?participants)(?:\ ?:\ *|$)""",
    re.IGNORECASE | re.VERBOSE,
)
_SECTION_HEADING = re.compile(
    r"""(?:presentation|prepared\ remarks|management\ discussion\ section|transcript|takeaways
      |summary|overview|risks|full\ conference\ call\ transcript
      |q\ ?&\ ?a|questions?\b.{0,30}):?""",
    re.IGNORECASE | re.VERBOSE,
)
_LETTER_SPACED = re.compile(r"(?:\w\s+){6}")
_FIELD_SEPARATOR = re.compile(rf"{DASH.pattern}|, | \(|\t")


class Participant(NamedTuple):
    name: str
    role: str | None
    for_company: bool | None  # None if the list does not separate executives from analysts.


class Roster:
    """Looks participants up by name, allowing for middle names and short forms."""

    def __init__(self, participants: Iterable[Participant] = ()) -> None:
        self._by_key: dict[tuple[str, ...], Participant | None] = {}
        for participant in participants:
            words = split_name(participant.name)
            for key in (
                *_build_keys(words),
                ("".join(words),),
                tuple(words[:1]),
                tuple(words[-1:]),
            ):
                previous = self._by_key.setdefault(key, participant)
                if (
                    previous and previous is not participant and split_name(previous.name) != words
                ):  # The key is ambiguous.
                    self._by_key[key] = None

    def find_participant(self, name: str) -> Participant | None:
        return next(filter(None, map(self._by_key.get, _build_keys(split_name(name)))), None)


def _build_keys(words: list[str]) -> list[tuple[str, ...]]:
    if len(words) < 2:
        return [tuple(words)]
    return [tuple(words), (words[0], words[-1]), (words[0][:2], words[-1]), tuple(words[:2])]


class ParticipantLists(NamedTuple):
    roster: Roster
    line_indices: set[int]


def find_participant_lists(lines: Sequence[Line]) -> ParticipantLists:
    participants: list[Participant] = []
    line_indices: set[int] = set()
    end = 0
    for index, line in enumerate(lines):
        if index >= end and _GROUP_HEADING.match(_remove_letter_spacing(line.text)):
            entries, end = _parse_list(lines, index)
            if entries:
                participants += entries
                line_indices.update(range(index, end))
    return ParticipantLists(Roster(participants), line_indices)


def _remove_letter_spacing(text: str) -> str:
    return "".join(text.split()) if _LETTER_SPACED.match(text) else text


def _parse_list(lines: Sequence[Line], start: int) -> tuple[list[Participant], int]:
    """Return the entries of the list at line `start`, and the index of the line after it."""
    entries: dict[tuple[str, ...], Participant] = {}
    for_company, entry_index, entry = None, start, None
    for index in range(start, len(lines)):
        text = _remove_letter_spacing(lines[index].text[:MAX_TITLE_CHARS]).lstrip("*•·-– ")
        if group := _GROUP_HEADING.match(text):
            for_company = {"company": True, "external": False}.get(group.lastgroup or "")
            text, entry = text[group.end() :], None
        if not any(map(str.isalpha, text)):
            continue
        if OPERATOR.fullmatch(text) or _SECTION_HEADING.fullmatch(text):
            return list(entries.values()), index
        if not is_title(text):
            # An executive's entry directly above speech is also the heading of that speech.
            is_heading = bool(entry) and for_company is not False and ":" not in text[:60]
            return list(entries.values()), entry_index if is_heading else index
        if entry and not entry.role and (ROLE_WORD.search(text) or not is_name(text)):
            entry = entries[tuple(split_name(entry.name))] = entry._replace(role=text)
        elif fields := _parse_entry(text):
            key = tuple(split_name(fields[0]))
            if key in entries:
                return list(entries.values()), index
            entry = entries[key] = Participant(*fields, for_company)
            entry_index = index
        elif index > entry_index + 3:  # A title wraps over at most three lines.
            return list(entries.values()), index
    return list(entries.values()), len(lines)


def _parse_entry(text: str) -> tuple[str, str | None] | None:
    """Parse `Name`, `Name - Title`, `Name, Title` or `Title - Name`."""
    if is_name(text):
        return text, None
    name, *rest = _FIELD_SEPARATOR.split(text, maxsplit=1)
    if rest and starts_with_name(name) and not ROLE_WORD.search(" ".join(name.split()[:2])):
        return name, rest[0].rstrip(".)")
    *titles, name = DASH.split(text)
    return (name, " - ".join(titles)) if titles and is_name(name) else None
