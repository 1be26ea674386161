"""TMX translation memories."""

from pathlib import Path

from judge import languages
from judge.documents import Document
from judge.problems import InputError
from judge.readers import inline
from judge.readers.markup import XML_LANG, Element, child, children, name, read_xml
from judge.readers.read_options import ReadOptions
from judge.readers.units import join


def read(path: Path, options: ReadOptions) -> list[Document]:
    root = read_xml(path, options.encoding)
    if name(root) != "tmx":
        raise InputError(f"{path}: the root element is <{name(root)}>, so this is not TMX.")
    entries = [(entry, _variants(entry, path)) for entry in root.iter("{*}tu")]
    found = sorted({language for _, variants in entries for language in variants})
    header = child(root, "header")
    stated = languages.recognise(header.get("srclang", "")) if header is not None else None
    source = options.source_lang or stated
    if source is None:
        raise InputError(
            f"{path}: the header names no source language (found: {', '.join(found)}). Give --source-lang."
        )
    others = [language for language in found if not languages.same(language, source)]
    others = others or [language for language in found if language != source]
    if options.target_lang is None and len({languages.base(language) for language in others}) != 1:
        raise InputError(f"{path}: holds {', '.join(found) or 'no text'}. Choose one with --target-lang.")
    target = options.target_lang or (others[0] if len(others) == 1 else languages.base(others[0]))
    for wanted in (source, target):
        if not any(languages.same(wanted, language) for language in found):
            raise InputError(f"{path}: no text in {languages.name(wanted)} (found: {', '.join(found)}).")
    units = []
    for number, (entry, variants) in enumerate(entries, 1):
        place = f"{path}, line {entry.sourceline}"
        from_ = languages.closest(source, variants, place)
        to = languages.closest(target, variants.keys() - {from_}, place)
        units.append(inline.unit(entry.get("tuid") or str(number), variants.get(from_ or ""), variants.get(to or "")))
    return [join(units, (source, target), "")]


def _variants(entry: Element, path: Path) -> dict[str, Element | None]:
    variants: dict[str, Element | None] = {}
    for variant in children(entry, "tuv"):
        place = f"{path}, line {variant.sourceline}"
        language = languages.tag(variant.get(XML_LANG) or variant.get("lang") or "", place)
        if language in variants:
            raise InputError(f"{place}: the unit has two texts in {language}. Keep one.")
        variants[language] = child(variant, "seg")
    return variants
