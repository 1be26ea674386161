"""Put a run into its folder without losing what the folder already holds."""

import logging
from dataclasses import replace
from pathlib import Path

from judge.mqm import Judged
from judge.problems import InputError
from judge.report.folder import clear_report, write_report
from judge.runs.decisions import stored_decisions
from judge.runs.records import Assessment
from judge.runs.run import Run

log = logging.getLogger(__name__)


def save(run: Run, folder: Path, dry_run: bool, report: bool) -> Run:
    """Returns the run as it was saved: with the folder's review, and any verdicts that only the folder had."""
    earlier = _earlier(folder) if run.unjudged else None
    if earlier and dry_run and any(assessment.judged for assessment in earlier.assessments):
        log.warning("%s holds judged windows, so the dry run leaves it as it is.", folder)
        return run
    if earlier:
        run = _completed(run, earlier)
    run = replace(run, decisions=stored_decisions(folder))
    if report and not dry_run:
        write_report(run, folder)
    else:
        clear_report(folder)
        run.save(folder)
    return run


def _earlier(folder: Path) -> Run | None:
    try:
        return Run.open(folder)
    except InputError:
        return None


def _completed(run: Run, earlier: Run) -> Run:
    """Keep the earlier verdict on a window that is unjudged now, if the method and the text are the same."""
    same = {
        name
        for name, info in earlier.judges.items()
        if name in run.judges and run.judges[name].signature == info.signature
    }
    known = {(each.judge, each.document.id): each for each in earlier.assessments if each.judge in same}

    def complete(new: Assessment) -> Assessment:
        old = known.get((new.judge, new.document.id))
        if not old or _layout(old) != _layout(new):
            return new
        pairs = zip(new.judgements, old.judgements, strict=True)
        kept = (b if isinstance(b.verdict, Judged) and not isinstance(a.verdict, Judged) else a for a, b in pairs)
        return replace(new, judgements=tuple(kept))

    return replace(run, assessments=tuple(map(complete, run.assessments)))


def _layout(assessment: Assessment) -> object:
    windows = [(each.window.source, each.window.target) for each in assessment.judgements]
    return assessment.document.source, assessment.document.translation, windows
