"""The options that commands share. Each is a flag, and a keyword of the command's function.

None stands for the default. Nothing here loads pydantic, so that `judge --help` stays quick.
"""

import os
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Literal

from judge.mqm import Severity

Aggregate = Literal["mean", "rrwa"]
LemmatizerName = Literal["simplemma", "stanza"]


def default_cache() -> Path:
    return Path(os.environ.get("JUDGE_CACHE") or "cache")


@dataclass(frozen=True, kw_only=True)
class Options:
    @classmethod
    def names(cls) -> list[str]:
        return [field.name for field in fields(cls)]


@dataclass(frozen=True, kw_only=True)
class MethodOptions(Options):
    window: int | None = None
    """Sentences in a window, which splits no segment. Default: 3."""
    gaps: bool | None = None
    """Whether source that has no translation gets windows. Default: yes."""
    terms: bool | None = None
    """Whether the judge is shown the glossary. Default: yes."""
    document_terms: bool | None = None
    """Show every window all the terms of its document."""
    prompt: Path | None = None
    """A Jinja template in the place of the built-in prompt."""
    instructions: Path | None = None
    """A style guide or brief for the judge."""
    repeats: int | None = None
    """Samples of each window. Default: 1."""


@dataclass(frozen=True, kw_only=True)
class ScoringOptions(Options):
    weights: str | None = None
    """paper (1,5,10, a new run's default), wmt, council (1,5,25), or MINOR,MAJOR,CRITICAL."""
    aggregate: Aggregate | None = None
    """How repeats are joined: the mean, or GEMBA-MQM V2's reciprocal-rank weighted mean."""
    fail_above: float | None = None
    """Exit with 4 above this penalty for each 1,000 source words."""
    fail_on: Severity | None = None
    """Exit with 4 on any error of this severity or worse."""


@dataclass(frozen=True, kw_only=True)
class CallOptions(Options):
    dry_run: bool = False
    """Send nothing. Print the calls, tokens and dollars."""
    max_cost: float | None = None
    """A hard cap in dollars on what this command spends."""
    batch: bool = False
    """Use the provider's batch service: half the price, within 24 hours."""
    flex: bool = False
    """Use the flex tier where a model has one: half the price with prefix caching on top, and slower."""
    timeout: float | None = None
    """The deadline of each call, in seconds. Default: 1200."""
    offline: bool = False
    """Use only the cache."""
    cache: Path | None = None
    """The cache's folder. Default: $JUDGE_CACHE, else cache/."""
    concurrency: int | None = None
    """Calls in flight for each judge. Default: 32."""
    rpm: int | None = None
    """Requests a minute for each judge. Default: just under the provider's limit."""
    tpm: int | None = None
    """Tokens a minute for each judge. Default: just under the provider's limit."""
    workers: int | None = None
    """Processes that lay out windows and apply the rules. Default: one for each core, up to 4."""
    context: int | None = None
    """The most tokens of source and translation in one prompt. Default: 10000."""
    base_url: str | None = None
    """A compatible endpoint. It gets no key unless --api-key-env names one."""
    api_key_env: str | None = None
    """The environment variable that holds the key."""
    config: Path | None = None
    """The file of named judges. Default: judge.toml."""
    lemmatizer: LemmatizerName | None = None
    """Where lemmas come from. Default: simplemma."""
    seed: int | None = None
    """For resampling and random draws. Default: 0."""
