"""An audit's tables with their notes, and the same as rows for programs."""

import math
from collections.abc import Sequence
from dataclasses import replace

import pandas as pd

from judge.audits.assisted_totals import LEAST_FOR_AN_INTERVAL
from judge.audits.results import AuditResults, AuditTest
from judge.audits.sample import Stratum
from judge.display_names import DisplayNames
from judge.runs.run import Run
from judge.stats import ALL
from judge.tables.labels import direction_name, mode_name
from judge.tables.result_frame import ResultFrame, result_frame
from judge.tables.table import Table, integer, number, text

_DIGITS = 2
_P_DIGITS = 4
# A smaller sample has none of the worst 5% of the windows more than one time in five.
_FEW_WINDOWS = 30
_MOST_LISTED = 5


def audit_frame(results: AuditResults, run: Run) -> ResultFrame:
    p_values: dict[Stratum, dict[str, float]] = {each.stratum: {} for each in results.estimates}
    for test in results.tests():
        p_values[test.first][test.second.system] = p_values[test.second][test.first.system] = test.p_holm
    rows = []
    for each in results.estimates:
        of_judge = dict.fromkeys(each.of_judge(), math.nan) if results.hides_judge else each.of_judge()
        rows.append(each.row() | {"judge": results.audit.judge, **of_judge, "p_holm": p_values[each.stratum]})
    frame = result_frame(rows, audit_tables(results, run))
    frame.json_rows = [{name: None if pd.isna(value) else value for name, value in row.items()} for row in rows]
    return frame


def audit_tables(results: AuditResults, run: Run) -> list[Table]:
    """The estimates, then as far as there is something to say the tests and the judge's own figures."""
    strata, tests = [each.stratum for each in results.estimates], list(results.tests())
    tables = [(_estimate_table(results, run), strata)]
    if tests:
        tables.append((_test_table(tests, run), [test.first for test in tests]))
    if not results.hides_judge and any(each.totals for each in results.estimates):
        tables.append((_judge_table(results, run), strata))
    return [_in_sections(table, of_rows, results).with_notes(run.sample_notes) for table, of_rows in tables]


def _estimate_table(results: AuditResults, run: Run) -> Table:
    columns = [text("System"), number("Estimate", digits=_DIGITS)]
    columns += map(integer, ("Checked", "Sampled", "Windows", "More to halve"))
    fields = ["checked", "sampled", "windows", "more_windows"]
    caption = f"Audit: mean MQM of a document as the reviewer would score all of it, weights {run.scoring.weights}"
    notes = ["Brackets are 95% intervals for these texts and this reviewer, not for other texts or people."]
    if results.ratings:
        columns.append(number("All ratings", digits=_DIGITS))
        fields.append("human_score")
        caption = f"Audit simulated on {results.ratings}: mean penalty of a rated segment"
        notes = ["Brackets are 95% intervals for the mean of all the ratings, which the last column gives."]
    rows = [
        [run.names.system(each.stratum.system), each.score, *map(each.row().get, fields)] for each in results.estimates
    ]
    caption += f", helped by {run.names.judge(results.audit.judge)}, seed {results.audit.seed}. Lower is better."
    notes += _what_is_missing(results, run.names) + _how_it_was_checked(results)
    notes.append("More to halve: about how many further windows would halve the interval.")
    if unrated := {each.system for each in run.documents} - {each.stratum.system for each in results.estimates}:
        notes.append(f"There are no ratings of {', '.join(sorted(unrated))}.")
    if run.missing_shards:
        notes.append(f"Incomplete: shards {', '.join(run.missing_shards)} are missing, and are no part of this.")
    return Table("audit", caption, columns, rows, notes)


def _test_table(tests: Sequence[AuditTest], run: Run) -> Table:
    columns = [text("First"), text("Second"), number("Difference", digits=_DIGITS)]
    columns += [number("p", digits=_P_DIGITS), number("p (Holm)", digits=_P_DIGITS)]
    name = run.names.system
    rows = [[name(each.first.system), name(each.second.system), each.difference, each.p, each.p_holm] for each in tests]
    caption = "Audit: tests between systems that have the same documents. The difference is the first less the second."
    note = "They say whether the scores of these texts differ. Whether that holds for other texts is another question."
    return Table("audit_tests", caption, columns, rows, [note])


