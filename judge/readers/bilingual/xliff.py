"""XLIFF 1.2 and 2.x, with the dialects of Trados, memoQ, Phrase and Xcode. Each `<file>` is a document.

translate-toolkit's store drops placeholders from the text, keeps Trados's deletions and has no segments within a unit.
"""

import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import cast

from judge.documents import Document, PluralForm, State
from judge.problems import InputError
from judge.readers import markup
from judge.readers.bilingual import inline
from judge.readers.files import by_label
from judge.readers.markup import Element, all_text, child, children, descendants, inherited, name
from judge.readers.read_options import ReadOptions
from judge.readers.units import Unit, join, length_limit

SUFFIXES = (".xlf", ".xliff", ".sdlxliff", ".mqxliff", ".mxliff", ".xlf2")
OWN_NOTE = "judge"
"""Marks the notes that we hand back, which say nothing of what a string means."""
# XLIFF 1.2's and 2's own, then memoQ's `status` and Trados's `conf`.
_WORDS_BY_STATE: dict[State, str] = {
    "new": "new, needs-translation, initial, notstarted",
    "review": "needs-adaptation, needs-l10n, needs-review-adaptation, needs-review-l10n, needs-review-translation,"
    " rejected, draft, rejectedtranslation, rejectedsignoff",
}
_STATES = by_label(_WORDS_BY_STATE)
# XLIFF 2's, memoQ's and Phrase's, beside XLIFF 1.2's `maxwidth`.
_LIMIT_ATTRIBUTES = ("sizeRestriction", "maxlengthchars", "max-len")
_NOTE_CONTEXTS = ("x-key-note", "x-po-autocomment", "x-gettext-msgctxt")
_CATEGORY = "(?P<form>zero|one|two|few|many|other)"
# Xcode's ids for the forms of a .stringsdict and of a string catalogue.
_XCODE_FORMS = (
    re.compile(rf"(?P<message>/.*:dict)/{_CATEGORY}:dict/:string", re.DOTALL),
    re.compile(rf"(?P<message>.*\|==\|.*plural)\.{_CATEGORY}", re.DOTALL),
)


def read(path: Path, options: ReadOptions) -> list[Document]:
    root = markup.read_xml(path, options.encoding, "xliff")
    files = list(children(root, "file"))
    documents = []
    for number, file in enumerate(files, 1):
        # Version 1 states the languages on the file, and version 2 on the root.
        source_lang = file.get("source-language") or root.get("srcLang")
        of_targets = map(markup.stated_language, descendants(file, "target"))
        target_lang = file.get("target-language") or root.get("trgLang") or next(of_targets, None)
        pair = options.pair(markup.place_of(file, path), source_lang, target_lang)
        original = file.get("original") or file.get("id") or ""
        units = (unit for element in descendants(file, "trans-unit", "unit") for unit in _units(element, path))
        documents.append(join(units, pair, f"{number} {original}".strip() if len(files) > 1 else ""))
    return documents


def entries(path: Path, encoding: str | None) -> dict[int, tuple[Unit, ...]]:
    """Each unit's segments, by its number in the file."""
    elements = descendants(markup.read_xml(path, encoding, "xliff"), "trans-unit", "unit")
    return {number: tuple(_units(element, path)) for number, element in enumerate(elements)}


def _units(element: Element, path: Path) -> Iterator[Unit]:
    is_header = element.get("restype") == "x-gettext-domain-header"
    if is_header or inherited(element, "translate").strip().lower() == "no":
        return
    id = element.get("id") or f"line {element.sourceline}"
    if name(element) == "trans-unit" and child(element, "source") is None:
        raise InputError(f"{markup.place_of(element, path)}: unit {id} has no <source>.")
    segments = _version_2_segments(element, id) if name(element) == "unit" else _version_1_segments(element, id)
    for unit, state in segments:
        # Each language has its own way of separating the sentences of a unit.
        yield _described(unit if unit.id == id else replace(unit, ends=None), element, state)


