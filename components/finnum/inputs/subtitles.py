"""WebVTT and SubRip (SRT) subtitles, as running text."""

import html
import re
from collections.abc import Iterator
from typing import NamedTuple

from ..documents.schema import Document, Turn
from ..errors import FormatError, LimitError
from ..limits import MAX_SUBTITLE_LINES
from .decoding import decode

_TIMESTAMP = r"\d{1,4}(?::\d\d?){1,2}(?:[.,:]\d{1,3})?"
_TIMING = re.compile(rf"^[ \t]*+{_TIMESTAMP}[ \t]*+--?>[ \t]*+{_TIMESTAMP}.*", re.MULTILINE)
_BLANK_LINES = re.compile(r"\n[ \t]*+\n(?:[ \t]*+\n)*+")
_NON_CUE_BLOCK = re.compile(r"NOTE(?:\s|$)|(?:STYLE|REGION)[ \t]*+(?:\n|$)")
_VOICE = re.compile(r"<v(?:\.[^\s<>]*+)?[ \t]([^<>]*+)>", re.IGNORECASE)
# Tags are matched by name, because "<5% or >50%" is text.
_TAG = re.compile(
    rf"</?(?:[bcisuv]|font|lang|ruby)(?:[ .][^<>]*+)?>|<{_TIMESTAMP}>|\{{\\[^{{}}]*+\}}",
    re.IGNORECASE,
)
# "[inaudible]" and "[crosstalk]" stay, because they replace words that can be part of an amount.
_SOUND_DESCRIPTION = re.compile(
    r"""[(\[]\ ?(?:(?:cough|laugh|chuckl|sneez|sigh|sniff|paus)(?:e?s?|ing|ter)
                 | clear(?:s|ing)\ (?:\w++\ )?throat | throat\ clearing | applause)\ ?[)\]]
      | \[\ ?(?:background\ )?(?:music|noise|silence|static|beep)\ ?\]
    """,
    re.IGNORECASE | re.VERBOSE,
)
_SPEAKER_CHANGE = re.compile(r">{2,}\s*")
_LABEL = re.compile(
    r"""\[?[^\W\d][^:$%\d]{0,80}\d{0,2}\]?:(?:\s++|$)
      | [(\[][A-Z][\w.'’-]*+(?:\ [A-Z\d][\w.'’-]*+){1,3}(?:\]\s++|[)\]]$)  # "(Dana Reyes)"
      | \+?\d[\d\ *-]{9,18}:\s++  # A participant who dialed in.
      | (?:-\ )?[(\[]?(?i:speaker)[\ _-]?\d{1,4}(?:\ \([^()]{1,40}\))?(?:[)\]]:?|\ ?:)\s*+
    """,
    re.VERBOSE,
)
_ELLIPSES = ("...", "…")
_ROLLING_LINE_COUNT = 4


class _Line(NamedTuple):
    text: str
    voice: str | None


def parse_subtitles(data: bytes) -> Document:
    """Join the cues with spaces, because a cue can end inside a sentence or a range."""
    text = decode(data).replace("\xa0", " ")
    if text.count("\n") + text.count("<") > MAX_SUBTITLE_LINES:
        raise LimitError(
            f"The file exceeds the limit of {MAX_SUBTITLE_LINES:,} subtitle lines and tags. "
            "Split it into smaller files."
        )
    if not _TIMING.search(text):
        raise FormatError(
            "The file contains no subtitle cue, such as 00:00:01.000 --> 00:00:04.000. "
            "If it is plain text, change its suffix to .txt."
        )
    lines: list[_Line] = []
    for payload in _split_payloads(text):
        _append_cue(lines, list(_parse_payload(payload, lines[-1].voice if lines else None)))
    return _join_lines(lines)


def _split_payloads(text: str) -> Iterator[str]:
    """Yield the text between timing lines, without comment blocks and cue identifiers."""
    header, *sections = _TIMING.split(text)
    identifier = header.strip().rpartition("\n")[2]
    for index, section in enumerate(sections, 1):
        blocks = _BLANK_LINES.split(section)
        if index < len(sections):
            body, _, last_line = section.rstrip().rpartition("\n")
            # SRT numbers its cues, and writers omit or double the blank line between them.
            is_next_number = re.fullmatch(r"\d{1,9}", identifier) and last_line.strip() == str(
                int(identifier) + 1
            )
            if is_next_number or (len(blocks) > 1 and blocks[-1].strip()):
                blocks, identifier = _BLANK_LINES.split(body), last_line.strip()
        yield "\n".join(
            [blocks[0], *(block for block in blocks[1:] if not _NON_CUE_BLOCK.match(block))]
        )


def _parse_payload(payload: str, voice: str | None) -> Iterator[_Line]:
    """`voice` is the previous cue's: writers often tag only the first cue of a turn."""
    for index, part in enumerate(_VOICE.split(payload)):
        if index % 2:
            voice = " ".join(html.unescape(part).split()) or None
            continue
        for line in html.unescape(_TAG.sub("", part)).replace(r"\N", "\n").split("\n"):
            if words := _SOUND_DESCRIPTION.sub(" ", line).split():
                yield _Line(" ".join(words), voice)


def _append_cue(lines: list[_Line], cue: list[_Line]) -> None:
    """Rolling captions repeat the last lines of the previous cue, and can extend the final one."""
    for count in range(min(len(lines), len(cue), _ROLLING_LINE_COUNT), 0, -1):
        old, new = lines[-1], cue[count - 1]
        if (
            lines[-count:-1] == cue[: count - 1]
            and old.voice == new.voice
            and f"{new.text} ".startswith(f"{old.text} ")
        ):
            del lines[-count:]
            break
    if lines and cue and lines[-1].text.endswith(_ELLIPSES) and cue[0].text.startswith(_ELLIPSES):
        # The two ellipses only mark that the sentence continues.
        lines[-1] = lines[-1]._replace(text=lines[-1].text.rstrip(".… "))
        cue[0] = cue[0]._replace(text=re.sub(r"^(?:\.{3}|…) ?", "", cue[0].text))
    lines += cue


def _join_lines(lines: list[_Line]) -> Document:
    """Voices become turns. `Name:` labels stay in the text, once for each turn."""
    parts: list[str] = []
    turns: list[Turn] = []
    length, voice, label = 0, None, None
    for line in lines:
        text, starts_paragraph = line.text, line.voice != voice
        if marker := _SPEAKER_CHANGE.match(text):
            text = text[marker.end() :]
            if not (label and text.startswith(label)):  # Some writers repeat both in each cue.
                starts_paragraph, label = True, None
        if not line.voice and (match := _LABEL.match(text)):
            if match[0].rstrip() == label:
                if not (text := text[match.end() :]):
                    continue
            else:
                label = match[0].rstrip()
                starts_paragraph |= not any(word[0].islower() for word in label.split()[:2])
        separator = "" if not parts else "\n\n" if starts_paragraph else " "
        if line.voice != voice:
            voice = line.voice
            turns.append(Turn(length + len(separator), voice))
        parts.append(separator + text)
        length += len(parts[-1])
    return Document("".join(parts), turns=turns)
