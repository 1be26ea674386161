"""The order of calls that makes the most of a provider's prefix cache.

A cache entry can be read only after the first reply that wrote it, and lasts minutes. So a prefix's first call goes
alone while other documents fill the slots, and a document that has begun comes before one that has not.
"""

from collections import OrderedDict, deque
from collections.abc import Iterable
from dataclasses import dataclass, field

from judge.engine.jobs import Job
from judge.judges.protocol import Prefix

MIN_CACHED_TOKENS = 1024
_MOST_BEGUN = 512


@dataclass(slots=True, eq=False)
class Group:
    """The jobs that share a prefix."""

    jobs: deque[Job] = field(default_factory=deque)
    warm: bool = False
    in_flight: int = 0
    last_sent: float = 0.0


def group_by_prefix(jobs: Iterable[Job]) -> dict[Prefix, list[Job]]:
    """Also marks the jobs whose prefix is worth caching."""
    groups: dict[Prefix, list[Job]] = {}
    for job in jobs:
        groups.setdefault(job.request.prefix, []).append(job)
    for prefix, members in groups.items():
        for job in members:
            job.shared = len(members) > 1 and prefix.tokens >= MIN_CACHED_TOKENS * 0.7
    return groups


class Ordering:
    """`spacing` is the seconds that a prefix rests between calls while there are other documents to begin."""

    def __init__(self, jobs: Iterable[Job], spacing: float) -> None:
        self._spacing = spacing
        self._groups = {
            prefix: Group(deque(members), warm=not members[0].shared)
            for prefix, members in group_by_prefix(jobs).items()
        }
        self._new = OrderedDict.fromkeys(self._groups.values())
        # Dictionaries as ordered sets: begun groups with jobs left, and nothing or something in flight.
        self._idle: dict[Group, None] = {}
        self._busy: dict[Group, None] = {}

    def __bool__(self) -> bool:
        return bool(self._new or self._idle or self._busy)

    def take(self, now: float) -> tuple[Job, Group] | None:
        """None if every job left must wait for a first reply."""
        group = next(iter(self._idle), None)
        resting = group is not None and now - group.last_sent < self._spacing and len(self._idle) < _MOST_BEGUN
        if self._new and (group is None or resting):
            group = self._new.popitem(last=False)[0]
        group = group or next((busy for busy in self._busy if busy.warm), None)
        if group is None:
            return None
        job = group.jobs.popleft()
        group.in_flight += 1
        group.last_sent = now
        self._file(group)
        return job, group

    def done(self, group: Group, answered: bool) -> None:
        group.in_flight -= 1
        group.warm |= answered
        self._file(group)

    def put_back(self, job: Job) -> None:
        """A job whose context has shrunk joins the others with its new prefix."""
        group = self._groups.setdefault(job.request.prefix, Group())
        group.jobs.appendleft(job)
        if group not in self._new:
            self._file(group)

    def _file(self, group: Group) -> None:
        self._idle.pop(group, None)
        self._busy.pop(group, None)
        if group.jobs:
            (self._busy if group.in_flight else self._idle)[group] = None
