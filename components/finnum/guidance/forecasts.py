"""Whether a figure is the company's forecast: the classifier's score, checked against the words."""

from typing import NamedTuple

from ..numerals.currencies import CURRENCIES
from . import cues
from .figures import Figure

_SURE = 0.8
_DOUBTFUL = 0.02
_CLAUSE = 80
_LARGEST_PRICE = 1000


class Setting(NamedTuple):
    """What is known of a figure's sentence."""

    in_outlook: bool
    in_qa: bool
    names_metric: bool


class _Evidence(NamedTuple):
    in_claim: bool
    score: float
    cued: bool  # Some word of the sentence looks ahead.
    committed: bool  # "We expect" commits the company; "I think" and "will" do not.
    has_unit: bool
    about_us: bool


def is_forecast(text: str, figure: Figure, setting: Setting, revised: bool) -> bool:
    if text.endswith("?") or cues.SENSITIVITY.search(text) or cues.PAST_AFTER.match(figure.after):
        return False
    lead = text[: figure.left]
    if cues.RECALLED.search(lead):
        return False
    against = [match.span() for match in cues.MEASURED_AGAINST.finditer(lead)]
    forward = [
        cue
        for cue in cues.FORWARD.finditer(lead)
        if not any(start <= cue.start() < end for start, end in against)
    ]
    in_past = cues.PAST.search(lead, forward[-1].end() if forward else 0)
    if against and (in_past or not (forward or revised or setting.in_outlook)):
        return False
    evidence = _Evidence(
        in_claim=any(end.in_claim for end in figure.ends),
        score=max(end.score for end in figure.ends),
        cued=bool(forward or cues.FORWARD.search(figure.after)),
        committed=any(not cues.OPINION.fullmatch(cue[0]) for cue in forward)
        or (setting.in_outlook and not setting.in_qa),
        has_unit=figure.unit is not None or figure.size >= 10**6,
        about_us=setting.names_metric or setting.in_outlook or bool(cues.OURS.search(text)),
    )
    looks_back = in_past or cues.COMPARISON_BEFORE.search(figure.before)
    if figure.is_range:
        return (not looks_back or evidence.score > _SURE) and _accept_range(
            figure, evidence, setting
        )
    is_aside = cues.NOT_OURS.search(lead[-_CLAUSE:]) or cues.COMPONENT_BEFORE.search(figure.before)
    is_base = cues.FROM_BEFORE.search(figure.before)
    return not (looks_back or is_aside or is_base) and _accept_point(figure, evidence, setting)


def _accept_range(figure: Figure, evidence: _Evidence, setting: Setting) -> bool:
    if evidence.in_claim:
        hints = [evidence.cued, evidence.score > _SURE, setting.names_metric, not setting.in_qa]
        return evidence.committed or (evidence.has_unit and sum(hints) >= 3)
    # The classifier misses some plain guidance; a metric's range after "we expect" is little else.
    plausible = evidence.has_unit and evidence.score > _DOUBTFUL and not setting.in_qa
    return evidence.committed and setting.names_metric and (figure.unit in CURRENCIES or plausible)


def _accept_point(figure: Figure, evidence: _Evidence, setting: Setting) -> bool:
    """Most single numbers are not guidance, so they need more evidence than a range."""
    if not (evidence.in_claim and evidence.about_us):
        return False
    if evidence.score < _SURE or setting.in_qa:
        return evidence.has_unit and evidence.committed and setting.names_metric
    if (
        figure.unit in CURRENCIES
        and figure.size < _LARGEST_PRICE
        and not cues.PER_SHARE_AFTER.match(figure.after)
    ):
        return setting.names_metric and (evidence.committed or evidence.cued)  # Else it is a price.
    if not evidence.has_unit:
        return evidence.committed and evidence.cued and figure.size >= 10
    return evidence.committed or (evidence.cued and setting.names_metric)
