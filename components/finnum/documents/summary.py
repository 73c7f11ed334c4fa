"""The cover and summary that a vendor puts above a transcript."""

import re

_FLAGS = re.IGNORECASE | re.VERBOSE
_MAX_COVER_CHARS = 6000
_MAX_SUMMARY_CHARS = 50_000
_LINE_START = r"(?<![^\n\r\f])[^\S\n\r\f]*+"
_LINE_END = r"[^\S\n\r\f]*+(?![^\n\r\f])"
_FULL_TRANSCRIPT = re.compile(
    r"(?<!the\ )(?<!\ a\ )full\ (?:(?:conference|earnings)\ call\ )?transcript:?"
    rf"(?:{_LINE_END}|\s*+\Z)",
    _FLAGS,
)
_PRESENTATION = re.compile(
    rf"""{_LINE_START}(?:presentation|prepared\ remarks|management\ discussion\ section):?
      {_LINE_END}""",
    _FLAGS,
)
_PARTICIPANTS = re.compile(
    rf"{_LINE_START}(?:corporate|company|call)\ participants{_LINE_END}", _FLAGS
)
_VENDOR = re.compile(
    r"""streetevents|refinitiv|thomson\ reuters|callstreet|s&p\ global\ market\ intelligence
      |motley[\ _]fool|seeking\ alpha|edited\ transcript""",
    _FLAGS,
)
_SUMMARY_HEADING = re.compile(
    rf"""{_LINE_START}(?:key\ |call\ |ai\ |industry\ )?(?:overview|takeaways|summary|risks|glossary)
      (?::|{_LINE_END})""",
    _FLAGS,
)
_QUOTATION = re.compile(r'["“][^"“”]{0,1000}+["”]')
_FIRST_PERSON = re.compile(r"\b(?:we|our)\b", re.IGNORECASE)


def find_vendor_summary(text: str, first_heading_start: int | None) -> range:
    """Return the offsets of the summary above the first speaker heading; empty if there is none.

    A vendor writes about the company in the third person, so text with "we" is the company's.
    """
    preamble = text[:_MAX_SUMMARY_CHARS][:first_heading_start]
    marker = _FULL_TRANSCRIPT.search(preamble)
    if first_heading_start is None:  # Without speakers, the text can be a press release.
        end = marker.end() if marker else 0
        return range(end if _SUMMARY_HEADING.search(preamble, 0, end) else 0)
    if marker:
        return range(marker.end())
    end = max((match.start() for match in _PRESENTATION.finditer(preamble)), default=len(preamble))
    if _VENDOR.search(preamble, 0, end) and not _has_first_person(preamble[:end]):
        return range(end)
    heading = _SUMMARY_HEADING.search(preamble, 0, end)
    if heading and not _has_first_person(preamble[heading.start() : end]):
        return range(heading.start(), end)
    return range(0)


def _has_first_person(text: str) -> bool:
    return bool(_FIRST_PERSON.search(_QUOTATION.sub("", text)))


def find_cover_end(text: str) -> int:
    """Return the offset of the participant list that follows a vendor's cover page, or 0."""
    participants = _PARTICIPANTS.search(text, 0, _MAX_COVER_CHARS)
    if not participants or not _PRESENTATION.search(text, participants.end(), _MAX_SUMMARY_CHARS):
        return 0
    cover = text[: participants.start()]
    return len(cover) if _VENDOR.search(cover) and not _has_first_person(cover) else 0
