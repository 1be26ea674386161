"""Hide a message's syntax from the checks that read its words and numbers."""

import re

from judge.rules.syntax import icu, links, pipes, printf, tags, variables

_MAY_HAVE_SYNTAX = re.compile(r"[%{<$@&|\[]|:[a-z/]|__|\.[a-z]{2,3}/|www\.")
_CHARACTER_REFERENCE = re.compile(r"&#?\w{2,8};")


def may_have_syntax(text: str) -> bool:
    """Most texts have none, and so need no parser."""
    return _MAY_HAVE_SYNTAX.search(text) is not None


def has_branches(source: str) -> bool:
    """Whether it says one thing in several forms, of which another language needs more or fewer."""
    return icu.has_choice(source) or pipes.is_plural(source)


def blank_out(text: str, code: str = "") -> str:
    """With `_` for each character of a placeholder, a tag or an address. `code` is the text's language."""
    if not may_have_syntax(text):
        return text
    if icu.has_choice(text):
        text = icu.without_syntax(text, "_")
    if "|" in text:
        text = pipes.INTERVAL.sub(_underscores, text)
    closed = tags.closed_names(text)
    text = tags.TAG.sub(lambda match: _underscores(match) if tags.is_markup(match, closed) else match[0], text)
    if any(mark in text for mark in links.MARKS):
        text = links.ADDRESS.sub(_underscores, text)
    for pattern in (variables.SURE, variables.UNSURE_IN_SOURCE, _CHARACTER_REFERENCE):
        text = pattern.sub(_underscores, text)
    if "%" in text:
        text = printf.UNDECLARED.sub(_without_directive, text)
        if code not in variables.PERCENT_FIRST:
            text = variables.NUMBERED.sub(_underscores, text)
    return text


def _underscores(match: re.Match[str]) -> str:
    return "_" * len(match[0])


def _without_directive(match: re.Match[str]) -> str:
    return _underscores(match) if match["conversion"] and printf.is_surely_directive(match) else match[0]
