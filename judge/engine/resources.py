"""What all the work of one engine shares."""

from dataclasses import dataclass

from judge.engine.admission import Admission
from judge.engine.budget import Budget
from judge.engine.cache import Cache
from judge.engine.retrying import RetryPolicy
from judge.problems import StorageError


@dataclass(slots=True)
class Halt:
    """Once a reply cannot be stored, no model is paid for another."""

    failure: StorageError | None = None

    def because_of(self, failure: StorageError) -> None:
        failure.after_sending = True
        self.failure = self.failure or failure


@dataclass(frozen=True, slots=True)
class Resources:
    cache: Cache
    budget: Budget
    admission: Admission
    retry: RetryPolicy
    halt: Halt
