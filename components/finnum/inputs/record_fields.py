"""What the fields of a record mean: its text, its speaker and the call that it belongs to."""

import math
import re
import unicodedata
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

from ..documents.dates import parse_date
from ..documents.quarters import parse_reporting_period
from ..documents.schema import Metadata
from .items import replace_surrogates

# Column names as `normalize_name` returns them, in order of precedence.
TEXT_COLUMNS = ("text", "transcript", "content", "speech", "body", "tweet")
SPEAKER_COLUMNS = ("speakername", "speaker")
ROLE_COLUMNS = ("speakertitle", "jobtitle", "role", "speakerrole", "designation", "speakertype")
AFFILIATION_COLUMNS = ("affiliation", "firm", "speakeraffiliation", "speakercompany")
_SECTION_COLUMNS = ("section", "session")
_CALL_ID_COLUMNS = ("call", "callid", "transcriptid", "eventid")
_TICKER_COLUMNS = ("ticker", "symbol", "tickersymbol", "stocksymbol", "companyticker")
_COMPANY_COLUMNS = ("companyname", "company")
_PERIOD_COLUMNS = ("reportingperiod", "fiscalperiod", "fiscalquarter", "quarter", "period")
_YEAR_COLUMNS = ("fiscalyear", "fy", "year")
_DATE_COLUMNS = ("calldate", "eventdate", "earningsdate", "date")
#: The columns, other than the text, that can change a record's rows.
CONTEXT_COLUMNS = frozenset(
    ("id", "name", "title", "position")
    + (*SPEAKER_COLUMNS, *ROLE_COLUMNS, *AFFILIATION_COLUMNS, *_SECTION_COLUMNS)
    + (*_CALL_ID_COLUMNS, *_TICKER_COLUMNS, *_COMPANY_COLUMNS)
    + (*_PERIOD_COLUMNS, *_YEAR_COLUMNS, *_DATE_COLUMNS)
)
# Objects whose fields count as the record's own, and the prefix that their names get.
_INLINED_OBJECTS = {
    "speaker": "speaker",
    "speakerinfo": "speaker",
    "company": "company",
    "metadata": "",
    "meta": "",
}
_MAX_TURN_CHARS = 20_000
_NULL_VALUES = frozenset(["", "nan", "NaN", "null", "NULL", "None", "N/A", "n/a", "#N/A", "\\N"])

_QA_SECTION = re.compile(r"(?<![a-z])q(?:[\W_]|and|n){0,5}a(?![a-z])|^q$|question|answer", re.I)
_ANALYST_TYPE = re.compile(r"analysts?|questioner", re.I)
#: Job titles and speaker labels that no company or document has as its name.
CALL_PARTICIPANT = re.compile(
    r"\b(?:analyst|operator|moderator)\s*+(?:$|[,()–-]|at\b)|^(?:c[efo]o|chief \w+ officer)$", re.I
)
_EVENT_TITLE = re.compile(
    r"\b(?:(?:19|20)\d\d|q[1-4]|q&a|call|conference|day|transcript|meeting|presentation|webcast"
    r"|briefing|summit|forum|event|results|remarks|session|update)\b",
    re.I,
)
_QUARTER_TITLE = re.compile(r"\b(?:q[1-4]|[1-4]q|quarter).{0,40}\b(?:call|transcript)\b", re.I)
_TIME_OF_DAY = re.compile(r"[T ]\d\d?:\d\d.*")


class Record(NamedTuple):
    """A row or an object, as its file format gives it."""

    number: int | None  # Its line, row or index from 1. None for a JSON file's top-level object.
    fields: dict[str, Any]  # By normalized name.
    error: str | None = None
    parent: Record | None = None  # The object that wraps it.


class Speaker(NamedTuple):
    name: str | None
    role: str | None
    title: str | None  # The `title` field, which may be the event's title rather than a role.
    employer: str | None
    is_analyst: bool


class CallKey(NamedTuple):
    """The fields that identify a call. A null field matches any value."""

    wrapper: int | None = None  # The number of the row that wraps the turns, else 0.
    call_id: str | None = None
    ticker: str | None = None
    period: str | None = None
    year: str | None = None
    date: str | None = None
    title: str | None = None  # Only a title that names a quarter.


