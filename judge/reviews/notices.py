"""Tell the user of decisions that do not apply as she may think."""

import logging
from collections.abc import Sequence
from pathlib import Path

from judge import escaping
from judge.reviews.conflicts import Conflict
from judge.runs.decisions import Decision

log = logging.getLogger(__name__)

# More would scroll the result off the screen. review.json has them all.
_MOST_LISTED = 5
_QUOTE_LENGTH = 50


def say_lapsed(decisions: Sequence[Decision]) -> None:
    if decisions:
        subject = "1 decision has" if len(decisions) == 1 else f"{len(decisions):,} decisions have"
        lines = [f"{_action(each)} in {_where(each)}" for each in decisions]
        _say(f"{subject} lapsed, as the text that was reviewed has changed. Review that text again:", lines)


def say_waiting(decisions: Sequence[Decision], path: Path) -> None:
    if decisions:
        lines = [f"{_action(each)} in {_where(each)}" for each in decisions]
        _say(f"{path}: this run does not have the error of {_counted(lines)}. Kept, but without effect:", lines)


def say_replaced(conflicts: Sequence[Conflict], path: Path) -> None:
    if conflicts:
        lines = [
            f"{_where(each.holding)}: {_action(each.overruled)} is now {_action(each.holding)}" for each in conflicts
        ]
        _say(f"{path} is newer, and replaces {_counted(lines)}:", lines)


def say_stale(conflicts: Sequence[Conflict], path: Path) -> None:
    if conflicts:
        lines = [
            f"{_where(each.holding)}: {_action(each.holding)}, not {_action(each.overruled)}" for each in conflicts
        ]
        _say(f"{path} is stale in {_counted(lines)}, where the newer one stays. To change it, decide again:", lines)


def _counted(lines: Sequence[str]) -> str:
    return "1 decision" if len(lines) == 1 else f"{len(lines):,} decisions"


def _action(decision: Decision) -> str:
    words = [decision.action, decision.severity and f"as {decision.severity}"]
    words.append(decision.reviewer and f"by {escaping.shortened(decision.reviewer, _QUOTE_LENGTH)}")
    return " ".join(filter(None, words))


def _where(decision: Decision) -> str:
    quoted = decision.span or (decision.passage and (decision.passage.translation or decision.passage.source))
    segment = f", segment {decision.segment}" if decision.segment else ""
    error = f'"{escaping.shortened(quoted, _QUOTE_LENGTH)}"' if quoted else f"error {decision.error}"
    return f"{decision.document}{segment}, {error}"


def _say(heading: str, lines: Sequence[str]) -> None:
    listed = [escaping.one_line(line) for line in lines[:_MOST_LISTED]]
    if len(lines) > _MOST_LISTED:
        listed.append(f"and {len(lines) - _MOST_LISTED:,} more")
    log.warning("%s %s.", heading, "; ".join(listed))
