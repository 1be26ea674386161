"""mt-metrics-eval's score files. Prose is one segment."""

import statistics
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from judge import escaping, languages
from judge.assessments import Assessment
from judge.documents import Document
from judge.runs.export.naming import system_name
from judge.runs.run import Run
from judge.runs.scoring import Scoring, segment_penalties
from judge.runs.writing import write_file


@dataclass(frozen=True, slots=True)
class _SystemPenalties:
    """A document's and the system's are means over their segments. None where anything is unjudged or missing."""

    segments: list[float | None]
    documents: list[float | None]
    overall: float | None


def write_scores(run: Run, folder: Path) -> list[Path]:
    """Three files for each judge and language pair."""
    groups: dict[tuple[str, str], list[Assessment]] = defaultdict(list)
    for assessment in run.assessments:
        groups[assessment.judge, _language_pair(assessment.document)].append(assessment)
    written = []
    for (judge, pair), assessments in groups.items():
        # There a hyphen separates the metric's name from its reference.
        metric = "judge_" + escaping.file_name(judge).replace("-", "_")
        for level, content in _score_files(assessments, run.scoring).items():
            written.append(write_file(folder / "metric-scores" / pair / f"{metric}-src.{level}.score", content))
    return written


def _language_pair(document: Document) -> str:
    """`en-pt`, or for one of several variants `en-pt_BR`: the hyphen is kept for separating the languages."""
    tags = [document.source_lang, document.target_lang]
    if document.exact_direction:
        return "-".join(tag.replace("-", "_") for tag in tags)
    return "-".join(languages.base(tag) for tag in tags)


def _score_files(assessments: Sequence[Assessment], scoring: Scoring) -> dict[str, str]:
    """The text of each level's file. Lines are told apart by their order alone, so all systems get equally many."""
    by_system: dict[str, dict[str, Assessment]] = defaultdict(dict)
    for assessment in assessments:
        by_system[system_name(assessment.document)][assessment.document.doc] = assessment
    segment_counts = {}
    for by_doc in by_system.values():
        for doc, assessment in by_doc.items():
            segment_counts[doc] = len(assessment.document.segments) or 1

    lines: dict[str, list[str]] = {"seg": [], "doc": [], "sys": []}
    for system, by_doc in by_system.items():
        penalties = _system_penalties(by_doc, segment_counts, scoring)
        # White space separates a line's fields.
        name = escaping.cell("_".join(system.split()), guard="_")
        lines["seg"] += [_line(name, penalty) for penalty in penalties.segments]
        lines["doc"] += [_line(name, penalty) for penalty in penalties.documents]
        lines["sys"].append(_line(name, penalties.overall))
    return {level: "".join(of_level) for level, of_level in lines.items()}


def _system_penalties(
    by_doc: Mapping[str, Assessment], segment_counts: Mapping[str, int], scoring: Scoring
) -> _SystemPenalties:
    segments: list[float | None] = []
    documents: list[float | None] = []
    for doc, segment_count in segment_counts.items():
        if doc in by_doc and by_doc[doc].complete:
            penalties = segment_penalties(by_doc[doc], scoring)
            segments += penalties
            documents.append(statistics.fmean(penalties))
        else:
            segments += [None] * segment_count
            documents.append(None)
    known = [penalty for penalty in segments if penalty is not None]
    overall = statistics.fmean(known) if len(known) == len(segments) else None
    return _SystemPenalties(segments, documents, overall)


def _line(system: str, penalty: float | None) -> str:
    """Higher is better there, so the score is the negated penalty."""
    score = "None" if penalty is None else f"{-penalty:z.6f}"
    return f"{system}\t{score}\n"
