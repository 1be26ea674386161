"""What an HTTP error or a broken connection means. The status and the codes decide; words only where they cannot."""

import json
import re
import time
from collections.abc import Container, Mapping
from contextlib import suppress
from dataclasses import dataclass
from email.utils import parsedate_to_datetime
from http import HTTPStatus
from typing import Any

from judge import escaping
from judge.providers.calls import Rejection, RejectionKind


@dataclass(frozen=True, slots=True)
class _Meaning:
    kind: RejectionKind
    advice: str = ""
    max_output_tokens: int | None = None


_PASSING = _Meaning(RejectionKind.TRANSIENT)
_TOO_LONG = _Meaning(RejectionKind.TOO_LONG)
_WRONG_KEY = _Meaning(RejectionKind.FATAL, "Check the key.")
_NO_CREDIT = _Meaning(RejectionKind.FATAL, "Add credit to the account.")
_SPEND_LIMIT = _Meaning(
    RejectionKind.FATAL, "The account or project is at its monthly spend limit. Raise it, or wait for next month."
)
_DAILY_QUOTA = _Meaning(RejectionKind.FATAL, "The quota for the day is used up. Run the same command tomorrow.")
_MODERATED = _Meaning(RejectionKind.BAD_REQUEST, "The provider's moderation refused this passage.")
_LARGER_THAN_THE_LIMIT = _Meaning(
    RejectionKind.BAD_REQUEST,
    "This one request is larger than the account's limit for a minute, so waiting cannot help. "
    "Lower --context or max_tokens, use --batch, or have the limit raised.",
)
_BY_CODE = {
    # The first that fits counts, and OpenAI's spend limits also have the type `insufficient_quota`.
    r"(spend|usage|hard)_limit_(exceeded|reached)": _SPEND_LIMIT,
    r"credit_balance_exhausted|insufficient_quota|billing_error|billing_not_active": _NO_CREDIT,
    r"content_filter|content_policy_violation|invalid_prompt": _MODERATED,
    # Flex has no capacity just now. That is not billed, and says nothing of our rate.
    r"resource_unavailable|overloaded_error": _PASSING,
}
_BAD_REQUESTS = (400, 422)
_TOO_LONG_CODES = r"context_length_exceeded|exceed_context_size_error"
_TOO_LONG_WORDS = (
    rf"{_TOO_LONG_CODES}|context[ _](length|size|window|limit)|(prompt|input) is too long|too many (input )?tokens"
    r"|maximum model length|request too large|input token count.{0,20} exceeds"
)
_NO_SUCH_MODEL = r"model.{0,80}(not (found|exist|supported)|does not)|(invalid|unknown) model|not a valid model"
_BY_WORDS: list[tuple[Container[int], str, _Meaning]] = [
    # Statuses, and a pattern for the codes and the message. The first that fits counts.
    ((413, 429), r"request too large.{0,200}per min", _LARGER_THAN_THE_LIMIT),
    ((429,), r"PerDay", _DAILY_QUOTA),
    ((429, 503), r"overloaded|high demand|loading model|resource unavailable", _PASSING),
    ((403,), r"moderation|flagged|content (management )?policy", _MODERATED),
    (range(500, 600), _TOO_LONG_CODES, _TOO_LONG),
    (_BAD_REQUESTS, r"token_limit_exceeded", _Meaning(RejectionKind.QUEUE_FULL)),
    (_BAD_REQUESTS, _TOO_LONG_WORDS, _TOO_LONG),
    (_BAD_REQUESTS, r"spend(ing)?[ _]limit|API usage limits", _SPEND_LIMIT),
    (_BAD_REQUESTS, r"credit balance|billing|insufficient (balance|credit)", _NO_CREDIT),
    (_BAD_REQUESTS, r"API key (not valid|expired)|valid API key", _WRONG_KEY),
    (_BAD_REQUESTS, _NO_SUCH_MODEL, _Meaning(RejectionKind.FATAL)),
]
_BY_STATUS = {
    **dict.fromkeys((408, 499, *range(500, 600)), _Meaning(RejectionKind.LOST)),
    **dict.fromkeys(_BAD_REQUESTS, _Meaning(RejectionKind.BAD_REQUEST)),
    401: _WRONG_KEY,
    402: _NO_CREDIT,
    403: _Meaning(RejectionKind.FATAL, "Check the key's permissions."),
    404: _Meaning(RejectionKind.FATAL, "Check the model's name and the endpoint."),
    409: _PASSING,
    413: _TOO_LONG,
    429: _Meaning(RejectionKind.RATE_LIMIT),
    501: _Meaning(RejectionKind.FATAL),
    529: _PASSING,
}
_STATUS_OF_CODE = {"rate_limit_e": 429, "invalid_request_error": 400}
"""For an error that came with status 200, and has no status of its own."""
_ROOM_FOR_OUTPUT = (
    r"supports at most (?P<room>\d+) completion tokens",
    r"max_tokens: \d+ > (?P<room>\d+)",
    # vLLM, OpenRouter and Anthropic, when the prompt and the output limit together pass the context.
    r"context length is (?P<room>\d+) tokens and your request has (?P<prompt>\d+) input",
    r"context length is (?P<room>\d+) tokens.{0,80}\((?P<prompt>\d+) (in the messages|of text input), ",
    r"context length is (?P<room>\d+) tokens.{0,80}output tokens.{0,40} (?P<prompt>\d+) input tokens",
    r"exceed context limit: (?P<prompt>\d+) \+ \d+ > (?P<room>\d+)",
)
_OUTPUT_TOO_LARGE = r"max_(completion_)?tokens\W{0,2} ?is too large|\+ \W?max_new_tokens"
_OUTPUT_LIMIT = r"max_(completion_|output_|new_)?tokens"
_KEY_SHAPE = re.compile(r"\b(sk-|AIza)[\w*-]{6,}")
_LONGEST_MESSAGE = 400
_LONGEST_SEARCHED = 4000


