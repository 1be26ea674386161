"""Judges by name: `openai:MODEL`, `rules`, or an entry of `judge.toml`."""

import os
import re
import tomllib
from collections.abc import Sequence
from pathlib import Path
from typing import Any, Literal
from urllib.parse import urlsplit

from pydantic import BaseModel, ConfigDict, Field, JsonValue, ValidationError

from judge.judges.prices import FREE, Price, list_price
from judge.problems import InputError
from judge.readers.files import read_text
from judge.settings import Count, Settings

_HOMES = {"openai": "https://api.openai.com/v1", "anthropic": "https://api.anthropic.com"}
_PLAIN = {"openai": r"gpt-|chatgpt-|o\d", "anthropic": r"claude-"}
_SAMPLING_TEMPERATURE = 0.7


class Entry(BaseModel):
    """A `[judges.NAME]` table."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    provider: Literal["openai", "anthropic", "local", "rules"] = "openai"
    model: str = Field(min_length=1)
    base_url: str | None = None
    api_key_env: str | None = None
    api_version: str | None = None
    parameters: dict[str, JsonValue] = {}
    max_tokens: Count | None = None
    context: Count | None = None
    concurrency: Count | None = None
    rpm: Count | None = None
    tpm: Count | None = None
    price: Price | None = None
    check_truncation: bool = True


class Spec(Entry):
    """A judge with the run's settings applied. `compatible`: the user named the endpoint, so it may be anyone's."""

    name: str
    compatible: bool = False
    default_temperature: bool = False

    @property
    def reasoning(self) -> bool:
        named = self.provider == "openai" and re.match(r"gpt-[5-9]|o\d", self.model) and "-chat" not in self.model
        return bool(named) or bool(self.parameters.keys() & {"reasoning_effort", "thinking"})

    @property
    def endpoint(self) -> str:
        """Without user, password or query, so that it can be shown and stored."""
        parts = urlsplit(self.base_url or "")
        return f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}{parts.path.rstrip('/')}" if self.base_url else ""

    @property
    def at_home(self) -> bool:
        """Whether the endpoint is the provider's own."""
        return self.endpoint == _HOMES.get(self.provider)

    def room(self, typical_tokens: int) -> int:
        """Output tokens for the first try. Hidden reasoning counts against them."""
        fixed = self.parameters.get("max_completion_tokens") or self.parameters.get("max_tokens")
        if isinstance(fixed, int):
            return fixed
        return self.max_tokens or max(2048, 4 * typical_tokens) + (6144 if self.reasoning else 0)

    def cost_per_token(self) -> Price | None:
        return self.price or (FREE if self.provider in ("rules", "local") else list_price(self.provider, self.model))

    def key(self) -> str | None:
        """The key, or None for an endpoint that was named without one."""
        if self.api_key_env is None:
            return None
        key = os.environ.get(self.api_key_env, "").strip()
        if not key:
            raise InputError(f"{self.name} needs a key. Set {self.api_key_env}, or see the cost with --dry-run.")
        if not (key.isascii() and key.isprintable()):
            raise InputError(f"{self.api_key_env} holds a line break or a character that no key has. Set it again.")
        return key


def resolve(names: Sequence[str], settings: Settings) -> list[Spec]:
    entries = _entries(settings.config)
    return [_spec(name, entries, settings) for name in dict.fromkeys(names)]


def _spec(name: str, entries: dict[str, dict[str, Any]], settings: Settings) -> Spec:
    values = dict(entries.get(name) or _split(name, settings, entries))
    provider = values.setdefault("provider", "openai")
    if provider in _HOMES:
        if not values.get("base_url") and settings.base_url:
            values["base_url"] = settings.base_url
        if settings.api_key_env:
            values.setdefault("api_key_env", settings.api_key_env)
        named = values.get("base_url") or ""
        values["compatible"] = bool(named) and named.rstrip("/") != _HOMES[provider]
        values["base_url"] = named or os.environ.get(f"{provider.upper()}_BASE_URL") or _HOMES[provider]
        if not _is_url(values["base_url"]):
            raise InputError(f"{name}: the endpoint must be a URL such as http://localhost:8000/v1.")
        if not values["compatible"]:
            values.setdefault("api_key_env", f"{provider.upper()}_API_KEY")
    if not re.fullmatch(r"[A-Za-z_]\w*", values.get("api_key_env", "unset")):
        raise InputError(f"{name}: api_key_env is the name of an environment variable, not the key itself.")
    for limit in ("concurrency", "rpm", "tpm", "context"):
        if limit in settings.model_fields_set or limit not in values:
            values[limit] = getattr(settings, limit)
    spec = Spec(name=name, **values)
    # Anthropic's API has no temperature, and reasoning models refuse any but their own.
    if provider in ("openai", "local") and not spec.reasoning and "temperature" not in spec.parameters:
        temperature = _SAMPLING_TEMPERATURE if settings.repeats > 1 else 0
        parameters = {"temperature": temperature} | spec.parameters
        spec = spec.model_copy(update={"parameters": parameters, "default_temperature": True})
    return spec


def _is_url(text: str) -> bool:
    try:
        parts = urlsplit(text)
        return parts.scheme in ("http", "https") and bool(parts.hostname) and parts.port != 0 and text.isprintable()
    except ValueError:
        return False


def _split(name: str, settings: Settings | None, entries: dict[str, dict[str, Any]]) -> dict[str, Any]:
    if name == "rules":
        return {"provider": "rules", "model": "rules"}
    provider, _, model = name.partition(":")
    if provider in ("openai", "anthropic", "local"):
        if model:
            return {"provider": provider, "model": model}
    else:
        for provider, start in _PLAIN.items():
            if re.match(start, name):
                return {"provider": provider, "model": name}
        if name and settings and settings.base_url:
            return {"provider": "openai", "model": name}
    known = f" ({', '.join(entries)})" if entries else ""
    raise InputError(
        f"{name!r} is not a judge. "
        f"Use rules, openai:MODEL, anthropic:MODEL, local:MODEL or a name from judge.toml{known}."
    )


def _entries(path: Path | None) -> dict[str, dict[str, Any]]:
    if path is None and not Path("judge.toml").is_file():
        return {}
    path = path or Path("judge.toml")
    try:
        content = tomllib.loads(read_text(path))
    except tomllib.TOMLDecodeError as error:
        raise InputError(f"{path}: not valid TOML ({error}).") from None
    tables = content.pop("judges", {})
    if content or not isinstance(tables, dict) or not all(isinstance(table, dict) for table in tables.values()):
        raise InputError(f"{path}: every setting belongs in a [judges.NAME] table.")
    entries = {}
    for name, table in tables.items():
        try:
            # A table can add to a judge that has a name already: [judges."openai:gpt-5"].
            implied = {} if "model" in table else _split(name, None, {})
        except InputError:
            implied = {}
        try:
            entries[name] = Entry(**implied | table).model_dump(exclude_unset=True)
        except ValidationError as error:
            first = error.errors()[0]
            raise InputError(
                f"{path}, [judges.{name}], {'.'.join(map(str, first['loc']))}: {first['msg']}. "
                f"The settings are {', '.join(Entry.model_fields)}."
            ) from None
    return entries
