"""How guidance was revised, and which figures are its old values or the size of the step."""

from collections.abc import Mapping
from dataclasses import replace

from . import cues
from .figures import Figure
from .schema import Guidance

_VERB_REACH = 300
_SAME_CLAUSE = 20
_LARGEST_REVISION = 4  # As a ratio of the new figure to the old.


def stated_revision(text: str, figure: Figure) -> str | None:
    """What the speaker calls it: `raised`, `lowered`, `narrowed` or `reaffirmed`."""
    start = max(0, figure.left - _VERB_REACH)
    verbs = [verb for verb in cues.REVISION.finditer(text, start) if verb.start() < figure.left]
    if not verbs:
        still = cues.STILL.search(text, start, figure.left) or cues.UNCHANGED_AFTER.match(
            figure.after
        )
        return "reaffirmed" if still else None
    # "Raising and narrowing" is a raise; a verb of a later clause overrules an earlier one.
    kinds = [verb.lastgroup for verb in verbs if verbs[-1].start() - verb.start() < _SAME_CLAUSE]
    return next((kind for kind in kinds if kind in ("raised", "lowered")), kinds[-1])


def is_previous(figure: Figure, revision: str | None, follows_guidance: bool) -> bool:
    """Whether a figure is guidance that has been superseded."""
    if _is_called_previous(figure, revision):
        return True
    if not cues.FROM_BEFORE.search(figure.before) or cues.PAST_AFTER.match(figure.after):
        return False
    onward = bool(cues.ONWARD_AFTER.match(figure.after))
    if revision not in (None, "reaffirmed"):
        return onward or follows_guidance
    # Results are points, so a range that guidance is "up from" was guidance too.
    return figure.is_range and (
        onward or (follows_guidance and bool(cues.UP_FROM_BEFORE.search(figure.before)))
    )


def _is_called_previous(figure: Figure, revision: str | None) -> bool:
    called = cues.PREVIOUS_BEFORE.search(figure.before)
    # "Raising our prior guidance to" and "reaffirming our prior guidance of" give today's figure.
    if called and (cues.CURRENT.search(called[0]) or (revision and " to " in called[0])):
        return False
    kept = revision == "reaffirmed" or cues.KEPT.search(figure.before)
    return bool(called or cues.PREVIOUS_AFTER.match(figure.after)) and not kept


def is_step(figure: Figure, revision: str | None) -> bool:
    """The size of a revision: "raising guidance by $0.10", "$5 million above our prior outlook"."""
    if figure.is_change and cues.VERSUS_PREVIOUS_AFTER.match(figure.after):
        return True
    if revision in (None, "reaffirmed"):
        return False
    if cues.INCREASE_OF_BEFORE.search(figure.before) and figure.unit != "percent":
        return True
    if cues.BY_BEFORE.search(figure.before):
        return not cues.GROWS_BY_BEFORE.search(figure.before)
    return not (figure.is_range or figure.before.endswith("to ")) and bool(
        cues.ONWARD_AFTER.match(figure.after)
    )


def supersede(rows: Mapping[int, Guidance], previous: Figure, position: int) -> dict[int, Guidance]:
    """The row that replaces `previous`, with the old values filled in. Empty if none is like it."""
    follows = bool(cues.ONWARD_AFTER.match(previous.after))  # "from the old to the new"

    def distance(key: int) -> tuple[bool, int]:
        return (rows[key].start_char > position) != follows, abs(rows[key].start_char - position)

    key = min(
        (key for key in rows if _could_replace(rows[key], previous)), key=distance, default=None
    )
    if key is None:
        return {}
    row = replace(rows[key], previous_low=previous.low, previous_high=previous.high)
    return {key: replace(row, revision=row.revision or _implied_revision(row))}


def _could_replace(row: Guidance, previous: Figure) -> bool:
    if (row.previous_low, row.previous_high) != (None, None) or previous.unit not in (
        None,
        row.unit,
    ):
        return False
    size = max(abs(float(end)) for end in (row.low, row.high) if end is not None)
    return (
        row.is_change
        or size / _LARGEST_REVISION <= float(previous.size) <= size * _LARGEST_REVISION
    )


def _implied_revision(row: Guidance) -> str | None:
    ends = ((row.low, row.previous_low), (row.high, row.previous_high))
    moves = [(new > old) - (new < old) for new, old in ends if new is not None and old is not None]
    if not moves or moves == [-1, 1]:
        return None
    if moves == [1, -1]:
        return "narrowed"
    return "reaffirmed" if not any(moves) else "raised" if max(moves) > 0 else "lowered"
