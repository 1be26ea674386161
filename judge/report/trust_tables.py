"""The tables of `judge meta` and `judge probe`."""

from collections.abc import Sequence
from typing import Any

from judge.report.table import Table, number, text


def meta_table(rows: Sequence[dict[str, Any]], weights: object) -> Table:
    heads = {"pairwise_accuracy": "Pairwise acc.", "soft_pairwise_accuracy": "Soft pairwise", "acc_eq": "acc_eq"}
    heads |= {"span_precision": "Span P", "span_recall": "Span R", "span_f1": "Span F1"}
    caption = (
        f"Agreement with people: {rows[0]['systems']} systems, {rows[0]['segments']:,} segments, weights {weights}."
    )
    columns = [text("Judge"), *(number(head, digits=3) for head in heads.values())]
    notes = ["The constant judge marks nothing. A figure means little unless it is above that row's."]
    return Table("meta", caption, columns, [[row["judge"], *(row[name] for name in heads)] for row in rows], notes)


def probe_table(rows: Sequence[dict[str, Any]]) -> Table:
    heads = {"recall": "Caught", "false_alarms": "False alarms", "recall_start": "Start"}
    heads |= {"recall_middle": "Middle", "recall_end": "End"}
    cells = [
        [row["judge"], row["kind"], row["planted"], row["judged"], *(row[name] and 100 * row[name] for name in heads)]
        for row in rows
    ]
    columns = [text("Judge"), text("Planted error"), number("Planted", digits=0), number("Judged", digits=0)]
    columns += [number(f"{head} %", digits=0) for head in heads.values()]
    notes = ["False alarms are marks at the same place in the untouched text. The last columns are recall by third."]
    notes += [
        f"{row['judge']} marked something in {row['untouched_windows_flagged']:.0%} of the untouched windows."
        for row in rows
        if row["kind"] == "all" and row["untouched_windows_flagged"] is not None
    ]
    return Table("probe", "Planted errors caught at the right place.", columns, cells, notes, sections=True)
