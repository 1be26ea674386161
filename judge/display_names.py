"""The names under which tables and plots show systems and judges."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from judge.problems import InputError


@dataclass(frozen=True, slots=True)
class DisplayNames:
    """By the names that a run's own files use. One that has no display name is shown as it is."""

    systems: Mapping[str, str] = field(default_factory=dict)
    judges: Mapping[str, str] = field(default_factory=dict)

    def __bool__(self) -> bool:
        return bool(self.systems or self.judges)

    def system(self, name: str) -> str:
        return self.systems.get(name, name)

    def judge(self, name: str) -> str:
        return self.judges.get(name, name)

    def updated(self, newer: "DisplayNames") -> "DisplayNames":
        return DisplayNames({**self.systems, **newer.systems}, {**self.judges, **newer.judges})

    def limited_to(self, systems: Iterable[str], judges: Iterable[str]) -> "DisplayNames":
        """Raises `InputError` if two of the systems, or two of the judges, would look alike."""
        return DisplayNames(_distinct(self.systems, systems, "systems"), _distinct(self.judges, judges, "judges"))


NO_NAMES = DisplayNames()


def _distinct(names: Mapping[str, str], present: Iterable[str], kind: str) -> dict[str, str]:
    owners: dict[str, str] = {}
    for name in present:
        shown = names.get(name, name)
        if owners.setdefault(shown, name) != name:
            raise InputError(
                f"{owners[shown]} and {name} would both be shown as {shown}. "
                f"Give each its own name under [names.{kind}] in judge.toml."
            )
    return {name: shown for shown, name in owners.items() if shown != name}
