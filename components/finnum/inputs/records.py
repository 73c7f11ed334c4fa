"""From records to Documents: one for each record, or one for each call of speaker turns."""

import re
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain, islice

from ..documents.schema import Document, Metadata, Turn
from ..errors import FormatError, LimitError
from ..limits import MAX_TEXT_CHARS
from .items import Failure
from .record_fields import (
    CALL_PARTICIPANT,
    CallKey,
    Entry,
    Record,
    describe_missing_column,
    parse_record,
)
from .record_wrappers import unwrap_record

MAX_CALL_RECORDS = 100_000
MAX_CONSECUTIVE_EMPTY_RECORDS = 1_100_000  # A spreadsheet can export 1,048,576 blank rows.
MAX_CONSECUTIVE_BAD_RECORDS = 10_000

_LOOKAHEAD_RECORDS = 20
# Records before a call's first speaker are buffered up to these sizes, and are otherwise texts.
_MAX_PREAMBLE_RECORDS = 1_000
_MAX_PREAMBLE_CHARS = 20_000
_SEPARATOR = "\n\n"
_EXECUTIVE_TITLE = re.compile(r"\b(?:c[ef]o|chief (?:executive|financial))\b", re.IGNORECASE)


def build_documents(
    source: str,
    records: Iterator[Record],
    columns: Sequence[str],
    join_turns: bool,
    name_is_speaker: bool,
) -> Iterator[Document | Failure]:
    """Stream `records`, holding at most one call in memory."""
    entries = _check_columns(_parse_records(records, columns, name_is_speaker), columns)
    return _join_turns(source, entries) if join_turns else _build_texts(source, entries)


def _parse_records(
    records: Iterable[Record], columns: Sequence[str], name_is_speaker: bool
) -> Iterator[Entry]:
    """Skip empty records, and stop a file that consists of empty or bad ones."""
    empty_count = bad_count = 0
    for record in chain.from_iterable(unwrap_record(record, columns) for record in records):
        entry = parse_record(record, columns, name_is_speaker)
        if entry is None:
            empty_count += 1
        elif entry.text.strip():
            empty_count = bad_count = 0
        else:
            bad_count += 1
        if empty_count > MAX_CONSECUTIVE_EMPTY_RECORDS:
            raise LimitError(
                f"More than {MAX_CONSECUTIVE_EMPTY_RECORDS:,} consecutive records have no text, "
                "so the rest of the file was not read. Remove them."
            )
        if bad_count > MAX_CONSECUTIVE_BAD_RECORDS:
            raise LimitError(
                f"More than {MAX_CONSECUTIVE_BAD_RECORDS:,} consecutive records are invalid or "
                "have only a speaker, so the rest of the file was not read. Fix or remove them."
            )
        if entry:
            yield entry


def _check_columns(entries: Iterator[Entry], columns: Sequence[str]) -> Iterator[Entry]:
    """Report a file without a text column once, rather than for each record."""
    errors: list[Entry] = []
    for entry in entries:
        if entry.error != describe_missing_column(f"Record {entry.label}", columns):
            return chain(errors, [entry], entries)
        errors.append(entry)
        if len(errors) == MAX_CONSECUTIVE_BAD_RECORDS:
            break
    if errors:
        raise FormatError(describe_missing_column("The file", columns))
    return entries


def _build_texts(source: str, entries: Iterable[Entry]) -> Iterator[Document | Failure]:
    for entry in entries:
        if entry.error:
            yield Failure(source, FormatError(entry.error))
        elif entry.text.strip():
            yield Document(entry.text, f"{source}#{entry.label}", metadata=entry.metadata)


@dataclass(slots=True)
class _Group:
    """Consecutive entries of one call. They are separate texts unless one is a speaker turn."""

    entries: list[Entry] = field(default_factory=list)
    key: CallKey = field(default_factory=CallKey)
    companies: dict[str, None] = field(default_factory=dict)  # An ordered set.
    char_count: int = 0
    has_turns: bool = False

    @property
    def is_too_long(self) -> bool:
        return self.char_count - len(_SEPARATOR) > MAX_TEXT_CHARS

    def add_entry(self, entry: Entry) -> None:
        self.key = CallKey._make(
            b if a is None else a for a, b in zip(self.key, entry.call_key, strict=True)
        )
        self.has_turns |= entry.is_turn
        if self.is_too_long:  # The call will be refused, so the rest of its text is not stored.
            entry = entry._replace(text="")
        self.entries.append(entry)
        self.char_count += len(entry.text) + len(_SEPARATOR)
        if company := entry.metadata.company:
            self.companies[company] = None

    def matches_key(self, key: CallKey) -> bool:
        if key.call_id:  # A call can run past midnight.
            key = key._replace(date=None)
        return all(a == b or None in (a, b) for a, b in zip(self.key, key, strict=True))

    def accepts_entry(self, entry: Entry, next_entries: Iterator[Entry]) -> bool:
        if not self.has_turns and (
            len(self.entries) >= _MAX_PREAMBLE_RECORDS or self.char_count > _MAX_PREAMBLE_CHARS
        ):
            return False
        key, company = entry.call_key, entry.metadata.company
        if not self.matches_key(key):
            return False
        if key.call_id or key.ticker or not (company and self.companies):
            return True
        # A `company` column names the speaker's employer if the call returns to its first value.
        first_company = next(iter(self.companies))
        return company in self.companies or (
            self.has_turns
            and any(
                other.metadata.company == first_company and self.matches_key(other.call_key)
                for other in next_entries
            )
        )


