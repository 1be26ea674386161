"""ICU messages that choose between branches: `plural`, `selectordinal` and `select`."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from judge.documents import masked
from judge.rules.stretches import Fault
from judge.rules.syntax import plurals
from judge.rules.syntax.tokens import Mismatch, Token

_CHOICE = re.compile(r"\{\s*+\w{1,80}\s*+,\s*+(?:plural|selectordinal|select)\s*+,")
_EXACT = re.compile(r"=\d+(\.\d+)?")
# A language without grammatical gender needs none of these branches.
_GENDERS = {"male", "female", "masculine", "feminine", "neuter", "neutral", "m", "f"}
_SIMPLE_TYPES = ("number", "date", "time", "spellout", "ordinal", "duration", "list")


@dataclass(frozen=True, slots=True)
class _Argument:
    """`#` is an argument of its plural's name. Only a choice has branches."""

    name: str
    type: str
    span: tuple[int, int]
    branches: dict[str, list["_Argument"]]
    offset: int = 0


def has_choice(text: str) -> bool:
    return "{" in text and _CHOICE.search(text) is not None


def _parse(text: str, tokens: list[dict[str, str]] | None = None) -> list[Any]:
    # Imported here, as most runs have no ICU message.
    from pyicumessageformat import Parser

    return list(Parser({"include_indices": True}).parse(text, tokens))


def without_syntax(text: str, filler: str) -> str:
    """Only the text of the message and its branches. One that does not parse stays as it is."""
    tokens: list[dict[str, str]] = []
    try:
        _parse(text, tokens)
    except (SyntaxError, ValueError):
        return text
    spans, position = [], 0
    for token in tokens:
        start = text.find(token["text"], position)
        position = start + len(token["text"])
        if token["type"] != "text":
            spans.append((start, position))
    return masked(text, spans, filler)


def compare(source: str, target: str, code: str) -> Mismatch | None:
    """None if the source is no ICU message. `code` is the translation's language."""
    try:
        wanted = _arguments(_parse(source), plural=None)
    except (SyntaxError, ValueError):
        return None
    try:
        given = _arguments(_parse(target), plural=None)
    except (SyntaxError, ValueError) as error:
        return Mismatch(faults=[Fault("icu", f"This is not a valid ICU message. {error}.", (0, len(target)))])
    names = Mismatch.between(_tokens(wanted), _tokens(given))
    if names:
        return names
    originals = {each.name: each for each in _all(wanted) if each.branches}
    faults = [*_branch_faults(given, originals, code, outside=set()), *_lost_choices(originals, given, code)]
    return Mismatch(faults=faults[:1])


def _arguments(nodes: Sequence[Any], plural: str | None) -> list[_Argument]:
    found = []
    for node in nodes:
        if isinstance(node, dict):
            type = node.get("type", "")
            inner = node["name"] if type in ("plural", "selectordinal") else plural
            branches = {key: _arguments(branch, inner) for key, branch in node.get("options", {}).items()}
            found.append(_Argument(node["name"], type, (node["start"], node["end"]), branches, node.get("offset", 0)))
        elif plural and "#" in node and not found:
            # The parser leaves it as text in a `select` inside a plural.
            found.append(_Argument(plural, "number", (0, 0), {}))
    return found


def _all(arguments: Sequence[_Argument]) -> Iterator[_Argument]:
    for argument in arguments:
        yield argument
        for branch in argument.branches.values():
            yield from _all(branch)


def _tokens(arguments: Sequence[_Argument]) -> list[Token]:
    """A choice of gender is no loss, as it shows nothing."""
    shown = [each for each in _all(arguments) if not _is_gender(each)]
    return [Token(each.name, f"{{{each.name}}}", each.span) for each in shown]


def _is_gender(argument: _Argument) -> bool:
    return argument.type == "select" and not _GENDERS.isdisjoint(argument.branches)


def _shown(arguments: Sequence[_Argument]) -> set[str]:
    return {each.name for each in _all(arguments) if not each.branches}


def _lost_choices(originals: dict[str, _Argument], given: Sequence[_Argument], code: str) -> Iterator[Fault]:
    chosen = {each.name for each in _all(given) if each.branches}
    for name, original in originals.items():
        is_needless = _is_gender(original) or (original.type != "select" and plurals.least_forms(code) <= 1)
        if name not in chosen and not is_needless and original.type != "selectordinal":
            yield Fault("icu", f"The {original.type} of {{{name}}} is gone, so one wording serves all cases.")


def _branch_faults(
    given: Sequence[_Argument], originals: dict[str, _Argument], code: str, outside: set[str]
) -> Iterator[Fault]:
    """`outside` are the arguments that the message shows around these."""
    around = outside | {each.name for each in given if not each.branches}
    for argument in given:
        original = originals.get(argument.name)
        if argument.type and not argument.branches and argument.type not in _SIMPLE_TYPES:
            yield Fault("icu", f'"{argument.type}" is no type of ICU argument.', argument.span)
        if not argument.branches:
            continue
        if original and (original.type, original.offset) != (argument.type, argument.offset):
            yield Fault("icu", f"{{{argument.name}}} has another type or offset than in the source.", argument.span)
        elif argument.type == "select":
            yield from _select_faults(argument, original)
        else:
            yield from _plural_faults(argument, original, code)
        if original:
            yield from _lost_in_branches(argument, original, code, around)
        for branch in argument.branches.values():
            yield from _branch_faults(branch, originals, code, around)


def _select_faults(select: _Argument, original: _Argument | None) -> Iterator[Fault]:
    if original is None:
        return
    lost = [key for key in original.branches if key not in select.branches]
    has_new_keys = any(key not in original.branches for key in select.branches)
    if lost and (has_new_keys or not _is_gender(original)):
        yield Fault("icu", f"The select of {{{select.name}}} lacks the case {', '.join(lost)}.", select.span)


def _plural_faults(plural: _Argument, original: _Argument | None, code: str) -> Iterator[Fault]:
    for key in plural.branches:
        if key not in plurals.CATEGORIES and not _EXACT.fullmatch(key):
            yield Fault("icu", f'"{key}" is no plural category: {", ".join(plurals.CATEGORIES)}.', plural.span)
    is_invariable = original is not None and list(original.branches) == ["other"]
    missing = plurals.missing_forms(code, plural.branches, plural.type == "selectordinal", plural.offset)
    if missing and not is_invariable:
        yield Fault("plural-forms", missing, plural.span)


def _lost_in_branches(choice: _Argument, original: _Argument, code: str, around: set[str]) -> Iterator[Fault]:
    general = _shown(original.branches["other"])
    for key, branch in choice.branches.items():
        is_own_case = key not in original.branches and (choice.type == "select" or key.startswith("=") or key == "zero")
        wanted = set() if is_own_case else _shown(original.branches.get(key, original.branches["other"]))
        if choice.type != "select":
            is_ordinal = choice.type == "selectordinal"
            numbers = plurals.served_by(key, code, choice.branches, is_ordinal, choice.offset)
            needs_count = key == "other" or plurals.needs_the_count(numbers)
            wanted = wanted | (general & {choice.name}) if needs_count else wanted - {choice.name}
        if lost := sorted(wanted - _shown(branch) - around):
            yield Fault("placeholder", f'The branch "{key}" lacks {{{"}, {".join(lost)}}}.', choice.span)
