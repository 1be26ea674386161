"""The cap on what an engine spends. Reservations keep the bill under it, and plans decide what the money buys.

The requests of one rank are of use only together, whichever models they go to. So ranks begin from the lowest up, while
the money left is expected to finish all that have begun. Far from the cap no model waits for another, and near it they
go in step.
"""

import asyncio
import math
from collections import OrderedDict
from collections.abc import Callable, Hashable
from dataclasses import replace

from judge.accounts import Account, Tally
from judge.engine.spending_log import SpendingLog

_SAFETY = 1.3
"""How much more than expected the ranks that have begun may cost."""
_WELL_USED = 0.82
"""With this share of the cap spent, a rank that cannot be finished is not begun. Below it, its replies are bought
all the same: they stay in the cache, so that a command that is repeated always gets further."""


class SpendingPlan:
    """What one model's open jobs are expected to cost. Costs that are the worst case need no correction."""

    def __init__(self, tally: Tally) -> None:
        self.is_worst_case = False
        self.waiting: OrderedDict[int, dict[Hashable, float]] = OrderedDict()
        """By rank, the lowest first."""
        self.begun: dict[Hashable, float] = {}
        self._begun_cost = 0.0
        self._finished_cost = 0.0
        self._tally = tally

    def add(self, job: Hashable, rank: int, cost: float) -> None:
        self.waiting.setdefault(rank, {})[job] = cost

    def begin(self, rank: int) -> None:
        costs = self.waiting.pop(rank, {})
        self.begun |= costs
        self._begun_cost += sum(costs.values())

    def finish(self, job: Hashable, rank: int) -> None:
        cost = self.begun.pop(job, 0.0)
        self._begun_cost -= cost
        self._finished_cost += cost
        if rank in self.waiting:
            self.waiting[rank].pop(job, None)
            if not self.waiting[rank]:
                del self.waiting[rank]

    def cost_with(self, rank: int) -> float:
        """Of what has begun and of this rank, scaled by what the finished jobs did cost."""
        cost, paid = self._begun_cost + sum(self.waiting.get(rank, {}).values()), self._tally.account.cost
        return cost * paid / self._finished_cost if paid and self._finished_cost and not self.is_worst_case else cost


class Budget:
    def __init__(self, cap: float | None, log: SpendingLog | None = None) -> None:
        self._log = log
        self.is_capped = cap is not None
        self.cap = math.inf if cap is None else cap
        self.spent = 0.0
        self.plans: list[SpendingPlan] = []
        self.is_used_up = False
        """Once one model has run out of money, no other should begin a rank."""
        self.changed = asyncio.Event()
        """Is set when a call or a job that had to wait may be able to go."""
        self._reserved: list[float] = []

    @property
    def free(self) -> float:
        return self.cap - self.spent - sum(self._reserved)

    async def reserve(self, amount: Callable[[], float]) -> float | None:
        """Wait until the amount is free. None if it never will be. Each call that ends can change the amount."""
        while (dollars := amount()) > self.free:
            if not self._reserved:
                return None
            await self.wait_for_a_change()
        self._reserved.append(dollars)
        return dollars

    def spend(self, tally: Tally, bill: Account) -> None:
        """For one call, which the tally has counted already."""
        self.spent += bill.cost or 0.0
        tally.account += bill
        if self._log:
            self._log.add(tally.judge, replace(bill, calls=1))

    def release(self, dollars: float) -> None:
        self._reserved.remove(dollars)
        self.changed.set()

    def leave(self, plan: SpendingPlan) -> None:
        self.plans = [each for each in self.plans if each is not plan]
        self.changed.set()

    async def wait_for_a_change(self) -> None:
        self.changed.clear()
        await self.changed.wait()

    def admits(self, plan: SpendingPlan, rank: int) -> bool:
        """Whether the model may send its jobs of this rank."""
        while plan.waiting and next(iter(plan.waiting)) <= rank:
            lowest = min(next(iter(each.waiting)) for each in self.plans if each.waiting)
            cost, left = sum(each.cost_with(lowest) for each in self.plans), self.cap - self.spent
            if any(each.begun for each in self.plans):
                safety = 1.0 if all(each.is_worst_case for each in self.plans) else _SAFETY
                if cost * safety > left:
                    return False
            elif cost > left and self.spent > _WELL_USED * self.cap:
                self.is_used_up = True
            if self.is_used_up:
                return False
            for each in self.plans:
                each.begin(lowest)
            self.changed.set()
        return True
