"""What a run has that the run which replaces it does not."""

from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING

from judge.assessments import Assessment
from judge.mqm import Judged
from judge.runs.decisions import Review
from judge.runs.records import CONSENSUS
from judge.signature import Signature

if TYPE_CHECKING:
    from judge.runs.run import Run


def lost_verdicts(earlier: "Run", run: "Run") -> int:
    """Those of any judge but the rules and the consensus, which cost nothing. A user's own judge may cost money."""
    on_document: dict[str, list[Assessment]] = {}
    for assessment in run.assessments:
        on_document.setdefault(assessment.document.id, []).append(assessment)
    has_more_documents = bool(on_document.keys() - {document.id for document in earlier.documents})
    same_methods = {
        (old_name, name)
        for old_name, old_record in earlier.judge_records.items()
        for name, record in run.judge_records.items()
        if _same_method(old_record.signature, record.signature, has_more_documents)
    }
    lost = 0
    for old in earlier.assessments:
        if earlier.judge_records[old.judge].signature.judge in ("rules", CONSENSUS):
            continue
        successors = [new for new in on_document.get(old.document.id, ()) if (old.judge, new.judge) in same_methods]
        held = {verdict for new in successors if _text(new) == _text(old) for verdict in _verdicts(new)}
        lost += sum(verdict not in held for verdict in _verdicts(old))
    return lost


def _same_method(old: Signature, new: Signature, has_more_documents: bool) -> bool:
    """An upgrade changes no reply, and more documents come with more glossaries."""
    glossary = old.glossary if has_more_documents else new.glossary
    return old.is_same_method(replace(new, version=old.version, glossary=glossary))


def _text(assessment: Assessment) -> tuple[str, str]:
    return assessment.document.source, assessment.document.translation


def _verdicts(assessment: Assessment) -> Iterator[object]:
    """What was paid for is the reply, however a release places its errors."""
    for judgement in assessment.judgements:
        if isinstance(judgement.verdict, Judged):
            samples = judgement.verdict.samples or (judgement.verdict,)
            replies = tuple(sample.reply or (sample.errors, sample.quality_score) for sample in samples)
            yield tuple(judgement.window.source), tuple(judgement.window.target), replies


def lost_decisions(earlier: Review, review: Review) -> int:
    """One that has lapsed or was superseded is still on record."""
    return len({*earlier.decisions, *earlier.lapsed} - {*review.decisions, *review.lapsed, *review.superseded})
