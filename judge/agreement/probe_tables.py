"""The table of `judge probe`, from the rows that it gives as JSON."""

from collections.abc import Sequence
from typing import Any

from judge.tables.table import Table, integer, text

_PROBE_SHARE_HEADS = {
    "recall": "Caught %",
    "false_alarms": "False alarms %",
    "recall_start": "Start %",
    "recall_middle": "Middle %",
    "recall_end": "End %",
}


def probe_table(rows: Sequence[dict[str, Any]]) -> Table:
    columns = [text("Judge"), text("Planted error"), integer("Planted"), integer("Judged")]
    columns += [integer(head) for head in _PROBE_SHARE_HEADS.values()]
    cells = []
    notes = ["False alarms are marks at the same place in the untouched text. The last columns are recall by third."]
    for row in rows:
        percentages = [None if row[key] is None else 100 * row[key] for key in _PROBE_SHARE_HEADS]
        cells.append([row["judge"], row["kind"], row["planted"], row["judged"], *percentages])
        flagged = row["untouched_windows_flagged"]
        if row["kind"] == "all" and flagged is not None:
            notes.append(f"{row['judge']} marked something in {flagged:.0%} of the untouched windows.")
    return Table("probe", "Planted errors caught at the right place.", columns, cells, notes, sections=True)
