"""XLIFF 2.1 with the errors as ITS 2.0 localisation quality issues."""

import re
from collections.abc import Mapping
from itertools import pairwise
from operator import itemgetter
from pathlib import Path
from typing import Any, TypeAlias

from lxml import etree

from judge import escaping
from judge.documents import Span
from judge.exports.reviewed_passages import ReviewedDocument, ReviewedPassage, reviewed_documents, system_name
from judge.grouping import grouped
from judge.mqm import MQM_TYPOLOGY, MqmError
from judge.runs.run import Run

_XLIFF = "urn:oasis:names:tc:xliff:document:2.0"
_ITS = "http://www.w3.org/2005/11/its"
_XML = "http://www.w3.org/XML/1998/namespace"
# An id must be an XML name token.
_NAME_TOKEN = re.compile(r"[._-]*[A-Za-z0-9][A-Za-z0-9._-]*")

# ITS rates from 0 to 100. These keep the paper's 1, 5 and 10 in proportion.
_ITS_SEVERITIES = {"minor": "10", "major": "50", "critical": "100"}
# ITS has a closed list of types. An error gets the one for its type, else that for its category, else `other`.
_ITS_NAMES = {
    "character encoding": "characters",
    "punctuation": "typographical",
    "spelling": "misspelling",
    "untranslated text": "untranslated",
    "wrong language": "locale-violation",
}
_ITS_TYPES = frozenset(
    "addition characters duplication formatting grammar inconsistency inconsistent-entities internationalization legal "
    "length locale-specific-content locale-violation markup misspelling mistranslation non-conformance numbers "
    "omission pattern-problem register style terminology typographical untranslated whitespace".split()
)

# lxml's stubs have no public name for the type of an element.
Element: TypeAlias = Any


def write(run: Run, path: Path) -> None:
    """A file holds one language pair and one translation of each unit. If there are several, their names say which."""
    files = grouped(reviewed_documents(run), _file_name)
    for name, documents in files.items():
        first = documents[0].document
        attributes = {"version": "2.1", "srcLang": first.source_lang, "trgLang": first.target_lang}
        root = etree.Element(f"{{{_XLIFF}}}xliff", attributes, nsmap={None: _XLIFF, "its": _ITS})  # type: ignore[dict-item]
        root.set(f"{{{_ITS}}}version", "2.0")
        for number, reviewed in enumerate(documents, 1):
            file_element = _add(root, "file", {"id": f"f{number}", "original": reviewed.document.doc})
            for passage in reviewed.passages:
                _add_unit(file_element, passage, file_id=f"f{number}")
        own_path = path if len(files) == 1 else path.with_stem(f"{path.stem}.{name}")
        own_path.write_bytes(etree.tostring(root, xml_declaration=True, encoding="UTF-8", pretty_print=True))


def _file_name(reviewed: ReviewedDocument) -> str:
    document = reviewed.document
    return escaping.file_name(f"{system_name(document)}.{document.source_lang}.{document.target_lang}.{reviewed.judge}")


def _add(parent: Element, tag: str, attributes: Mapping[str, str] | None = None, namespace: str = _XLIFF) -> Element:
    element = etree.SubElement(parent, f"{{{namespace}}}{tag}")
    for name, value in (attributes or {}).items():
        element.set(name, escaping.xml(value))
    return element


def _add_unit(file_element: Element, passage: ReviewedPassage, file_id: str) -> None:
    numbered_id = f"{file_id}u{passage.number}"
    unit_id = passage.id if _NAME_TOKEN.fullmatch(passage.id) else numbered_id
    unit = _add(file_element, "unit", {"id": unit_id, "name": passage.id})
    source_spans: dict[str, Span] = {}
    target_spans: dict[str, Span] = {}
    for number, placed in enumerate(passage.standing, 1):
        # An error's id is unique only within its document, and an `xml:id` cannot start with a digit.
        issue_id = f"{file_id}.{placed.id}" if _NAME_TOKEN.fullmatch(placed.id) else f"{numbered_id}e{number}"
        issues = _add(unit, "locQualityIssues", {f"{{{_XML}}}id": issue_id}, _ITS)
        _add(issues, "locQualityIssue", _issue_attributes(placed.error), _ITS)
        if placed.target:
            target_spans[issue_id] = placed.target
        else:
            # An error with no place in the translation marks the source, or all of it.
            source_spans[issue_id] = placed.source or (0, len(passage.source))
    if passage.why_unjudged:
        note = _add(_add(unit, "notes"), "note")
        note.text = escaping.xml(f"Not judged: {passage.why_unjudged}")
    segment = _add(unit, "segment")
    _add_text(segment, "source", passage.source, source_spans)
    _add_text(segment, "target", passage.target, target_spans)


def _issue_attributes(error: MqmError) -> dict[str, str]:
    labels = (error.type.lower(), error.category.lower())
    names = [_ITS_NAMES.get(name, name.replace(" ", "-")) for name in labels]
    its_type = next((name for name in names if name in _ITS_TYPES), "other")
    # ITS has no attribute for a category of the user's own or for a suggestion, so the comment has them.
    label = error.type if error.category in MQM_TYPOLOGY.types else f"{error.category}/{error.type}"
    comment = f"{error.severity.title()} {label}: {error.explanation}"
    if error.suggestion is not None:
        comment += f' Suggestion: "{error.suggestion}"'
    return {
        "locQualityIssueType": its_type,
        "locQualityIssueSeverity": _ITS_SEVERITIES[error.severity],
        "locQualityIssueComment": comment,
    }


def _add_text(segment: Element, tag: str, text: str, spans: Mapping[str, Span]) -> None:
    """`spans` are by their issues' ids."""
    element = _add(segment, tag, {f"{{{_XML}}}space": "preserve"})
    text = escaping.xml(text)
    # Elements cannot enclose spans that overlap, so then each gets a marker at its start and one at its end.
    are_apart = all(end <= start for (_, end), (start, _) in pairwise(sorted(spans.values())))
    markers = []
    for id, (start, end) in spans.items():
        attributes = {"id": f"m{id}", "type": "its:generic", f"{{{_ITS}}}locQualityIssuesRef": f"#its={id}"}
        if are_apart:
            markers.append((start, end, "mrk", attributes))
        else:
            markers += [(start, start, "sm", attributes), (end, end, "em", {"startRef": f"m{id}"})]
    markers.sort(key=itemgetter(0))
    first_start, *next_starts = [*map(itemgetter(0), markers), len(text)]
    element.text = text[:first_start]
    for (start, end, name, attributes), next_start in zip(markers, next_starts, strict=True):
        marker = _add(element, name, attributes)
        marker.text, marker.tail = text[start:end] or None, text[end:next_start]