def error_in(body: Any) -> Any:
    """The error that a body holds, if any. Gemini puts it in a list, and OpenRouter can put it in a choice."""
    body = _first_object(body)
    return body.get("error") or _first_object(body.get("choices")).get("error")


def _first_object(value: Any) -> dict[str, Any]:
    first = value[0] if isinstance(value, list) and value else value
    return first if isinstance(first, dict) else {}


def _error_object(body: Any) -> dict[str, Any]:
    error = error_in(body) or body
    return _first_object(error) or {"message": error}


def http_rejection(status: int, body: Any, headers: Mapping[str, str], key: str | None) -> Rejection:
    """Classify an HTTP error, whose body is any JSON value or text. The message quotes it, without the key."""
    errors = [_error_object(body)]
    metadata = _first_object(errors[0].get("metadata"))
    # OpenRouter passes on the error of the provider behind it.
    if upstream := metadata.get("raw"):
        with suppress(TypeError, ValueError, RecursionError):
            upstream = json.loads(upstream)
        errors.append(_error_object(upstream))
    # Google's details are a list, and Anthropic's an object.
    listed = [error.get("details") for error in errors]
    details = [_first_object(each) for given in listed for each in (given if isinstance(given, list) else [given])]
    fields = ("code", "type", "status", "error_code", "violations")
    codes = " ".join([*metadata, *(str(part[name]) for part in errors + details for name in fields if name in part)])
    message = ": ".join(map(_message, errors))
    if status == HTTPStatus.OK:
        implied = next((each for code, each in _STATUS_OF_CODE.items() if code in codes), 502)
        status = int(own) if re.fullmatch("[45][0-9][0-9]", own := str(errors[0].get("code"))) else implied

    wait = _retry_after(headers, details)
    meaning = _meaning(status, codes, f"{codes} {message}"[:_LONGEST_SEARCHED])
    if status == HTTPStatus.PAYMENT_REQUIRED and wait is not None:
        # It is OpenRouter's budget for the calls in flight.
        meaning = _Meaning(RejectionKind.RATE_LIMIT)
    if meaning == _Meaning(RejectionKind.BAD_REQUEST) and headers.get("x-should-retry") == "true":
        meaning = _PASSING
    advised = f"{redact(message, key).rstrip('.')}. {meaning.advice}".strip()
    return Rejection(meaning.kind, advised, status, wait, meaning.max_output_tokens)


def _message(error: dict[str, Any]) -> str:
    message = str(error.get("message") or error.get("detail") or ("no message" if "message" in error else error))
    parameter = error.get("param")
    return f"{message} ({parameter})" if isinstance(parameter, str) and parameter not in message else message


def _retry_after(headers: Mapping[str, str], details: list[dict[str, Any]]) -> float | None:
    """In seconds."""
    with suppress(KeyError, ValueError):
        return max(0.0, float(headers["retry-after-ms"]) / 1000)
    with suppress(KeyError, ValueError):
        return max(0.0, float(headers["retry-after"]))
    with suppress(KeyError, ValueError):
        return max(0.0, parsedate_to_datetime(headers["retry-after"]).timestamp() - time.time())
    delays = (re.fullmatch(r"([0-9]+(\.[0-9]+)?)s?", str(detail.get("retryDelay"))) for detail in details)
    return next((float(delay[1]) for delay in delays if delay), None)


def _meaning(status: int, codes: str, words: str) -> _Meaning:
    def has(pattern: str, text: str = words) -> re.Match[str] | None:
        return re.search(pattern, text, re.IGNORECASE)

    for pattern, meaning in _BY_CODE.items():
        if has(pattern, codes):
            return meaning
    if status in _BAD_REQUESTS:
        # A lower output limit costs nothing to try, and less context changes the judgement.
        if told := next(filter(None, map(has, _ROOM_FOR_OUTPUT)), None):
            room = int(told["room"]) - int(told.groupdict().get("prompt", 0))
            return _Meaning(RejectionKind.OUTPUT_TOO_LARGE, max_output_tokens=room) if room > 0 else _TOO_LONG
        if has(_OUTPUT_TOO_LARGE) or (has(_TOO_LONG_WORDS) and has(_OUTPUT_LIMIT)):
            return _Meaning(RejectionKind.OUTPUT_TOO_LARGE)
    by_words = (meaning for statuses, pattern, meaning in _BY_WORDS if status in statuses and has(pattern))
    return next(by_words, _BY_STATUS.get(status, _Meaning(RejectionKind.FATAL)))


def connection_failure(error: Exception, endpoint: str) -> Rejection:
    """A call that never connected costs nothing. One that was cut off may have been charged."""
    causes = []
    cause: BaseException | None = error
    while cause:
        causes.append(type(cause).__name__)
        cause = cause.__cause__
    never_connected = ("ConnectionRefusedError", "ConnectionTimeoutError", "InvalidURL")
    if any("Connector" in name or name in never_connected for name in causes):
        message = f"cannot connect to {endpoint}. Check the address and that the server runs."
        return Rejection(RejectionKind.UNREACHABLE, message)
    return Rejection(RejectionKind.LOST, f"the connection to {endpoint} was dropped or timed out.")


def redact(text: str, key: str | None) -> str:
    """A server's words on one line, without the key or anything that looks like one."""
    # A stand-in such as "x" would be found in every other word.
    if key and len(key) > 3:
        text = text.replace(key, "[key]")
    return escaping.one_line(_KEY_SHAPE.sub("[key]", text))[:_LONGEST_MESSAGE]
