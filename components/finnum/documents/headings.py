"""Speaker headings. A candidate can be a topic or a contact, so its context must confirm it."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import dropwhile
from typing import NamedTuple

from .layouts import Heading, Layout, find_inline_headings, is_operator_heading, parse_line
from .lines import Line, split_lines
from .names import ANONYMOUS, ROLE_WORD, strip_honorific
from .participants import Participant, ParticipantLists, Roster, find_participant_lists

_FLAGS = re.IGNORECASE | re.VERBOSE
_LINE_TERMINATORS = tuple(".?!:])–—…=_-")
_MAX_UNWRAPPED_CHARS = 50
_MAX_TITLE_BLOCK_CHARS = 300
_OPENING_CHARS = 200
_GREETING = re.compile(
    r"""\W*(?:\w+\W+){0,3}?(?:thanks|thank\ you|welcome|hello|hi|hey|yes|yeah|sure|okay|great
      |good\ (?:morning|afternoon|evening|day))\b""",
    _FLAGS,
)
_SPEECH = re.compile(r"\b(?:i|we|you|our|questions?|go\ ahead)\b|\?", _FLAGS)
#: A quotation, a bullet list or a contact block.
_NON_SPEECH = re.compile(r"""\s*["“•]|.{0,80}(?:\w@\w|\d{3}\)?[-. ]\d{3}[-. ]\d{4})""", re.DOTALL)


class _Candidate(NamedTuple):
    heading: Heading
    starts_paragraph: bool  # If False, the line can be the continuation of a wrapped sentence.
    precedes_speech: bool
    precedes_greeting: bool


def find_headings(text: str) -> tuple[list[Heading], Roster]:
    """Return the speaker headings of `text` in order, and the participants that it lists."""
    lines = split_lines(text)
    lists = find_participant_lists(lines)
    parsed = sorted(_parse_headings(text, lines, lists), key=lambda pair: pair[0].start)
    ends = [*(heading.start for heading, _ in parsed[1:]), len(text)]
    candidates = [
        _Candidate(heading, starts_paragraph, *_classify_opening(text, heading.end, end))
        for (heading, starts_paragraph), end in zip(parsed, ends, strict=False)
    ]
    confirmed = _confirm_candidates(candidates, lists.roster)
    confirmed = list(dropwhile(_is_inline_list_entry, confirmed))
    headings = [c.heading for c in confirmed] if _is_transcript(confirmed, lists.roster) else []
    return _normalize_names(headings), lists.roster


def _parse_headings(
    text: str, lines: Sequence[Line], lists: ParticipantLists
) -> Iterator[tuple[Heading, bool]]:
    """Yield each possible heading, and whether it starts a paragraph."""
    end = 0
    for index, line in enumerate(lines):
        if line.start < end:
            continue
        is_listed = index in lists.line_indices
        next_line = lines[index + 1] if index + 1 < len(lines) else None
        heading = None if is_listed else parse_line(line, next_line)
        if not (heading or is_listed):
            continue
        yield from ((inline, True) for inline in find_inline_headings(text, end, line.start))
        if heading:
            previous = lines[index - 1]
            is_wrapped = (
                not (line.after_blank or line.after_form_feed)
                and previous.end > end
                and len(previous.text) >= _MAX_UNWRAPPED_CHARS
                and not previous.text.rstrip("\"”’'").endswith(_LINE_TERMINATORS)
            )
            yield heading, not is_wrapped
        end = heading.end if heading else line.end
    yield from ((inline, True) for inline in find_inline_headings(text, end, len(text)))


def _classify_opening(text: str, start: int, end: int) -> tuple[bool, bool]:
    """Return whether the text after a heading is speech, and whether it opens with a greeting."""
    opening = text[start : min(end, start + _OPENING_CHARS)]
    if _GREETING.match(opening) and not opening.lstrip().startswith(('"', "“")):
        return True, True
    return bool(_SPEECH.search(opening)) and not _NON_SPEECH.match(opening), False


