"""Fluent. A message with selectors is written out as a whole sentence for each of their variants."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path

from fluent.syntax import ast
from fluent.syntax.serializer import serialize_expression, serialize_variant_key
from translate.storage.fluent import FluentFile

from judge.grouping import grouped
from judge.problems import InputError
from judge.readers.files import line_at, read_text, split_lines
from judge.readers.strings.entries import PLURAL_CATEGORIES, Catalogue, Entry, Form, catalogue_of

_FAULT = re.compile(r"(?P<cause>.*) \[offset (?P<offset>\d+)\]")


def read(path: Path, locale: str | None, encoding: str | None) -> Catalogue:
    text = read_text(path, encoding)
    lines = {line.partition("=")[0].rstrip(): number for number, line in enumerate(split_lines(text), 1)}
    store = FluentFile()
    try:
        store.parse(text.encode())
        messages = [(unit, unit.to_entry()) for unit in store.units if not unit.isheader()]
    except (ValueError, RecursionError) as error:
        fault = _FAULT.search(str(error))
        line, cause = (line_at(text, int(fault["offset"])), fault["cause"]) if fault else (1, error)
        raise InputError(f"{path}, line {line}: not valid Fluent ({cause}).") from None
    entries: list[Entry] = []
    for unit, message in messages:
        id = unit.getid()
        # A term's attributes are its grammar in one language, and `style` is CSS.
        attributes = [each for each in message.attributes if not id.startswith("-") and each.id.name != "style"]
        patterns = {id: message.value} | {f"{id}.{each.id.name}": each.value for each in attributes}
        for key, pattern in patterns.items():
            if pattern:
                entries += _sentences(Entry(key, "", lines[id], note=unit.getnotes()), pattern, {}, [])
    return catalogue_of(entries, path)


def _sentences(
    entry: Entry, pattern: ast.Pattern, choices: Mapping[str, str], seen: list[ast.SelectExpression]
) -> Iterator[Entry]:
    """The entry under `choices`, and under each variant of each selector that only these choices lead to."""
    reached: list[ast.SelectExpression] = []
    entry = replace(entry, text=re.sub(" +\n", "\n", _shown(pattern, choices, reached)))
    new = (each for each in reached if each not in seen and _subject(each) not in choices)
    selectors = dict(sorted(grouped(new, _subject).items()))
    # A form cannot have forms of its own.
    plurals = [subject for subject, group in selectors.items() if _is_plural(group) and not entry.form]
    if not plurals:
        yield entry
    optional = replace(entry, is_optional=True, variant_of=entry.variant_of or entry.key)
    for subject, group in selectors.items():
        is_first_plural = subject in plurals[:1]
        message = entry.key if is_first_plural else f"{entry.key}[{subject}]"
        for name, variant in _variants(group).items():
            own = replace(entry if is_first_plural else optional, key=f"{message}[{name}]")
            if subject in plurals:
                category = name if name in PLURAL_CATEGORIES else f"={name}"
                is_ordinal = '"ordinal"' in serialize_expression(group[0].selector)
                own = replace(own, form=Form(message, category, is_ordinal, is_default=variant.default))
            if subject in plurals or not variant.default:
                yield from _sentences(own, pattern, {**choices, subject: name}, reached)


def _subject(select: ast.SelectExpression) -> str:
    """What it chooses by. Selectors with one subject choose together."""
    return _shown(select.selector, {}, []).strip("{ }")


def _variants(selects: list[ast.SelectExpression]) -> dict[str, ast.Variant]:
    return {serialize_variant_key(variant.key): variant for select in selects for variant in select.variants}


def _is_plural(selects: list[ast.SelectExpression]) -> bool:
    """Not if it only sets apart the wording for none."""
    names = _variants(selects).keys()
    return all(name in PLURAL_CATEGORIES or name.isdecimal() for name in names) and not names <= {"0", "other"}


def _shown(node: ast.SyntaxNode, choices: Mapping[str, str], reached: list[ast.SelectExpression]) -> str:
    """A reference loses its arguments, which are each language's own. The selectors met are added to `reached`."""
    match node:
        case ast.Pattern():
            return "".join(_shown(element, choices, reached) for element in node.elements)
        case ast.TextElement() | ast.NumberLiteral():
            return node.value
        case ast.StringLiteral():
            return node.parse()["value"]
        case ast.Placeable():
            return _shown(node.expression, choices, reached)
        case ast.SelectExpression():
            reached.append(node)
            default = next(variant for variant in node.variants if variant.default)
            chosen = _variants([node]).get(choices.get(_subject(node), ""), default)
            return _shown(chosen.value, choices, reached)
        case ast.FunctionReference(arguments=ast.CallArguments(positional=[argument, *_])):
            return _shown(argument, choices, reached)
        case ast.VariableReference() | ast.TermReference():
            return "{ " + serialize_expression(node).partition("(")[0] + " }"
    assert isinstance(node, ast.Expression)
    return "{" + serialize_expression(node).partition("(")[0] + "}"