class Entry(NamedTuple):
    """The fields of a record that are used. `is_turn` is True if they show it is a speaker turn."""

    label: str
    text: str = ""
    error: str | None = None
    is_turn: bool = False
    speaker: Speaker = Speaker(None, None, None, None, False)
    is_qa: bool = False
    call_key: CallKey = CallKey()
    call_label: str | None = None
    metadata: Metadata = Metadata()


@lru_cache(1024)
def normalize_name(name: str) -> str:
    """Map `Speaker Name`, `speaker_name` and `speakerName` to one name."""
    return re.sub(r"[\W_]+", "", name.casefold()) or name.strip()


def build_fields(items: Iterable[tuple[str, Any]]) -> dict[str, Any]:
    """Of the fields that normalize to one name, the first that is not null is kept."""
    fields: dict[str, Any] = {}
    inlined: dict[str, Any] = {}
    for raw_name, value in items:
        name = normalize_name(raw_name)
        if isinstance(value, dict) and name in _INLINED_OBJECTS:
            prefix = _INLINED_OBJECTS[name]
            inlined |= {prefix + normalize_name(key): item for key, item in value.items()}
        elif name not in fields or is_null(fields[name]):
            fields[name] = value
    return inlined | fields


def build_record(number: int | None, value: Any, parent: Record | None = None) -> Record:
    if not isinstance(value, dict):
        return Record(number, {}, f"Record {number} is not a JSON object.", parent)
    return Record(number, build_fields(value.items()), None, parent)


def describe_missing_column(subject: str, columns: Iterable[str]) -> str:
    return (
        f"{subject} has no text column (looked for {', '.join(columns)}). "
        "Name it with --text-column."
    )


def is_null(value: Any) -> bool:
    if isinstance(value, str):
        return value.strip() in _NULL_VALUES
    return value is None or value == [] or (isinstance(value, float) and math.isnan(value))


def get_value(record: Record, names: Iterable[str], inherit: bool = False) -> str | None:
    """Return the first scalar field in `names`; with `inherit`, also from the wrapping objects."""
    for name in filter(record.fields.__contains__, names):
        value = record.fields[name]
        if not (is_null(value) or isinstance(value, (dict, list, bool))):
            return replace_surrogates(" ".join(str(value).split())).removesuffix(
                ".0" if isinstance(value, float) else ""
            )
    return get_value(record.parent, names, inherit) if inherit and record.parent else None


def parse_record(record: Record, columns: Sequence[str], name_is_speaker: bool) -> Entry | None:
    """Return None for a record without text or speaker.

    `name_is_speaker` says whether a `name` field, alone, makes the record a speaker turn.
    """
    if not (record.fields or record.error):
        return None
    label = _build_label(record)
    if record.error:
        return Entry(label, error=record.error)
    if record.fields.keys().isdisjoint(columns):
        subject = "The file" if record.number is None else f"Record {label}"
        return Entry(label, error=describe_missing_column(subject, columns))
    column = next((name for name in columns if not is_null(record.fields.get(name))), None)
    if not (column or get_value(record, (*SPEAKER_COLUMNS, *ROLE_COLUMNS))):
        return None
    value = record.fields[column] if column else ""
    paragraphs = value if isinstance(value, list) else [value]
    if not all(isinstance(paragraph, str) for paragraph in paragraphs):
        return Entry(label, error=f"The {column} field of record {label} is not a string.")
    text = replace_surrogates("\n\n".join(paragraphs))
    # The `name` of a whole transcript is the company's, and its speakers are in its text.
    is_transcript = record.number is None or column == "transcript" or len(text) > _MAX_TURN_CHARS
    name_is_speaker = (name_is_speaker or bool(record.parent)) and not is_transcript
    speaker, is_turn = _parse_speaker(record, name_is_speaker)
    call_key, metadata = _parse_call(record)
    return Entry(
        label,
        text,
        None,
        is_turn,
        speaker,
        is_qa_section(get_value(record, _SECTION_COLUMNS, inherit=True) or ""),
        call_key,
        _build_call_label(record, call_key, metadata.company),
        metadata,
    )


def is_qa_section(section: str) -> bool:
    return bool(_QA_SECTION.search(section))


