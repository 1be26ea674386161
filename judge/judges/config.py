"""`judge.toml`: models by names of the user's own."""

import tomllib
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from judge.problems import InputError, validation_cause
from judge.providers.entries import ModelEntry
from judge.readers.files import read_text

_DEFAULT_FILE = Path("judge.toml")


def read_entries(path: Path | None) -> dict[str, ModelEntry]:
    """With no path, from the working directory's file if there is one."""
    if path is None and not _DEFAULT_FILE.is_file():
        return {}
    path = path or _DEFAULT_FILE
    try:
        content = tomllib.loads(read_text(path))
    except tomllib.TOMLDecodeError as error:
        raise InputError(f"{path}: not valid TOML ({error}).") from None
    tables = content.pop("judges", {})
    if content or not isinstance(tables, dict) or not all(isinstance(table, dict) for table in tables.values()):
        raise InputError(f"{path}: every setting belongs in a [judges.NAME] table.")
    # The rules have no settings, and need no entry.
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
