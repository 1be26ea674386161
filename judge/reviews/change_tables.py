"""The tables of `judge diff`."""

from collections import Counter

from judge import escaping
from judge.mqm import SEVERITIES
from judge.runs.changes import Change, ChangeKind, Changes
from judge.tables.table import Table, integer, text

_KINDS: dict[ChangeKind, str] = {"new": "New", "open": "Still open", "fixed": "Fixed"}
# Of each kind. More would scroll the counts off the screen.
_MOST_LISTED = 20
_MAX_SPAN_CHARACTERS = 30
_MAX_EXPLANATION_CHARACTERS = 70


def change_counts_table(changes: Changes) -> Table:
    standing = [each for each in changes.errors if not each.rejected]
    counts = Counter((each.judge, each.change, each.error.severity) for each in standing)
    rows = []
    for judge in dict.fromkeys(each.judge for each in standing):
        for kind, name in _KINDS.items():
            by_severity = [counts[judge, kind, severity] for severity in SEVERITIES]
            rows.append([judge, name, *by_severity, sum(by_severity)])
    columns = [text("Judge"), text("Errors"), *(integer(each.title()) for each in SEVERITIES), integer("All")]
    notes = [] if rows or changes.unknown else ["Neither run has an error that stands."]
    if rejected := len(changes.errors) - len(standing):
        notes.append(f"Rejected errors are not counted: {rejected:,}.")
    if changes.unknown:
        notes.append(f"Not reported again, and not fixed, on unchanged, unjudged or missing text: {changes.unknown:,}.")
    return Table("changes", f"Changes since {changes.since}.", columns, rows, notes, sections=True)


def change_list_tables(changes: Changes) -> list[Table]:
    """One for each kind of change that there is, with the most severe errors first."""
    standing = [each for each in changes.errors if not each.rejected]
    places = {(each.judge, each.document) for each in standing}
    columns = [text("Where"), text("Severity"), text("Type"), text("Span"), text("Explanation")]
    tables = []
    for kind, name in _KINDS.items():
        errors = [each for each in standing if each.change == kind]
        errors.sort(key=lambda each: -SEVERITIES.index(each.error.severity))
        rows = [_row(each, len(places) > 1, len({judge for judge, _ in places}) > 1) for each in errors[:_MOST_LISTED]]
        more = len(errors) - len(rows)
        if rows:
            notes = [f"And {more:,} more, which the page and --json have."] if more else []
            tables.append(Table(f"{kind}_errors", f"{name}.", columns, rows, notes))
    return tables


def _row(change: Change, with_document: bool, with_judge: bool) -> list[object]:
    error = change.error
    where = [change.judge if with_judge else "", change.document if with_document else "", change.where]
    was = "rejected" if change.raised_again else change.was
    severity = f"{error.severity} (was {was})" if was else error.severity
    span = escaping.shortened(error.span, _MAX_SPAN_CHARACTERS)
    explanation = escaping.shortened(error.explanation, _MAX_EXPLANATION_CHARACTERS)
    return [", ".join(filter(None, where)), severity, error.type, span, explanation]
