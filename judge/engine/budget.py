"""What all the judges of a run share: the money cap, and the order to stop."""

import asyncio
import math

from judge.problems import StorageError


class Budget:
    """A call reserves the most that it can cost, and settles for what it did cost."""

    def __init__(self, cap: float | None) -> None:
        self.cap = math.inf if cap is None else cap
        self.spent = 0.0
        self.failure: StorageError | None = None
        self._reserved: list[float] = []
        self._settled = asyncio.Event()

    @property
    def free(self) -> float:
        return self.cap - self.spent - sum(self._reserved)

    async def reserve(self, amount: float) -> bool:
        """Wait until the amount is free. False if it never will be."""
        if self.cap == math.inf:
            return True
        while amount > self.free:
            if amount > self.cap - self.spent:
                return False
            self._settled.clear()
            await self._settled.wait()
        self._reserved.append(amount)
        return True

    def settle(self, reserved: float | None, cost: float) -> None:
        self.spent += cost
        if reserved is not None and self.cap != math.inf:
            self._reserved.remove(reserved)
        self._settled.set()
