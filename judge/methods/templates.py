"""Prompt templates. Document text is a value, never a template, and cannot open or close one of our tags."""

import re
from collections.abc import Mapping
from functools import cache, lru_cache
from importlib.resources import files

import jinja2
import regex
from jinja2 import StrictUndefined, TemplateError, TemplateSyntaxError, meta, nodes
from jinja2.sandbox import SandboxedEnvironment

from judge.problems import InputError
from judge.signature import fingerprint
from judge.windows.words import fold

_CLOSING_TAG = re.compile(r"</(\w+)>")
# What a model could take for the start of a tag: with spaces, invisible characters or wide forms, and whatever follows.
# Possessive, as trying each split of a run of them would take quadratic time.
_INVISIBLE = r"\p{Default_Ignorable_Code_Point}\x00-\x08"
_NAME = rf"(?=[\s{_INVISIBLE}/／\\]*+(?P<name>[\w{_INVISIBLE}]++))"
_TAG_START = regex.compile(f"[<＜﹤]{_NAME}")
_ESCAPED_TAG_START = regex.compile(f"&lt;{_NAME}")
_NOT_SEEN = regex.compile(f"[{_INVISIBLE}]")
_CACHED_TEMPLATES = 16
_ENVIRONMENT = SandboxedEnvironment(undefined=StrictUndefined, autoescape=False)


def escape_tags(text: str, names: frozenset[str] | None = None) -> str:
    """Those of these names, by default of every bundled prompt."""
    return _with_starts_as("&lt;", _TAG_START, text, names or _bundled_tags())


def unescape_tags(text: str) -> str:
    """Undo `escape_tags` in what a model copied from the prompt."""
    return _with_starts_as("<", _ESCAPED_TAG_START, text, _bundled_tags()) if "&" in text else text


def _with_starts_as(new: str, start: regex.Pattern[str], text: str, names: frozenset[str]) -> str:
    return start.sub(lambda found: new if fold(_NOT_SEEN.sub("", found["name"])) in names else found[0], text)


def _tags_of(template: str) -> frozenset[str]:
    return frozenset(map(fold, _CLOSING_TAG.findall(template)))


@cache
def _bundled_tags() -> frozenset[str]:
    templates = (file for file in files("judge.prompts").iterdir() if file.name.endswith(".jinja"))
    return _tags_of("".join(file.read_text(encoding="utf-8") for file in templates))


@cache
def bundled_text(name: str) -> str:
    """The template `prompts/NAME.jinja`."""
    return (files("judge.prompts") / f"{name}.jinja").read_text(encoding="utf-8")


@lru_cache(maxsize=_CACHED_TEMPLATES)
def _compiled(text: str) -> tuple[frozenset[str], jinja2.Template]:
    """Cached, as `judge.penalties` comes here at every call."""
    variables = meta.find_undeclared_variables(_ENVIRONMENT.parse(text))
    return frozenset(variables), _ENVIRONMENT.from_string(text)


@lru_cache(maxsize=_CACHED_TEMPLATES)
def _tested_variables(text: str) -> frozenset[str]:
    tree = _ENVIRONMENT.parse(text)
    tests = [branch.test for branch in tree.find_all(nodes.If)]
    tests += [choice.test for choice in tree.find_all(nodes.CondExpr)]
    tests += [either.left for either in tree.find_all(nodes.Or)]
    parts = [part for test in tests for part in (test, *test.find_all(nodes.Name))]
    return frozenset(part.name for part in parts if isinstance(part, nodes.Name))


class Template:
    """`place` names it in messages."""

    def __init__(self, text: str, place: object) -> None:
        self.text = text
        self.place = place
        self._tags = _bundled_tags() | _tags_of(text)
        self.fingerprint = fingerprint(text)
        try:
            self.variables, self._template = _compiled(text)
        except TemplateSyntaxError as error:
            raise InputError(f"{place}, line {error.lineno}: not a valid Jinja template ({error.message}).") from None

    def escaped(self, text: str) -> str:
        return escape_tags(text, self._tags)

    def uses(self, *variables: str) -> bool:
        """Any of them."""
        return not self.variables.isdisjoint(variables)

    def always_shows(self, variable: str) -> bool:
        """Whether it uses the variable and never tests if it is empty."""
        return self.uses(variable) and variable not in _tested_variables(self.text)

    def render(self, values: Mapping[str, object]) -> str:
        """The caller has passed each text through `escaped`."""
        try:
            return self._template.render(values)
        except (TemplateError, TypeError, ValueError, ArithmeticError) as error:
            raise InputError(f"{self.place}: the template failed ({error}). It can use {', '.join(values)}.") from None
