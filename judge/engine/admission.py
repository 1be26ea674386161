"""Under a cap, which requests may begin, so that the money buys whole ranks.

The requests of one rank are of use only together, whichever models they go to. Ranks are let in from the lowest up
while the money left is expected to finish all that are in. So far from the cap no model waits for another, and near
it they go in step.
"""

import math
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field

from judge.engine.budget import Budget
from judge.engine.jobs import Job, Jobs

_SAFETY = 1.3
"""How much more than expected the ranks that are in may cost."""
_WELL_USED = 0.82
"""With this share of the cap spent, a rank that cannot be finished gets no more. Below it, its replies are bought
all the same: they stay in the cache, so that a command that is repeated always gets further."""


@dataclass(eq=False)
class _Member:
    """One model's open jobs."""

    jobs: Jobs
    costs: dict[Job, float]
    learns: bool
    cost_by_rank: dict[int, float] = field(default_factory=dict)
    admitted_cost: float = 0.0
    finished_cost: float = 0.0
    spent_before: float = 0.0

    @property
    def scale(self) -> float:
        """What its finished jobs did cost, over what was planned for them."""
        spent = (self.jobs.tally.cost or 0.0) - self.spent_before
        return spent / self.finished_cost if self.learns and spent and self.finished_cost else 1.0


class Admission:
    def __init__(self, budget: Budget) -> None:
        self._budget = budget
        self._members: dict[Jobs, _Member] = {}
        self._open_by_rank: Counter[int] = Counter()
        self._waiting_ranks: list[int] = []
        """The highest first."""
        self._admitted_ranks: set[int] = set()
        self._has_finished_a_rank = False
        self.is_closed = False
        """Once one model has run out of money, no other should begin a rank."""

    def join(self, jobs: Jobs, planned_cost: Callable[[Job], float], learns: bool) -> None:
        """With `learns`, real costs correct the planned ones."""
        costs = {job: planned_cost(job) for job in jobs.open} if self._budget.is_capped else {}
        if not any(costs.values()):
            return
        member = _Member(jobs, costs, learns, spent_before=jobs.tally.cost or 0.0)
        for job, cost in costs.items():
            member.cost_by_rank[job.rank] = member.cost_by_rank.get(job.rank, 0.0) + cost
            self._open_by_rank[job.rank] += 1
        member.admitted_cost = sum(member.cost_by_rank.get(rank, 0.0) for rank in self._admitted_ranks)
        self._members[jobs] = member
        self._waiting_ranks = sorted(self._open_by_rank.keys() - self._admitted_ranks, reverse=True)
        jobs.on_finish = lambda job: self._finished(member, job)

    def leave(self, jobs: Jobs) -> None:
        member = self._members.pop(jobs, None)
        if member:
            jobs.on_finish = None
            for job in member.costs:
                self._count_off(job.rank)
            self._wake_all()

    def close(self) -> None:
        self.is_closed = True
        self._wake_all()

    def admits(self, jobs: Jobs, rank: int) -> bool:
        """A model that costs nothing never waits."""
        if jobs not in self._members:
            return True
        while self._lowest_waiting_rank() <= rank and self._next_rank_fits():
            self._admit_next_rank()
        return self._lowest_waiting_rank() > rank

    def excuse(self, jobs: Jobs, job: Job) -> None:
        """The job is out of this command's hands, so its rank should not wait for it."""
        if jobs in self._members:
            self._finished(self._members[jobs], job)

    def is_hopeless(self, jobs: Jobs) -> bool:
        """Whether the rest of the money would buy the model only a part of the last rank."""
        if jobs not in self._members or len(self._admitted_ranks) != 1 or not self._has_finished_a_rank:
            return False
        is_well_used = self._budget.spent >= _WELL_USED * self._budget.cap
        learned = all(member.learns for member in self._members.values())
        return is_well_used and learned and self._admitted_cost() > self._money_left()

    def _lowest_waiting_rank(self) -> float:
        while self._waiting_ranks and self._waiting_ranks[-1] not in self._open_by_rank:
            self._waiting_ranks.pop()
        return self._waiting_ranks[-1] if self._waiting_ranks else math.inf

    def _next_rank_fits(self) -> bool:
        if self.is_closed:
            return False
        if not self._admitted_ranks:
            return True
        rank = self._waiting_ranks[-1]
        cost = sum(member.scale * member.cost_by_rank.get(rank, 0.0) for member in self._members.values())
        safety = _SAFETY if any(member.learns for member in self._members.values()) else 1.0
        return (self._admitted_cost() + cost) * safety <= self._money_left()

    def _admit_next_rank(self) -> None:
        rank = self._waiting_ranks.pop()
        self._admitted_ranks.add(rank)
        for member in self._members.values():
            member.admitted_cost += member.cost_by_rank.get(rank, 0.0)

    def _admitted_cost(self) -> float:
        return sum(member.scale * member.admitted_cost for member in self._members.values())

    def _money_left(self) -> float:
        return self._budget.cap - self._budget.spent

    def _finished(self, member: _Member, job: Job) -> None:
        # A job that was opened again has been counted already.
        cost = member.costs.pop(job, None)
        if cost is None:
            return
        member.finished_cost += cost
        member.cost_by_rank[job.rank] -= cost
        if job.rank in self._admitted_ranks:
            member.admitted_cost -= cost
        self._count_off(job.rank)
        self._has_finished_a_rank |= job.rank not in self._open_by_rank
        self._wake_all()

    def _count_off(self, rank: int) -> None:
        self._open_by_rank[rank] -= 1
        if not self._open_by_rank[rank]:
            del self._open_by_rank[rank]
            self._admitted_ranks.discard(rank)

    def _wake_all(self) -> None:
        for member in self._members.values():
            member.jobs.changed.set()
