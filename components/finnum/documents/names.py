"""Tests for personal names and job titles. None depends on letter case."""

import re

MAX_NAME_CHARS = 60
MAX_TITLE_CHARS = 200

OPERATOR = re.compile(
    r"(?:(?:conference |call )*(?:operator|moderator|coordinator|facilitator)|host)", re.IGNORECASE
)
ROLE_WORD = re.compile(
    r"""\b(?:analysts?|officer|president|chief|chair(?:man|woman|person)?|director|founder|treasurer
    |controller|counsel|secretary|head|relations|manager|partner|associate|executive|research
    |c[aefoimt]o|[es]?vp|md|ir|finance)\b""",
    re.IGNORECASE | re.VERBOSE,
)
#: A dash between fields. A single hyphen needs a space, unlike the one in `Co-Founder`.
DASH = re.compile(r" ?(?:--|[–—]) ?| [-‐] ?|[-‐] ")
#: A label that several people can share.
ANONYMOUS = re.compile(r"(?:unidentified|unknown)(?: [a-z]+){0,3}|analyst", re.IGNORECASE)
#: Words of running speech, which occur in no name or title.
SPEECH_WORDS = frozenset(
    "i we you our your is are was were be that this with have has had which what so but if "
    "thanks thank yes yeah okay sure great good hi hello please here there just not my to how "
    "welcome said says stated noted commented would could should".split()
)
_NON_NAME_WORDS = SPEECH_WORDS | frozenset(
    "it its these those their "
    "and the of for in on at as by or from now next first second third fourth full fiscal year "
    "quarter outlook guidance revenue revenues sales net gross margin income earnings eps cash "
    "results financial total operating adjusted note notes source contact contacts question "
    "questions answer answers remarks call participants highlights summary overview section "
    "expenses tax rate share capital growth statements follows following include date duration "
    "conference operator officer president chief director relations investor executive segment "
    "business services products update presentation transcript ceo cfo".split()
)
_HONORIFIC = re.compile(r"(?:mrs?|ms|dr|prof|sir|dame|shri|smt)(?:\. ?| )", re.IGNORECASE)
_SUFFIX = re.compile(r",? (?:[js]r|ii+|iv|cfa|cpa|ph\.? ?d|m\.d)\.?$", re.IGNORECASE)
_NAME_WORD = r"[^\W\d_](?:[^\W\d_]|[\u0300-\u036f.'’]|-(?!-)){0,24}+"
_NAME = re.compile(
    rf"""{_NAME_WORD}(?: [("“]{_NAME_WORD}[)"”](?= )| {_NAME_WORD}){{0,4}}(?<![.-])"""
)
_SENTENCE_BREAK = re.compile(r"\w{3}\.|\w\w\. \w\w\.")
_NUMBERED_SPEAKER = re.compile(r"speaker[ _]?#?(?:\d{1,2}|[a-z])", re.IGNORECASE)
_WORD = re.compile(r"[^\W\d_]++(?!\.)")
_NON_TITLE_CHARACTER = re.compile(r"[?$%:@]")


def is_name(phrase: str, min_word_count: int = 2) -> bool:
    if len(phrase) > MAX_NAME_CHARS:
        return False
    if _NUMBERED_SPEAKER.fullmatch(phrase) or ANONYMOUS.fullmatch(phrase):
        return True
    name = _SUFFIX.sub("", phrase)
    if honorific := _HONORIFIC.match(name):
        name, min_word_count = name[honorific.end() :], 1
    return (
        name.count(" ") + 1 >= min_word_count
        and bool(_NAME.fullmatch(name))
        and _NON_NAME_WORDS.isdisjoint(_WORD.findall(name.lower()))
        and not _SENTENCE_BREAK.search(name)
    )


def starts_with_name(phrase: str) -> bool:
    """Return whether `phrase` is a name, possibly followed by a company without a separator."""
    words = phrase.split(maxsplit=3)
    return is_name(phrase) or (
        (is_name(" ".join(words[:2])) or is_name(" ".join(words[:3]))) and is_title(phrase)
    )


def is_title(phrase: str) -> bool:
    """Return whether `phrase` can be a job title or a company name."""
    return (
        0 < len(phrase) < MAX_TITLE_CHARS
        and SPEECH_WORDS.isdisjoint(_WORD.findall(phrase.lower()))
        and not _NON_TITLE_CHARACTER.search(phrase)
    )


def strip_honorific(name: str) -> str:
    """Return `Owen Pryce` for `Mr. Owen Pryce`. `Mr. Pryce` is unchanged."""
    honorific = _HONORIFIC.match(name)
    return name[honorific.end() :] if honorific and " " in name[honorific.end() :] else name


def split_name(name: str) -> list[str]:
    """Return the lower-case words of `name`, without honorific, suffix and middle initials."""
    honorific = _HONORIFIC.match(name)
    words = re.findall(r"\w+", _SUFFIX.sub("", name[honorific.end() if honorific else 0 :]).lower())
    return [word for word in words[:-1] if len(word) > 1] + words[-1:]
