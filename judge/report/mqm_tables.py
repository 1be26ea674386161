"""The tables of a run: the summary, the paper's tables 4 and 8, and the paired tests."""

from collections.abc import Callable, Hashable, Sequence
from functools import cached_property
from typing import Any
from weakref import WeakKeyDictionary

import pandas as pd

from judge.mqm import SEVERITIES
from judge.report.labels import direction_name, directions_shown, mode_name, modes_in_order
from judge.report.table import Column, Interval, Table, number, text
from judge.runs.run import Run
from judge.stats import ALL, systems
from judge.stats.resampling import MIN_DOCUMENTS

Row = dict[Hashable, Any]
Measure = tuple[Column, Callable[[Row], object], str]
"""A column, its value from a row of the summary, and the direction of that row."""


class Results:
    """A run's statistics, computed once for all that shows them."""

    def __init__(self, run: Run) -> None:
        self.scores, self.seed = run.scores, int(run.settings.get("seed", 0))
        self.weights, self.missing_shards = run.scoring.weights, run.missing_shards
        self.judges = list(run.judges)
        self.modes = modes_in_order(self.scores["mode"])
        self.directions = directions_shown(self.scores["direction"])
        self.summary = systems.summary(self.scores, self.seed)
        self._rows = {
            (row["judge"], row["mode"], row["system"], row["direction"]): row for row in self.summary.to_dict("records")
        }

    @property
    def digits(self) -> int:
        """Single sentences score far lower than documents."""
        return 2 if self.summary["mqm"].median() < 2 and self.summary["documents"].max() > 10 else 1

    def row(self, judge: str, mode: str, system: str, direction: str = ALL) -> Row | None:
        return self._rows.get((judge, mode, system, direction))

    @cached_property
    def systems(self) -> list[str]:
        """Best first, by the last judge in the first mode, as the paper sorts them."""

        def place(system: str) -> tuple[float, str]:
            row = self.row(self.judges[-1], self.modes[0], system)
            return (row["mqm"] if row else float("inf"), system)

        return sorted(set(self.scores["system"]), key=place)

    @cached_property
    def entries(self) -> list[tuple[str, str]]:
        """The modes and systems that the run has, in the order of the tables."""
        entered = set(zip(self.scores["mode"], self.scores["system"], strict=True))
        return [(mode, system) for mode in self.modes for system in self.systems if (mode, system) in entered]

    @cached_property
    def coverage_notes(self) -> list[str]:
        notes = [
            f"{judge}: {count:,} of {total:,} documents are left out, as they are not complete for every system."
            for judge, (count, total) in systems.left_out(self.scores).items()
            if count
        ]
        if self.missing_shards:
            notes.append(f"Incomplete: shards {', '.join(self.missing_shards)} are missing.")
        directions = self.scores.groupby(["judge", "mode", "system"])["direction"].nunique()
        skipped = directions.groupby(["judge", "mode"]).nunique().max() > 1
        return [
            *(notes or ["No document is left out."]),
            *["A system that lacks a direction has no average."] * int(skipped),
        ]

    @property
    def uncertainty_note(self) -> str:
        if self.summary.empty or self.summary["documents"].max() < MIN_DOCUMENTS:
            return f"Intervals need at least {MIN_DOCUMENTS} documents."
        return "Brackets are 95% bootstrap intervals over documents. Systems that cannot be told apart share a rank."


_RESULTS: WeakKeyDictionary[Run, Results] = WeakKeyDictionary()


def results_of(run: Run) -> Results:
    if run not in _RESULTS:
        _RESULTS[run] = Results(run)
    return _RESULTS[run]


def _interval(row: Row) -> Interval:
    return Interval(row["mqm"], row["low"], row["high"])


def _field(name: str) -> Callable[[Row], object]:
    return lambda row: row[name]


