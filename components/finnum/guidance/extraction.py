"""Walking through a text's sentences and collecting its rows of guidance."""

from itertools import groupby

from ..documents.schema import Document, Turn
from ..documents.turns import is_operator
from . import cues, revisions
from .bounds import set_bounds
from .cells import apply_cell_scales
from .figures import Figure, find_figures
from .forecasts import Setting, is_forecast
from .lead_in import LeadIn
from .metrics import Mention, Metrics
from .naming import name_figure
from .periods import Period, find_periods, period_of
from .schema import Guidance
from .sentences import ClassifiedNumeral, SentenceSpan, split_sentence_spans
from .statement import Statement


def extract_guidance(
    document: Document, numerals: list[ClassifiedNumeral], metrics: Metrics
) -> dict[int, Guidance]:
    """The rows in order, each under the index of its first numeral."""
    numerals = apply_cell_scales(numerals, document.tables)
    all_sentences = split_sentence_spans(document.text, document.turns, numerals)
    rows: dict[int, Guidance] = {}
    for turn, group in groupby(all_sentences, key=lambda s: s.turn):
        sentences = list(group)
        while sentences and not sentences[-1].numerals:
            sentences.pop()
        if turn.for_company:
            reader = _TurnReader(document, metrics, turn)
            for sentence in sentences:
                reader.read(sentence)
            rows |= reader.rows
    return rows


class _TurnReader:
    """Reads one turn, since a sentence may lean on those before it."""

    def __init__(self, document: Document, metrics: Metrics, turn: Turn) -> None:
        self.document, self.text, self.metrics = document, document.text, metrics
        # An operator gives no guidance, so it comes from a speaker who was not recognised.
        self.turn = turn._replace(speaker=None, role=None) if is_operator(turn) else turn
        self.rows: dict[int, Guidance] = {}
        self.lead_in = LeadIn()
        self.last_statement: Statement | None = None
        self.last_rows: dict[int, Guidance] = {}

    def read(self, sentence: SentenceSpan) -> None:
        statement = Statement.of(self.text, sentence.start, sentence.end)
        text = statement.text
        figures = [
            f
            for f in find_figures(text, statement.quantities(sentence.numerals))
            if set_bounds(text, f)
        ]
        periods, mentions = find_periods(text), self.metrics.find(text) if figures else []
        setting = Setting(self.lead_in.is_open, self.turn.section == "qa", bool(mentions))
        current, previous = _sort_figures(text, figures, setting)
        rows = {
            f.ends[0].numeral: self._row(sentence, statement, f, periods, mentions) for f in current
        }
        # "That compares with our prior range of" revises the sentence before.
        revised = rows or self.last_rows
        for figure in previous:
            revised |= revisions.supersede(revised, figure, statement.to_source(figure.left))
        self.rows |= revised
        self.lead_in.follow(text, periods, list(rows.values()), bool(figures))
        self.last_statement, self.last_rows = statement, rows

    def _row(
        self,
        sentence: SentenceSpan,
        statement: Statement,
        figure: Figure,
        periods: list[Period],
        mentions: list[Mention],
    ) -> Guidance:
        text = statement.text
        # After a sentence with figures of its own, only a rate of growth is still about its metric.
        topic = self.last_statement if figure.is_change or not self.last_rows else None
        subject, metric, basis = name_figure(statement, figure, mentions, self.metrics, topic)
        strongest = max(figure.ends, key=lambda end: end.score)
        return Guidance(
            source=self.document.source,
            start_char=statement.to_source(figure.left),
            end_char=statement.to_source(figure.right),
            speaker=self.turn.speaker,
            role=self.turn.role,
            section=self.turn.section,
            subject=subject,
            metric=metric,
            basis=basis,
            period=self.lead_in.complete(period_of(text, periods, figure), text),
            low=figure.low,
            high=figure.high,
            # Transcribers put a dollar sign before any number of millions, shares included.
            unit=None if metric == "share_count" and figure.unit == "USD" else figure.unit,
            is_change=figure.is_change,
            revision=revisions.stated_revision(text, figure),
            previous_low=None,
            previous_high=None,
            category=strongest.category,
            score=strongest.score,
            quote=sentence.get_quote(self.text),
            **self.document.metadata._asdict(),
        )


def _sort_figures(
    text: str, figures: list[Figure], setting: Setting
) -> tuple[list[Figure], list[Figure]]:
    """Today's guidance, and superseded guidance."""
    current: list[Figure] = []
    previous = []
    for figure in figures:
        revision = revisions.stated_revision(text, figure)
        if revisions.is_previous(figure, revision, follows_guidance=bool(current)):
            previous.append(figure)
        elif not revisions.is_step(figure, revision) and is_forecast(
            text, figure, setting, bool(revision)
        ):
            current.append(figure)
    if any(figure.is_range for figure in current):
        current = [figure for figure in current if not _restates_a_range(figure)]
    return current, previous


def _restates_a_range(figure: Figure) -> bool:
    parts = (cues.LOW_END_BEFORE, cues.HIGH_END_BEFORE, cues.MIDPOINT_BEFORE)
    is_part = any(part.search(figure.before) for part in parts) or cues.MIDPOINT_AFTER.match(
        figure.after
    )
    return bool(is_part) and not (figure.is_range or figure.is_change)
