"""`Retry-After` and the rate-limit headers."""

import time
from collections.abc import Mapping
from contextlib import suppress
from email.utils import parsedate_to_datetime

from judge.providers.calls import Amounts, Resource


def read_limits(headers: Mapping[str, str], resources: Mapping[str, Resource]) -> Amounts:
    """`resources` are by the names of their headers. The first for a resource counts."""
    found: dict[Resource, float] = {}
    for name, resource in resources.items():
        with suppress(KeyError, ValueError):
            if (limit := float(headers[name])) > 0:
                found.setdefault(resource, limit)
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
