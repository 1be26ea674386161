"""A review: the log of all that its reviewers decided, and the one rule for its result.

`page/decision_log.js` has the same rule.
"""

from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime
from typing import Literal

from pydantic import BaseModel, ConfigDict

from judge.grouping import grouped
from judge.runs.decisions import Decision


class Review(BaseModel):
    """`review.json`. No entry ever leaves it. A file that a reviewer hands in needs only `format` and `decisions`."""

    model_config = ConfigDict(frozen=True)

    format: Literal[1] = 1
    decisions: tuple[Decision, ...] = ()
    """The one that holds for each error."""
    lapsed: tuple[Decision, ...] = ()
    """The same for errors whose text has changed, each with that text."""
    superseded: tuple[Decision, ...] = ()
    """All other entries: those that were overruled or taken back, and the withdrawals."""

    def __bool__(self) -> bool:
        return bool(self.entries)

    @classmethod
    def of(cls, log: Iterable[Decision], lapsed_log: Iterable[Decision] = ()) -> "Review":
        """An entry that is given twice counts once, as it was given first."""
        decisions, others = _holding_and_others(log, lapsed=False)
        lapsed, lapsed_others = _holding_and_others(lapsed_log, lapsed=True)
        return cls(decisions=decisions, lapsed=lapsed, superseded=(*others, *lapsed_others))

    @property
    def log(self) -> list[Decision]:
        """The entries on text that is unchanged."""
        return [*(each for each in self.superseded if not each.lapsed), *self.decisions]

    @property
    def lapsed_log(self) -> list[Decision]:
        return [*(each for each in self.superseded if each.lapsed), *self.lapsed]

    @property
    def entries(self) -> tuple[Decision, ...]:
        return (*self.decisions, *self.lapsed, *self.superseded)

    def joined(self, other: "Review") -> "Review":
        """Of the same text."""
        return Review.of([*self.log, *other.log], [*self.lapsed_log, *other.lapsed_log])

    def results(self) -> Mapping[tuple[str, str], Mapping[str, Decision]]:
        """What holds, by judge and document and then by error id. An added error has everybody's explanation."""
        found: dict[tuple[str, str], dict[str, Decision]] = {}
        for entries in by_error(self.log):
            if held := standing(entries):
                result = _with_explanations(held) if held[0].action == "add" else held[0]
                found.setdefault((result.judge, result.document), {})[result.error] = result
        return found

    def renamed(self, field: Literal["judge", "document"], names: Mapping[str, str]) -> "Review":
        def renamed(each: Decision) -> Decision:
            return each.changed(**{field: names.get(old := getattr(each, field), old)})

        return Review.of(map(renamed, self.log), map(renamed, self.lapsed_log))


def by_error(log: Sequence[Decision]) -> Iterable[list[Decision]]:
    """Errors that were added with one type and place are one, under whichever ids."""
    places = {each.key: each.added_place for each in log if each.action == "add"}
    return grouped(log, lambda each: places.get(each.key, each.key)).values()


def standing(entries: Sequence[Decision]) -> list[Decision]:
    """Those of one error's entries that nobody has taken back, the latest first. The first holds.

    A withdrawal takes back the entries that it names. If it names none, it takes back its reviewer's earlier ones, or
    if she has none, all.
    """
    latest_first = sorted(entries, key=lambda each: (each.time, each.reviewer or ""))[::-1]
    undone: set[datetime] = set()
    withdrawn: set[str | None] = set()
    found = []
    for position, entry in enumerate(latest_first):
        if entry.time in undone or entry.reviewer in withdrawn:
            continue
        if entry.action != "withdraw":
            found.append(entry)
        elif entry.undoes:
            undone.update(entry.undoes)
        elif entry.reviewer in {each.reviewer for each in latest_first[position:] if each.action != "withdraw"} - {
            None
        }:
            withdrawn.add(entry.reviewer)
        else:
            break
    return found


def _with_explanations(latest_first: Sequence[Decision]) -> Decision:
    """Each reviewer's latest."""
    explained = [each for each in reversed(latest_first) if each.explanation]
    explanations = dict.fromkeys({(each.error, each.reviewer): each.explanation for each in explained}.values())
    return latest_first[0].changed(explanation=" / ".join(explanations))


def _holding_and_others(log: Iterable[Decision], lapsed: bool) -> tuple[tuple[Decision, ...], tuple[Decision, ...]]:
    distinct: dict[object, Decision] = {}
    for entry in log:
        distinct.setdefault(entry.identity, entry if entry.lapsed == lapsed else entry.changed(lapsed=lapsed))
    holding, others = [], []
    for entries in by_error(list(distinct.values())):
        held = standing(entries)[:1]
        holding += held
        others += [each for each in entries if not held or each is not held[0]]
    return tuple(holding), tuple(others)
