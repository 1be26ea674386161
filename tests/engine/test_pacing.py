"""The pacer against simulated providers, on a simulated clock."""

import heapq
import math
from collections import deque

import pytest

from judge import Usage
from judge.engine.pacing import Pacer
from judge.providers.calls import Allowance, Rejection, RejectionKind


def bucket(rpm, seconds):
    size = max(1, rpm / 60 * seconds)
    level, then = size, 0.0

    def admit(now):
        nonlocal level, then
        level, then = min(size, level + (now - then) * rpm / 60), now
        if level < 1:
            return None, (1 - level) * 60 / rpm
        level -= 1
        return rpm - size + level, 0

    return admit


def sliding(rpm, seconds):
    times = deque()

    def admit(now):
        while times and times[0] <= now - seconds:
            times.popleft()
        if len(times) >= rpm / 60 * seconds:
            return None, times[0] + seconds - now
        times.append(now)
        return rpm - len(times), 0

    return admit


@pytest.mark.parametrize("headers", [True, False])
@pytest.mark.parametrize("rpm", [300, 3000])
@pytest.mark.parametrize(("kind", "seconds"), [(bucket, 1), (bucket, 60), (sliding, 1), (sliding, 60)])
def test_an_untold_limit_is_found_and_mostly_used(kind, seconds, rpm, headers):
    admit, pacer, flying = kind(rpm, seconds), Pacer(None, lambda usage, limit: usage.prompt), []
    now = done = refused = 0
    while now < 300:
        ready = now + pacer.wait(now) if len(flying) < 64 else math.inf
        if flying and flying[0][0] <= ready:
            now, _, ticket, remaining, wait = heapq.heappop(flying)
            if remaining is None:
                refused += 1
                pacer.refused(ticket, now, Rejection(RejectionKind.RATE_LIMIT, "", 429, math.ceil(wait)), retried=False)
            else:
                done += 1
                pacer.answered(ticket, Usage(1000), {"requests": Allowance(rpm, remaining)} if headers else {})
        else:
            now = ready
            ticket, (remaining, wait) = pacer.send(now, Usage(1000), 2048), admit(now)
            heapq.heappush(
                flying, (now + (0.02 if remaining is None else 0.5), ticket.totals["requests"], ticket, remaining, wait)
            )
    assert done >= 0.9 * rpm * 5
    assert refused < 0.02 * (done + refused)
