"""What an HTTP error or a broken connection means."""

import re
from collections.abc import Mapping
from http import HTTPStatus
from typing import Any

from judge import escaping
from judge.providers.calls import Rejection, RejectionKind
from judge.providers.headers import retry_after

_TOO_LONG = re.compile(
    r"context[ _](length|size|window)|prompt is too long|too many tokens|maximum model length|request too large",
    re.IGNORECASE,
)
_NO_MONEY = re.compile(r"insufficient_quota|credit balance|billing|spend(ing)?[ _]limit", re.IGNORECASE)
_NO_SUCH_MODEL = re.compile(
    r"model.{0,80}(not (found|exist|supported)|does not)|(invalid|unknown) model", re.IGNORECASE
)
_HINTS = {401: "Check the key.", 403: "Check the key's permissions.", 404: "Check the model's name and the endpoint."}
_KEY_SHAPE = re.compile(r"\bsk-[\w*-]{6,}")
_LONGEST_MESSAGE = 400


def http_rejection(status: int, body: Any, headers: Mapping[str, str], key: str | None) -> Rejection:
    """Classify an HTTP error. The message quotes the provider, without the key."""
    error = body.get("error", body) if isinstance(body, dict) else body
    details = error if isinstance(error, dict) else {"message": error}
    message = redact(str(details.get("message") or error), key)
    words = f"{details.get('code')} {details.get('type')} {message}"
    # An ordinary 429 links to the billing page, too.
    no_money = bool(_NO_MONEY.search(words)) and "rate_limit" not in words and status < 500
    hint = _HINTS.get(status, "")
    if status == HTTPStatus.PAYMENT_REQUIRED or no_money:
        kind, hint = RejectionKind.FATAL, "Add credit to the account."
    elif status == HTTPStatus.REQUEST_ENTITY_TOO_LARGE or _TOO_LONG.search(words):
        kind = RejectionKind.TOO_LONG
    elif status == HTTPStatus.TOO_MANY_REQUESTS:
        kind = RejectionKind.RATE_LIMIT
    elif headers.get("x-should-retry") == "true" or status in (408, 409) or (status >= 500 and status != 501):
        kind = RejectionKind.TRANSIENT
    elif status not in (400, 422) or _NO_SUCH_MODEL.search(message):
        kind = RejectionKind.FATAL
    else:
        kind = RejectionKind.BAD_REQUEST
    return Rejection(kind, f"{message.rstrip('.')}. {hint}".strip(), status, retry_after(headers))


def connection_failure(error: Exception, endpoint: str) -> Rejection:
    """A call that never connected costs nothing. One that was cut off may have been charged."""
    causes = []
    cause: BaseException | None = error
    while cause:
        causes.append(type(cause).__name__)
        cause = cause.__cause__
    if any("Connector" in name or name in ("ConnectionRefusedError", "InvalidURL") for name in causes):
        message = f"cannot connect to {endpoint}. Check the address and that the server runs."
        return Rejection(RejectionKind.UNREACHABLE, message)
    return Rejection(RejectionKind.LOST, f"the connection to {endpoint} was dropped or timed out.")


def redact(text: str, key: str | None) -> str:
    """A server's words on one line, without the key or anything that looks like one."""
    # A stand-in such as "x" would be found in every other word.
    if key and len(key) > 3:
        text = text.replace(key, "[key]")
    return escaping.one_line(_KEY_SHAPE.sub("[key]", text))[:_LONGEST_MESSAGE]
