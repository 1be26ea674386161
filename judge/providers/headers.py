"""`Retry-After` and the rate-limit headers."""

import time
from collections.abc import Mapping
from contextlib import suppress
from email.utils import parsedate_to_datetime

from judge.providers.calls import Allowance, Limits, Resource


def read_limits(headers: Mapping[str, str], patterns: Mapping[str, Resource]) -> Limits:
    """Each pattern is a header's name with `{}` for `limit` or `remaining`. The first for a resource counts."""
    found: dict[Resource, Allowance] = {}
    for pattern, resource in patterns.items():
        with suppress(KeyError, ValueError):
            allowance = Allowance(float(headers[pattern.format("limit")]), float(headers[pattern.format("remaining")]))
            if allowance.limit > 0:
                found.setdefault(resource, allowance)
    return found


def retry_after(headers: Mapping[str, str]) -> float | None:
    """In seconds."""
    with suppress(KeyError, ValueError):
        return max(0.0, float(headers["retry-after-ms"]) / 1000)
    with suppress(KeyError, ValueError):
        return max(0.0, float(headers["retry-after"]))
    with suppress(KeyError, ValueError):
        return max(0.0, parsedate_to_datetime(headers["retry-after"]).timestamp() - time.time())
    return None