def _group_entries(entries: Iterator[Entry]) -> Iterator[_Group]:
    buffer: deque[Entry] = deque()

    def peek_entries() -> Iterator[Entry]:
        buffer.extend(islice(entries, _LOOKAHEAD_RECORDS - len(buffer)))
        yield from buffer

    group = _Group()
    try:
        while entry := buffer.popleft() if buffer else next(entries, None):
            if not group.accepts_entry(entry, peek_entries()):
                yield group
                group = _Group()
            group.add_entry(entry)
            if len(group.entries) > MAX_CALL_RECORDS:
                group = _Group()
                raise LimitError(
                    f"A call exceeds the limit of {MAX_CALL_RECORDS:,} records, so the rest of the "
                    "file was not read. If it is several calls, add a call_id column."
                )
    except Exception:
        yield group  # The records before a truncation or a limit are still processed.
        raise
    yield group


def _join_turns(source: str, entries: Iterator[Entry]) -> Iterator[Document | Failure]:
    used_sources: set[str] = set()
    for group in _group_entries(entries):
        if not group.has_turns:
            yield from _build_texts(source, group.entries)
            continue
        yield from _build_texts(source, (entry for entry in group.entries if entry.error))
        label = next(filter(None, (entry.call_label for entry in group.entries)), None)
        call_source = f"{source}#{label}" if label else source
        if call_source in used_sources:
            call_source += f"#{group.entries[0].label}"
        if call_source in used_sources:
            call_source += f"-{len(used_sources) + 1}"
        used_sources.add(call_source)
        if group.is_too_long:
            message = (
                f"The call exceeds the limit of {MAX_TEXT_CHARS:,} characters. "
                "If it is several calls, add a call_id column."
            )
            yield Failure(call_source, LimitError(message))
        elif (document := _build_call(call_source, group)).text:
            yield document


def _build_call(source: str, group: _Group) -> Document:
    has_event_title = _has_event_title(group.entries)
    other_employers = _find_other_employers(group.entries)
    texts: list[str] = []
    turns: list[Turn] = []
    offset = 0
    turn = Turn(0)
    for entry in group.entries:
        name, role, title, employer, is_analyst = entry.speaker
        role = role or (None if has_event_title else title)
        if entry.error:  # The next record may continue this one, whose speaker is unknown.
            turn = Turn(0, for_company=False)
        elif name or entry.is_turn:
            turn = Turn(0, name, role, for_company=not (is_analyst or employer in other_employers))
        if entry.text.strip():  # A record without a speaker continues the previous turn.
            turns.append(turn._replace(start=offset, section="qa" if entry.is_qa else None))
            texts.append(entry.text)
            offset += len(entry.text) + len(_SEPARATOR)
    metadata = _merge_metadata(group.entries)
    metadata = metadata._replace(company=group.key.ticker or metadata.company)
    return Document(_SEPARATOR.join(texts), source, turns, metadata=metadata)


def _has_event_title(entries: Sequence[Entry]) -> bool:
    """Return whether `title` names the event, because different speakers all have the same one."""
    speakers = [entry.speaker for entry in entries if entry.speaker.name]
    titles = {speaker.title for speaker in speakers}
    return (
        len({speaker.name for speaker in speakers}) > 1
        and len(titles) == 1
        and not CALL_PARTICIPANT.search(titles.pop() or "")
    )


def _find_other_employers(entries: Sequence[Entry]) -> set[str]:
    """Return the employers that are not the executives', and first appear after an executive."""
    own_words: set[str] = set()
    other_employers = set()
    for _, role, title, employer, _ in (entry.speaker for entry in entries):
        if not employer:
            continue
        first_word = employer.casefold().split()[0].strip(",.")  # "Acme" is "Acme, Inc."
        if _EXECUTIVE_TITLE.search(role or title or ""):
            own_words.add(first_word)
        elif own_words and first_word not in own_words:
            other_employers.add(employer)
    return other_employers


def _merge_metadata(entries: Sequence[Entry]) -> Metadata:
    """A field is null unless all the entries that have it agree."""
    columns = zip(*(entry.metadata for entry in entries), strict=True)
    value_sets = (set(filter(None, values)) for values in columns)
    return Metadata._make(values.pop() if len(values) == 1 else None for values in value_sets)
