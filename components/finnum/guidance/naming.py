"""What a figure is about: its subject, canonical metric and accounting basis."""

import re
from typing import NamedTuple

from ..numerals.currencies import CURRENCIES
from . import cues
from .cues import pattern
from .figures import Figure
from .metrics import Mention, Metrics
from .statement import Statement

Span = tuple[int, int]

# A subject made only of these says nothing until a metric completes it.
_EMPTY_WORDS = frozenset(
    """guidance guide outlook range ranges forecast estimate target expectation expectations
    midpoint growth rate increase decline decrease year full annual quarter fiscal new prior
    previous our the per share diluted adjusted gaap non basis reported total low high end over
    cagr loss profit income""".split()
)
_OF = pattern(
    r"""(?: (?:per|a) (?:\w+ )?share)? (?:of|in)[ ]
    (?:(?!(?:and|or|on|with|for|to|from|at|as|\w+ing)\b)[\w-]+ ){0,3}"""
)
_IS = pattern(
    r"""(?: (?:guidance|outlook|is|are|now|expected|will|should|to|be|in|within|the|an?|new|range
    |of|from|between|approximately))+ """
)
_OPENS_NEXT = pattern(r" (?:\w+ )?(?:of|is|are|to|will|should|in the range|between|at|guidance)\b")
_PART = pattern(
    r"(?: [\w-]+){0,4} (?:(?:in|ex)clud(?:ing|es)|assuming|with|on(?! an? [\w-]+ basis))\b"
)
# Apart from `_PART`, which would stop at the "on" of "including a loss on disposals of".
_NAMED_PART = pattern(
    r"""(?: [\w-]+){0,4} (?:in|ex)clud(?:ing|es) (?:the |an? )?
    (?P<name>[\w-]+(?: [\w-]+){0,5}) of (?:\w+ )?"""
)
_ON_A_BASIS = pattern(r"(?: per (?:\w+ )?share)? ?\bon an? ([\w -]{3,14}) basis")
_BASIS = pattern(
    r"""\b(?:(?P<adjusted>non-? ?gaap|non-? ?ifrs|(?<!-)adjusted(?! for)|pro forma|normalized
    |core(?= (?:eps|earnings|ffo|operating|diluted)))|(?P<gaap>gaap|ifrs))\b"""
)
_LARGEST_PER_SHARE = 1000
_NEVER_SMALL = ("revenue", "ebitda", "capex", "share_count", "tax_rate")


class Naming(NamedTuple):
    subject: str | None
    metric: str | None
    basis: str | None


def name_figure(
    statement: Statement,
    figure: Figure,
    mentions: list[Mention],
    metrics: Metrics,
    topic: Statement | None,
) -> Naming:
    """`topic` is a sentence that may have named the metric: "We are raising our EPS guidance."."""
    text = statement.text
    span = next((end.subject for end in figure.ends if end.subject), None)
    part = _NAMED_PART.fullmatch(text, figure.before_start, figure.left)
    if part and not figure.is_change and (not span or span[0] < part.start()):
        # In "EPS of $1, including deferrals of $0.10", the model may point at the total's name.
        span = part.span("name")
    fitting = [mention for mention in mentions if _fits(figure, mention.metric, metrics)]
    if span and any(m.start < span[1] <= m.end for m in set(mentions) - set(fitting)):
        span = None
    mention = _mention_of(text, figure, span, fitting)
    if mention:
        overlaps = span and span[0] <= mention.end and mention.start <= span[1] + 1
        span = (
            (min(span[0], mention.start), max(span[1], mention.end))
            if span and overlaps
            else mention[:2]
        )
    subject = statement.words(*span) if span else None
    metric = mention.metric if mention else None
    per_share = cues.PER_SHARE_AFTER.match(figure.after)
    if not mention and _is_vague((subject or "").lower()):
        named = (
            [m for m in metrics.find(topic.text) if _fits(figure, m.metric, metrics)]
            if topic
            else []
        )
        if topic and len({m.metric for m in named}) == 1:
            subject, metric = topic.words(*named[-1][:2]), named[-1].metric
        elif per_share and figure.is_range and not figure.is_change:
            metric = "eps"
    rate_per_share = figure.unit == "percent" and re.search(r"\beps\b|per share", text)
    if (
        (rate_per_share and metric == "net_income")
        or per_share
        or (figure.unit in CURRENCIES and figure.size < _LARGEST_PER_SHARE)
    ):
        metric = metrics.per_share.get(metric or "", metric)
    return Naming(subject, metric, _basis(text, figure, span))


def _is_vague(words: str) -> bool:
    return _EMPTY_WORDS.issuperset(re.findall("[a-z]+", words))


def _fits(figure: Figure, metric: str, metrics: Metrics) -> bool:
    """A tax rate is never in dollars, and earnings per share are never in millions."""
    is_large = figure.size >= _LARGEST_PER_SHARE
    is_money = figure.unit in CURRENCIES
    if metric in metrics.per_share.values():
        return not is_large
    if is_money and not is_large:
        return metric not in _NEVER_SMALL
    return not (is_large and metric == "tax_rate")


def _mention_of(
    text: str, figure: Figure, subject: Span | None, mentions: list[Mention]
) -> Mention | None:
    following = next((m for m in mentions if m.start >= figure.right), None)
    if following and _OF.fullmatch(text, figure.right, following.start):
        if figure.unit != "percent" or figure.is_change:
            return following  # $5 million of revenue
        mentions = [m for m in mentions if m != following]  # In "9% of sales", sales is the base.
    nearest = next((m for m in reversed(mentions) if m.end <= figure.left), None)
    if (
        nearest
        and _IS.fullmatch(text, nearest.end, figure.left)
        and figure.is_range
        and figure.unit in CURRENCIES
        and not figure.is_change
    ):
        return nearest  # "Revenue in the range of" leaves no doubt, wherever the model points.
    if _PART.match(figure.before) and not figure.is_change:
        # In "revenue of $5 billion, including deferrals of $15 million", revenue has its figure.
        mentions = [m for m in mentions if m.start >= figure.before_start]
    earlier = [mention for mention in mentions if mention.end <= figure.left]
    if subject:
        named = next(
            (m for m in reversed(mentions) if m.start < subject[1] and subject[0] < m.end), None
        )
        is_the_next_figures = (
            named and named.start > figure.right and _OPENS_NEXT.match(text, named.end)
        )
        if named and not (is_the_next_figures and earlier):
            return named
        if not named and not _is_vague(text[slice(*subject)]):
            # The model may point at a qualifier: "subscription" in "subscription revenue".
            return next((m for m in earlier if 0 <= m.start - subject[1] <= 1), None)
    # Each item of a list names its own subject.
    return earlier[-1] if earlier and ";" not in text[earlier[-1].end : figure.left] else None


def _basis(text: str, figure: Figure, subject: Span | None) -> str | None:
    """From the words nearest to the figure that name one."""
    trailing = _ON_A_BASIS.match(figure.after)
    opening = _ON_A_BASIS.search(text, 0, figure.left)
    # The words just before the subject count, back to the figure or clause before it.
    around_subject = text[max(0, subject[0] - 30) : subject[1]] if subject else ""
    around_subject = re.split(r"\d[%.]|illion|\band\b(?! non)|;", around_subject)[-1]
    for words in (
        trailing and trailing[1],
        figure.before[-40:],
        around_subject,
        opening and opening[1],
    ):
        if found := {match.lastgroup for match in _BASIS.finditer(words or "")}:
            return found.pop() if len(found) == 1 else None
    return None
