"""Merge decisions into a review, so that of two on one error the later holds."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import UTC, datetime

from judge.runs.decisions import Decision, Review

_LONG_AGO = datetime.min.replace(tzinfo=UTC)


@dataclass(frozen=True, slots=True)
class Conflict:
    """Two decisions on one error that differ."""

    holding: Decision
    overruled: Decision


@dataclass(frozen=True, slots=True)
class Merge:
    """In `replaced` the incoming decision holds, and in `stale` the stored one."""

    review: Review
    replaced: list[Conflict]
    stale: list[Conflict]


def merge(stored: Review, incoming: Iterable[Decision]) -> Merge:
    """Of two that were made at the same time, the incoming one holds, unless it has been superseded before."""
    superseded = {_identity(each): each for each in stored.superseded}
    latest = {each.key: each for each in (*withdrawals(stored), *stored.decisions)}
    replaced, stale = [], []
    for decision in incoming:
        known = latest.get(decision.key)
        if known is None:
            latest[decision.key] = decision
        elif _effect(known) == _effect(decision):
            latest[decision.key] = max(decision, known, key=_time)
        elif _time(decision) < _time(known) or (_time(decision) == _time(known) and _identity(decision) in superseded):
            stale.append(Conflict(known, decision))
        else:
            replaced.append(Conflict(decision, known))
            superseded[_identity(known)] = known
            latest[decision.key] = decision
    superseded |= {_identity(each): each for each in latest.values() if each.action == "withdraw"}
    standing = [each for each in latest.values() if each.action != "withdraw"]
    review = Review(decisions=tuple(standing), lapsed=stored.lapsed, superseded=tuple(superseded.values()))
    return Merge(review, replaced, stale)


def joined(one: Review, other: Review) -> Review:
    """Two stored reviews of the same text as one. At the same time, the other's decision holds."""
    decided = {each.key for each in other.decisions}
    withdrawn = [each for each in withdrawals(other) if each.key not in decided]
    review = merge(one, [*withdrawn, *other.decisions]).review
    superseded = {_identity(each): each for each in (*other.superseded, *review.superseded)}
    lapsed = {_identity(each): each for each in (*one.lapsed, *other.lapsed)}
    return Review(decisions=review.decisions, lapsed=tuple(lapsed.values()), superseded=tuple(superseded.values()))


def withdrawals(review: Review) -> list[Decision]:
    """The latest last."""
    return sorted((each for each in review.superseded if each.action == "withdraw"), key=_time)


def _time(decision: Decision) -> datetime:
    return decision.at or _LONG_AGO


def _effect(decision: Decision) -> tuple[object, ...]:
    added = (decision.span, decision.category, decision.type) if decision.action == "add" else ()
    return decision.action, decision.severity, *added


def _identity(decision: Decision) -> tuple[object, ...]:
    return *decision.key, *_effect(decision), decision.at
