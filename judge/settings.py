"""The options of a command, validated and with their defaults."""

import difflib
import functools
import inspect
import os
import re
from collections.abc import Callable, Coroutine, Iterable
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Annotated, Any, Literal, TypeVar, cast

from pydantic import (
    AfterValidator,
    ConfigDict,
    Field,
    NonNegativeFloat,
    NonNegativeInt,
    PositiveFloat,
    TypeAdapter,
    ValidationError,
    with_config,
)

from judge.mqm import Weights
from judge.options import Aggregate, CallOptions, LemmatizerName, MethodOptions, ScoringOptions, default_cache
from judge.problems import InputError, validation_cause

PathName = str | os.PathLike[str]
Count = Annotated[int, Field(ge=1)]
Context = Annotated[int, Field(ge=100)]
Cuts = Literal["sentences", "aligned", "wmt25"]
"""What a window of prose counts: our sentences, aligned pairs of sentences, or the WMT25 organisers' sentences."""
Command = TypeVar("Command", bound=Callable[..., Coroutine[Any, Any, Any]])


def listed_paths(given: PathName | Iterable[PathName] | None) -> list[Path]:
    return [Path(given)] if isinstance(given, str | os.PathLike) else list(map(Path, given or ()))


def _shard(value: str) -> str:
    parts = re.fullmatch(r"(\d{1,6})/([1-9]\d{0,5})", value)
    if not parts or int(parts[1]) > int(parts[2]):
        raise ValueError("write I/N with I from 1 to N, such as 2/8")
    # Arrays that count from 0 work too: shard 0 is shard N.
    return f"{int(parts[1]) or parts[2]}/{parts[2]}"


@with_config(ConfigDict(extra="forbid", allow_inf_nan=False))
@dataclass(frozen=True, kw_only=True)
class Settings(CallOptions, ScoringOptions, MethodOptions):
    """An option stands here again only if it has a default or a bound."""

    window: Count = 3
    gaps: bool = True
    terms: bool = True
    document_terms: bool = False
    repeats: Annotated[int, Field(ge=1, le=100)] = 1
    weights: str = "paper"
    aggregate: Aggregate = "mean"
    cache: Path = field(default_factory=default_cache)
    workers: Count = 1
    context: Context = 10_000
    lemmatizer: LemmatizerName = "simplemma"
    seed: NonNegativeInt = 0
    fail_above: NonNegativeFloat | None = None
    max_cost: NonNegativeFloat | None = None
    timeout: PositiveFloat | None = None
    concurrency: Count | None = None
    rpm: Count | None = None
    tpm: Count | None = None

    encoding: str | None = None
    shard: Annotated[str, AfterValidator(_shard)] | None = None
    sample: Count | None = None
    # Only a method sets these. Its context gives way to a judge's own.
    cuts: Cuts = "sentences"
    method_context: Context | None = None
    delivery: bool = False
    as_wmt25: bool = False
    given: frozenset[str] = frozenset()
    """The names of those that are no defaults."""

    @staticmethod
    def of(**options: Any) -> "Settings":
        """Raises `InputError` for a bad value. None means the default."""
        given = {name: value for name, value in options.items() if value is not None}
        try:
            settings = _SETTINGS.validate_python(given | {"given": frozenset(given)})
        except ValidationError as error:
            cause = validation_cause(error)
            raise InputError(f"--{cause.field.replace('_', '-')} {cause.value}: {cause.reason}.") from None
        Weights.parse(settings.weights)
        if settings.document_terms and not settings.terms:
            raise InputError("--document-terms and --no-terms contradict each other. Give one.")
        return settings

    def as_given(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in self.given}


_SETTINGS = TypeAdapter(Settings)


def takes_options(*names: str) -> Callable[[Command], Command]:
    """Says which settings a coroutine function takes as `**options`, and lists them in its signature.

    Any other keyword is bad input, as an unknown flag is, unless it is None.
    """
    # As they are declared: with None for the default.
    known = {each.name: each for group in (Settings, *Settings.__bases__) for each in fields(group)}
    keyword = functools.partial(inspect.Parameter, kind=inspect.Parameter.KEYWORD_ONLY)
    shown = [keyword(name, default=known[name].default, annotation=known[name].type) for name in names]

    def decorate(function: Command) -> Command:
        signature = inspect.signature(function)
        *own, _options = signature.parameters.values()
        signature = signature.replace(parameters=[*own, *shown])

        @functools.wraps(function)
        async def checked(*arguments: object, **keywords: object) -> object:
            for name in keywords.keys() - signature.parameters.keys():
                if keywords.pop(name) is not None:
                    (closest,) = difflib.get_close_matches(name, signature.parameters, n=1, cutoff=0)
                    raise InputError(f"There is no setting {name}. The closest is {closest}.")
            return await function(*arguments, **keywords)

        checked.__signature__ = signature  # type: ignore[attr-defined]
        return cast(Command, checked)

    return decorate
