"""Parsers for the layouts of a speaker heading. They return candidates, not confirmed headings."""

import re
from collections.abc import Iterator
from enum import Enum, auto
from typing import NamedTuple

from .lines import Line
from .names import (
    DASH,
    MAX_TITLE_CHARS,
    OPERATOR,
    ROLE_WORD,
    SPEECH_WORDS,
    is_name,
    is_title,
    starts_with_name,
)

_FLAGS = re.IGNORECASE | re.VERBOSE
# StreetEvents numbers the turns; meeting software adds a timestamp.
_TRAILING_TAG = re.compile(
    r" (?:\[\d{1,4}\]|[\[(]?\d\d?:\d\d(?::\d\d)?[\])]?|\(cont[\w’'.]*\))$", re.IGNORECASE
)
_QUESTION_PREFIX = re.compile(rf"([qa])(?:{DASH.pattern})", re.IGNORECASE)
_QUESTION_SUFFIX = re.compile(r" ([qa])$", re.IGNORECASE)
_QUESTION_LABEL = re.compile(r"q|a|question|answer", re.IGNORECASE)
_PARENTHESIZED_ROLE = re.compile(r"([^()]+?) ?\(([^()]+)\)")
_ROLE_LABEL = re.compile(r"c[efo]o|management|chair(?:man)?|chief \w+ officer", re.IGNORECASE)
_LEGAL_FORM = re.compile(r"(?:inc|llc|ltd|plc|l\.?p|n\.?v)\b\.?", re.IGNORECASE)
_COMPANY_SUFFIX = re.compile(rf", [^,]+(?:, {_LEGAL_FORM.pattern})?$", re.IGNORECASE)
_LABEL = re.compile(
    r"(?:[\[(]?\d\d?:\d\d(?::\d\d)?[\])]?\ )?<?((?:[^:?!]|(?<=\d):(?=\d\d)){1,120}+):", _FLAGS
)
# A colon or a dash. The leading character class lets the search skip ahead.
_INLINE_ANCHOR = re.compile(r"[:–—-](?:(?<=:)(?!\d)|(?<=[–—])[–—]*+|(?<=-)-++|(?<= -) )")
_INLINE_OPERATOR = re.compile(
    r"""(operator)\s+(?=[\[(]|(?:our|the|your|thanks?|and|we|good|ladies|welcome|next|first|this|that
      |there|at|i|yes|greetings|hello|okay|certainly)\b)""",
    _FLAGS,
)
_INLINE_STREETEVENTS = re.compile(r"-{10}\ ((?:(?!---)[^\[\n]){1,200}+\[\d{1,4}\])(?=\ +-{10})")
_INLINE_BOUNDARY = re.compile(
    r"""(?:(?:[?!…:\])]|\.(?<!\b[a-z]\.))["”’]?|--|\b(?:answers|presentation|session|remarks
      |transcript))\s+|[\n\r\f]\s*""",
    _FLAGS,
)
_TITLE_ABBREVIATION = re.compile(r"(?:inc|corp|co|ltd|llc|sr|jr|(?:\w\.)*\w)\.", re.IGNORECASE)
_MAX_LABEL_CHARS = 100


class Layout(Enum):
    TITLED = auto()  # `Name -- Title` or `Operator`, on lines of its own.
    NAME = auto()  # `Name` or `Name -- Company`, on a line of its own.
    LABEL = auto()  # `Name:` at the start of a line.
    INLINE = auto()  # `Name:` or `Name -- Title` within a line.


class Heading(NamedTuple):
    start: int
    end: int
    layout: Layout
    speaker: str | None
    role: str | None = None
    is_questioner: bool = False


class _Speaker(NamedTuple):
    name: str | None
    role: str | None = None
    is_questioner: bool = False


def parse_line(line: Line, next_line: Line | None) -> Heading | None:
    """Parse a heading that starts at `line`. FactSet and S&P put the title on `next_line`."""
    label = _LABEL.match(line.text) if ":" in line.text[:140] else None
    if label and (speaker := _parse_label(label[1])):
        return Heading(line.start, line.start + label.end(), Layout.LABEL, *speaker)
    if len(line.text) > MAX_TITLE_CHARS or not (speaker := _parse_speaker(line.text)):
        return None
    if is_operator_heading(speaker.name, speaker.role) or ROLE_WORD.search(speaker.role or ""):
        return Heading(line.start, line.end, Layout.TITLED, *speaker)
    if (
        not speaker.role
        and next_line
        and is_name(line.text)
        and (title := _parse_title_line(next_line.text))
    ):
        return Heading(line.start, next_line.end, Layout.TITLED, speaker.name, *title)
    return Heading(line.start, line.end, Layout.NAME, *speaker)


def is_operator_heading(name: str | None, role: str | None) -> bool:
    return bool(OPERATOR.fullmatch(name or "") or OPERATOR.fullmatch(role or ""))


def _parse_label(label: str) -> _Speaker | None:
    label = " ".join(label.split()).removesuffix(">")
    if _QUESTION_LABEL.fullmatch(label):
        return _Speaker(None, None, label[0] in "qQ")
    if _ROLE_LABEL.fullmatch(label):
        return _Speaker(label, label)
    return _parse_speaker(label)


