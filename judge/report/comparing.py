"""The tables and the plot of `judge compare`."""

import math
from dataclasses import replace
from pathlib import Path

from matplotlib.figure import Figure

from judge import escaping
from judge.report import figures
from judge.report.labels import mode_name
from judge.report.mqm_tables import results_of
from judge.report.table import Interval, Table, number, text
from judge.runs.writing import csv_text, write_file
from judge.stats.comparison import CONSENSUS, LEVELS, Comparison

_MEASURES = {
    "documents": "Documents",
    "mean": "Mean MQM, first judge",
    "other_mean": "Mean MQM, second judge",
    "ratio": "Harshness: first ÷ second",
    "document_kendall": "Kendall's τ, by document",
    "document_pearson": "Pearson's r, by document",
    "system_kendall": "Kendall's τ, by system and mode",
    "system_pearson": "Pearson's r, by system and mode",
    "span_overlap": "Span overlap (F1 of marked characters)",
}


def comparison_tables(comparison: Comparison) -> list[Table]:
    results = results_of(comparison.run)
    rankings = []
    for mode, system in results.entries:
        found = [results.row(judge, mode, system) for judge in results.judges]
        cells = [(Interval(r["mqm"], r["low"], r["high"]), r["rank"]) if r else (None, None) for r in found]
        rankings.append([mode_name(mode), system, *(cell for pair in cells for cell in pair)])
    columns = [text("Mode"), text("System")]
    columns += [column for j in results.judges for column in (number(j, "MQM"), number(j, "Rank", digits=0))]
    notes = [
        "The consensus counts the errors that more than half of the judges found.",
        f"{comparison.left_out:,} documents are left out, as they are not complete for every judge.",
        *(note for note in results.coverage_notes if note.startswith(CONSENSUS)),
    ]
    tables = [Table("rankings", "System rankings by judge.", columns, rankings, notes, sections=True)]
    names = [f"{pair['judge']} against {pair['other']}" for pair in comparison.pairs]
    agreement = [
        [name, label, f"{pair[key]:,}" if key == "documents" else pair[key]]
        for name, pair in zip(names, comparison.pairs, strict=True)
        for key, label in _MEASURES.items()
    ]
    columns = [text("Judges"), text("Measure"), number("Value", digits=2)]
    tables.append(Table("agreement", "Agreement between judges.", columns, agreement, sections=True))
    confusion = [
        [name, level, *pair["confusion"][level].values()]
        for name, pair in zip(names, comparison.pairs, strict=True)
        for level in LEVELS
    ]
    columns = [text("Judges"), text("First judge"), *(number(level, digits=0) for level in LEVELS)]
    caption = "Severity of the same errors: the first judge's in rows, the second's in columns."
    tables.append(Table("severity_confusion", caption, columns, confusion, sections=True))
    windows = [
        [
            name,
            each["document"],
            each["window"],
            each["penalty"],
            each["other_penalty"],
            escaping.shortened(each["text"], 48),
        ]
        for name, pair in zip(names, comparison.pairs, strict=True)
        for each in pair["windows"]
    ]
    columns = [
        text("Judges"),
        text("Document"),
        number("Window", digits=0),
        number("First"),
        number("Second"),
        text("Text"),
    ]
    tables.append(Table("differences", "The windows on which the judges differ most.", columns, windows, sections=True))
    return tables


def scatter_plot(comparison: Comparison) -> Figure:
    scores = results_of(comparison.run).scores
    documents = scores.pivot(index=["system", "mode", "direction", "doc"], columns="judge", values="mqm")
    names = list(documents.index.unique("system"))
    by_system = 1 < len(names) <= len(figures.SERIES)
    across = min(3, len(comparison.pairs))
    lines, side = math.ceil(len(comparison.pairs) / across), min(3.6, figures.WIDTH / across)
    figure = Figure((max(4.2, side * across), side * lines + 0.5), layout="constrained")
    for place, pair in enumerate(comparison.pairs, 1):
        panel = figure.add_subplot(lines, across, place)
        for index, name in enumerate(names if by_system else [None]):
            part = documents.xs(name, level="system") if by_system else documents
            colour, marker = figures.series(index)
            look = {"ms": 3, "mfc": "none", "mew": 0.6, "label": figures.short(str(name)) if place == 1 else None}
            panel.plot(part[pair["judge"]], part[pair["other"]], marker, color=colour, **look)  # type: ignore[arg-type]
        top = max(10.0, float(documents[[pair["judge"], pair["other"]]].to_numpy().max()) * 1.1)
        panel.plot([0, top], [0, top], color="#888888", lw=0.6, ls="--")
        # A few runaway documents would squeeze all others into a corner.
        if top > 300:
            ticks = [0, *(step * 10**power for power in range(1, 7) for step in (1, 3) if step * 10**power <= top)]
            for set_scale, set_ticks in ((panel.set_xscale, panel.set_xticks), (panel.set_yscale, panel.set_yticks)):
                set_scale("symlog", linthresh=10, linscale=0.5)
                set_ticks(ticks, [f"{tick:,}" for tick in ticks])
        panel.set(
            xlim=(-1, top), ylim=(-1, top), xlabel=figures.short(pair["judge"]), ylabel=figures.short(pair["other"])
        )
        panel.set(box_aspect=1, title="MQM of each document")
    if by_system:
        figure.legend(loc="outside lower center", ncols=3, fontsize=7)
    return figure


def write_comparison(comparison: Comparison, folder: Path) -> None:
    for table in comparison_tables(comparison):
        table.write(folder)
    with figures.style():
        figures.save(scatter_plot(comparison), folder, "scatter")
    run = comparison.run
    errors = replace(run, assessments=tuple(each for each in run.assessments if each.judge == CONSENSUS)).errors
    cells = errors.astype(object).where(errors.notna(), None).to_numpy().tolist()
    write_file(folder / "consensus_errors.csv", csv_text([list(errors.columns), *cells]))
