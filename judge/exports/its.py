"""XLIFF 2.1 with the errors as ITS 2.0 localisation quality issues."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from operator import itemgetter
from pathlib import Path
from typing import Any, TypeAlias

from lxml import etree

from judge import escaping
from judge.assessments import Assessment
from judge.documents import Span
from judge.exports.reviewed_passages import ReviewedPassage, passages, system_name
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


@dataclass(frozen=True, slots=True)
class _XliffFile:
    """One file can hold only one language pair, and one translation of each unit."""

    system: str
    source_lang: str
    target_lang: str
    judge: str

    @property
    def name(self) -> str:
        return escaping.file_name(f"{self.system}.{self.source_lang}.{self.target_lang}.{self.judge}")


@dataclass(frozen=True, slots=True, order=True)
class _IssueSpan:
    start: int
    end: int
    issue_id: str

    @property
    def marker_id(self) -> str:
        return f"m{self.issue_id}"

    @property
    def attributes(self) -> dict[str, str]:
        return {"id": self.marker_id, "type": "its:generic", f"{{{_ITS}}}locQualityIssuesRef": f"#its={self.issue_id}"}


def write(run: Run, path: Path) -> None:
    """With several systems, language pairs or judges, each has a file whose name says which."""
    files: dict[_XliffFile, list[Assessment]] = defaultdict(list)
    for assessment in run.assessments:
        document = assessment.document
        file = _XliffFile(system_name(document), document.source_lang, document.target_lang, assessment.judge)
        files[file].append(assessment)
    for file, assessments in files.items():
        root = _root(run, file, assessments)
        content = etree.tostring(root, xml_declaration=True, encoding="UTF-8", pretty_print=True)
        own_path = path if len(files) == 1 else path.with_stem(f"{path.stem}.{file.name}")
        own_path.write_bytes(content)


def _add(parent: Element, tag: str, attributes: Mapping[str, str] | None = None, namespace: str = _XLIFF) -> Element:
    element = etree.SubElement(parent, f"{{{namespace}}}{tag}")
    for name, value in (attributes or {}).items():
        element.set(name, escaping.xml(value))
    return element


def _root(run: Run, file: _XliffFile, assessments: Sequence[Assessment]) -> Element:
    attributes = {
        "version": "2.1",
        "srcLang": file.source_lang,
        "trgLang": file.target_lang,
        f"{{{_ITS}}}version": "2.0",
    }
    root = etree.Element(f"{{{_XLIFF}}}xliff", attributes, nsmap={None: _XLIFF, "its": _ITS})  # type: ignore[dict-item]
    for number, assessment in enumerate(assessments, 1):
        file_element = _add(root, "file", {"id": f"f{number}", "original": assessment.document.doc})
        for passage in passages(run, assessment):
            _add_unit(file_element, passage, file_id=f"f{number}")
    return root


def _add_unit(file_element: Element, passage: ReviewedPassage, file_id: str) -> None:
    numbered_id = f"{file_id}u{passage.number}"
    unit_id = passage.id if _NAME_TOKEN.fullmatch(passage.id) else numbered_id
    unit = _add(file_element, "unit", {"id": unit_id, "name": passage.id})
    source_spans = []
    target_spans = []
    for number, placed in enumerate(passage.standing, 1):
        # An error's id is unique only within its document, and an `xml:id` cannot start with a digit.
        issue_id = f"{file_id}.{placed.id}" if _NAME_TOKEN.fullmatch(placed.id) else f"{numbered_id}e{number}"
        issues = _add(unit, "locQualityIssues", {f"{{{_XML}}}id": issue_id}, _ITS)
        _add(issues, "locQualityIssue", _issue_attributes(placed.error), _ITS)
        if placed.target:
            target_spans.append(_IssueSpan(*placed.target, issue_id))
        else:
            # An error with no place in the translation marks the source, or all of it.
            in_source: Span = placed.source or (0, len(passage.source))
            source_spans.append(_IssueSpan(*in_source, issue_id))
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


def _add_text(segment: Element, tag: str, text: str, spans: Sequence[_IssueSpan]) -> None:
    element = _add(segment, tag, {f"{{{_XML}}}space": "preserve"})
    text = escaping.xml(text)
    if not spans:
        element.text = text
        return
    spans = sorted(spans)
    element.text = text[: spans[0].start]
    if all(span.end <= following.start for span, following in pairwise(spans)):
        for span, next_start in zip(spans, [*(each.start for each in spans[1:]), len(text)], strict=True):
            marker = _add(element, "mrk", span.attributes)
            marker.text, marker.tail = text[span.start : span.end], text[span.end : next_start]
        return
    # Elements cannot enclose spans that overlap, so each gets a marker at its start and one at its end.
    edges = [(span.start, "sm", span.attributes) for span in spans]
    edges += [(span.end, "em", {"startRef": span.marker_id}) for span in spans]
    edges.sort(key=itemgetter(0))
    for (offset, marker_tag, attributes), (next_offset, _, _) in pairwise([*edges, (len(text), "", {})]):
        _add(element, marker_tag, attributes).tail = text[offset:next_offset]