def _build_label(record: Record) -> str:
    """Return what follows `#` in the source of a record: its `id`, else its position."""
    parent = record.parent
    prefix = f"{_build_label(parent)}." if parent and parent.number else ""
    return get_value(record, ["id"]) or f"{prefix}{record.number or 1}"


def _build_call_label(record: Record, key: CallKey, company: str | None) -> str | None:
    """Return what follows `#` in the source of a call. A file that is one call needs nothing."""
    if call_id := get_value(record, _CALL_ID_COLUMNS):
        return call_id
    if get_value(record, (*_TICKER_COLUMNS, *_COMPANY_COLUMNS, *_PERIOD_COLUMNS, *_DATE_COLUMNS)):
        parts = (company, key.period or key.date, key.year)
        return "-".join(filter(None, parts)).replace(" ", "-").replace("/", "-")
    parent = record.parent
    if not parent or not parent.number:
        return None
    label = get_value(parent, ["id"]) or _build_call_label(parent, key, company)
    return label or (None if parent.parent else str(parent.number))


def _parse_speaker(record: Record, name_is_speaker: bool) -> tuple[Speaker, bool]:
    """Return the speaker, and whether the fields show that the record is a speaker turn."""
    title = get_value(record, ["title"])
    if title and _EVENT_TITLE.search(title) and not CALL_PARTICIPANT.search(title):
        title = None
    role = get_value(record, ROLE_COLUMNS)
    speaker_name = get_value(record, SPEAKER_COLUMNS)
    name = get_value(record, ["name"]) if "speaker" not in record.fields else None
    position = get_value(record, ["position"])
    position = None if position and position.isdigit() else position
    # Without other evidence, `name` and `title` are as likely the company's and the document's.
    is_turn = bool(
        speaker_name
        or role
        or _ANALYST_TYPE.fullmatch(title or "")
        or (name and name_is_speaker and not get_value(record, _TICKER_COLUMNS))
        or (name and any(CALL_PARTICIPANT.search(text or "") for text in (name, title, position)))
    )
    is_analyst = any(
        _ANALYST_TYPE.fullmatch(get_value(record, [column]) or "")
        for column in filter(record.fields.__contains__, ROLE_COLUMNS)
    )
    affiliation = get_value(record, AFFILIATION_COLUMNS)
    role = role or position or (None if title else affiliation)
    employer = affiliation or get_value(record, _COMPANY_COLUMNS)
    return Speaker(speaker_name or name, role, title, employer, is_analyst), is_turn


def _parse_call(record: Record) -> tuple[CallKey, Metadata]:
    ancestors = [record]
    while parent := ancestors[-1].parent:
        ancestors.append(parent)
    ticker = get_value(record, _TICKER_COLUMNS, inherit=True)
    ticker = ticker and unicodedata.normalize("NFKC", ticker).split(":")[-1].strip(" $.").upper()
    # The outermost name is the company's: a turn's own may be the speaker's employer.
    names = (get_value(ancestor, _COMPANY_COLUMNS) for ancestor in reversed(ancestors))
    period, year, date = (
        get_value(record, columns, inherit=True)
        for columns in (_PERIOD_COLUMNS, _YEAR_COLUMNS, _DATE_COLUMNS)
    )
    reporting_period, iso_date = _parse_period_and_date(period, year, date)
    title = get_value(record, ["title"], inherit=True) or ""
    call_ids = (
        get_value(record, _CALL_ID_COLUMNS, inherit=True),
        *(get_value(ancestor, ["id"]) for ancestor in ancestors[1:]),
    )
    key = CallKey(
        (record.parent and ancestors[-1].number) or 0,
        next(filter(None, call_ids), None),
        ticker or None,
        reporting_period or period,
        None if reporting_period else year,
        iso_date or (date and _TIME_OF_DAY.sub("", date)),
        title if _QUARTER_TITLE.search(title) and not (reporting_period or iso_date) else None,
    )
    return key, Metadata(ticker or next(filter(None, names), None), iso_date, reporting_period)


@lru_cache(16)  # The turns of a call repeat its values.
def _parse_period_and_date(
    period: str | None, year: str | None, date: str | None
) -> tuple[str | None, str | None]:
    return period and parse_reporting_period(period, year), date and parse_date(date)
