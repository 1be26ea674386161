"""One record for the many shapes of an error's body."""

import json
import math
from contextlib import suppress
from dataclasses import dataclass
from http import HTTPStatus
from typing import Any

_ERROR_STATUSES = range(400, 600)
# For an error that came with status 200, and has no status of its own.
_STATUS_OF_CODE = {
    "rate_limit_exceeded": HTTPStatus.TOO_MANY_REQUESTS,
    "rate_limit_error": HTTPStatus.TOO_MANY_REQUESTS,
    "invalid_request_error": HTTPStatus.BAD_REQUEST,
}
# Enough for any real message, and a bound on the time that patterns take.
_LONGEST_MESSAGE = 4000


@dataclass(frozen=True, slots=True, kw_only=True)
class ServerError:
    status: int
    codes: frozenset[str]
    """Every code and type that the server or the one behind it gave, in small letters."""
    message: str
    retry_delay: float | None
    """Seconds."""
    is_moderation: bool
    is_daily_quota: bool


def holds_error(body: Any) -> bool:
    body = _first(body)
    return isinstance(body, dict) and bool(body.get("error") or _object(_first(body.get("choices"))).get("error"))


def read_error(status: int, body: Any) -> ServerError:
    """Takes any JSON value or text."""
    error = _error_object(body)
    metadata = _object(error.get("metadata"))
    # OpenRouter passes on the error of the provider behind it.
    upstream = _error_object(_parsed(metadata["raw"])) if metadata.get("raw") else {}
    details = [*_details(error), *_details(upstream)]
    codes = frozenset(
        part[name].lower()
        for part in (error, upstream, *details)
        for name in ("code", "type", "status", "error_code")
        if isinstance(part.get(name), str)
    )
    return ServerError(
        status=status if status != HTTPStatus.OK else _status_within(error, codes),
        codes=codes,
        message=": ".join(_message(part) for part in (error, upstream) if part)[:_LONGEST_MESSAGE],
        retry_delay=_retry_delay(details),
        is_moderation="flagged_input" in metadata,
        is_daily_quota=any("PerDay" in str(detail.get("violations")) for detail in details),
    )


def _first(value: Any) -> Any:
    """Gemini puts its error in a list."""
    return value[0] if isinstance(value, list) and value else value


def _object(value: Any) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def _parsed(raw: Any) -> Any:
    with suppress(TypeError, ValueError, RecursionError):
        return json.loads(raw)
    return raw


def _error_object(body: Any) -> dict[str, Any]:
    error = _first(body)
    if isinstance(error, dict):
        error = error.get("error") or _object(_first(error.get("choices"))).get("error") or error
    return error if isinstance(error, dict) else {"message": error}


def _details(error: dict[str, Any]) -> list[dict[str, Any]]:
    """Google's are a list, and Anthropic's an object."""
    details = error.get("details")
    return [_object(detail) for detail in (details if isinstance(details, list) else [details])]


def _message(error: dict[str, Any]) -> str:
    message = str(error.get("message") or error.get("detail") or ("no message" if "message" in error else error))
    parameter = error.get("param")
    return f"{message} ({parameter})" if isinstance(parameter, str) and parameter not in message else message


def _status_within(error: dict[str, Any], codes: frozenset[str]) -> int:
    with suppress(ValueError):
        if (status := int(str(error.get("code")))) in _ERROR_STATUSES:
            return status
    return int(next((status for code, status in _STATUS_OF_CODE.items() if code in codes), HTTPStatus.BAD_GATEWAY))


def _retry_delay(details: list[dict[str, Any]]) -> float | None:
    for detail in details:
        with suppress(KeyError, ValueError):
            seconds = float(str(detail["retryDelay"]).removesuffix("s"))
            if 0 <= seconds < math.inf:
                return seconds
    return None
