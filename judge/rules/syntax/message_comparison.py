"""Compare all the syntax of one message, or of one of its plural forms, with its source's."""

import re
from dataclasses import dataclass, replace

from judge.rules.syntax import icu, java_quotes, links, printf, tags, variables
from judge.rules.syntax.tokens import Dialect, Mismatch, Token, masked

_PERCENT_ENCODED = re.compile(r"%[0-9A-F]{2}|%[23][a-f]")
_NAMED_AS_COUNT = re.compile(r"\$l{0,2}[zq]?[du]\Z|\)[du]\Z|count|num|total|amount|quantity|limit|max|min|\bn\b", re.I)


@dataclass(frozen=True, slots=True)
class RareForm:
    """A plural form that serves so few numbers that it can leave out the count."""

    source: str
    """Its own source. Empty for the form for zero, which may say something else altogether."""


def compare(source: str, target: str, dialect: Dialect, rare: RareForm | None = None) -> Mismatch:
    if (icu.has_choice(source) or icu.has_choice(target)) and not dialect.is_prose:
        structure = icu.compare(source, target, dialect.target_lang)
        if structure is not None:
            return structure or _within_icu(source, target, dialect)
    wanted_tags, given_tags = tags.read_both(source, target)
    bare_source, bare_target = _without_phrase_tags(source, wanted_tags), _without_phrase_tags(target, given_tags)
    placeholders = _placeholders(bare_source, bare_target, dialect, rare)
    return placeholders + tags.compare(wanted_tags, given_tags) + links.compare(source, target, dialect)


def _within_icu(source: str, target: str, dialect: Dialect) -> Mismatch:
    """The two sides have different numbers of branches, so a token counts once however often it stands."""
    source, target = icu.without_syntax(source, " "), icu.without_syntax(target, " ")
    wanted, given = tags.read_both(source, target)
    mismatch = Mismatch.between(*([replace(token, is_counted=False) for token in side] for side in (wanted, given)))
    mismatch = mismatch or tags.nesting(wanted, given)
    named = variables.read_both(source, target, replace(dialect, is_icu=True), has_printf=False)
    return mismatch + Mismatch.between(*named) + links.compare(source, target, dialect)


def _without_phrase_tags(text: str, found: list[Token]) -> str:
    """Their braces belong to no placeholder, while an HTML tag can hold one."""
    return masked(text, (token.span for token in found if token.written.startswith("{") or token.written.endswith("}")))


def _placeholders(source: str, target: str, dialect: Dialect, rare: RareForm | None) -> Mismatch:
    is_declared = printf.declared_format(dialect) is not None
    wanted, given = variables.read_both(source, target, dialect, is_declared)
    if is_declared:
        # printf runs first, and knows nothing of other placeholders.
        source_rest, target_rest = (masked(*each) for each in ((source, _apple(wanted)), (target, _apple(given))))
    else:
        source_rest = _without_encoded(variables.blanked(source, wanted))
        target_rest = _without_encoded(variables.blanked(target, given))
    source_printf, target_printf = printf.read_both(source_rest, target_rest, dialect)
    if not is_declared and not source_printf.matches and "%" in source_rest + target_rest:
        numbered = variables.numbered_in_both(source_rest, target_printf.blanked(target_rest), dialect)
        wanted, given = wanted + numbered[0], given + numbered[1]

    source_arguments = printf.arguments(source_printf, dialect)
    by_index = Mismatch.between(source_arguments, printf.arguments(target_printf, dialect))
    named = Mismatch.between(wanted, given)
    whole = by_index + named
    # Python raises an error for an unnamed argument that is left over.
    must_use_all = bool(by_index) and "python-format" in dialect.formats and source_printf.is_unnumbered
    is_excused = rare and not must_use_all and _only_drops_count(whole, wanted + source_arguments, rare)
    if whole and not is_excused:
        return printf.described(by_index, source_printf, target_printf, dialect) + named
    if faults := printf.faults(source_printf, target_printf, dialect) or java_quotes.faults(source, target, dialect):
        return Mismatch(faults=faults)
    braces = variables.brace_faults(source, target, dialect)
    return Mismatch(added=braces.added, faults=braces.faults) if rare else braces


def _apple(tokens: list[Token]) -> list[tuple[int, int] | None]:
    return [token.span for token in tokens if "#@" in token.written]


def _without_encoded(text: str) -> str:
    """The `%20` of a web address is no placeholder."""
    if "://" not in text:
        return text
    addresses = links.ADDRESS.finditer(text)
    return masked(text, (each.span() for match in addresses for each in _PERCENT_ENCODED.finditer(text, *match.span())))


def _only_drops_count(mismatch: Mismatch, wanted: list[Token], rare: RareForm) -> bool:
    """What the form's own source lacks can go too. Where no placeholder looks like the count, any one may be it."""
    lost = [token for token in mismatch.lost if token.written in rare.source]
    if mismatch.added or len(lost) > 1:
        return False
    if not lost or _NAMED_AS_COUNT.search(lost[0].key):
        return True
    return len(lost) == len(mismatch.lost) and not any(_NAMED_AS_COUNT.search(token.key) for token in wanted)
