"""Prompt templates. Document text is a value, never a template, and cannot open or close one of our tags."""

import hashlib
import re
from importlib.resources import files
from pathlib import Path
from typing import Self

from jinja2 import StrictUndefined, TemplateError, TemplateSyntaxError, meta
from jinja2.sandbox import SandboxedEnvironment

from judge.problems import InputError
from judge.readers.files import read_text

_NAMES = r"(?=\s*/?\s*(?:(?:source|target)(?:_language|_segment)?|translation|terminology|instructions|input)\s*[/>])"
_TAG, _DEFUSED = (re.compile(opening + _NAMES, re.IGNORECASE) for opening in ("<", "&lt;"))
_ENVIRONMENT = SandboxedEnvironment(undefined=StrictUndefined, autoescape=False)


def defuse(text: str) -> str:
    return _TAG.sub("&lt;", text) if "<" in text else text


def restore(text: str) -> str:
    """Undo `defuse` in what a model copied from the prompt."""
    return _DEFUSED.sub("<", text) if "&" in text else text


def fingerprint(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:8]


class Template:
    def __init__(self, text: str, place: object) -> None:
        self.place, self.fingerprint = place, fingerprint(text)
        try:
            self.variables = meta.find_undeclared_variables(_ENVIRONMENT.parse(text))
            self._template = _ENVIRONMENT.from_string(text)
        except TemplateSyntaxError as error:
            raise InputError(f"{place}, line {error.lineno}: not a valid Jinja template ({error.message}).") from None

    @classmethod
    def bundled(cls, name: str) -> Self:
        return cls((files("judge.prompts") / f"{name}.jinja").read_text(encoding="utf-8"), name)

    @classmethod
    def open(cls, path: Path, encoding: str | None) -> Self:
        return cls(read_text(path, encoding), path)

    def render(self, values: dict[str, object]) -> str:
        """The caller has passed each text through `defuse`."""
        try:
            return self._template.render(values)
        except (TemplateError, TypeError, ValueError, ArithmeticError) as error:
            raise InputError(f"{self.place}: the template failed ({error}). It can use {', '.join(values)}.") from None
