"""Hide a message's syntax from the checks that read its words and numbers."""

import re

from judge.documents import masked
from judge.rules.syntax import icu, links, pipes, placeholders, printf, tags

_MAY_HAVE_SYNTAX = re.compile(r"[%{<$@&|\[]|:[a-z/]|__|\.[a-z]{2,3}/|www\.")
_CHARACTER_REFERENCE = re.compile(r"&#?\w{2,8};")


def may_have_syntax(text: str) -> bool:
    """Most texts have none, and so need no parser."""
    return _MAY_HAVE_SYNTAX.search(text) is not None


def has_branches(source: str) -> bool:
    """Whether it says one thing in several forms, of which another language needs more or fewer."""
    return icu.has_choice(source) or pipes.is_plural(source)


def blank_out(text: str, code: str = "", filler: str = "_") -> str:
    """With the filler for each character of a placeholder, a tag or an address. `code` is the text's language."""
    if not may_have_syntax(text):
        return text
    if icu.has_choice(text):
        text = icu.without_syntax(text, filler)
    patterns = [placeholders.SURE, placeholders.UNSURE, _CHARACTER_REFERENCE]
    patterns += [pipes.INTERVAL] if "|" in text else []
    patterns += [] if code in placeholders.PERCENT_FIRST else [placeholders.NUMBERED]
    matches = [match for pattern in patterns for match in pattern.finditer(text)]
    spans = [match.span() for match in (*matches, *links.addresses(text), *printf.sure_directives(text))]
    return masked(text, [*spans, *(token.span for token in tags.find(text))], filler)
