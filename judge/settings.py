"""Everything that can be set on a run."""

import os
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, ValidationError, field_validator

from judge.mqm import Severity, Weights
from judge.problems import InputError, validation_cause

Aggregate = Literal["mean", "rrwa"]
LemmatizerName = Literal["simplemma", "stanza"]
PathName = str | os.PathLike[str]
Count = Annotated[int, Field(ge=1)]
Context = Annotated[int, Field(ge=100)]
Cuts = Literal["sentences", "aligned", "wmt25"]
"""What a window of prose counts: our sentences, aligned pairs of sentences, or the WMT25 organisers' sentences."""


def default_cache() -> Path:
    return Path(os.environ.get("JUDGE_CACHE") or "cache")


class Settings(BaseModel):
    """The keyword arguments of `evaluate`. Each is the flag of `judge run` with the same name."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    window: Count = 3
    gaps: bool = True
    terms: bool = True
    document_terms: bool = False
    lemmatizer: LemmatizerName = "simplemma"
    prompt: Path | None = None
    instructions: Path | None = None
    encoding: str | None = None
    context: Context = 10_000
    repeats: Annotated[int, Field(ge=1, le=100)] = 1
    aggregate: Aggregate = "mean"
    weights: str = "paper"
    seed: Annotated[int, Field(ge=0)] = 0
    fail_above: Annotated[float, Field(ge=0)] | None = None
    fail_on: Severity | None = None
    shard: str | None = None
    sample: Count | None = None
    # Only a method sets these. Its context gives way to a judge's own.
    cuts: Cuts = "sentences"
    method_context: Context | None = None
    delivery: bool = False

    cache: Path = Field(default_factory=default_cache)
    config: Path | None = None
    base_url: str | None = None
    api_key_env: str | None = None
    concurrency: Count | None = None
    rpm: Count | None = None
    tpm: Count | None = None
    max_cost: Annotated[float, Field(ge=0)] | None = None
    workers: Count = 1
    dry_run: bool = False
    offline: bool = False
    batch: bool = False
    flex: bool = False
    timeout: Annotated[float, Field(gt=0)] | None = None

    @classmethod
    def of(cls, **values: Any) -> Self:
        """Validate keyword arguments, of which None means the default."""
        try:
            settings = cls(**{name: value for name, value in values.items() if value is not None})
        except ValidationError as error:
            cause = validation_cause(error)
            raise InputError(f"--{cause.field.replace('_', '-')} {cause.value}: {cause.reason}.") from None
        Weights.parse(settings.weights)
        if settings.document_terms and not settings.terms:
            raise InputError("--document-terms and --no-terms contradict each other. Give one.")
        return settings

    @classmethod
    def from_arguments(cls, arguments: Mapping[str, Any]) -> Self:
        """From those of a function's arguments, as `locals()` gives them at its start, that are settings."""
        return cls.of(**{name: value for name, value in arguments.items() if name in cls.model_fields})

    @field_validator("shard")
    @classmethod
    def _shard(cls, value: str) -> str:
        parts = re.fullmatch(r"(\d{1,6})/([1-9]\d{0,5})", value)
        if not parts or int(parts[1]) > int(parts[2]):
            raise ValueError("write I/N with I from 1 to N, such as 2/8")
        # Arrays that count from 0 work too: shard 0 is shard N.
        return f"{int(parts[1]) or parts[2]}/{parts[2]}"
