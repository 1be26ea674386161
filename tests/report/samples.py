"""Small runs whose verdicts are given, and so need no judge."""

import json

import judge
from judge.assessments import Assessment, Judgement
from judge.documents import Link, separate_variants
from judge.mqm import MQM_TYPOLOGY, SEVERITIES, Judged, Typology
from judge.runs.decisions import unreviewed_errors
from judge.runs.records import JudgeRecord
from judge.signature import Signature
from tests.samples import prose, report, write

GAME_TYPOLOGY = Typology({"lore & legend": ("voice", "name of a place"), "accuracy": ("mistranslation",)})


def assessment_of(name, document, verdict, terms=()):
    """The document is one window."""
    window = judge.Window(0, target=(0, len(document.translation)), source=(0, len(document.source)), terms=terms)
    sentences = () if document.segments else (Link(window.source, window.target),)
    return Assessment(name, document, (Judgement(window, verdict),), sentences)


def run_from(assessments, typology=MQM_TYPOLOGY):
    names = [each.judge for each in assessments]
    records = {name: JudgeRecord(Signature(judge=f"python:{name}"), typology=typology) for name in names}
    return judge.Run(assessments=tuple(assessments), judge_records=records)


def run_of(documents, errors, typology=MQM_TYPOLOGY, judges=("mine",)):
    """Each judge finds, in each document, the list of errors that stands at the document's place."""
    assessments = []
    for name in judges:
        for document, found in zip(documents, errors, strict=True):
            assessments.append(assessment_of(name, document, Judged(tuple(found))))
    return run_from(assessments, typology)


def first_word(severity="major", category="accuracy", type="mistranslation", **more):
    """An error on the first three characters."""
    return judge.MqmError(
        span="Uma", start=0, end=3, severity=severity, category=category, type=type, explanation="Wrong.", **more
    )


def run_of_variants():
    """The same manual in two variants: pt-BR has a major error and pt-PT a minor one."""
    documents = [prose("A screen.", "Uma tela.", target_lang=tag, doc="manual") for tag in ("pt-BR", "pt-PT")]
    return run_of(separate_variants(documents), [[first_word("major")], [first_word("minor")]])


def run_with_own_categories():
    """One category is in the typology, and one only in an error."""
    errors = [first_word("major", "lore & legend", "voice"), first_word("minor", "legal/tax", "clause")]
    return run_of([prose("A screen.", "Uma tela.", target_lang="pt")], [errors], GAME_TYPOLOGY)


def run_with_a_waived_error():
    errors = [first_word("critical"), first_word("critical", waived=True)]
    return run_of([prose("A screen.", "Uma tela.", target_lang="pt")], [errors])


def review_of(run, *decisions):
    """A review file of the run's only document. Each decision is an action, a new severity, or None for none."""
    (assessment,) = run.assessments
    rows = []
    for found, decision in zip(unreviewed_errors(assessment), decisions, strict=True):
        about = {"judge": assessment.judge, "document": assessment.document.id, "error": found.id}
        if decision in SEVERITIES:
            rows.append(about | {"action": "regrade", "severity": decision})
        elif decision:
            rows.append(about | {"action": decision})
    return write("review.json", json.dumps({"format": 1, "decisions": rows}))


def run_past_the_ceiling():
    """Six windows with a critical error each: three are charged, and three are waived."""

    def critical(document, window):
        return [judge.MqmError(span="Pumpe", severity="critical", waived=window.index >= 3)]

    return judge.evaluate([report(6)], critical, window=1)
