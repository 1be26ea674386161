"""What a run keeps beside its verdicts: how each judge worked, and the settings."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from typing import Any, Self

from pydantic import TypeAdapter

from judge.accounts import Account, Estimate, Usage
from judge.display_names import DisplayNames
from judge.mqm import MQM_TYPOLOGY, Severity, Typology
from judge.signature import Signature

CONSENSUS = "consensus"
"""The name of the judge that stands for what the others agree on."""


def account_as_json(account: Account) -> dict[str, Any]:
    counts = {"calls": account.calls, "from_cache": account.from_cache, "rate_limited": account.rate_limited}
    tokens = {f"{kind}_tokens": count for kind, count in asdict(account.usage).items()}
    money = {"cost": account.cost, "unconfirmed": account.unconfirmed, "saved": account.saved, "reused": account.reused}
    estimate = {"estimate": asdict(account.estimate)} if account.estimate else {}
    return {"usage": counts | tokens, **money, "stopped": account.stopped, **estimate}


def account_from_json(record: Mapping[str, Any]) -> Account:
    usage = record.get("usage") or {}
    return Account(
        calls=usage.get("calls", 0),
        from_cache=usage.get("from_cache", 0),
        rate_limited=usage.get("rate_limited", 0),
        usage=Usage(**{kind: usage.get(f"{kind}_tokens", 0) for kind in asdict(Usage())}),
        cost=record.get("cost"),
        unconfirmed=record.get("unconfirmed") or 0.0,
        saved=record.get("saved") or 0.0,
        reused=record.get("reused") or 0.0,
        stopped=record.get("stopped"),
        estimate=Estimate(**record["estimate"]) if record.get("estimate") else None,
    )


@dataclass(frozen=True, slots=True)
class JudgeRecord:
    """How one judge of a run worked, and what it spent."""

    signature: Signature
    account: Account = field(default_factory=Account)
    typology: Typology = MQM_TYPOLOGY
    endpoint: str | None = None
    members: tuple[str, ...] = ()
    """Of a consensus: the names of the judges who vote."""

    def as_json(self) -> dict[str, Any]:
        record = {"method": str(self.signature), "endpoint": self.endpoint, **account_as_json(self.account)}
        if self.typology != MQM_TYPOLOGY:
            record["typology"] = {category: list(types) for category, types in self.typology.types.items()}
        if self.members:
            record["members"] = list(self.members)
        return record

    @classmethod
    def from_json(cls, name: str, record: Mapping[str, Any]) -> Self:
        """Raises `ValueError`, `TypeError` or `AttributeError` for what no release wrote."""
        types = record.get("typology") or MQM_TYPOLOGY.types
        typology = Typology({category: tuple(names) for category, names in types.items()})
        signature = Signature.parse(record.get("method") or f"judge:{name}")
        members = tuple(record.get("members") or ())
        return cls(signature, account_from_json(record), typology, record.get("endpoint"), members)


def judges_as_json(records: Mapping[str, JudgeRecord]) -> dict[str, dict[str, Any]]:
    return {name: record.as_json() for name, record in records.items()}


@dataclass(frozen=True, slots=True)
class Sample:
    """The first `size` of `sources` source documents, in the order that `seed` gives."""

    size: int
    sources: int
    seed: int

    @property
    def description(self) -> str:
        return f"{self.size:,} of {self.sources:,} source documents (seed {self.seed})"

    @property
    def signature(self) -> str:
        return f"{self.size}/{self.sources}(seed={self.seed})"


@dataclass(frozen=True, slots=True)
class SampledPart:
    """A sample that was joined with runs of other documents. `run` is the name of its folder."""

    run: str
    sample: Sample


@dataclass(frozen=True, slots=True, kw_only=True)
class RunSettings:
    """The settings that later commands act on."""

    seed: int = 0
    fail_above: float | None = None
    fail_on: Severity | None = None
    shard: str | None = None
    missing_shards: tuple[str, ...] = ()
    """Of a run that was joined from some of its shards."""
    sampled: Sample | None = None
    sampled_parts: tuple[SampledPart, ...] = ()
    """Of a joined run that no one sample describes."""
    since: str | None = None
    """The name of the run whose verdicts on unchanged text were kept."""
    names: DisplayNames = field(default_factory=DisplayNames)
    others: Mapping[str, Any] = field(default_factory=dict)
    """All other settings, which are kept only for the reader."""

    def as_json(self) -> dict[str, Any]:
        own = {"seed": self.seed, "fail_above": self.fail_above, "fail_on": self.fail_on, "shard": self.shard}
        missing = {"missing_shards": list(self.missing_shards)} if self.missing_shards else {}
        sampled = {"sampled": asdict(self.sampled)} if self.sampled else {}
        parts = {"sampled_parts": list(map(asdict, self.sampled_parts))} if self.sampled_parts else {}
        since = {"since": self.since} if self.since else {}
        names = {"names": asdict(self.names)} if self.names else {}
        return {**self.others, **names, **own, **missing, **sampled, **parts, **since}

    @classmethod
    def from_json(cls, settings: Mapping[str, Any]) -> "RunSettings":
        """Raises `ValueError` for what no release wrote."""
        others = dict(settings)
        own = {name: others.pop(name) for name in cls.__dataclass_fields__ if name in others}
        return _RUN_SETTINGS.validate_python(own | {"others": others})


_RUN_SETTINGS = TypeAdapter(RunSettings)
