"""What `catalogue.toml` says of a model, under any of the names that it is served by."""

import datetime
import re
import tomllib
from dataclasses import dataclass
from functools import cache
from importlib import resources
from typing import Literal

Vendor = Literal["openai", "anthropic", "google"]
_VENDOR_NAMES = {"openai": "OpenAI", "anthropic": "Anthropic", "google": "Google"}
_SNAPSHOT_DATE = re.compile(r"-(\d{4}-\d\d-\d\d|\d{8})$")


@dataclass(frozen=True, slots=True, kw_only=True)
class Family:
    """Models that are asked in the same way."""

    vendor: Vendor
    names: list[str]
    thinks: bool
    temperature: bool
    sources: list[str]
    flex: bool = False
    breakpoints: bool = False
    token_ratio: float = 1.0
    assumed: str | None = None
    """What the sources do not say."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Shutdown:
    vendor: Vendor
    names: dict[str, list[str]]
    use_instead: str
    sources: list[str]


@dataclass(frozen=True, slots=True)
class Listing:
    """A model in the catalogue. `name` is its vendor's."""

    name: str
    vendor: Vendor
    family: Family | None
    shutdown: Shutdown | None
    last_day: datetime.date | None

    def announcement(self, today: datetime.date) -> str:
        """Of its shutdown."""
        vendor = _VENDOR_NAMES[self.vendor]
        if self.last_day is None:
            return f"{vendor} no longer lists {self.name}."
        return f"{vendor} {'will shut' if today < self.last_day else 'shut'} down {self.name} on {self.last_day}."


_TABLES = tomllib.loads(resources.files(__package__).joinpath("catalogue.toml").read_text(encoding="utf-8"))
FAMILIES = {name: Family(**table) for table in _TABLES["families"] for name in table["names"]}
SHUTDOWNS = {
    name: (Shutdown(**table), None if day == "undated" else datetime.date.fromisoformat(day))
    for table in _TABLES["shutdowns"]
    for day, names in table["names"].items()
    for name in names
}


def bare_name(model: str) -> str:
    """As its vendor writes it, without what a gateway puts before it."""
    name = model.lower().rpartition("/")[2]
    return name.replace(".", "-") if name.startswith("claude-") else name


def undated(name: str) -> str:
    return _SNAPSHOT_DATE.sub("", name)


@cache
def look_up(model: str) -> Listing | None:
    """For a vendor's name, a dated snapshot, or a gateway's name such as `anthropic/claude-sonnet-5.6:nitro`."""
    name = bare_name(model).partition(":")[0]
    family = FAMILIES.get(name) or FAMILIES.get(undated(name))
    shutdown, last_day = SHUTDOWNS.get(name) or SHUTDOWNS.get(undated(name)) or (None, None)
    entry = family or shutdown
    return Listing(name, entry.vendor, family, shutdown, last_day) if entry else None


@cache
def look_up_deployment(deployment: str) -> Listing | None:
    """For a name that holds a model's, such as `prod-gpt-5-4-mini`. The longest counts."""
    if listing := look_up(deployment):
        return listing
    for name in sorted(FAMILIES, key=len, reverse=True):
        any_separators = "[-._]?".join(re.split("[-.]", name))
        # With a digit after it, it is another version.
        if re.search(rf"(?<![a-z0-9]){any_separators}(?![a-z]|[-._]?\d)", deployment.lower()):
            return look_up(name)
    return None
