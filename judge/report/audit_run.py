"""`judge audit`."""

import logging
import math
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from weakref import WeakKeyDictionary

from pydantic import ValidationError

from judge.agreement.rating_matches import are_one_pair
from judge.audits.results import AuditResults, RatedWindows, audit_results
from judge.audits.sample import audited_judge, with_sample
from judge.audits.tables import audit_rows, audit_tables
from judge.languages import LanguagePair
from judge.problems import InputError, validation_cause
from judge.readers.ratings.any_ratings import read_human
from judge.report.folder import held_run, write_report_files
from judge.runs.audit_records import Audit
from judge.runs.folder import put_run
from judge.runs.joining import RunOrFolder, check_is_one, named_run
from judge.runs.run import Run
from judge.settings import PathName
from judge.tables.result_frame import ResultFrame, result_frame

log = logging.getLogger(__name__)

_DEFAULTS = {"windows": 100, "seed": 1}

# A study rehearses one run hundreds of times, and reading the ratings takes far longer than the rest.
_last_rated: WeakKeyDictionary[Run, tuple[object, RatedWindows]] = WeakKeyDictionary()


def audit(
    run: RunOrFolder,
    windows: int | None = None,
    seed: int | None = None,
    human: PathName | None = None,
    *,
    blind: bool | None = None,
    judge: str | None = None,
) -> ResultFrame:
    """Each system's score as a person would score all of it, from a random sample of `windows` for each.

    Given a run's folder, the sample is stored there and its page leads a reviewer through it. The rows' `estimate`,
    `low` and `high` are the mean penalty of a document, and NaN until `review` has stored her checks. `blind` hides
    the marks of `judge` from her. What is not given stays as the run's audit has it, or else is 100 windows and seed 1.

    With `human`, those ratings stand in for her and nothing is stored. The figures are then for a rated segment.
    """
    check_is_one(run)
    given = {"windows": windows, "seed": seed, "blind": blind, "judge": judge}
    if human is not None:
        opened = named_run(run).run
        plan = _planned(opened, None, given)
        return _frame(_rated_windows(opened, plan.judge, Path(human)).rehearsed(plan), opened)
    if isinstance(run, Run):
        if run.audit is None:
            log.warning("A reviewer needs the page. Save the run, and give judge.audit its folder.")
        return _frame(audit_results(run, _planned(run, run.audit, given)), run)
    with held_run(Path(run)) as stored:
        plan = with_sample(stored.assessments, _planned(stored, stored.audit, given))
        audited = put_run(replace(stored, audit=plan), Path(run), stored, write_report_files)
    results = audit_results(audited, plan)
    _say_what_is_next(results, Path(run))
    return _frame(results, audited)


def _planned(run: Run, stored: Audit | None, given: Mapping[str, object]) -> Audit:
    if given["judge"] is not None and given["judge"] not in run.judges:
        raise InputError(f"--judge {given['judge']}: the run's judges are {', '.join(run.judges)}.")
    before = dict(stored) if stored else _DEFAULTS
    judge = audited_judge(run.assessments, stored.judge if stored else None)
    changed = {name: value for name, value in given.items() if value is not None}
    try:
        return Audit.model_validate({**before, "judge": judge, **changed})
    except ValidationError as error:
        cause = validation_cause(error)
        raise InputError(f"--{cause.field} {cause.value}: {cause.reason}.") from None


def _rated_windows(run: Run, judge: str, path: Path) -> RatedWindows:
    # A file of an mt-metrics-eval folder is read with the texts beside it, which do not change without it.
    files = sorted(each for each in (path, *path.rglob("*")) if each.is_file())
    version = judge, [(each.resolve(), each.stat().st_mtime_ns, each.stat().st_size) for each in files]
    if run not in _last_rated or _last_rated[run][0] != version:
        pairs = {LanguagePair(document.source_lang, document.target_lang) for document in run.documents}
        ratings = read_human(path, wanted=lambda pair: any(are_one_pair(pair, own) for own in pairs))
        if ratings.note:
            log.warning("%s", ratings.note)
        _last_rated[run] = version, RatedWindows.of(run, judge, ratings)
    return _last_rated[run][1]


def _say_what_is_next(results: AuditResults, folder: Path) -> None:
    if all(part.checked == part.sampled for each in results.estimates for part in each.parts):
        return
    log.warning(
        "Open %s, choose Audit and check each window. Then: judge review %s review.json", folder / "report.html", folder
    )
    if results.audit.blind:
        log.warning("The page shows nothing but the audit until all of it is stored, or until --no-blind.")
    else:
        log.warning("The reviewer sees the marks of %s, which can sway her. --blind hides them.", results.audit.judge)


def _frame(results: AuditResults, run: Run) -> ResultFrame:
    rows = audit_rows(results)
    frame = result_frame(rows, audit_tables(results, run))
    frame.json_rows = [{name: None if _is_nan(value) else value for name, value in row.items()} for row in rows]
    return frame


def _is_nan(value: object) -> bool:
    return isinstance(value, float) and math.isnan(value)