def _confirm_candidates(candidates: list[_Candidate], roster: Roster) -> list[_Candidate]:
    """Keep the candidates whose own form shows a speaker, then the others that those imply."""
    spoken = [c.heading for c in candidates if c.starts_paragraph and c.precedes_speech]
    layout_counts = Counter(heading.layout for heading in spoken)
    main_layouts = {layout for layout in Layout if 4 * layout_counts[layout] >= len(spoken)}
    name_counts = Counter(_get_name_key(candidate.heading) for candidate in candidates)
    evident = {c for c in candidates if _is_evident(c, main_layouts, name_counts)}
    names = {_get_name_key(c.heading) for c in evident if c.heading.speaker}
    speakers = Roster(Participant(name, None, None) for name in names)
    confirmed: list[_Candidate] = []
    for candidate in candidates:
        heading = candidate.heading
        name, is_main = _get_name_key(heading), heading.layout in main_layouts
        if candidate in evident:
            is_confirmed = True
        elif not heading.speaker or not (is_main or " " in name or name in names):
            is_confirmed = False
        elif name in names or roster.find_participant(name) or speakers.find_participant(name):
            # Speech also mentions speakers: "... joined by\nAnn Reed, CFO".
            is_confirmed = candidate.starts_paragraph or is_main or not heading.role
        else:
            is_cued = candidate.precedes_greeting or (
                bool(confirmed) and _is_operator(confirmed[-1].heading)
            )
            is_confirmed = (
                " " in name
                and candidate.starts_paragraph
                and candidate.precedes_speech
                and ((is_main and bool(names)) or (is_cued and heading.layout is not Layout.INLINE))
            )
        if is_confirmed:
            confirmed.append(candidate)
    return confirmed


def _is_evident(
    candidate: _Candidate, main_layouts: set[Layout], name_counts: Counter[str]
) -> bool:
    heading = candidate.heading
    name, is_main = _get_name_key(heading), heading.layout in main_layouts
    if not candidate.starts_paragraph:
        return False
    if not heading.speaker:  # `Q:` needs an `A:`, and the reverse.
        return is_main and name_counts["q"] > 0 and name_counts["a"] > 0
    if _is_operator(heading):
        return is_main or heading.layout is not Layout.INLINE or candidate.precedes_speech
    if ROLE_WORD.search(heading.role or "") or ANONYMOUS.fullmatch(name):
        return is_main or (candidate.precedes_speech and heading.layout is not Layout.INLINE)
    return (
        candidate.precedes_speech
        and name_counts[name] > 1
        and (is_main or candidate.precedes_greeting)
        and (" " in name or heading.layout is Layout.LABEL)
    )


def _is_inline_list_entry(candidate: _Candidate) -> bool:
    """In a transcript on one line, the participant list is a run of headings without speech."""
    return candidate.heading.layout is Layout.INLINE and not candidate.precedes_speech


def _is_operator(heading: Heading) -> bool:
    return is_operator_heading(heading.speaker, heading.role)


def _get_name_key(heading: Heading) -> str:
    return (heading.speaker or ("q" if heading.is_questioner else "a")).lower()


def _is_transcript(candidates: list[_Candidate], roster: Roster) -> bool:
    """A press release also has names with titles: its contacts, signatures and quotations."""
    spoken = [candidate.heading for candidate in candidates if candidate.precedes_speech]
    if any(_is_operator(h) or roster.find_participant(h.speaker or "") for h in spoken):
        return True
    if any(c.heading.start == 0 and c.heading.layout is Layout.TITLED for c in candidates):
        return True
    greeting_count = sum(candidate.precedes_greeting for candidate in candidates)
    starts_early = any(
        heading.start < _MAX_TITLE_BLOCK_CHARS and heading.layout is not Layout.NAME
        for heading in spoken
    )
    return 3 * len(spoken) >= len(candidates) > 0 and (
        starts_early or 10 * greeting_count >= len(candidates)
    )


def _normalize_names(headings: list[Heading]) -> list[Heading]:
    """Remove honorifics, and from `Name Company` the company: an ending that speakers share."""
    names = {tuple(heading.speaker.lower().split()) for heading in headings if heading.speaker}
    endings = Counter(name[cut:] for name in names for cut in range(2, len(name) - 1))

    @cache
    def normalize_name(name: str) -> str:
        words, key = name.split(), tuple(name.lower().split())
        cuts = (cut for cut in range(2, len(words) - 1) if endings[key[cut:]] > 1)
        return strip_honorific(" ".join(words[: next(cuts, None)]).rstrip(","))

    return [h._replace(speaker=h.speaker and normalize_name(h.speaker)) for h in headings]
