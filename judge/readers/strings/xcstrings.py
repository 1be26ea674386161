"""Xcode's string catalogues, which hold every locale in one file."""

import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from judge import languages
from judge.documents import Document
from judge.messages import State
from judge.problems import InputError
from judge.readers.read_options import ReadOptions, agreed_language
from judge.readers.strings.entries import Catalogue, Entry, Form, catalogue_of
from judge.readers.strings.locale_names import is_chosen
from judge.readers.strings.matching import Matching
from judge.readers.strings.trees import Node, read_json
from judge.readers.units import join

_STATES: dict[str, State] = {"new": "new", "needs_review": "review"}
_SUBSTITUTION = re.compile(r"%(?:\d+\$)?#@(?P<name>\w+)@")
_MAX_SUBSTITUTIONS = 20
"""In one string. Each form of each is written out as a whole sentence."""


def read(path: Path, options: ReadOptions) -> list[Document]:
    """One document for each locale but the source's."""
    root = read_json(path, options.encoding)
    if "strings" not in root.members:
        raise InputError(f'{path}, line {root.line}: no "strings", so it is not a string catalogue.')
    stated = root.text_of("sourceLanguage")
    source_lang = agreed_language(path, stated, options.source_lang, "source")
    strings = root.members_of("strings")
    sources = [entry for key, node in strings.items() for entry in _source_entries(key, node, stated, path)]

    entries_by_locale: dict[str, list[Entry]] = {}
    for key, node in strings.items():
        for label, localization in node.members_of("localizations").items():
            if label != stated:
                locale = languages.tag(label, f"{path}, line {localization.line}")
                entries_by_locale.setdefault(locale, []).extend(_entries(key, localization, path))
    documents = []
    for locale, entries in sorted(entries_by_locale.items()):
        if is_chosen(locale, options.target_lang, entries_by_locale):
            matching = Matching(Catalogue(tuple(sources)), catalogue_of(entries, path), path, locale)
            units = matching.units(may_lack_any=languages.same(locale, source_lang))
            if units:
                documents.append(join(units, (source_lang, locale), ""))
    if not entries_by_locale:
        raise InputError(f"{path}: has no translation, only {source_lang}.")
    return documents


def _source_entries(key: str, node: Node, language: str, path: Path) -> Iterator[Entry]:
    """A string with no text in the source's language shows its key. The code no longer uses a stale one."""
    is_translatable = node.written("shouldTranslate") != "false" and node.text_of("extractionState") != "stale"
    localization = node.members_of("localizations").get(language)
    entries = list(_entries(key, localization, path)) if localization else []
    for entry in entries or [Entry(key, key, node.line)]:
        yield replace(entry, note=node.text_of("comment"), is_translatable=is_translatable)


def _entries(key: str, node: Node, path: Path) -> Iterator[Entry]:
    variations = Node(node.line, node.members_of("variations"))
    if "stringUnit" in node.members:
        yield from _substituted(_entry(key, node, path), node.members_of("substitutions"), path)
    for form, variation in variations.members_of("plural").items():
        yield replace(_entry(f"{key}[{form}]", variation, path), form=Form(key, form))
    for device, variation in variations.members_of("device").items():
        with_substitutions = Node(variation.line, _substitutions_of(node) | variation.members)
        if device == "other":
            yield from _entries(key, with_substitutions, path)
        else:
            for entry in _entries(f"{key}[{device}]", with_substitutions, path):
                yield replace(entry, is_optional=True, variant_of=key)
    phrases = node.members_of("stringSet").get("values")
    if phrases and isinstance(phrases.value, list):
        # Siri's phrases, of which each locale has as many as it likes.
        for index, phrase in enumerate(phrases.value):
            phrase_key = f"{key}[{index}]" if index else key
            yield Entry(phrase_key, _text(phrase, key, path), phrase.line, is_optional=index > 0, variant_of=key)


def _substitutions_of(node: Node) -> dict[str, Node]:
    return {name: member for name, member in node.members.items() if name == "substitutions"}


def _entry(key: str, node: Node, path: Path) -> Entry:
    unit = node.members.get("stringUnit")
    if unit is None or "value" not in unit.members:
        raise InputError(f'{path}, line {node.line}: {key!r:.80} has no "stringUnit" with a "value".')
    value = unit.members["value"]
    return Entry(key, _text(value, key, path), value.line, state=_STATES.get(unit.text_of("state"), ""))


def _text(node: Node, key: str, path: Path) -> str:
    if not isinstance(node.value, str):
        raise InputError(f"{path}, line {node.line}: {key!r:.80} is {node.kind}, not a text. Make it a string.")
    return node.value


def _substituted(whole: Entry, substitutions: dict[str, Node], path: Path) -> Iterator[Entry]:
    """`%#@files@` stands for a phrase with plural forms. Each form gives the sentence, with the rest as `other`."""
    used = [name for name in _SUBSTITUTION.findall(whole.text) if name in substitutions]
    if len(used) > _MAX_SUBSTITUTIONS:
        raise InputError(f"{path}, line {whole.line}: more than {_MAX_SUBSTITUTIONS} substitutions in one string.")
    forms_by_name = {name: _forms(whole.key, substitutions[name], path) for name in used}
    general = {name: forms["other"].text for name, forms in forms_by_name.items() if "other" in forms}
    if not any(forms_by_name.values()):
        yield whole
    for index, name in enumerate(sorted(forms_by_name, key=list(substitutions).index)):
        message = f"{whole.key}[{name}]" if index else whole.key
        for form, entry in forms_by_name[name].items():
            yield replace(
                entry,
                key=f"{message}[{form}]",
                text=_filled(whole.text, general | {name: entry.text}),
                form=Form(message, form),
                is_optional=index > 0,
                variant_of=whole.key,
            )


def _forms(key: str, substitution: Node, path: Path) -> dict[str, Entry]:
    """With the argument's own specifier in the place of `%arg`."""
    number = substitution.written("argNum")
    position = f"{number}$" if number else ""
    specifier = f"%{position}{substitution.text_of('formatSpecifier')}"
    variations = Node(substitution.line, substitution.members_of("variations"))
    entries = {form: _entry(key, node, path) for form, node in variations.members_of("plural").items()}
    return {form: replace(entry, text=entry.text.replace("%arg", specifier)) for form, entry in entries.items()}


def _filled(text: str, phrases: dict[str, str]) -> str:
    return _SUBSTITUTION.sub(lambda substitution: phrases.get(substitution["name"], substitution[0]), text)
