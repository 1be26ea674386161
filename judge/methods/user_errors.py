"""Check what a user's code gives as errors, whether it is a function, a `Judge` or a `Method`."""

from collections.abc import Iterator
from dataclasses import fields, replace

from pydantic import TypeAdapter, ValidationError

from judge import escaping
from judge.methods.error_labels import is_known, label_in, plain_words, spelling_in
from judge.mqm import MqmError, Typology
from judge.problems import validation_cause

_LONGEST_REASON = 300
_ERROR = TypeAdapter(MqmError)
_QUALITY_SCORE: TypeAdapter[int | None] = TypeAdapter(int | None)


def checked_errors(given: object, typology: Typology) -> list[MqmError]:
    """With their labels spelt as a model's would be. Raises `TypeError` or `ValueError` with what is wrong."""
    # A forgotten `return` must not look like a clean window.
    if not isinstance(given, list | tuple | set | frozenset | Iterator):
        raise TypeError(f"errors are a list of judge.MqmError, and this code returned {type(given).__name__}")
    return [_checked(error, typology) for error in given]


def checked_quality_score(given: object) -> int | None:
    try:
        return _QUALITY_SCORE.validate_python(round(given) if isinstance(given, float) else given)
    except ValidationError as invalid:
        raise ValueError(f"quality_score: {validation_cause(invalid)}") from None


def failure_reason(error: BaseException) -> str:
    """What a window that failed on this exception says."""
    return escaping.encodable(escaping.shortened(f"{type(error).__name__}: {error}", _LONGEST_REASON))


def _checked(error: object, typology: Typology) -> MqmError:
    """A category of the user's own is kept, and so is the type under it."""
    if not isinstance(error, MqmError):
        raise TypeError(f"errors are a list of judge.MqmError, and this list holds {type(error).__name__}")
    values = {field.name: getattr(error, field.name) for field in fields(error)}
    values = {name: escaping.encodable(value) if isinstance(value, str) else value for name, value in values.items()}
    if isinstance(values["severity"], str):
        values["severity"] = plain_words(values["severity"])
    try:
        # The share is counted over repeats, and is not the user's to give.
        valid = _ERROR.validate_python(values | {"share": 1.0})
    except ValidationError as invalid:
        raise ValueError(str(validation_cause(invalid))) from None
    if valid.category and not is_known(typology, valid.category):
        return replace(valid, type=spelling_in(typology, valid.type))
    label = label_in(typology, valid.category, valid.type)
    return replace(valid, category=label.category, type=label.type)
