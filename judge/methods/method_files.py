"""A method of the user's own, as a TOML file that changes a bundled one."""

import logging
import tomllib
from dataclasses import replace
from pathlib import Path
from typing import Annotated

from pydantic import BaseModel, ConfigDict, Field, StringConstraints, ValidationError

from judge.methods.bundled import DEFAULT_METHOD, bundled_method, bundled_names
from judge.methods.error_labels import plain_words
from judge.methods.method import Method
from judge.methods.mqm_method import EsaMethod, MqmMethod
from judge.methods.templates import Template
from judge.mqm import Typology
from judge.problems import InputError, validation_cause
from judge.quiet_repeats import warn_once
from judge.readers.files import read_text
from judge.settings import Context, Count, Cuts

log = logging.getLogger(__name__)

_Name = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, pattern=r"^[^\n\r]*$")]


class _MethodFile(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True)

    base: str = DEFAULT_METHOD
    prompt: str | None = None
    suggestions: bool | None = None
    typology: Annotated[dict[_Name, list[_Name]], Field(min_length=1)] | None = None
    window: Count | None = None
    cuts: Cuts | None = None
    gaps: bool | None = None
    terms: bool | None = None
    document_terms: bool | None = None
    context: Context | None = None


def read_method(path: Path) -> Method:
    described = _read(path)
    if described.base not in bundled_names():
        raise InputError(f"{path}: base is {described.base!r}. Use one of {', '.join(bundled_names())}.")
    base = bundled_method(described.base)
    assert isinstance(base, MqmMethod)
    if described.typology and isinstance(base, EsaMethod):
        raise InputError(f"{path}: {base.name} marks spans without categories. Drop the typology, or use another base.")
    typology = _typology(described.typology, path) if described.typology else base.typology
    suggestions = base.suggestions if described.suggestions is None else described.suggestions
    template = _own_template(path.parent / described.prompt, described) if described.prompt else base.template
    settings = described.model_dump(exclude_unset=True, exclude={"base", "prompt", "suggestions", "typology"})
    own = replace(base.settings, **settings)
    return replace(base, name=path.name, template=template, typology=typology, suggestions=suggestions, settings=own)


def _read(path: Path) -> _MethodFile:
    try:
        return _MethodFile.model_validate(tomllib.loads(read_text(path)))
    except tomllib.TOMLDecodeError as error:
        raise InputError(f"{path}: not valid TOML ({error}).") from None
    except ValidationError as error:
        names = ", ".join(_MethodFile.model_fields)
        hint = f"A method has {names}. Each but typology goes above [typology], whose lines are lists of types."
        raise InputError(f"{path}, {validation_cause(error)}. {hint}") from None


def _typology(types: dict[str, list[str]], path: Path) -> Typology:
    """Replies are read without regard to case and hyphens, so names must differ in more."""
    for names in (types, *types.values()):
        spellings: dict[str, str] = {}
        for name in names:
            if spellings.setdefault(plain_words(name), name) != name:
                raise InputError(f"{path}: {spellings[plain_words(name)]!r} and {name!r} are one name. Rename one.")
    return Typology({category: tuple(dict.fromkeys(names)) for category, names in types.items()})


def _own_template(path: Path, described: _MethodFile) -> str:
    text = read_text(path)
    shows_typology = "typology" in Template(text, path).variables
    if described.typology and not shows_typology and any(category not in text for category in described.typology):
        advice = "Show {{ typology }}."
        warn_once(log, f"{path} does not list the method's categories, so the model must guess them. {advice}")
    if described.suggestions and "suggestion" not in text:
        warn_once(log, f'{path} does not say what "suggestion" in the reply is for.')
    return text
