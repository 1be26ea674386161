"""The cap on what an engine spends."""

import asyncio
import math
from collections.abc import Callable
from dataclasses import dataclass


@dataclass(frozen=True, slots=True, eq=False)
class Reservation:
    dollars: float


class Budget:
    """A call reserves the most that it can cost, and settles for what it did cost."""

    def __init__(self, cap: float | None) -> None:
        self.cap = math.inf if cap is None else cap
        self.spent = 0.0
        self._reservations: set[Reservation] = set()
        self._settled = asyncio.Event()

    @property
    def is_capped(self) -> bool:
        return self.cap < math.inf

    @property
    def free(self) -> float:
        if not self.is_capped:
            return math.inf
        return self.cap - self.spent - sum(reservation.dollars for reservation in self._reservations)

    async def reserve(self, amount: Callable[[], float]) -> Reservation | None:
        """Wait until the amount is free. None if it never will be. Each call that settles can change the amount."""
        while (dollars := amount()) > self.free:
            if not self._reservations:
                return None
            self._settled.clear()
            await self._settled.wait()
        reservation = Reservation(dollars)
        self._reservations.add(reservation)
        return reservation

    def spend(self, dollars: float) -> None:
        self.spent += dollars

    def release(self, reservation: Reservation) -> None:
        """Call this after `spend`, so that the money is never free in between."""
        self._reservations.discard(reservation)
        self._settled.set()
