"""What the two HTTP APIs have in common: error classes, `Retry-After` and rate-limit headers."""

import re
import time
from collections.abc import Mapping
from email.utils import parsedate_to_datetime
from typing import Any, Literal

from judge import escaping
from judge.judges.protocol import Allowance, Kind, Limits, Rejection

TIMEOUT = 600.0

_TOO_LONG = re.compile(
    r"context[ _](length|size|window)|prompt is too long|too many tokens|maximum model length|request too large",
    re.IGNORECASE,
)
_NO_MONEY = re.compile(r"insufficient_quota|credit balance|billing|spend(ing)?[ _]limit", re.IGNORECASE)
_SETTING = re.compile(r"model.{0,80}(not (found|exist|supported)|does not)|(invalid|unknown) model", re.IGNORECASE)
_HINTS = {401: "Check the key.", 403: "Check the key's permissions.", 404: "Check the model's name and the endpoint."}


def rejection(status: int, body: Any, headers: Mapping[str, str], key: str | None) -> Rejection:
    """Classify an HTTP error. The message quotes the provider, without the key."""
    error = body.get("error", body) if isinstance(body, dict) else body
    details = error if isinstance(error, dict) else {"message": error}
    message = redact(str(details.get("message") or error), key)
    words = f"{details.get('code')} {details.get('type')} {message}"
    kind: Kind = "request"
    hint = _HINTS.get(status, "")
    # An ordinary 429 links to the billing page, too.
    if status == 402 or (_NO_MONEY.search(words) and "rate_limit" not in words and status < 500):
        kind, hint = "fatal", "Add credit to the account."
    elif status == 413 or _TOO_LONG.search(words):
        kind = "too long"
    elif status == 429:
        kind = "rate limit"
    elif headers.get("x-should-retry") == "true" or status in (408, 409) or (status >= 500 and status != 501):
        kind = "transient"
    elif status not in (400, 422) or _SETTING.search(message):
        kind = "fatal"
    return Rejection(kind, f"{status} {message.rstrip('.')}. {hint}".strip(), _retry_after(headers))


def connection_failure(error: Exception, endpoint: str) -> Rejection:
    """A call that never connected costs nothing. One that was cut off may have been charged."""
    causes = []
    cause: BaseException | None = error
    while cause:
        causes.append(type(cause).__name__)
        cause = cause.__cause__
    if any("Connector" in name or name in ("ConnectionRefusedError", "InvalidURL") for name in causes):
        return Rejection("unreachable", f"cannot connect to {endpoint}. Check the address and that the server runs.")
    return Rejection("lost", f"the connection to {endpoint} was dropped or timed out.")


def redact(text: str, key: str | None) -> str:
    text = text.replace(key, "[key]") if key and len(key) > 3 else text
    return escaping.one_line(re.sub(r"\bsk-[\w*-]{6,}", "[key]", text))[:400]


def limits(headers: Mapping[str, str], *patterns: tuple[Literal["requests", "tokens"], str]) -> Limits:
    """Each pattern is a header's name with `{}` for `limit` or `remaining`."""
    found: dict[Literal["requests", "tokens"], Allowance] = {}
    for what, pattern in patterns:
        try:
            limit, remaining = (float(headers[pattern.format(part)]) for part in ("limit", "remaining"))
        except (KeyError, ValueError):
            continue
        if limit > 0:
            found.setdefault(what, Allowance(limit, remaining))
    return found


def _retry_after(headers: Mapping[str, str]) -> float | None:
    for name, unit in (("retry-after-ms", 0.001), ("retry-after", 1.0)):
        if value := headers.get(name):
            try:
                return max(0.0, float(value) * unit)
            except ValueError:
                try:
                    return max(0.0, parsedate_to_datetime(value).timestamp() - time.time())
                except ValueError:
                    continue
    return None
