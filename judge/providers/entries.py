"""From a model's name or its table in `judge.toml`, and the flags of a command, to a `Model`."""

import os
import re
from contextlib import suppress
from typing import Annotated, Self
from urllib.parse import urlsplit

from pydantic import BaseModel, ConfigDict, Field, JsonValue, field_validator

from judge.options import CallOptions
from judge.problems import InputError
from judge.providers.catalogue import Family
from judge.providers.models import Model, Service
from judge.providers.prices import Price
from judge.providers.registry import SERVICES

DEFAULT_PROVIDER = "openai"
DEFAULT_CONTEXT = 10_000
# Long thinking can take over ten minutes, and a call that is cut off is paid for all the same.
_DEFAULT_TIMEOUT = 1200.0
_SAMPLING_TEMPERATURE = 0.7

_Count = Annotated[int, Field(ge=1)]


class ModelEntry(BaseModel):
    """A `[judges.NAME]` table."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    provider: str = DEFAULT_PROVIDER
    model: str = Field(min_length=1)
    base_url: str | None = None
    api_key_env: str | None = None
    api_version: str | None = None
    parameters: dict[str, JsonValue] = {}
    max_tokens: _Count | None = None
    context: _Count | None = None
    concurrency: _Count | None = None
    rpm: _Count | None = None
    tpm: _Count | None = None
    price: Price | None = None
    check_truncation: bool = True
    timeout: Annotated[float, Field(gt=0, allow_inf_nan=False)] | None = None
    flex: bool = False

    @field_validator("provider")
    @classmethod
    def _registered(cls, provider: str) -> str:
        if provider not in SERVICES:
            raise ValueError(f"use one of {', '.join(SERVICES)}")
        return provider

    @classmethod
    def from_name(cls, name: str) -> Self | None:
        """For `PROVIDER:MODEL`, or a name such as `gpt-5.4` that tells its provider."""
        provider, _, model = name.partition(":")
        if provider in SERVICES:
            return cls(provider=provider, model=model) if model else None
        for provider, service in SERVICES.items():
            if service.bare_names and re.match(service.bare_names, name):
                return cls(provider=provider, model=name)
        return None


def build_model(
    name: str, entry: ModelEntry, flags: CallOptions, method_context: int | None = None, sampling: bool = False
) -> Model:
    """An entry's own endpoint and key win over the flags, and its own limits lose. With `sampling`, replies vary."""
    service = SERVICES[entry.provider]
    has_endpoint = service.endpoint or service.endpoint_variable
    named = (entry.base_url or flags.base_url or None) if has_endpoint else entry.base_url
    base_url = _base_url(name, named, service) if has_endpoint else named
    is_usual = (base_url or "").rstrip("/") == service.endpoint
    is_foreign = named is not None and not is_usual
    # The flag is for all judges, but one provider's key is not meant for another.
    providers_keys = {each.key_variable for each in SERVICES.values()}
    takes_flag = has_endpoint and not (is_usual and flags.api_key_env in providers_keys)
    # A provider's own key never goes to an endpoint that the user named.
    own_key = None if is_foreign and has_endpoint else service.key_variable
    key_variable = entry.api_key_env or (flags.api_key_env if takes_flag else None) or own_key
    if key_variable is not None and not re.fullmatch(r"[A-Za-z_]\w*", key_variable):
        raise InputError(f"{name}: api_key_env is the name of an environment variable, not the key itself.")
    listing = service.listing(entry.model)
    family = listing.family if listing else None
    thinks_unasked = family.thinks if family else service.reasons(entry.model)
    reasons = thinks_unasked or _asks_for_reasoning(entry)
    defaults: dict[str, JsonValue] = {}
    if _takes_temperature(entry, service, family) and "temperature" not in entry.parameters:
        defaults["temperature"] = _SAMPLING_TEMPERATURE if sampling else 0
    method_context = None if service.reserves_context else method_context
    return Model(
        name=name,
        provider=entry.provider,
        service=service,
        id=entry.model,
        base_url=base_url,
        foreign_endpoint=is_foreign,
        key_variable=key_variable,
        api_version=entry.api_version,
        parameters=defaults | entry.parameters,
        own_parameters=frozenset(entry.parameters),
        reasons=reasons,
        max_output_tokens=entry.max_tokens,
        context=entry.context or method_context or DEFAULT_CONTEXT,
        concurrency=flags.concurrency or entry.concurrency or service.concurrency,
        rpm=flags.rpm or entry.rpm,
        tpm=flags.tpm or entry.tpm,
        own_price=entry.price,
        check_truncation=entry.check_truncation,
        timeout=flags.timeout or entry.timeout or _DEFAULT_TIMEOUT,
        flex=flags.flex or entry.flex,
    )


def _asks_for_reasoning(entry: ModelEntry) -> bool:
    return any(entry.parameters.get(field, "none") != "none" for field in ("reasoning_effort", "thinking"))


def _takes_temperature(entry: ModelEntry, service: Service, family: Family | None) -> bool:
    """Most models refuse any temperature but their own while they reason."""
    if not service.takes_temperature or _asks_for_reasoning(entry):
        return False
    if family and family.temperature:
        return True
    # The released cache keys of `openai:` hold a temperature for every other name, even if its model refuses one.
    goes_by_name = family is None or entry.provider == DEFAULT_PROVIDER
    return goes_by_name and not service.reasons(entry.model)


def _base_url(name: str, named: str | None, service: Service) -> str:
    variables = [variable for variable in (service.endpoint_variable, service.host_variable) if variable]
    from_environment = next(filter(None, map(os.environ.get, variables)), None)
    address = named or from_environment or service.endpoint
    if address is None:
        raise InputError(f"{name} needs an endpoint. Set {variables[-1]}.")
    with suppress(ValueError):
        base_url = service.base_url_of(address)
        parts = urlsplit(base_url)
        if parts.scheme in ("http", "https") and parts.hostname and parts.port != 0 and base_url.isprintable():
            return base_url
    raise InputError(f"{name}: the endpoint must be a URL such as http://localhost:8000/v1.")
