"""Tables that account for a run: its coverage, cost, errors, review and scorecard, and the cache."""

from collections import Counter
from collections.abc import Mapping

from judge import escaping
from judge.accounts import Account
from judge.display_names import NO_NAMES, DisplayNames
from judge.mqm import SEVERITIES
from judge.results.category_totals import category_totals
from judge.results.naming import distinct_doc_names
from judge.reviews.taking import review_counts
from judge.runs.decisions import reviewed_errors
from judge.runs.place_names import PlaceNames
from judge.runs.run import Run
from judge.runs.scorecard import Scorecard
from judge.runs.waivers import waiver_note
from judge.tables.costs import dollars
from judge.tables.labels import mode_name
from judge.tables.table import Table, integer, number, text

# About one line of a wide terminal.
_MAX_EXPLANATION_CHARACTERS = 120


def unconfirmed_note(account: Account) -> str:
    return f"{dollars(account.unconfirmed)} of the cost is unconfirmed: the worst case of calls with no answer or usage"


def coverage_table(run: Run) -> Table:
    failures = Counter(judge for judge, _ in run.failures())
    rows = []
    for judge in run.judges:
        assessments = [each for each in run.assessments if each.judge == judge]
        complete = [each for each in assessments if each.complete]
        windows = sum(len(each.judgements) for each in assessments)
        judged = sum(each.judged for each in assessments)
        pending = windows - judged - failures[judge]
        rows.append(
            [run.names.judge(judge), len(assessments), len(complete), windows, judged, failures[judge], pending]
        )
    counts = ("Documents", "Complete", "Windows", "Judged", "Failed", "Pending")
    return Table("coverage", "Coverage.", [text("Judge"), *map(integer, counts)], rows, run.sample_notes)


def cost_table(accounts: Mapping[str, Account], names: DisplayNames = NO_NAMES) -> Table:
    accounts = {names.judge(judge): account for judge, account in accounts.items()}
    rows = []
    for judge, account in accounts.items():
        tokens = [account.usage.prompt, account.usage.cached, account.usage.completion]
        saved = None if account.cost is None else account.saved
        rows.append([judge, account.calls, account.from_cache, *tokens, dollars(account.cost), dollars(saved)])
    counts = ("Calls", "From cache", "Prompt tokens", "Cached tokens", "Output tokens")
    columns = [text("Judge"), *map(integer, counts), number("Cost"), number("Saved")]
    caption = "Usage in the last run. Saved is what prefix caching, flex and batches took off the list price."
    notes = [f"{judge}: {unconfirmed_note(account)}." for judge, account in accounts.items() if account.unconfirmed]
    return Table("cost", caption, columns, rows, notes)


def error_table(run: Run) -> Table:
    """For a run with few errors: all that were not rejected."""
    doc_names = distinct_doc_names(run.documents)
    rows = []
    for assessment in run.assessments:
        document = assessment.document
        system, judge = run.names.system(document.system), run.names.judge(assessment.judge)
        section = f"{doc_names[document.id]} ({system}), judged by {judge}"
        places = PlaceNames(document)
        for reviewed in reviewed_errors(assessment, run.decisions_on(assessment)):
            if reviewed.action == "reject":
                continue
            error = reviewed.error
            severity = f"{error.severity} (waived)" if error.waived else error.severity
            explanation = escaping.shortened(error.explanation, _MAX_EXPLANATION_CHARACTERS)
            where = places.of(error, assessment.judgements[reviewed.window].window.source)
            rows.append([section, where, severity, error.type, explanation])
    columns = [text("Document"), text("Where"), text("Severity"), text("Type"), text("Explanation")]
    return Table("errors", "Errors.", columns, rows, run.sample_notes, sections=True)


def review_table(run: Run) -> Table:
    rows = [
        [
            run.names.judge(each.judge),
            each.accepted,
            each.regraded,
            each.rejected,
            each.added,
            each.undecided,
            each.precision,
        ]
        for each in review_counts(run)
    ]
    counts = ("Accepted", "Regraded", "Rejected", "Added", "Undecided")
    columns = [text("Judge"), *map(integer, counts), number("Precision", digits=2)]
    caption = "Review. Precision is the share of decided errors that were accepted or regraded."
    return Table("review", caption, columns, rows, run.sample_notes)


def scorecard_table(run: Run) -> Table:
    """For each delivery: the categories that have errors, then the total with the gate's result."""
    rows: list[list[object]] = []
    for result in run.gate.cards:
        card = result.card
        delivery = _delivery_name(card, run.names)
        for total in category_totals(card, run.typology):
            if any(total.counts):
                rows.append([delivery, total.category, *total.counts, total.penalty, total.per_thousand, ""])
        counts = [card.count(severity) for severity in SEVERITIES]
        rows.append([delivery, "total", *counts, card.penalty, card.per_thousand, str(result)])

    # With repeats an error counts by the share of samples that found it.
    all_counts = [count for card in run.scorecards for count in card.counts.values()]
    count_digits = 0 if all(float(count).is_integer() for count in all_counts) else 1
    columns = [
        text("Delivery"),
        text("Category"),
        *(number(severity.title(), digits=count_digits) for severity in SEVERITIES),
        number("Penalty"),
        number("Per 1,000"),
        text("Result"),
    ]
    after_review = ", after review" if run.decisions else ""
    caption = f"Scorecard (weights {run.scoring.weights}{after_review})."
    note = waiver_note(run)
    notes = [*run.sample_notes, *([note] if note else [])]
    return Table("scorecard", caption, columns, rows, notes, sections=True)


def _delivery_name(card: Scorecard, names: DisplayNames) -> str:
    system = names.system(card.system) + ("" if card.mode == "default" else f" ({mode_name(card.mode)})")
    return f"{system}, {card.pair}, {card.length:,} source {card.unit}, judged by {names.judge(card.judge)}"