def _judge_table(results: AuditResults, run: Run) -> Table:
    columns = [text("System"), number("Judge's MQM", digits=_DIGITS), number("Bias", digits=_DIGITS)]
    columns += [integer("Precision %"), integer("Recall %")]
    rows = []
    for each in results.estimates:
        figures = each.of_judge()
        percentages = [100 * figures["precision"], 100 * figures["recall"]]
        rows.append([run.names.system(each.stratum.system), figures["judge_score"], each.bias, *percentages])
    notes = [
        "Bias is the judge's score less the estimate: above 0 the judge is stricter. Precision and recall count the "
        "errors that both mark at one place in the checked windows, whatever their severity."
    ]
    if any(item.judged is None for each in results.estimates for item in each.items):
        notes.append("With unjudged windows the judge has no score, and its bias is that on the rest.")
    if results.ratings:
        notes.append(f"The judge has the weights {run.scoring.weights}, and the ratings have their own.")
    against = "the raters, for a segment" if results.ratings else "the reviewer, for a document"
    return Table(
        "audit_judge", f"Audit: {run.names.judge(results.audit.judge)} against {against}.", columns, rows, notes
    )


def _in_sections(table: Table, strata: Sequence[Stratum], results: AuditResults) -> Table:
    names = [_setting_name(stratum, results) for stratum in strata]
    if not any(names):
        return table
    rows = [[name, *row] for name, row in zip(names, table.rows, strict=True)]
    return replace(table, columns=[text("Setting"), *table.columns], rows=rows, sections=True)


def _setting_name(stratum: Stratum, results: AuditResults) -> str:
    """Its mode and direction, as far as the audit has several."""
    strata = [each.stratum for each in results.estimates]
    mode = mode_name(stratum.mode) if len({each.mode for each in strata}) > 1 else ""
    direction = direction_name(stratum.direction) if len({each.direction for each in strata}) > 1 else ""
    return f"{mode} {direction}".strip()


def _what_is_missing(results: AuditResults, names: DisplayNames) -> list[str]:
    parts = {each.stratum: each.parts[0] for each in results.estimates if each.stratum.direction != ALL}
    notes = []
    if still_open := sum(part.sampled - part.checked for part in parts.values()):
        notes.append(f"Unfinished: {_windows(still_open)} of the sample still to check.")
    for stratum, part in parts.items():
        if part.skipped:
            name = f"{names.system(stratum.system)} {_setting_name(stratum, results)}".strip()
            places = ", ".join(map(str, part.skipped[:_MOST_LISTED])) + ", …" * (len(part.skipped) > _MOST_LISTED)
            notes.append(
                f"{name} has no estimate, as the checks pass over {_windows(len(part.skipped))} (number {places} of "
                "its sample). Leaving out windows would bias it."
            )
    partial = [part.usable for part in parts.values() if 0 < part.usable < len(part.items)]
    if partial and min(partial) < LEAST_FOR_AN_INTERVAL:
        notes.append(f"An interval needs at least {LEAST_FOR_AN_INTERVAL} checked windows.")
    elif partial and min(partial) < _FEW_WINDOWS:
        notes.append(f"Fewer than {_FEW_WINDOWS} windows can miss rare, very bad ones, so the intervals are rough.")
    return notes


def _how_it_was_checked(results: AuditResults) -> list[str]:
    audit, notes = results.audit, []
    if any(check.seed in (audit.seed, None) for check in results.lapsed):
        notes.append(
            "Checked text has changed since. If it was corrected from this audit's findings, the sample now flatters "
            "the rest: draw another with a new seed."
        )
    if seeds := sorted({check.seed for check in audit.checks if check.seed not in (audit.seed, None)}):
        notes.append(f"Samples with other seeds were checked too ({', '.join(map(str, seeds))}), and are not in this.")
    if sighted := sum(not check.blind for check in results.counted):
        notes.append(
            f"The reviewer saw the judge's marks in {sighted:,} of {_windows(len(results.counted))}. That can sway "
            "her towards the judge, which no interval allows for; a blind audit hides them."
        )
    elif results.counted:
        notes.append("The reviewer did not see the judge's marks.")
    reviewers = {check.reviewer for check in results.counted}
    if len(reviewers) > 1:
        names = ", ".join(sorted(name or "unnamed" for name in reviewers))
        notes.append(f"Several people checked windows ({names}), so a stricter one weighs on the systems that she had.")
    return notes


def _windows(count: int) -> str:
    return "1 window" if count == 1 else f"{count:,} windows"
