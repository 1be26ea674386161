"""TBX 2 (`martif`) and TBX 3, in both of its styles."""

from collections.abc import Iterator
from pathlib import Path

from judge import languages
from judge.documents import Term
from judge.problems import InputError
from judge.readers.files import label
from judge.readers.glossaries.entries import status
from judge.readers.markup import XML_LANG, Element, all_text, name, read_xml

_LEVELS = {"langSet", "langSec", "tig", "ntig", "termSec"}
_STATUS = {"administrativestatus", "normativeauthorization", "status", "usagestatus", "termstatus"}
_NOTES = {"note", "definition", "usagenote", "explanation"}
_KEEP = {"donottranslate", "dnt", "untranslatable"}


def read(path: Path, pair: tuple[str, str], encoding: str | None) -> Iterator[Term]:
    root = read_xml(path, encoding)
    if name(root).lower() not in ("martif", "tbx"):
        raise InputError(f"{path}: the root element is <{name(root)}>, so this is not TBX.")
    for entry in root.iter("{*}termEntry", "{*}conceptEntry"):
        place = f"{path}, line {entry.sourceline}"
        sections: dict[str, list[Element]] = {}
        for section in entry.iter("{*}langSet", "{*}langSec"):
            language = languages.recognise(section.get(XML_LANG) or section.get("lang") or "")
            sections.setdefault(language or "und", []).append(section)
        source = languages.closest(pair[0], sections, place)
        target = languages.closest(pair[1], sections.keys() - {source}, place)
        sources, targets = (_groups(sections.get(language or "", [])) for language in (source, target))
        levels = [entry, *sections.get(source or "", []), *sections.get(target or "", []), *sources, *targets]
        facts = [fact for level in levels for fact in _facts(level)]
        keep = any(_says_keep(kind, value) for kind, value in facts)
        if not targets and not keep:
            continue
        listed: dict[str, list[str]] = {"approved": [], "forbidden": [], "deprecated": []}
        for group in targets:
            listed[_state(group, path)].append(_term(group))
        note = " ".join(dict.fromkeys(value for kind, value in facts if kind in _NOTES))
        for group in sources:
            approved, forbidden, deprecated = map(tuple, listed.values())
            yield Term(_term(group), approved, forbidden, deprecated, keep, note)


def _groups(sections: list[Element]) -> list[Element]:
    return [group for section in sections for group in section.iter("{*}tig", "{*}ntig", "{*}termSec")]


def _term(group: Element) -> str:
    term = next(group.iter("{*}term"), None)
    return "" if term is None else all_text(term).strip()


def _facts(level: Element) -> Iterator[tuple[str, str]]:
    """The data categories of one level. One style names them in `type`, the other by the element."""
    for element in level:
        if name(element).endswith("Grp"):
            yield from _facts(element)
        elif name(element) not in _LEVELS:
            yield label(element.get("type") or name(element)).replace(" ", ""), " ".join(all_text(element).split())


def _says_keep(kind: str, value: str) -> bool:
    if kind in ("translatable", "translate"):
        return label(value) in ("no", "false")
    return (kind in _KEEP and label(value) not in ("no", "false")) or (kind in _STATUS and status(value) == "keep")


def _state(group: Element, path: Path) -> str:
    for kind, value in _facts(group):
        if kind == "forbidden" and label(value) in ("yes", "true"):
            return "forbidden"
        if kind in _STATUS:
            state = status(value)
            if state is None:
                raise InputError(
                    f"{path}, line {group.sourceline}: the status {value!r} is unknown. "
                    "Use preferred, admitted, deprecated, superseded or forbidden."
                )
            if state in ("forbidden", "deprecated"):
                return state
    return "approved"
