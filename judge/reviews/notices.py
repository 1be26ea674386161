"""Tell the user of decisions that do not apply as she may think."""

import logging
from collections.abc import Sequence
from pathlib import Path

from judge import escaping
from judge.runs.decisions import Decision
from judge.runs.review_log import Review, by_error, standing
from judge.tables.labels import counted

log = logging.getLogger(__name__)

# More would scroll the result off the screen. review.json has them all.
_MOST_LISTED = 5
_QUOTE_LENGTH = 50


def say_lapsed(decisions: Sequence[Decision]) -> None:
    subject = f"{_counted(decisions)} {'has' if len(decisions) == 1 else 'have'}"
    lines = [f"{_action(each)} in {_where(each)}" for each in decisions]
    _say(f"{subject} lapsed, as the text that was reviewed has changed. Review that text again:", lines)


def say_waiting(decisions: Sequence[Decision], path: Path) -> None:
    lines = [f"{_action(each)} in {_where(each)}" for each in decisions]
    _say(f"{path}: this run does not have the error of {_counted(lines)}. Kept, but without effect:", lines)


def say_conflicts(before: Review, after: Review, incoming: Sequence[Decision], path: Path) -> None:
    """Where the file and the stored review differ on an error."""
    own = {each.identity for each in incoming}
    held = {each.identity for each in before.decisions}
    replaced, stale = [], []
    for entries in by_error(after.log):
        given = [each for each in entries if each.identity in own]
        was = next((each for each in entries if each.identity in held), None)
        if not given:
            continue
        latest = max(reversed(entries), key=lambda each: each.time)
        theirs = max(reversed(given), key=lambda each: each.time)
        now = next(iter(standing(entries)), latest)
        if was and _differ(was, now):
            replaced.append(f"{_where(was)}: {_action(was)} is now {_action(now)}")
        elif theirs is not latest and _differ(theirs, now):
            stale.append(f"{_where(theirs)}: {_action(now)}, not {_action(theirs)}")
    _say(f"{path} is newer, and replaces {_counted(replaced)}:", replaced)
    _say(f"{path} is stale in {_counted(stale)}, where the newer one stays. To change it, decide again:", stale)


def _differ(one: Decision, other: Decision) -> bool:
    return (one.action, one.severity) != (other.action, other.severity)


def _counted(decisions: Sequence[object]) -> str:
    return counted(len(decisions), "decision")


def _action(decision: Decision) -> str:
    severity = None if decision.action == "accept" else decision.severity
    words = [decision.action, severity and f"as {severity}"]
    words.append(decision.reviewer and f"by {escaping.shortened(decision.reviewer, _QUOTE_LENGTH)}")
    return " ".join(filter(None, words))


def _where(decision: Decision) -> str:
    quoted = decision.span or (decision.passage and (decision.passage.translation or decision.passage.source))
    segment = f", segment {decision.segment}" if decision.segment else ""
    error = f'"{escaping.shortened(quoted, _QUOTE_LENGTH)}"' if quoted else f"error {decision.error}"
    return f"{decision.document}{segment}, {error}"


def some_of(lines: Sequence[str]) -> str:
    more = [f"and {len(lines) - _MOST_LISTED:,} more"] if len(lines) > _MOST_LISTED else []
    return "; ".join([*map(escaping.one_line, lines[:_MOST_LISTED]), *more])


def _say(heading: str, lines: Sequence[str]) -> None:
    if lines:
        log.warning("%s %s.", heading, some_of(lines))