def _version_1_segments(unit: Element, id: str) -> Iterator[tuple[Unit, str | None]]:
    """The unit's marked segments, or the whole unit if they do not hold all its text. Each comes with its state."""
    target = child(unit, "target")
    state = (None if target is None else target.get("state")) or _attributes(unit).get("status")
    sources, targets = _marked_segments(child(unit, "seg-source")), _marked_segments(target)
    if not sources or _letter_count(target) > sum(map(_letter_count, targets.values())):
        yield inline.unit(id, child(unit, "source"), target), state
        return
    trados_states = {each.get("id"): each.get("conf") for each in descendants(unit, "seg")}
    for mark in sources | targets:
        yield inline.unit(f"{id}/{mark}", sources.get(mark), targets.get(mark)), state or trados_states.get(mark)


def _marked_segments(element: Element | None) -> dict[str, Element]:
    marks = () if element is None else descendants(element, "mrk")
    return {mark.get("mid", ""): mark for mark in marks if mark.get("mtype") == "seg"}


def _letter_count(element: Element | None) -> int:
    return sum(map(str.isalpha, all_text(element)))


def _version_2_segments(unit: Element, id: str) -> Iterator[tuple[Unit, str | None]]:
    codes = {data.get("id", ""): all_text(data) for each in children(unit, "originalData") for data in children(each)}
    segments = list(children(unit, "segment"))
    for number, segment in enumerate(segments, 1):
        segment_id = id if len(segments) == 1 else f"{id}/{segment.get('id') or number}"
        yield inline.unit(segment_id, child(segment, "source"), child(segment, "target"), codes), segment.get("state")


def _described(unit: Unit, element: Element, state: str | None) -> Unit:
    """With what its `<trans-unit>` or `<unit>` says of it."""
    parent = cast(Element, element.getparent())
    # Phrase puts the contexts first in a group around the unit.
    groups = [each for each in (next(children(parent)), *children(element)) if name(each) == "context-group"]
    contexts = {each.get("context-type"): all_text(each).strip() for group in groups for each in children(group)}
    holder = child(element, "notes")
    notes = children(element if holder is None else holder, "note")
    remarks = [all_text(note).strip() for note in notes if OWN_NOTE not in (note.get("from"), note.get("category"))]
    return replace(
        unit,
        key=element.get("resname") or element.get("name") or contexts.get("x-key", ""),
        note="\n".join(filter(None, (*remarks, *map(contexts.get, _NOTE_CONTEXTS)))),
        max_length=_limit(element) or length_limit(contexts.get("x-max-len", "")),
        line=markup.line_of(element),
        state=_STATES.get((state or "").strip().lower(), ""),
        plural=_plural_form(element, parent),
    )


def _attributes(element: Element) -> dict[str, str]:
    """By their names without a namespace."""
    return {str(key).rpartition("}")[2]: str(value) for key, value in element.items()}


def _limit(unit: Element) -> int | None:
    """With no unit, `maxwidth` is in pixels, and no character is narrower than one."""
    attributes = _attributes(unit)
    for attribute in _LIMIT_ATTRIBUTES:
        if attribute in attributes:
            _least, _, most = attributes[attribute].rpartition(",")
            return length_limit(most)
    width = length_limit(inherited(unit, "maxwidth"))
    return width if width and inherited(unit, "size-unit") in ("", "char", "glyph", "col") else None


def _plural_form(unit: Element, parent: Element) -> PluralForm | None:
    if parent.get("restype") == "x-gettext-plurals" and unit in (forms := list(children(parent, "trans-unit"))):
        general_source = all_text(child(forms[-1], "source"))
        return PluralForm(forms[0].get("id", ""), str(forms.index(unit)), general_source=general_source)
    for pattern in _XCODE_FORMS:
        if match := pattern.fullmatch(unit.get("id", "")):
            return PluralForm(match["message"], match["form"])
    return None
