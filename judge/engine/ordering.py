"""The order of calls that makes the most of a provider's prefix cache.

A cache entry can be read only after the first reply that wrote it, and lasts minutes. So a prefix's first call goes
alone while other prefixes fill the slots, and a prefix that has begun comes before one that has not.
"""

from collections import OrderedDict, deque
from dataclasses import dataclass, field

from judge.engine.jobs import Job, Jobs, group_by_prefix

# With more prefixes waiting their turn, the first would expire before its next call.
_MOST_RESTING = 512


@dataclass(slots=True, eq=False)
class Group:
    """The jobs that share a prefix. It is `warm` once its calls need not wait for each other."""

    jobs: deque[Job] = field(default_factory=deque)
    warm: bool = False
    in_flight: int = 0
    last_sent: float = 0.0


@dataclass(frozen=True, slots=True)
class Turn:
    job: Job
    group: Group


class Ordering:
    """`spacing` is the seconds that a prefix rests between calls while there are others to begin."""

    def __init__(self, jobs: Jobs, spacing: float) -> None:
        self._spacing = spacing
        self._groups = {
            prefix: Group(deque(members), warm=not jobs.shares_prefix(members[0]))
            for prefix, members in group_by_prefix(jobs.open).items()
        }
        # Dictionaries as ordered sets. A begun group with jobs left is idle or, with a call in flight, busy.
        self._new = OrderedDict.fromkeys(self._groups.values())
        self._idle: dict[Group, None] = {}
        self._busy: dict[Group, None] = {}

    @property
    def has_jobs(self) -> bool:
        return bool(self._new or self._idle or self._busy)

    def take(self, now: float) -> Turn | None:
        """None if every job left must wait for a first reply."""
        group = self._next_group(now)
        if group is None:
            return None
        job = group.jobs.popleft()
        group.in_flight += 1
        group.last_sent = now
        self._sort_in(group)
        return Turn(job, group)

    def done(self, turn: Turn, answered: bool) -> None:
        turn.group.in_flight -= 1
        turn.group.warm |= answered
        self._sort_in(turn.group)

    def put_back(self, job: Job) -> None:
        """A job whose context has shrunk joins the others with its new prefix."""
        group = self._groups.setdefault(job.prefix, Group())
        group.jobs.appendleft(job)
        if group not in self._new:
            self._sort_in(group)

    def _next_group(self, now: float) -> Group | None:
        idle = next(iter(self._idle), None)
        resting = idle is not None and now - idle.last_sent < self._spacing and len(self._idle) < _MOST_RESTING
        if self._new and (idle is None or resting):
            return self._new.popitem(last=False)[0]
        return idle or next((busy for busy in self._busy if busy.warm), None)

    def _sort_in(self, group: Group) -> None:
        self._idle.pop(group, None)
        self._busy.pop(group, None)
        if group.jobs:
            begun = self._busy if group.in_flight else self._idle
            begun[group] = None
