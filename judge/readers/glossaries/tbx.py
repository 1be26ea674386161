"""TBX 2 (`martif`) and TBX 3, in both of its styles."""

from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from judge import languages
from judge.documents import Term
from judge.languages import LanguagePair
from judge.problems import InputError
from judge.readers.files import label
from judge.readers.glossaries.term_entries import TermStatus, parse_status
from judge.readers.markup import (
    Element,
    all_text,
    children,
    descendants,
    first_descendant,
    name,
    place_of,
    read_xml,
    stated_language,
)

# The levels of a term base, as the two versions name them.
_CONCEPTS = ("termEntry", "conceptEntry")
_LANGUAGE_SECTIONS = ("langSet", "langSec")
_TERM_SECTIONS = ("tig", "ntig", "termSec")

# Data categories, without case or spaces.
_STATUS_KINDS = {"administrativestatus", "normativeauthorization", "status", "usagestatus", "termstatus"}
_NOTE_KINDS = {"note", "definition", "usagenote", "explanation"}
_KEEP_KINDS = {"donottranslate", "dnt", "untranslatable"}
_TRANSLATABLE_KINDS = {"translatable", "translate"}
_YES = ("yes", "true")
_NO = ("no", "false")


class _DataCategory(NamedTuple):
    """One thing that a concept, a language section or a term says of itself."""

    kind: str
    value: str


def read(path: Path, pair: LanguagePair, encoding: str | None) -> Iterator[Term]:
    root = read_xml(path, encoding)
    if name(root).lower() not in ("martif", "tbx"):
        raise InputError(f"{path}: the root element is <{name(root)}>, so this is not TBX.")
    stated = set(map(stated_language, descendants(root, *_LANGUAGE_SECTIONS)))
    rivals = languages.rivals_of(pair.target, filter(None, map(languages.recognise, stated)))
    for concept in descendants(root, *_CONCEPTS):
        yield from _concept_terms(concept, pair, rivals, path)


def _concept_terms(concept: Element, pair: LanguagePair, rivals: set[str], path: Path) -> Iterator[Term]:
    """An entry for each of the concept's source terms. `rivals` are the variants whose terms do not serve."""
    place = place_of(concept, path)
    sections = _sections_by_language(concept)
    source_lang = languages.closest(pair.source, sections, place)
    target_lang = languages.closest(pair.target, sections.keys() - {source_lang} - rivals, place)
    source_sections = sections[source_lang] if source_lang else []
    target_sections = sections[target_lang] if target_lang else []
    source_terms = _term_sections(source_sections)
    target_terms = _term_sections(target_sections)

    categories: list[_DataCategory] = []
    for level in (concept, *source_sections, *target_sections, *source_terms, *target_terms):
        categories += _data_categories(level)
    keep = any(map(_says_keep, categories))
    if not target_terms and not keep:
        return
    notes = dict.fromkeys(category.value for category in categories if category.kind in _NOTE_KINDS)
    renderings: dict[TermStatus, list[str]] = defaultdict(list)
    for target_term in target_terms:
        renderings[_status(target_term, path)].append(_term_text(target_term))
    for source_term in source_terms:
        yield Term(
            source=_term_text(source_term),
            renderings=tuple(renderings["approved"]),
            forbidden=tuple(renderings["forbidden"]),
            deprecated=tuple(renderings["deprecated"]),
            keep=keep,
            note=" ".join(notes),
        )


def _sections_by_language(concept: Element) -> dict[str, list[Element]]:
    sections: dict[str, list[Element]] = {}
    for section in descendants(concept, *_LANGUAGE_SECTIONS):
        if language := languages.recognise(stated_language(section)):
            sections.setdefault(language, []).append(section)
    return sections


def _term_sections(language_sections: list[Element]) -> list[Element]:
    term_sections: list[Element] = []
    for section in language_sections:
        term_sections += descendants(section, *_TERM_SECTIONS)
    return term_sections


def _term_text(term_section: Element) -> str:
    term = first_descendant(term_section, "term")
    return "" if term is None else all_text(term).strip()


def _data_categories(level: Element) -> Iterator[_DataCategory]:
    """Those of one level, without the levels below it. One style names them in `type`, the other by the element."""
    for element in children(level):
        tag = name(element)
        if tag.endswith("Grp"):
            yield from _data_categories(element)
        elif tag not in _LANGUAGE_SECTIONS and tag not in _TERM_SECTIONS:
            kind = label(element.get("type") or tag).replace(" ", "")
            yield _DataCategory(kind, " ".join(all_text(element).split()))


def _says_keep(category: _DataCategory) -> bool:
    if category.kind in _TRANSLATABLE_KINDS:
        return label(category.value) in _NO
    if category.kind in _KEEP_KINDS:
        return label(category.value) not in _NO
    return category.kind in _STATUS_KINDS and parse_status(category.value) == "keep"


def _status(term_section: Element, path: Path) -> TermStatus:
    """`forbidden`, `deprecated` or else `approved`."""
    for category in _data_categories(term_section):
        if category.kind == "forbidden" and label(category.value) in _YES:
            return "forbidden"
        if category.kind in _STATUS_KINDS:
            status = parse_status(category.value)
            if status is None:
                raise InputError(
                    f"{place_of(term_section, path)}: the status {category.value!r} is unknown. "
                    "Use preferred, admitted, deprecated, superseded or forbidden."
                )
            if status in ("forbidden", "deprecated"):
                return status
    return "approved"
