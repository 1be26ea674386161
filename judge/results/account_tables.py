"""Tables that account for a run: its scorecards, review, coverage and cost."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from judge.accounts import Account, dollars
from judge.display_names import NO_NAMES, DisplayNames
from judge.mqm import SEVERITIES, Typology
from judge.runs.decisions import reviewed_errors
from judge.runs.gate import WORST_FIRST
from judge.runs.run import Run
from judge.runs.scorecard import Scorecard
from judge.tables.labels import mode_name
from judge.tables.table import Table, TableColumn, integer, number, text


def coverage_table(run: Run) -> Table:
    failures = Counter(judge for judge, _ in run.failures())
    rows = []
    for judge in run.judges:
        assessments = [each for each in run.assessments if each.judge == judge]
        judged, unjudged = sum(each.judged for each in assessments), sum(each.unjudged for each in assessments)
        documents = [len(assessments), sum(each.complete for each in assessments)]
        windows = [judged + unjudged, judged, failures[judge], unjudged - failures[judge]]
        rows.append([run.names.judge(judge), *documents, *windows])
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
    notes = [f"{judge}: {account.unconfirmed_note}." for judge, account in accounts.items() if account.unconfirmed]
    return Table("cost", caption, columns, rows, notes)


def review_table(run: Run) -> Table:
    """Each judge's errors, by what the reviewer did with them."""
    actions: dict[str, Counter[str | None]] = {judge: Counter() for judge in run.judges}
    for assessment in run.assessments:
        errors = reviewed_errors(assessment, run.decisions_on(assessment))
        actions[assessment.judge].update(each.action for each in errors)
    heads = {"accept": "Accepted", "regrade": "Regraded", "reject": "Rejected", "add": "Added", None: "Undecided"}
    rows = []
    for judge, count in actions.items():
        upheld = count["accept"] + count["regrade"]
        decided = upheld + count["reject"]
        precision = upheld / decided if decided else None
        rows.append([run.names.judge(judge), *(count[action] for action in heads), precision])
    columns = [text("Judge"), *map(integer, heads.values()), number("Precision", digits=2)]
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

    columns = [text("Delivery"), text("Category"), *_card_columns(run.scorecards)]
    return _card_table(run, "scorecard", "Scorecard", columns, rows)


def _card_columns(cards: Iterable[Scorecard]) -> list[TableColumn]:
    # With repeats an error counts by the share of samples that found it.
    are_whole = all(float(count).is_integer() for card in cards for count in card.counts.values())
    counts = [number(severity.title(), digits=0 if are_whole else 1) for severity in SEVERITIES]
    return [*counts, number("Penalty"), number("Per 1,000"), text("Result")]


def _card_table(run: Run, name: str, title: str, columns: list[TableColumn], rows: list[list[object]]) -> Table:
    after_review = ", after review" if run.decisions else ""
    caption = f"{title} (weights {run.scoring.weights}{after_review})."
    notes = [note for note in (*run.sample_notes, run.waiver_note) if note]
    return Table(name, caption, columns, rows, notes, sections=True)


def _delivery_name(card: Scorecard, names: DisplayNames) -> str:
    system = names.system(card.system) + ("" if card.mode == "default" else f" ({mode_name(card.mode)})")
    return f"{system}, {card.pair}, {card.length:,} source {card.unit}, judged by {names.judge(card.judge)}"


@dataclass(frozen=True, slots=True)
class CategoryTotal:
    """`counts` has one for each severity. A card with unjudged windows has no penalties."""

    category: str
    counts: list[float]
    penalty: float | None
    per_thousand: float | None


def category_totals(card: Scorecard, typology: Typology) -> list[CategoryTotal]:
    totals = []
    for category in typology.categories:
        counts = [card.counts.get((category, severity), 0) for severity in SEVERITIES]
        penalty = sum(card.penalties.get((category, severity), 0) for severity in SEVERITIES)
        points = (None, None) if card.unjudged else (penalty, card.scaled(penalty))
        totals.append(CategoryTotal(category, counts, *points))
    return totals


def locale_table(run: Run) -> Table | None:
    """None unless the run is one product in several languages. The worst locale is first."""
    results = [each for each in run.gate.cards if each.card.judge in run.gated_judges]
    pairs = {each.card.pair for each in results}
    has_one_source = len({pair.partition(" → ")[0] for pair in pairs}) == 1
    # A folder for each locale makes a system of each, but no locale has two.
    has_rivals = len({(each.card.judge, each.card.pair) for each in results}) < len(results)
    is_test_set = any(document.domain or document.reference for document in run.documents)
    if len(pairs) < 2 or not has_one_source or has_rivals or is_test_set:
        return None
    results.sort(key=lambda each: (WORST_FIRST.index(each.status), -(each.card.per_thousand or 0), each.card.pair))
    rows: list[list[object]] = []
    for judge in run.gated_judges:
        for result in (each for each in results if each.card.judge == judge):
            card = result.card
            locale = card.pair.partition(" → ")[2]
            figures = [card.length, *map(card.count, SEVERITIES), card.penalty, card.per_thousand]
            rows.append([run.names.judge(judge), locale, *figures, str(result)])
    units = " or ".join(sorted({each.card.unit for each in results}))
    columns = [text("Judge"), text("Locale"), integer(f"Source {units}"), *_card_columns(each.card for each in results)]
    return _card_table(run, "locales", "Scorecard by locale", columns, rows)