def summary_table(results: Results) -> Table:
    fields = {"documents": "Docs", "minor": "Minor", "major": "Major", "critical": "Critical"}
    differs = results.summary["mqm_verified"] != results.summary["mqm"]
    for name, head, shown in (
        ("mqm_gaps", "Gaps", results.summary["mqm_gaps"].any()),
        ("mqm_verified", "Verified", differs.any()),
        ("mqm_sd", "Spread", results.summary["mqm_sd"].notna().any()),
        ("mqm_reviewed", "Reviewed", results.summary["mqm_reviewed"].notna().any()),
    ):
        if shown:
            fields[name] = head
    rows = []
    for judge in results.judges:
        for mode in results.modes:
            section = judge if len(results.modes) == 1 else f"{judge}, {mode_name(mode)}"
            found = [(system, results.row(judge, mode, system)) for each, system in results.entries if each == mode]
            for system, row in sorted(found, key=lambda pair: pair[1]["mqm"] if pair[1] else float("inf")):
                values = (
                    [row["rank"], _interval(row), *(row[name] for name in fields)]
                    if row
                    else [None] * (2 + len(fields))
                )
                rows.append([section, system, *values])
    columns = [text("Judge"), text("System"), number("Rank", digits=0), number("MQM", digits=results.digits)]
    columns += [number(head, digits=0 if name == "documents" else results.digits) for name, head in fields.items()]
    caption = f"MQM for each document, lower is better (weights {results.weights})."
    return Table("summary", caption, columns, rows, [results.uncertainty_note, *results.coverage_notes], sections=True)


def _by_mode_and_system(
    results: Results, name: str, caption: str, measures: Sequence[Measure], notes: Sequence[str]
) -> Table:
    """Judges stand side by side while that fits a page, and below each other after that."""
    beside = len(results.judges) * len(measures) <= 18
    blocks = [results.judges] if beside else [[judge] for judge in results.judges]
    columns = [text("Mode" if beside else "Judge, mode"), text("System")]
    columns += [Column((judge if beside else "", *c.heads), c.digits) for judge in blocks[0] for c, _, _ in measures]
    rows: list[list[object]] = []
    for judges in blocks:
        for mode, system in results.entries:
            found = [
                (results.row(judge, mode, system, direction), value)
                for judge in judges
                for _, value, direction in measures
            ]
            section = mode_name(mode) if beside else f"{judges[0]}, {mode_name(mode)}"
            rows.append([section, system, *(row and value(row) for row, value in found)])
    if beside and len(results.modes) == 1:
        return Table(name, caption, columns[1:], [row[1:] for row in rows], notes)
    return Table(name, caption, columns, rows, notes, sections=True)


def weighted_table(results: Results) -> Table:
    """The paper's table 4."""
    first, *others = results.directions
    measures: list[Measure] = [(number(direction_name(first), digits=results.digits), _interval, first)]
    measures += [
        (number(direction_name(direction), digits=results.digits), _field("mqm"), direction) for direction in others
    ]
    if len(results.systems) > 1:
        measures.append((number("Rank", digits=0), _field("rank"), first))
    caption = f"Weighted MQM score, the mean over documents (lower is better; weights {results.weights})."
    return _by_mode_and_system(
        results, "mqm_scores", caption, measures, [results.uncertainty_note, *results.coverage_notes]
    )


def severity_table(results: Results) -> Table:
    """The paper's table 8."""
    measures: list[Measure] = [
        (number(severity.title(), direction_name(direction), digits=results.digits), _field(severity), direction)
        for severity in SEVERITIES
        for direction in results.directions
    ]
    caption = "Mean number of errors in a document, by severity (lower is better)."
    return _by_mode_and_system(results, "severity_counts", caption, measures, results.coverage_notes)


def paired_tables(results: Results) -> list[Table]:
    tables = []
    for between, within in (("system", "Mode"), ("mode", "System")):
        tests: pd.DataFrame = systems.paired_tests(results.scores, between, results.seed)
        columns = [text("Judge"), text(within), text("First"), text("Second"), number("Docs", digits=0)]
        columns += [number("Difference", digits=results.digits), number("p", digits=4), number("p (Holm)", digits=4)]
        caption = f"Paired sign-flip tests between {between}s. A negative difference in MQM favours the first."
        if len(tests):
            tables.append(
                Table(f"{between}_tests", caption, columns, tests.to_numpy().tolist(), results.coverage_notes, True)
            )
    return tables
