"""TBX 2 (`martif`) and TBX 3, in both of its styles."""

from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from judge import languages
from judge.documents import Term
from judge.languages import LanguagePair
from judge.readers.files import label
from judge.readers.glossaries.term_tables import NO, YES, parse_status
from judge.readers.markup import Element, all_text, children, descendants, name, place_of, read_xml, stated_language

# The levels of a term base, as the two versions name them.
_CONCEPTS = ("termEntry", "conceptEntry")
_LANGUAGE_SECTIONS = ("langSet", "langSec")
_TERM_SECTIONS = ("tig", "ntig", "termSec")
# Data categories, without case or spaces.
_STATUS_KINDS = ("administrativestatus", "normativeauthorization", "status", "usagestatus", "termstatus")
_NOTE_KINDS = ("note", "definition", "usagenote", "explanation")


def read(path: Path, pair: LanguagePair, encoding: str | None) -> Iterator[Term]:
    """An entry for each source term of each concept."""
    root = read_xml(path, encoding, "tbx", "martif")
    stated = set(map(stated_language, descendants(root, *_LANGUAGE_SECTIONS)))
    rivals = languages.rivals_of(pair.target, filter(None, map(languages.recognise, stated)))
    for concept in descendants(root, *_CONCEPTS):
        sections = defaultdict(list)
        for section in descendants(concept, *_LANGUAGE_SECTIONS):
            sections[languages.recognise(stated_language(section))].append(section)
        offered = set(filter(None, sections))
        source_lang = languages.closest(pair.source, offered, place_of(concept, path))
        target_lang = languages.closest(pair.target, offered - {source_lang} - rivals, place_of(concept, path))
        if source_lang:
            yield from _terms(concept, sections[source_lang], sections[target_lang] if target_lang else [], path)


def _terms(concept: Element, sources: list[Element], targets: list[Element], path: Path) -> Iterator[Term]:
    source_terms = [term for section in sources for term in descendants(section, *_TERM_SECTIONS)]
    target_terms = [term for section in targets for term in descendants(section, *_TERM_SECTIONS)]
    levels = (concept, *sources, *targets, *source_terms, *target_terms)
    categories = [category for level in levels for category in _data_categories(level)]
    keep = any(_says_keep(kind, value) for kind, value in categories)
    note = " ".join(dict.fromkeys(value for kind, value in categories if kind in _NOTE_KINDS))
    texts: dict[str, tuple[str, ...]] = defaultdict(tuple)
    for term in target_terms:
        texts[_status(term, path)] += (_text(term),)
    for term in source_terms if target_terms or keep else ():
        yield Term(_text(term), texts["approved"], texts["forbidden"], texts["deprecated"], keep, note)


def _text(term_section: Element) -> str:
    return all_text(next(descendants(term_section, "term"), None))


def _data_categories(level: Element) -> Iterator[tuple[str, str]]:
    """The kind and the value of all that one level says of itself. One style names the kind in `type`."""
    for element in children(level):
        tag = name(element)
        if tag.endswith("Grp"):
            yield from _data_categories(element)
        elif tag not in _LANGUAGE_SECTIONS + _TERM_SECTIONS:
            yield label(element.get("type") or tag).replace(" ", ""), " ".join(all_text(element).split())


def _says_keep(kind: str, value: str) -> bool:
    if kind in ("translatable", "translate"):
        return label(value) in NO
    if kind in ("donottranslate", "dnt", "untranslatable"):
        return label(value) not in NO
    return kind in _STATUS_KINDS and parse_status(value, None) == "keep"


def _status(term_section: Element, path: Path) -> str:
    """`forbidden`, `deprecated` or else `approved`."""
    for kind, value in _data_categories(term_section):
        status = parse_status(value, place_of(term_section, path)) if kind in _STATUS_KINDS else None
        if status in ("forbidden", "deprecated"):
            return status
        if kind == "forbidden" and label(value) in YES:
            return "forbidden"
    return "approved"
