"""mt-metrics-eval's score files. Prose is one segment.

That tool refuses `None` in a metric's file, and fills in a missing system with 0, which here is a perfect score. So
what is unjudged gets a score below all others, and the metric's name says that it is incomplete.
"""

import logging
import re
import statistics
from collections import defaultdict
from collections.abc import Sequence
from itertools import chain
from pathlib import Path

from judge import escaping, languages
from judge.assessments import Assessment
from judge.documents import Document
from judge.exports.reviewed_passages import system_name
from judge.grouping import grouped
from judge.mqm import BEST_QUALITY
from judge.runs.quality import segment_shortfalls
from judge.runs.run import Run
from judge.runs.scoring import segment_penalties

log = logging.getLogger(__name__)

# What an unjudged segment costs beyond the worst judged one: WMT's weight for a segment that is not translated.
_UNJUDGED_SURCHARGE = 25
_WITH_A_REGION = re.compile(r".+-[A-Z]{2}")


def write(run: Run, folder: Path) -> None:
    """A file for each judge, language pair and level."""
    if run.rows_skipped:
        log.warning("mt-metrics-eval tells segments by their line, and the rows that were skipped have none.")
    for pair, assessments in grouped(run.assessments, lambda each: _language_pair(each.document)).items():
        for judge in dict.fromkeys(each.judge for each in assessments):
            _write_metric(judge, assessments, run, folder / "metric-scores" / pair)


def _language_pair(document: Document) -> str:
    """`en-pt`, or `en-pt_BR` for one of several variants: the hyphen is kept for separating the languages.

    Test sets since WMT24++ name the target's region and not the source's, and so do their folders.
    """
    tags = [document.source_lang, document.target_lang]
    is_named_so = _WITH_A_REGION.fullmatch(document.target_lang) and not languages.is_variant(document.source_lang)
    if document.exact_direction or is_named_so:
        return "-".join(tag.replace("-", "_") for tag in tags)
    return "-".join(languages.base(tag) for tag in tags)


def _write_metric(judge: str, assessments: Sequence[Assessment], run: Run, folder: Path) -> None:
    """Lines are told apart by their order alone, so each system of the pair gets one for each of its segments."""
    own = [each for each in assessments if each.judge == judge]
    found = {(system_name(each.document), each.document.doc): _segment_scores(each, run) for each in own}
    complete = {(system_name(each.document), each.document.doc) for each in own if each.complete}
    stand_in = min(map(min, found.values())) - _UNJUDGED_SURCHARGE
    sources = {each.document.doc: each.document for each in assessments}

    lines: dict[str, list[str]] = defaultdict(list)
    systems = dict.fromkeys(system_name(each.document) for each in assessments)
    for system in systems:
        # Above `seg`, a score is the mean over segments.
        by_domain: dict[str, list[float]] = defaultdict(list)
        for doc, source in sources.items():
            scores = found[system, doc] if (system, doc) in complete else [stand_in] * (len(source.segments) or 1)
            by_domain[source.domain] += scores
            lines["seg"] += [_line([system], score) for score in scores]
            lines["doc"].append(_line([system], statistics.fmean(scores)))
        lines["sys"].append(_line([system], statistics.fmean(chain(*by_domain.values()))))
        if all(by_domain):
            lines["domain"] += [_line([domain, system], statistics.fmean(each)) for domain, each in by_domain.items()]

    # There a hyphen separates the metric's name from its reference.
    metric = "judge_" + escaping.file_name(judge).replace("-", "_")
    if unjudged := len(systems) * len(sources) - len(complete):
        metric += "_incomplete"
        log.warning(
            "mt-metrics-eval takes no gaps. In %s for %s, each segment of an unjudged or missing document (%s in all) "
            "scores %g, below every judged one.",
            *(metric, folder.name, f"{unjudged:,}", stand_in),
        )
    folder.mkdir(parents=True, exist_ok=True)
    for level, own_lines in lines.items():
        (folder / f"{metric}-src.{level}.score").write_bytes("".join(own_lines).encode())


def _segment_scores(assessment: Assessment, run: Run) -> list[float]:
    """The judge's result. Higher is better there, so a penalty is negated."""
    if run.measure(assessment.judge) == "quality":
        return [BEST_QUALITY - shortfall for shortfall in segment_shortfalls(assessment)]
    return [-penalty for penalty in segment_penalties(assessment, run.scoring)]


def _line(names: Sequence[str], score: float) -> str:
    """White space separates the fields."""
    fields = [escaping.cell("_".join(name.split()), guard="_") for name in names]
    return "\t".join([*fields, f"{score:z.6f}"]) + "\n"
