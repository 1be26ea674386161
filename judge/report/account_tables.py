"""Tables of coverage, cost, estimates, review and the scorecard."""

from collections.abc import Mapping, Sequence
from datetime import date
from pathlib import Path
from typing import Any

from judge import escaping
from judge.engine.upkeep import Holding
from judge.mqm import CATEGORIES, SEVERITIES
from judge.report.labels import mode_name
from judge.report.table import Table, number, text
from judge.runs.decisions import with_decisions
from judge.runs.review import review_rows
from judge.runs.run import Run
from judge.runs.scorecard import Scorecard, gate_of

Accounts = Mapping[str, Mapping[str, Any]]


def _dollars(amount: float | None) -> str:
    return "no price" if amount is None else f"${amount:,.2f}" if amount >= 0.1 or not amount else f"${amount:.4f}"


def coverage_table(run: Run) -> Table:
    rows = []
    for judge in run.judges:
        mine = [each for each in run.assessments if each.judge == judge]
        windows, judged = sum(len(each.judgements) for each in mine), sum(each.judged for each in mine)
        failed = sum(name == judge for name, _ in run.failures())
        rows.append(
            [judge, len(mine), sum(each.complete for each in mine), windows, judged, failed, windows - judged - failed]
        )
    heads = ("Documents", "Complete", "Windows", "Judged", "Failed", "Pending")
    return Table("coverage", "Coverage.", [text("Judge"), *(number(head, digits=0) for head in heads)], rows)


def cost_table(accounts: Accounts) -> Table:
    counts = {"calls": "Calls", "from_cache": "From cache", "prompt_tokens": "Prompt tokens"}
    counts |= {"cached_tokens": "Cached tokens", "completion_tokens": "Output tokens"}
    rows = [
        [
            judge,
            *(info.get("usage", {}).get(name) for name in counts),
            *(_dollars(None if info.get("cost") is None else info.get(name)) for name in ("cost", "saved")),
        ]
        for judge, info in accounts.items()
    ]
    columns = [text("Judge"), *(number(head, digits=0) for head in counts.values()), number("Cost"), number("Saved")]
    return Table(
        "cost",
        "Usage in the last run. Saved is what prefix caching and batches took off the list price.",
        columns,
        rows,
    )


def estimate_table(accounts: Accounts) -> Table:
    estimates = [info["estimate"] for info in accounts.values()]
    rows = [
        [
            each["judge"],
            each["calls"],
            each["in_cache"],
            each["prompt_tokens"] - each["cached_tokens"],
            each["cached_tokens"],
            each["completion_tokens"],
            *(_dollars(each[name]) for name in ("plain", "with_caching", "in_batch")),
        ]
        for each in estimates
    ]
    columns = [text("Judge"), number("Calls", digits=0), number("In cache", digits=0)]
    columns += [number(head, digits=0) for head in ("Uncached tokens", "Cached tokens", "Output tokens")]
    columns += [number(head) for head in ("Plain", "With prefix caching", "In batch")]
    notes = [
        "Tokens are estimated from the text's length; output assumes a typical reply, and hidden reasoning if any."
    ]
    return Table("estimate", "Dry run: nothing was sent.", columns, rows, notes)


def error_table(run: Run) -> Table:
    """For a run with few errors: each with its segment, or in prose its line."""
    rows = []
    for assessment in run.assessments:
        document = assessment.document
        for error, window, action in with_decisions(assessment, run.decisions_on(assessment)):
            side, content, start = "line", document.translation, error.start
            if start is None:
                side, content = "source line", document.source
                start = error.source_start or assessment.judgements[window].window.source[0]
            where = error.segment or f"{side} {content.count(chr(10), 0, start) + 1}"
            if action != "reject":
                section = f"{document.doc} ({document.system}), judged by {assessment.judge}"
                rows.append([section, where, error.severity, error.type, escaping.shortened(error.explanation, 120)])
    return Table(
        "errors", "Errors.", list(map(text, ("Document", "Where", "Severity", "Type", "Explanation"))), rows, (), True
    )


def review_table(run: Run) -> Table:
    rows = review_rows(run)
    columns = [
        text("Judge"),
        *(number(name.title(), digits=2 if name == "precision" else 0) for name in list(rows[0])[1:]),
    ]
    caption = "Review. Precision is the share of decided errors that were accepted or regraded."
    return Table("review", caption, columns, [list(row.values()) for row in rows])


def scorecard_table(run: Run, cards: Sequence[Scorecard]) -> Table:
    gate = gate_of(run)
    rows: list[list[object]] = []
    for card in cards:
        mode = "" if card.mode == "default" else f" ({mode_name(card.mode)})"
        section = f"{card.system}{mode}, {card.pair}, {card.length:,} source {card.unit}, judged by {card.judge}"
        for category in CATEGORIES:
            counts = [card.counts.get((category, severity), 0) for severity in SEVERITIES]
            penalty = sum(card.penalties.get((category, severity), 0) for severity in SEVERITIES)
            if any(counts):
                points = [None, None] if card.unjudged else [penalty, card.scaled(penalty)]
                rows.append([section, category, *counts, *points, ""])
        rows.append(
            [section, "total", *map(card.count, SEVERITIES), card.penalty, card.per_thousand, gate.verdict(card, run)]
        )
    whole = all(float(count).is_integer() for card in cards for count in card.counts.values())
    columns = [text("Delivery"), text("Category"), *(number(s.title(), digits=0 if whole else 1) for s in SEVERITIES)]
    columns += [number("Penalty"), number("Per 1,000"), text("Result")]
    after = ", after review" if run.decisions else ""
    return Table("scorecard", f"Scorecard (weights {run.scoring.weights}{after}).", columns, rows, sections=True)


def cache_table(holdings: Sequence[Holding], folder: Path) -> Table:
    rows = [
        [
            each.model,
            each.replies,
            each.prompt_tokens,
            each.completion_tokens,
            _dollars(each.cost),
            date.fromtimestamp(each.newest),
        ]
        for each in holdings
    ]
    columns = [
        text("Model"),
        *(number(head, digits=0) for head in ("Replies", "Prompt tokens", "Output tokens", "Paid")),
    ]
    return Table("cache", f"The cache in {folder}.", [*columns, text("Newest")], rows, () if rows else ["It is empty."])
