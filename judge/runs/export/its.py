"""XLIFF 2.1 with the errors as ITS 2.0 localisation quality issues."""

from itertools import pairwise
from pathlib import Path

from lxml import etree

from judge import escaping
from judge.runs.export.passages import Marked, Passage, passages
from judge.runs.export.wmt import system_name
from judge.runs.records import Assessment
from judge.runs.run import Run
from judge.runs.writing import write_file

_XLIFF, _ITS = "urn:oasis:names:tc:xliff:document:2.0", "http://www.w3.org/2005/11/its"
_SEVERITY = {"minor": "10", "major": "50", "critical": "100"}
_TYPES = {
    name: name for name in ("addition", "mistranslation", "omission", "grammar", "register", "inconsistency", "markup")
}
_TYPES |= {"untranslated text": "untranslated", "wrong language": "locale-violation", "spelling": "misspelling"}
_TYPES |= {"character encoding": "characters", "punctuation": "typographical"}
Element = etree._Element


def _add(parent: Element, tag: str, attributes: dict[str, str] | None = None, space: str = _XLIFF) -> Element:
    return etree.SubElement(parent, f"{{{space}}}{tag}", {k: escaping.xml(v) for k, v in (attributes or {}).items()})


def write_xliff(run: Run, path: Path) -> list[Path]:
    """One file holds one language pair, system and judge. With several, each file's name says which."""
    groups: dict[tuple[str, str, str, str], list[Assessment]] = {}
    for each in run.assessments:
        key = (system_name(each), each.document.source_lang, each.document.target_lang, each.judge)
        groups.setdefault(key, []).append(each)
    written = []
    for key, assessments in groups.items():
        root = etree.Element(
            f"{{{_XLIFF}}}xliff",
            {"version": "2.1", "srcLang": key[1], "trgLang": key[2], f"{{{_ITS}}}version": "2.0"},
            {None: _XLIFF, "its": _ITS},  # type: ignore[dict-item]
        )
        for number, assessment in enumerate(assessments, 1):
            file = _add(root, "file", {"id": f"f{number}", "original": assessment.document.doc})
            for position, passage in enumerate(passages(run, assessment), 1):
                _unit(file, passage, f"f{number}u{position}")
        name = path if len(groups) == 1 else path.with_stem(f"{path.stem}.{escaping.file_name('.'.join(key))}")
        written.append(
            write_file(name, etree.tostring(root, xml_declaration=True, encoding="UTF-8", pretty_print=True))
        )
    return written


def _unit(file: Element, passage: Passage, fallback_id: str) -> None:
    token = passage.id.isascii() and passage.id.replace("-", "").replace("_", "").replace(".", "").isalnum()
    unit = _add(file, "unit", {"id": passage.id if token else fallback_id, "name": passage.id})
    marks = {f"{fallback_id}e{number}": each for number, each in enumerate(passage.standing, 1)}
    for id, each in marks.items():
        error = each.error
        issue = {
            "locQualityIssueType": _TYPES.get(error.type)
            or (error.category if error.category in ("terminology", "style") else "other"),
            "locQualityIssueSeverity": _SEVERITY[error.severity],
            "locQualityIssueComment": f"{error.severity.title()} {error.type}: {error.explanation}",
        }
        _add(
            _add(unit, "locQualityIssues", {"{http://www.w3.org/XML/1998/namespace}id": id}, _ITS),
            "locQualityIssue",
            issue,
            _ITS,
        )
    if passage.unjudged:
        _add(_add(unit, "notes"), "note").text = escaping.xml(f"Not judged: {passage.unjudged}")
    segment = _add(unit, "segment")
    # An error with no place in the translation marks the source.
    _annotate(_add(segment, "source"), passage.source, {id: m for id, m in marks.items() if not m.target})
    _annotate(_add(segment, "target"), passage.target, {id: m for id, m in marks.items() if m.target})


def _annotate(element: Element, text: str, marks: dict[str, Marked]) -> None:
    """Spans that overlap cannot be `<mrk>` elements, and get start and end markers."""
    element.set("{http://www.w3.org/XML/1998/namespace}space", "preserve")
    text = escaping.xml(text)
    spans = sorted((each.target or each.source or (0, len(text)), id) for id, each in marks.items())
    nested = any(one[0][1] > other[0][0] for one, other in pairwise(spans))
    events = sorted((edge, closes, id) for span, id in spans for closes, edge in enumerate(span)) if nested else []
    element.text = text[: spans[0][0][0]] if spans else text

    def reference(id: str) -> dict[str, str]:
        return {"id": f"m{id}", "type": "its:generic", f"{{{_ITS}}}locQualityIssuesRef": f"#{id}"}

    for (edge, closes, id), following in zip(events, [*(event[0] for event in events[1:]), len(text)], strict=False):
        _add(element, *(("em", {"startRef": f"m{id}"}) if closes else ("sm", reference(id)))).tail = text[
            edge:following
        ]
    if not nested:
        for (span, id), following in zip(spans, [*(span[0] for span, _ in spans[1:]), len(text)], strict=False):
            mark = _add(element, "mrk", reference(id))
            mark.text, mark.tail = text[slice(*span)], text[span[1] : following]
