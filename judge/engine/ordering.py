"""The order of calls that makes the most of a provider's prefix cache.

A cache entry can be read only after the first reply that wrote it, and lasts minutes. So a prefix's first call goes
alone while other prefixes fill the slots, and a prefix that has begun comes before one that has not. Prefixes begin
in the order of their ranks.
"""

from collections import OrderedDict, deque
from collections.abc import Callable
from dataclasses import dataclass, field

from judge.engine.jobs import Job, Jobs
from judge.providers.calls import Prefix

# With more prefixes waiting their turn, the first would expire before its next call.
_MOST_RESTING = 512


@dataclass(slots=True, eq=False)
class Group:
    """The jobs that share a rank and a prefix. It is `warm` once its calls need not wait for each other."""

    rank: int
    jobs: deque[Job] = field(default_factory=deque)
    warm: bool = False
    in_flight: int = 0
    last_sent: float = 0.0


@dataclass(frozen=True, slots=True)
class Turn:
    job: Job
    group: Group


class Ordering:
    """`spacing` is the seconds that a prefix rests between calls while there are others to begin.

    `admits` says whether a rank may begin.
    """

    def __init__(self, jobs: Jobs, spacing: float, admits: Callable[[int], bool]) -> None:
        self._spacing = spacing
        self._admits = admits
        self._groups: dict[tuple[int, Prefix], Group] = {}
        for job in jobs.open:
            group = self._groups.setdefault((job.rank, job.prefix), Group(job.rank, warm=not jobs.shares_prefix(job)))
            group.jobs.append(job)
        # Dictionaries as ordered sets. A begun group with jobs left is idle or, with a call in flight, busy.
        self._new = OrderedDict.fromkeys(self._groups.values())
        self._idle: dict[Group, None] = {}
        self._busy: dict[Group, None] = {}

    @property
    def has_jobs(self) -> bool:
        return bool(self._new or self._idle or self._busy)

    def take(self, now: float, spaced: bool) -> Turn | None:
        """None if every job left must wait for a first reply, or for its rank to be admitted."""
        group = self._next_group(now, self._spacing if spaced else 0.0)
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
        group = self._groups.setdefault((job.rank, job.prefix), Group(job.rank))
        group.jobs.appendleft(job)
        if group not in self._new:
            self._sort_in(group)

    def _next_group(self, now: float, spacing: float) -> Group | None:
        idle = next(iter(self._idle), None)
        resting = idle is not None and now - idle.last_sent < spacing and len(self._idle) < _MOST_RESTING
        if self._new and (idle is None or resting) and self._admits(next(iter(self._new)).rank):
            return self._new.popitem(last=False)[0]
        return idle or next((busy for busy in self._busy if busy.warm), None)

    def _sort_in(self, group: Group) -> None:
        self._idle.pop(group, None)
        self._busy.pop(group, None)
        if group.jobs:
            begun = self._busy if group.in_flight else self._idle
            begun[group] = None
