"""TMX translation memories."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from judge import languages
from judge.documents import Document
from judge.languages import LanguagePair
from judge.problems import InputError
from judge.readers import markup
from judge.readers.bilingual import inline
from judge.readers.markup import Element, child, children, place_of
from judge.readers.read_options import ReadOptions
from judge.readers.units import Unit, join

_Memory = dict[Element, dict[str | None, Element | None]]
"""Each `<tu>`, with its `<seg>` in each language."""


def read(path: Path, options: ReadOptions) -> list[Document]:
    """One document, or one for each variant of the target language if the memory has several."""
    root = markup.read_xml(path, options.encoding, "tmx")
    memory: _Memory = {unit: {} for unit in markup.descendants(root, "tu")}
    for unit, segments in memory.items():
        for variant in children(unit, "tuv"):
            language = languages.tag(markup.stated_language(variant), place_of(variant, path))
            if language in segments:
                raise InputError(f"{place_of(variant, path)}: the unit has two texts in {language}. Keep one.")
            segments[language] = child(variant, "seg")
    offered = sorted({language for segments in memory.values() for language in segments if language})
    found = f"(found: {', '.join(offered) or 'no text'})"

    stated = "".join(header.get("srclang", "") for header in children(root, "header"))
    source = options.source_lang or languages.recognise(stated)
    if source is None:
        raise InputError(f"{path}: the header names no source language {found}. Give --source-lang.")
    targets = _target_languages(source, options.target_lang, offered)
    if not targets:
        raise InputError(f"{path}: needs just one target language {found}. Choose one with --target-lang.")
    for wanted in (source, *targets):
        if not any(languages.same(wanted, language) for language in offered):
            raise InputError(f"{path}: no text in {languages.name(wanted)} {found}.")
    pairs = [LanguagePair(source, target) for target in targets]
    return [join(_units(memory, pair, offered, path), pair, "") for pair in pairs]


def _target_languages(source: str, given: str | None, offered: list[str]) -> list[str]:
    """None if there is a choice of languages."""
    others = [language for language in offered if not languages.same(language, source)]
    # A memory can be from one variant of a language to another.
    others = others or [language for language in offered if language != source]
    if given and (languages.is_variant(given) or given in others):
        return [given]
    fitting = [language for language in others if languages.same(language, given or language)]
    codes = {given} if given else set(map(languages.base, fitting))
    if len(codes) != 1:
        return []
    rivals = [language for language in fitting if languages.rivals_of(language, fitting)]
    return rivals or (fitting if len(fitting) == 1 and not given else list(codes))


def _units(memory: _Memory, pair: LanguagePair, offered: list[str], path: Path) -> Iterator[Unit]:
    rivals = languages.rivals_of(pair.target, offered) - {pair.source}
    # Where variants share units, a unit without this one is an omission. Where they never do, it is another's unit.
    shares_units = any(pair.target in segments and rivals.intersection(segments) for segments in memory.values())
    for number, (element, segments) in enumerate(memory.items(), 1):
        place, stated = place_of(element, path), set(filter(None, segments))
        source = languages.closest(pair.source, stated, place)
        target = languages.closest(pair.target, stated - {source} - rivals, place)
        if target or shares_units or not stated & rivals:
            unit = inline.unit(element.get("tuid") or str(number), segments.get(source), segments.get(target))
            note = "\n".join(markup.all_text(each).strip() for each in children(element, "note"))
            yield replace(unit, note=note, line=markup.line_of(element))