def _parse_speaker(text: str) -> _Speaker | None:
    """Parse a name with an optional company and title, separated by dashes, commas or brackets."""
    # Most lines are speech, and this is the fastest test for it.
    if not SPEECH_WORDS.isdisjoint(text.lower().split()):
        return None
    text = _TRAILING_TAG.sub("", " ".join(text.split()))
    if prefix := _QUESTION_PREFIX.match(text):
        speaker = _parse_fields(text[prefix.end() :])
        return speaker and speaker._replace(is_questioner=prefix[1] in "qQ")
    if (tag := _QUESTION_SUFFIX.search(text)) and is_name(text[: tag.start()]):
        return _Speaker(text[: tag.start()], None, tag[1] in "qQ")
    return _parse_fields(text)


def _parse_fields(text: str) -> _Speaker | None:
    if OPERATOR.fullmatch(text) or is_name(text, min_word_count=1):
        return _Speaker(text)
    if not is_title(text):
        return None
    if match := _PARENTHESIZED_ROLE.fullmatch(text):
        name, role = match.groups()
        if name.lower() == "analyst":
            name, role = role, name
        if is_name(name) or OPERATOR.fullmatch(role):
            return _Speaker(name, role)
    name, *fields = DASH.split(text)
    if not is_name(name):
        person, comma, rest = name.partition(", ")
        if comma and is_name(person) and not _LEGAL_FORM.match(rest):
            name, fields = person, [rest, *fields]
        # Some Refinitiv files have no separator between the name and the company.
        elif not (fields and ROLE_WORD.search(text) and starts_with_name(name)):
            return None
    fields = list(filter(None, fields))
    is_questioner = "research division" in text.lower()
    has_company = len(fields) > 1 and (
        is_questioner or not ROLE_WORD.search(fields[0]) or "analyst" in fields[-1].lower()
    )
    return _Speaker(name, " - ".join(fields[has_company:]) or None, is_questioner)


def _parse_title_line(text: str) -> tuple[str, bool] | None:
    """Return the title in `Title, Company Q`, and whether the line marks a questioner."""
    tag = _QUESTION_SUFFIX.search(text[-2:])
    # A role word after a dash belongs to the next heading.
    if not is_title(text) or not (tag or ROLE_WORD.search(DASH.split(text)[0])):
        return None
    title = text[:-2] if tag else text
    if (company := _COMPANY_SUFFIX.search(title)) and not ROLE_WORD.search(company[0]):
        title = title[: company.start()]
    return title, bool(tag and tag[1] in "qQ")


def find_inline_headings(text: str, start: int, end: int) -> Iterator[Heading]:
    """Yield the headings between `start` and `end` that follow the end of a sentence."""
    for match in _INLINE_STREETEVENTS.finditer(text, start, end):
        if speaker := _parse_speaker(match[1]):
            yield from _find_punctuated_headings(text, start, match.start())
            yield Heading(match.start(1), match.end(1), Layout.INLINE, *speaker)
            start = match.end()
    yield from _find_punctuated_headings(text, start, end)


def _find_punctuated_headings(text: str, start: int, end: int) -> Iterator[Heading]:
    if "operator" in text[start:end].lower():
        for match in _INLINE_OPERATOR.finditer(text, start, end):
            if match.start() in (start, *_find_sentence_starts(text, start, start, match.start())):
                yield Heading(*match.span(1), Layout.INLINE, match[1])
    # A name contains no colon or dash, and a label no colon, which bounds each backward search.
    last_colon = last_anchor = start
    for anchor in _INLINE_ANCHOR.finditer(text, start, end):
        is_colon = anchor[0] == ":"
        window_start = last_colon if is_colon else last_anchor
        for name_start in _find_sentence_starts(text, start, window_start, anchor.start()):
            if is_colon:
                heading_end = anchor.end()
                speaker = _parse_label(text[name_start : anchor.start()])
            elif starts_with_name(text[name_start : anchor.start()].strip()):
                heading_end = _find_title_end(text, anchor.end(), end)
                has_title = heading_end > anchor.end() and not text.startswith(":", heading_end)
                speaker = _parse_speaker(text[name_start:heading_end]) if has_title else None
            else:
                continue
            if speaker:
                yield Heading(name_start, heading_end, Layout.INLINE, *speaker)
                start = heading_end
                break
        last_anchor = anchor.start()
        last_colon = last_anchor if is_colon else last_colon


def _find_sentence_starts(text: str, start: int, window_start: int, end: int) -> list[int]:
    """Return the sentence starts within a label's length of `end`. `start` counts as one."""
    window_start = max(start, window_start, end - _MAX_LABEL_CHARS)
    starts = [match.end() for match in _INLINE_BOUNDARY.finditer(text, window_start, end)]
    return [start, *starts] if window_start == start < end else starts


def _find_title_end(text: str, start: int, end: int) -> int:
    """A title within a line ends with its last role word before the first word of speech."""
    title_end = start
    for word in re.finditer(r"\S+", text[start : min(end, start + MAX_TITLE_CHARS)]):
        if not is_title(word[0].rstrip(".:")) or (
            word[0].endswith(".") and not _TITLE_ABBREVIATION.fullmatch(word[0])
        ):
            break
        if ROLE_WORD.search(word[0]):
            title_end = start + word.start() + len(word[0].rstrip(",:"))
    return title_end
