"""What "Now to our full-year outlook" leaves for the sentences after it."""

import re
from dataclasses import dataclass

from . import cues
from .periods import Period
from .schema import Guidance

_PERIOD_REACH = 3000  # Characters without guidance after which the period is forgotten.
_OUTLOOK_REACH = 400
_RESULTS_TO_CLOSE = 2
_ANNOUNCES = re.compile(r"\b(?:guidance|outlook|expectations|guide)\b")
_TURNS_TO = re.compile(
    r"(?:(?:now|and|so|finally|next|lastly|first|specifically) )*"
    r"(?:for|in|turning to|moving (?:on )?to|looking (?:at|ahead|to|forward)|as for|starting with"
    r"|let me|on to|to|regarding|as we look)\b"
)


@dataclass
class LeadIn:
    period: str | None = None
    announced: bool = False  # The period came from an announcement or guidance, not an aside.
    since_period: int = 0
    since_outlook: int = _OUTLOOK_REACH
    results: int = 0
    standing: str | None = None  # The year whose guidance was last spoken of, however long ago.

    @property
    def is_open(self) -> bool:
        """Whether the speaker is in the middle of an outlook."""
        return self.since_outlook < _OUTLOOK_REACH

    def complete(self, own: Period | None, text: str) -> str | None:
        """A figure's period: its own, made more exact by the lead-in, or else the lead-in's."""
        if own is None:
            return self.period or (self.standing if _ANNOUNCES.search(text) else None)
        # "The quarter" under "our third-quarter outlook" is Q3; "next year" is another year.
        refines = self.announced and self.period and own.name and self.period.startswith(own.name)
        return self.period if refines and "next" not in text[own.start : own.end] else own.name

    def follow(
        self, text: str, periods: list[Period], rows: list[Guidance], has_figures: bool
    ) -> None:
        """Take in one sentence."""
        forward, past = cues.FORWARD.search(text), cues.PAST.search(text)
        announces = bool(_ANNOUNCES.search(text)) and not past
        opens = bool(periods and _TURNS_TO.match(text) and periods[0].start < 36) and not past
        headline = any(row.metric and row.is_range for row in rows)
        if rows or announces:
            self.since_outlook = self.since_period = self.results = 0
        else:
            self.since_period += len(text)
            self.since_outlook += _OUTLOOK_REACH if past and has_figures else len(text)
            self.results += bool(past and has_figures and not forward)
        if self.since_period > _PERIOD_REACH or self.results >= _RESULTS_TO_CLOSE:
            self.period, self.announced = None, False
        firm = announces or headline or (opens and bool(forward or len(text) < 50))
        # A passing mention of another period does not end an announced outlook.
        if periods and (
            firm or ((rows or (forward and not past)) and not (self.announced and self.is_open))
        ):
            self.period = self._named(text, periods, rows, opens)
            self.announced = firm
            if announces:
                self.standing = self.period if (self.period or "").startswith("FY") else None
            self.since_period = self.results = 0

    def _named(
        self, text: str, periods: list[Period], rows: list[Guidance], opens: bool
    ) -> str | None:
        if rows:
            return rows[-1].period
        chosen = periods[0] if opens else periods[-1]
        # "Our outlook for the first quarter and the full year" does not say which comes first.
        listed = len(periods) > 1 and re.fullmatch(
            r" (?:and|as well as)(?: \w+){0,2} ", text[periods[-2].end : periods[-1].start]
        )
        return None if listed else self.complete(chosen, text)
