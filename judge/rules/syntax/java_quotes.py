"""Java's MessageFormat, in which an apostrophe starts a quotation and two stand for one."""

import re

from judge.rules.syntax.tokens import Dialect, Fault

_ARGUMENT = re.compile(r"\{\d{1,3}[,}]")
_PAIR_OR_QUOTATION = re.compile(r"''|(?P<quotation>'(?:[^']|'')*+'?)")


def faults(source: str, target: str, dialect: Dialect) -> list[Fault]:
    """A source with a single apostrophe may be filled in by something else, so nothing follows for its translation."""
    if "java-format" not in dialect.formats or not _ARGUMENT.search(source) or _quotations(source):
        return []
    quotations = _quotations(target)
    hiding = [each for each in quotations if _ARGUMENT.search(each[0])]
    if not quotations:
        return []
    start = (hiding or quotations)[0].start()
    harm = "keeps the placeholder after it from being filled in" if hiding else "is not shown"
    explanation = f"In Java's MessageFormat a single apostrophe {harm}."
    return [Fault("placeholder", explanation, (start, start + 1), "''", "major" if hiding else "minor")]


def _quotations(text: str) -> list[re.Match[str]]:
    return [match for match in _PAIR_OR_QUOTATION.finditer(text) if match["quotation"]]
