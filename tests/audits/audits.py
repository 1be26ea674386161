"""Runs to audit, and a reviewer who checks their samples without the page."""

import json
from datetime import UTC, datetime, timedelta
from itertools import count
from pathlib import Path

import judge
from tests.reviews.deliveries import as_segments, pairs_with_faults, spotter
from tests.samples import write

_minutes = count()


def faulty_delivery(system="mt", length=12, faults=(1, 4, 7), shape=as_segments, doc="app"):
    return shape(pairs_with_faults(length, *faults), doc=doc, system=system)


def judged(*documents, judges=spotter, out="run"):
    return judge.evaluate(list(documents) or [faulty_delivery()], judges, window=1, out=out, report=False)


def stored_sample(folder="run"):
    return json.loads(Path(folder, "audit_sample.json").read_text())["sample"]


def checks_file(windows, marks=lambda window: [], name="review.json", **fields):
    """`windows` are rows of the stored sample. Each file is a minute newer than the last."""
    at = datetime(2026, 1, 1, tzinfo=UTC) + timedelta(minutes=next(_minutes))
    checks = [
        {"document": each["document"], "window": each["window"], "errors": marks(each), "at": at.isoformat(), **fields}
        for each in windows
    ]
    return write(name, json.dumps({"format": 1, "decisions": [], "checks": checks}))


def minor_in_each(window):
    return [{"severity": "minor", "target": [0, 2]}]


def checked(windows, marks=minor_in_each, folder="run", **fields):
    """The audit's rows after these checks."""
    return judge.audit(judge.review(folder, checks_file(windows, marks, **fields)))


def notes(frame):
    return " ".join(note for table in frame.tables for note in table.notes)
