"""JUnit XML, which most CI services show: a test suite for each document, and a test case for each segment."""

from pathlib import Path
from xml.etree import ElementTree

from judge import escaping
from judge.exports.reviewed_passages import ReviewedDocument, ReviewedPassage, reviewed_documents
from judge.runs.run import Run

_COUNTED = {"tests": "testcase", "failures": "failure", "errors": "error"}


def write(run: Run, path: Path) -> None:
    """A case fails on the errors that fail the gate, or with no gate on any. An unjudged one is a JUnit error."""
    root = ElementTree.Element("testsuites", name="judge")
    for document in reviewed_documents(run, gated=True):
        names = (document.file, document.document.target_lang, document.judge)
        suite = _element(root, "testsuite", name=" · ".join(names), file=document.file)
        for passage in document.passages:
            _add_case(suite, document, passage, run.gate.is_set)
    if (run.complete and run.gate.status == "incomplete") or run.missing_shards:
        suite = _element(root, "testsuite", name="input")
        case = _element(suite, "testcase", name="whole", classname="input")
        _element(case, "error", message="Part of it is left out.")
    for element in (*root, root):
        element.attrib.update({name: str(len(element.findall(f".//{tag}"))) for name, tag in _COUNTED.items()})
    ElementTree.indent(root)
    path.write_bytes(ElementTree.tostring(root, encoding="utf-8", xml_declaration=True) + b"\n")


def _add_case(suite: ElementTree.Element, document: ReviewedDocument, passage: ReviewedPassage, has_gate: bool) -> None:
    line = {} if passage.line is None else {"line": str(passage.line)}
    classname = f"{document.document.target_lang} {document.document.doc}"
    case = _element(suite, "testcase", name=passage.name, classname=classname, file=document.file, **line)
    failing = [each for each in passage.standing if each.fails or not has_gate]
    others = [each for each in passage.standing if each not in failing]
    if passage.why_unjudged:
        _element(case, "error", message=f"Not judged: {passage.why_unjudged}")
    elif failing:
        failure = _element(case, "failure", message=failing[0].message, type=failing[0].error.severity)
        failure.text = escaping.xml("\n".join(document.log_line(passage, each) for each in failing))
    if others:
        _element(case, "system-out").text = escaping.xml("\n".join(document.log_line(passage, each) for each in others))


def _element(parent: ElementTree.Element, tag: str, **attributes: str) -> ElementTree.Element:
    return ElementTree.SubElement(parent, tag, {name: escaping.xml(value) for name, value in attributes.items()})
