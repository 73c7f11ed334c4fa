"""The ticker or name of the company that a call or press release is from."""

import re
from collections.abc import Iterator
from itertools import islice

from .quarters import PeriodMention, find_periods

_HEADER_CHARS = 6_000
_CONTEXT_CHARS = 100

_SYMBOL = r"(?P<ticker>[a-z]{1,5}(?:\.[a-c])?)(?![a-z&]|\d+\b(?!\.\d))"
_EXCHANGE = r"""(?:nyse|nasdaq|amex|tsx|lse|asx|otc|new\ york\ stock\ exchange)
    (?:\ ?(?:g[sm]|cm|v|q[bx]|american|mkt|global|select|capital|market|symbol))*"""
_LISTING = re.compile(
    rf"""\b{_EXCHANGE}(?:\ ?:\s?["“]?|\ ["“]|\ ?[-–]\ ?(?=[a-z]+\))){_SYMBOL}""", re.VERBOSE
)
_LABELED_TICKER = re.compile(rf"^(?:ticker|symbol|ticker symbol): ?{_SYMBOL}", re.MULTILINE)
#: Neither a time zone, nor a transcriber's mark for an uncertain word.
_TICKER_BEFORE_TITLE = re.compile(
    rf"(?<![ap]\.m\. )\((?!ph\)|sic\))(?:[a-z ]+: ?)?{_SYMBOL}(?: ?[-+]?[\d.]+%)?\)[\s,:–—-]*\Z"
)
_INSTRUMENT_CODE = re.compile(r"(?:\A|\n)(?P<ticker>[a-z]{1,5})(?:\.[a-z]{1,2})? - \Z")
_CALL_AFTER = re.compile(
    r"(?: \S+){0,7}? (?:call|(?:tele)?conference|webcast)\b| earnings (?:call|release)"
)
_ANNOUNCEMENT = re.compile(r"\b(?:announce[sd]|report(?:s|ed)|released)\b")
_OTHER_PARTY = re.compile(r"\b(?:to|with|by|from|today|acqui\w+|announce[sd]|report(?:s|ed))\b")

_WORD = r"(?:(?:[a-z]|inc|corp|co|ltd|st)\.|[^\W_](?:[\w&'-]|\.\w)*+\.?(?<!\w{3}\.)),?"
_NAME = rf"(?P<name>{_WORD}(?: (?:&|{_WORD})){{0,5}}?)"
_LEGAL_FORM = r"(?:inc|incorporated|corp|corporation|co|company|ltd|limited|plc|llc|l\.?p|n\.?v|ag)"
_NAME_IN_HEADLINE = re.compile(
    rf"^{_NAME}\s(?:reports|announces)\s(?:\S+\s){{0,8}}?(?:results|earnings|\S*quarter|q[1-4])\b",
    re.MULTILINE,
)
_NAME_IN_DATELINE = re.compile(
    rf"[-–—―)](?<!\w-(?=\w)) ?{_NAME}\s"
    r"(?:\([^()]{0,99}\),?\s){0,3}today\s(?:announced|reported)"
)
_NAME_IN_WELCOME = re.compile(rf"welcome(?: \w+){{0,2}} to {_NAME} \Z")
_NAME_BEFORE_TITLE = re.compile(rf"(?:\d\n)?{_NAME}(?: [-–—|])?\s\Z")
_NAME_AFTER_TITLE = re.compile(rf" {_NAME} {_LEGAL_FORM}\.? earnings")
_NAME_AFFIX = re.compile(rf"^the\b ?|(?:'s?)?(?:,? (?:(?:&|and) )?{_LEGAL_FORM}\.?)+,?$|,$")
#: A candidate that matches is a part of a sentence or of a heading, not a name.
_NOT_A_NAME = re.compile(
    r"""\b(?:our|your|its|their|this|that|today|we|you|to|for|in|on|is|are|was|with|from|also|year
            |quarter|fiscal|call|(?:tele)?conference|earnings|results|transcript|release|review
            |operator|welcome|company|morning|afternoon|hello|\d{4})\b
      | ^[\d\W]*$ | \b(?:and|of)$""",
    re.VERBOSE,
)


def find_company(text: str) -> tuple[str | None, str | None]:
    """Return the ticker and the name in lower-case `text`."""
    header = text[:_HEADER_CHARS]
    unwrapped = header.replace("\n", " ")
    mentions = find_periods(unwrapped)
    titles = list(islice((m for m in mentions if _CALL_AFTER.match(unwrapped, m.end)), 3))
    names = (_NAME_AFFIX.sub("", match["name"]) for match in _match_names(header, titles) if match)
    name = next((name for name in names if not _NOT_A_NAME.search(name)), None)
    ticker = next(filter(None, _match_tickers(text, titles, name)), None)
    return ticker["ticker"].upper() if ticker else None, name and _capitalize_words(name)


def _capitalize_words(name: str) -> str:
    """`str.title` would give "Macy'S" and "Trip.Com"."""
    return re.sub(r"(?<![\w'])(?<!\w\w\.)\w", lambda letter: letter[0].upper(), name)


def _match_names(header: str, titles: list[PeriodMention]) -> Iterator[re.Match[str] | None]:
    yield _NAME_IN_HEADLINE.search(header)
    yield _NAME_IN_DATELINE.search(header)
    unwrapped = header.replace("\n", " ")
    for title in titles:
        before = unwrapped[max(0, title.start - _CONTEXT_CHARS) : title.start]
        yield _NAME_IN_WELCOME.search(re.sub(r"'s? $", " ", before))
        yield _NAME_AFTER_TITLE.match(unwrapped, title.end)
        yield _NAME_BEFORE_TITLE.match(header, 0, title.start)


def _match_tickers(
    text: str, titles: list[PeriodMention], name: str | None
) -> Iterator[re.Match[str] | None]:
    yield _LABELED_TICKER.search(text, 0, _HEADER_CHARS)
    yield from (match for match in _LISTING.finditer(text) if _is_own_listing(text, match, name))
    for title in titles:
        start = max(0, title.start - _CONTEXT_CHARS)
        yield _TICKER_BEFORE_TITLE.search(text, start, title.start)
        # In "NVK.N - Q3 2025 Norvik Inc Earnings Call", the name follows the period.
        if not text.startswith((" earnings", " results", " conference", " financial"), title.end):
            yield _INSTRUMENT_CODE.search(text, start, title.start)


def _is_own_listing(text: str, listing: re.Match[str], name: str | None) -> bool:
    """A document also gives the listings of brokers, partners and acquired companies."""
    before = text[max(0, listing.start() - _CONTEXT_CHARS) : listing.start()]
    in_header = listing.start() < _HEADER_CHARS
    if in_header and (not before or before.endswith("\n")):
        return True
    if name:
        # The first letters suffice: a headline abbreviates the legal name.
        _, found, between = before.rpartition(name[:5])
        after = text[listing.end() : listing.end() + _CONTEXT_CHARS].lstrip(") -–—")
        return after.startswith(name) or (bool(found) and not _OTHER_PARTY.search(between))
    is_subject = _ANNOUNCEMENT.search(text, listing.end(), listing.end() + 250)
    return bool(in_header and is_subject) and not _OTHER_PARTY.search(before.rpartition("\n")[2])
