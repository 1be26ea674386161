"""Xcode's string catalogues, which hold every locale in one file."""

import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from judge import languages
from judge.documents import Document, State
from judge.problems import InputError
from judge.readers.locale_paths import is_chosen
from judge.readers.read_options import ReadOptions, agreed_language
from judge.readers.strings.entries import Entry, Form, Node, catalogue_of
from judge.readers.strings.matching import matched_units
from judge.readers.strings.trees import read_json
from judge.readers.units import join

_STATES: dict[str, State] = {"new": "new", "needs_review": "review"}
_SUBSTITUTION = re.compile(r"%(?P<number>\d+\$)?#@(?P<name>\w+)@")
_UNNUMBERED = re.compile(r"(?<!%)%(?=[\d.]*[hlqz]*[diuf])")
_MAX_SUBSTITUTIONS = 20
"""In one string. Each form of each is written out as a whole sentence."""


def read(path: Path, options: ReadOptions) -> list[Document]:
    """One document for each locale but the source's."""
    root = read_json(path, options.encoding)
    if "strings" not in root.members:
        raise InputError(f'{path}, line {root.line}: no "strings", so it is not a string catalogue.')
    stated = root["sourceLanguage"].text
    source_lang = agreed_language(path, stated, options.source_lang, "source")
    sources = []
    by_locale: dict[str, list[Entry]] = {}
    for key, node in root["strings"].members.items():
        # The code no longer uses a stale string. One with no text in the source's language shows its key.
        is_translatable = node["shouldTranslate"].text != "false" and node["extractionState"].text != "stale"
        for entry in list(_entries(key, node["localizations"][stated], path)) or [Entry(key, key, node.line)]:
            sources.append(replace(entry, note=node["comment"].text, is_translatable=is_translatable))
        for label, localization in node["localizations"].members.items():
            if label != stated:
                locale = languages.tag(label, f"{path}, line {localization.line}")
                by_locale.setdefault(locale, []).extend(_entries(key, localization, path))
    if not by_locale:
        raise InputError(f"{path}: has no translation, only {source_lang}.")
    documents = []
    for locale, entries in sorted(by_locale.items()):
        if is_chosen(locale, options.target_lang, by_locale):
            targets = catalogue_of(entries, path).entries
            units = matched_units(sources, targets, path, locale, may_lack_any=languages.same(locale, source_lang))
            documents.append(join(units, (source_lang, locale), ""))
    return [document for document in documents if document.segments]


def _entries(key: str, node: Node, path: Path, inherited: Node | None = None) -> Iterator[Entry]:
    """`inherited` has the substitutions of the string that the node is a variation of."""
    substitutions = node.members.get("substitutions") or inherited or Node(node.line)
    if "stringUnit" in node.members:
        phrases = {name: _forms(key, each, path) for name, each in substitutions.members.items()}
        yield from substituted(_entry(key, node, path), phrases, path)
    for form, variation in node["variations"]["plural"].members.items():
        yield replace(_entry(f"{key}[{form}]", variation, path), form=Form(key, form))
    for device, variation in node["variations"]["device"].members.items():
        if device == "other":
            yield from _entries(key, variation, path, substitutions)
        else:
            for entry in _entries(f"{key}[{device}]", variation, path, substitutions):
                yield replace(entry, is_optional=True, variant_of=key)
    # Siri's phrases, of which each locale has as many as it likes.
    for index, phrase in enumerate(node["stringSet"]["values"].members.values()):
        phrase_key = f"{key}[{index}]" if index else key
        yield Entry(phrase_key, phrase.string(key, path), phrase.line, is_optional=index > 0, variant_of=key)


def _entry(key: str, node: Node, path: Path) -> Entry:
    unit = node["stringUnit"]
    if "value" not in unit.members:
        raise InputError(f'{path}, line {node.line}: {key!r:.80} has no "stringUnit" with a "value".')
    return Entry(key, unit["value"].string(key, path), unit["value"].line, state=_STATES.get(unit["state"].text, ""))


def substituted(whole: Entry, phrases: dict[str, dict[str, Entry]], path: Path) -> Iterator[Entry]:
    """`%#@files@` stands for a phrase with plural forms. Each form gives the sentence, with the rest as `other`."""
    if len(phrases) > _MAX_SUBSTITUTIONS:
        raise InputError(f"{path}, line {whole.line}: more than {_MAX_SUBSTITUTIONS} substitutions in one string.")
    general = {name: forms["other"].text for name, forms in phrases.items() if "other" in forms}
    # A phrase may stand inside another.
    texts = [whole.text, *(entry.text for forms in phrases.values() for entry in forms.values())]
    used = sorted(name for name, forms in phrases.items() if forms and any(f"#@{name}@" in text for text in texts))
    if not used:
        yield whole
    for index, name in enumerate(used):
        message = f"{whole.key}[{name}]" if index else whole.key
        for form, entry in phrases[name].items():
            sentence = replace(entry, key=f"{message}[{form}]", text=_filled(whole.text, general | {name: entry.text}))
            yield replace(sentence, form=Form(message, form), is_optional=index > 0, variant_of=whole.key)


def _forms(key: str, substitution: Node, path: Path) -> dict[str, Entry]:
    """With the argument's own specifier in the place of `%arg`."""
    number = substitution["argNum"].text
    specifier = "%" + (f"{number}$" if number else "") + substitution["formatSpecifier"].text
    entries = {form: _entry(key, node, path) for form, node in substitution["variations"]["plural"].members.items()}
    return {form: replace(entry, text=entry.text.replace("%arg", specifier)) for form, entry in entries.items()}


def _filled(text: str, phrases: dict[str, str]) -> str:
    """Each phrase stands once, and with the number of its argument if the reference to it has one."""
    while reference := next((each for each in _SUBSTITUTION.finditer(text) if each["name"] in phrases), None):
        phrase = _UNNUMBERED.sub("%" + (reference["number"] or ""), phrases.pop(reference["name"]), count=1)
        text = text.replace(reference[0], phrase)
    return text
