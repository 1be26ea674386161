"""What XLIFF and its dialects say of a unit: its key, notes, length limit, state and plural form."""

import re
from dataclasses import replace
from typing import cast

from judge.messages import PluralForm, State
from judge.readers.markup import Element, all_text, child, children, descendants, line_of, name
from judge.readers.units import Unit, length_limit

OWN_NOTE = "judge"
"""Marks the notes that we hand back, which say nothing of what a string means."""
# XLIFF 1.2's and 2's own, then memoQ's `status` and Trados's `conf`.
_STATES: dict[str, State] = {
    "new": "new",
    "needs-translation": "new",
    "initial": "new",
    "needs-adaptation": "review",
    "needs-l10n": "review",
    "needs-review-adaptation": "review",
    "needs-review-l10n": "review",
    "needs-review-translation": "review",
    "notstarted": "new",
    "rejected": "review",
    "draft": "review",
    "rejectedtranslation": "review",
    "rejectedsignoff": "review",
}
# XLIFF 2's, memoQ's and Phrase's, beside XLIFF 1.2's `maxwidth`.
_LIMIT_ATTRIBUTES = ("sizeRestriction", "maxlengthchars", "max-len")
_KEY_CONTEXT, _LIMIT_CONTEXT = "x-key", "x-max-len"
_NOTE_CONTEXTS = ("x-key-note", "x-po-autocomment", "x-gettext-msgctxt")
_CATEGORY = "(?P<form>zero|one|two|few|many|other)"
# Xcode's ids for the forms of a .stringsdict and of a string catalogue.
_XCODE_FORMS = (
    re.compile(rf"(?P<message>/.*:dict)/{_CATEGORY}:dict/:string", re.DOTALL),
    re.compile(rf"(?P<message>.*\|==\|.*plural)\.{_CATEGORY}", re.DOTALL),
)


def described(unit: Unit, element: Element, segment: Element | None = None) -> Unit:
    """With the facts of its `<trans-unit>` or `<unit>`, and of its `<segment>` or `<mrk>` if it has one."""
    attributes = _attributes(element)
    contexts = _contexts(element)
    return replace(
        unit,
        key=attributes.get("resname") or attributes.get("name") or contexts.get(_KEY_CONTEXT, ""),
        note="\n".join(filter(None, (*_notes(element), *map(contexts.get, _NOTE_CONTEXTS)))),
        max_length=_limit(element) or length_limit(contexts.get(_LIMIT_CONTEXT, "")),
        line=line_of(element),
        state=_state(element, segment, attributes),
        plural=_plural_form(element),
    )


def _attributes(element: Element) -> dict[str, str]:
    """By their names without a namespace."""
    return {str(key).rpartition("}")[2]: str(value) for key, value in element.items()}


def _group_of(unit: Element) -> Element | None:
    parent = cast("Element | None", unit.getparent())
    return parent if parent is not None and name(parent) == "group" else None


def _contexts(unit: Element) -> dict[str, str]:
    """Phrase puts them first in a group around the unit."""
    groups = list(children(unit, "context-group"))
    if (parent := _group_of(unit)) is not None and name(first := next(children(parent))) == "context-group":
        groups.insert(0, first)
    return {each.get("context-type", ""): all_text(each).strip() for group in groups for each in children(group)}


def _notes(unit: Element) -> list[str]:
    holder = child(unit, "notes")
    notes = children(unit if holder is None else holder, "note")
    return [all_text(note).strip() for note in notes if OWN_NOTE not in (note.get("from"), note.get("category"))]


def _limit(unit: Element) -> int | None:
    """XLIFF 1.2's group passes its own on. With no unit it is in pixels, and no character is narrower than one."""
    attributes = _attributes(unit)
    for attribute in _LIMIT_ATTRIBUTES:
        if attribute in attributes:
            _least, _, most = attributes[attribute].rpartition(",")
            return length_limit(most)
    holders = [unit, *unit.iterancestors("{*}group")]
    width = next((each.get("maxwidth", "") for each in holders if each.get("maxwidth")), "")
    size_unit = next((each.get("size-unit") for each in holders if each.get("size-unit")), "char")
    return length_limit(width) if size_unit in ("char", "glyph", "col") else None


def _state(unit: Element, segment: Element | None, attributes: dict[str, str]) -> State:
    holder = segment if name(unit) == "unit" else child(unit, "target")
    stated = holder.get("state") if holder is not None else None
    stated = stated or attributes.get("status") or _trados_status(unit, segment)
    return _STATES.get(stated.strip().lower(), "")


def _trados_status(unit: Element, mark: Element | None) -> str:
    definitions = child(unit, "seg-defs")
    if mark is None or definitions is None:
        return ""
    return next(
        (each.get("conf", "") for each in descendants(definitions, "seg") if each.get("id") == mark.get("mid")), ""
    )


def _plural_form(unit: Element) -> PluralForm | None:
    group = _group_of(unit)
    if group is not None and group.get("restype") == "x-gettext-plurals":
        forms = list(children(group, "trans-unit"))
        general = child(forms[-1], "source")
        general_source = "" if general is None else all_text(general)
        return PluralForm(forms[0].get("id", ""), str(forms.index(unit)), general_source=general_source)
    for pattern in _XCODE_FORMS:
        if match := pattern.fullmatch(unit.get("id", "")):
            return PluralForm(match["message"], match["form"])
    return None
