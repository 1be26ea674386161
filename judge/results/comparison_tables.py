"""`judge compare`: its tables, and the folder that it writes."""

from dataclasses import asdict
from pathlib import Path

from judge import escaping, outputs
from judge.audits.sample import BLIND_NOTICE, hides_judge
from judge.joins.joint_run import open_runs
from judge.problems import InputError
from judge.results.comparison import CONFUSION_LABELS, Comparison, JudgeAgreement, comparison_of
from judge.results.results import Results
from judge.runs.arguments import Runs
from judge.runs.records import CONSENSUS
from judge.settings import PathName
from judge.tables.labels import MEASURE_NAMES, mode_name
from judge.tables.result_frame import ResultFrame, frame_csv, result_frame
from judge.tables.table import Table, integer, number, text

# Enough to recognise a window by, and the row still fits a terminal.
_MAX_WINDOW_CHARACTERS = 48


def compare(runs: Runs, *, out: PathName | None = None, weights: str | None = None, windows: int = 10) -> ResultFrame:
    """Set two or more judges side by side: a row for each pair. `runs` are runs or their folders.

    `windows` is how many of the windows on which a pair differs most are listed. With `out`, the tables, the scatter
    plot and the consensus errors are written there.
    """
    run = open_runs(runs).rescored(weights=weights)
    if hides_judge(run):
        raise InputError(BLIND_NOTICE)
    compared = comparison_of(run, windows)
    if out is not None:
        with outputs.replacing(Path(out), "compare") as stage:
            _write(compared, stage)
    return result_frame(list(map(asdict, compared.agreements)), comparison_tables(compared))


def agreement_tables(comparison: Comparison) -> list[Table]:
    """Those for a paper. They quote no text."""
    tables = [_rankings_table(comparison), _agreement_table(comparison), _confusion_table(comparison)]
    return [table.with_notes(comparison.run.sample_notes) for table in tables]


def comparison_tables(comparison: Comparison) -> list[Table]:
    return [*agreement_tables(comparison), _differences_table(comparison).with_notes(comparison.run.sample_notes)]


def _write(comparison: Comparison, folder: Path) -> None:
    """Write the tables, the scatter plot and the consensus errors."""
    # Imported here, as the tables alone do not need matplotlib.
    from judge.results.score_plots import scatter_plot
    from judge.tables import figures

    for table in comparison_tables(comparison):
        table.write(folder)
    with figures.style():
        figures.save(scatter_plot(comparison), folder, "scatter", comparison.run.sample_notes)
    errors = comparison.run.errors
    (folder / "consensus_errors.csv").write_bytes(frame_csv(errors[errors["judge"] == CONSENSUS]).encode())


def _pair_name(pair: JudgeAgreement, comparison: Comparison) -> str:
    names = comparison.run.names
    return f"{names.judge(pair.judge)} against {names.judge(pair.other)}"


def _rankings_table(comparison: Comparison) -> Table:
    results = Results(comparison.run)
    columns = [text("Mode"), text("System")]
    for judge in results.judges:
        name = results.names.judge(judge)
        columns += [number(name, "Quality" if judge in results.by_quality else "MQM"), integer(name, "Rank")]
    rows = []
    for mode in results.modes:
        for system in results.systems_in(mode):
            row: list[object] = [mode_name(mode), results.names.system(system)]
            for judge in results.judges:
                score = results.score(judge, mode, system)
                row += [score.interval, score.rank] if score else [None, None]
            rows.append(row)
    notes = [
        "The consensus counts the errors that half of the judges found, and at least two.",
        f"{comparison.left_out:,} documents are left out, as they are not complete for every judge.",
    ]
    # All judges have the same documents here, so one note speaks for all.
    if note := results.left_out_notes.get(CONSENSUS):
        notes.append(note)
    return Table("rankings", "System rankings by judge.", columns, rows, notes, sections=True)


def _agreement_table(comparison: Comparison) -> Table:
    rows = []
    for pair in comparison.agreements:
        measures = {
            "Pearson's r beyond length and source": pair.length_free_pearson,
            "Documents": f"{pair.documents:,}",
            f"Mean {MEASURE_NAMES[pair.result]}, first judge": pair.mean,
            f"Mean {MEASURE_NAMES[pair.other_result]}, second judge": pair.other_mean,
            "Harshness: first ÷ second": pair.ratio,
            "Kendall's τ, by document": pair.document_kendall,
            "Pearson's r, by document": pair.document_pearson,
            "Kendall's τ, by system and mode": pair.system_kendall,
            "Pearson's r, by system and mode": pair.system_pearson,
            "Span overlap (F1 of marked characters)": pair.span_overlap,
        }
        rows += [[_pair_name(pair, comparison), measure, value] for measure, value in measures.items()]
    columns = [text("Judges"), text("Measure"), number("Value", digits=2)]
    note = (
        "Longer documents have more errors under any judge, which inflates the plain correlations. The first row "
        "removes the effects of length and source."
    )
    notes = [note]
    if any("quality" in (pair.result, pair.other_result) for pair in comparison.agreements):
        notes.append("In harshness and the correlations, a quality counts as what it lacks of 100.")
    caption = "Agreement between the judges' scores and error spans."
    return Table("agreement", caption, columns, rows, notes, sections=True)


def _confusion_table(comparison: Comparison) -> Table:
    rows = []
    for pair in comparison.agreements:
        for label in CONFUSION_LABELS:
            counts = [pair.confusion[label][other_label] for other_label in CONFUSION_LABELS]
            rows.append([_pair_name(pair, comparison), label, *counts])
    columns = [text("Judges"), text("First judge"), *map(integer, CONFUSION_LABELS)]
    caption = "Severity of the same errors: the first judge's in rows, the second's in columns."
    return Table("severity_confusion", caption, columns, rows, sections=True)


def _differences_table(comparison: Comparison) -> Table:
    rows = []
    for pair in comparison.agreements:
        for each in pair.windows:
            beginning = escaping.shortened(each.text, _MAX_WINDOW_CHARACTERS)
            rows.append(
                [_pair_name(pair, comparison), each.document, each.window, each.penalty, each.other_penalty, beginning]
            )
    columns = [text("Judges"), text("Document"), integer("Window"), number("First"), number("Second"), text("Text")]
    return Table("differences", "The windows on which the judges' penalties differ most.", columns, rows, sections=True)
