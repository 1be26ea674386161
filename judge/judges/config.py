"""The one reader of `judge.toml`. Each of its tables is a field of `Config`."""

import tomllib
from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from judge.display_names import DisplayNames
from judge.problems import InputError, validation_cause
from judge.providers.entries import ModelEntry
from judge.readers.files import read_text
from judge.readers.patterns import patterns_of
from judge.rules.checks import Grade, RulesSettings

_DEFAULT_FILE = Path("judge.toml")
_TABLES = "a [judges.NAME] table, in [rules], in [names.systems] or in [names.judges]"


@dataclass(frozen=True, slots=True)
class Config:
    judges: Mapping[str, ModelEntry] = field(default_factory=dict)
    names: DisplayNames = field(default_factory=DisplayNames)
    rules: RulesSettings = field(default_factory=RulesSettings)
    ignore: tuple[str, ...] = ()


def read_config(path: Path | None) -> Config:
    """With no path, from the working directory's file if there is one."""
    if path is None and not _DEFAULT_FILE.is_file():
        return Config()
    path = path or _DEFAULT_FILE
    try:
        content = tomllib.loads(read_text(path))
    except tomllib.TOMLDecodeError as error:
        raise InputError(f"{path}: not valid TOML ({error}).") from None
    ignore = _ignored(content.pop("ignore", []), path)
    known = [each.name for each in fields(Config)]
    for key, value in content.items():
        if key not in known or not isinstance(value, dict):
            raise _misplaced(key, path)
    return Config(
        _entries(content.get("judges", {}), path),
        _names(content.get("names", {}), path),
        _rules(content.get("rules", {}), path),
        ignore,
    )


def _ignored(patterns: Any, path: Path) -> tuple[str, ...]:
    try:
        return tuple(pattern.written for pattern in patterns_of(patterns))
    except InputError as error:
        raise InputError(f"{path}: {str(error).removeprefix('--')}") from None


def _misplaced(key: str, path: Path) -> InputError:
    return InputError(f"{path}, {key}: every setting but ignore, which comes first, belongs in {_TABLES}.")


def _entries(tables: dict[str, Any], path: Path) -> dict[str, ModelEntry]:
    for name, table in tables.items():
        if not isinstance(table, dict):
            raise _misplaced(f"judges.{name}", path)
    # The rules need no entry: their settings are in [rules].
    return {name: _entry(name, table, path) for name, table in tables.items() if name != "rules" or "model" in table}


def _entry(name: str, table: dict[str, Any], path: Path) -> ModelEntry:
    # A table can add to a judge that has a name already: [judges."openai:gpt-5.4"].
    named = None if "model" in table else ModelEntry.from_name(name)
    implied = {"provider": named.provider, "model": named.model} if named else {}
    try:
        return ModelEntry.model_validate(implied | table)
    except ValidationError as error:
        settings = ", ".join(ModelEntry.model_fields)
        raise InputError(f"{path}, [judges.{name}], {validation_cause(error)}. The settings are {settings}.") from None


def _names(tables: dict[str, Any], path: Path) -> DisplayNames:
    for kind, table in tables.items():
        if kind not in ("systems", "judges") or not isinstance(table, dict):
            raise _misplaced(f"names.{kind}", path)
        for name, shown in table.items():
            if isinstance(shown, dict):
                raise InputError(f'{path}, [names.{kind}], {name}: put a name that has a dot in quotes: "{name}.…".')
            if not isinstance(shown, str) or not shown.strip():
                raise InputError(f"{path}, [names.{kind}], {name}: give the name to show, as text in quotes.")
    return DisplayNames(**tables)


def _rules(table: dict[str, Any], path: Path) -> RulesSettings:
    """Beside `style` and `placeholders`, each key is the name of a check."""
    if "ignore" in table:
        raise _misplaced("rules.ignore", path)
    checks = {name: grade for name, grade in table.items() if name not in ("style", "placeholders")}
    switches: dict[str, Grade] = {
        name: "on" if grade else "off" for name, grade in checks.items() if isinstance(grade, bool)
    }
    patterns = table.get("placeholders", [])
    try:
        return RulesSettings(
            style=table.get("style", False),
            checks=checks | switches,
            placeholders=tuple(patterns) if isinstance(patterns, list) else (patterns,),
        )
    except InputError as error:
        raise InputError(f"{path}, [rules]: {error}") from None
