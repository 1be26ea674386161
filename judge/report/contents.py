"""Which tables and plots a run's report has, and where the appendix and the page show them."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from judge.audits.results import audit_results
from judge.audits.tables import audit_tables
from judge.problems import InputError
from judge.report.appendix import AppendixSection, Plot, write_appendix
from judge.report.html import write_page
from judge.results import account_tables, mqm_tables
from judge.results.comparison import comparison_of
from judge.results.comparison_tables import agreement_tables
from judge.results.error_plots import ErrorPlots
from judge.results.results import Results
from judge.results.score_plots import ranking_plot, scatter_plot
from judge.runs.run import Run
from judge.tables import figures
from judge.tables.labels import mode_name
from judge.terminology.glossary_effect import NAME, effect_table, effects, measured_in
from judge.terminology.plots import effect_plot, worst_terms_plot
from judge.terminology.term_tables import TermFindings, term_tables


@figures.style()
def write_contents(run: Run, folder: Path, page: Path) -> None:
    results, terms = Results(run), TermFindings(run)
    overview = [mqm_tables.summary_table(results), account_tables.scorecard_table(run)]
    domains = [table] if (table := mqm_tables.domain_table(results)) else []
    audit = audit_tables(audit_results(run, run.audit), run) if run.audit else []
    accounts = [account_tables.review_table(run)] if run.decisions else []
    accounts.append(account_tables.coverage_table(run))
    accounts.append(account_tables.cost_table(run.accounts, run.names).with_notes(run.sample_notes))
    others = [*mqm_tables.paired_tables(results), *filter(None, [account_tables.locale_table(run)])]
    others += term_tables(terms) if run.has_terms else []

    of_scores = [mqm_tables.weighted_table(results), mqm_tables.severity_table(results), *domains]
    scores = AppendixSection("Scores", of_scores, list(_score_plots(results)))
    terminology = _terminology(terms)
    comparison = AppendixSection("Comparison of judges")
    # There is none unless two judges have a complete document in common.
    with suppress(InputError):
        compared = comparison_of(run, windows=0)
        rankings, *agreement = agreement_tables(compared)
        others.append(rankings)
        title = f"{'Score' if results.by_quality else 'MQM'} of each document by two judges"
        details = (
            "The judges agree on the dashed line. The correlations are Pearson's r and Kendall's τ over documents."
        )
        comparison = AppendixSection(
            comparison.title, agreement, [Plot("scatter", title, details, scatter_plot(compared))]
        )

    sections = [scores, AppendixSection("Human audit", audit), comparison, terminology]
    for table in (*(table for section in sections for table in section.tables), *overview, *accounts, *others):
        table.write(folder / "tables")
    plots = [plot for section in sections for plot in section.plots]
    pngs = {plot.name: figures.save(plot.figure, folder / "plots", plot.name, run.sample_notes) for plot in plots}
    write_appendix(run, sections, folder)
    images = {plot.title: pngs[plot.name] for plot in (*scores.plots, *terminology.plots)}
    write_page(results, [*audit, *overview, *domains, *terminology.tables, *accounts], images, page)


def _score_plots(results: Results) -> Iterator[Plot]:
    if results.scores:
        title = "Mean score of each system" if results.by_quality else "Mean MQM score of each system"
        yield Plot("ranking", title, " ".join([*results.outlier_notes, *results.coverage_notes]), ranking_plot(results))
    details = "The totals count the errors of all types."
    details += " The plots of all judges have the same order and scale." * (len(results.judges) > 1)
    plots = ErrorPlots(results)
    for judge in results.judges:
        for part, figure in enumerate(plots.of(judge), 1):
            title = f"Errors by type and severity, {results.names.judge(judge)}" + f", part {part}" * (part > 1)
            yield Plot(f"error_types_{judge}" + f"_part{part}" * (part > 1), title, details, figure)


def _terminology(terms: TermFindings) -> AppendixSection:
    """Empty without a glossary. The worst terms are those of the last judge, by which the tables are sorted too."""
    run = terms.run
    tables, plots = [], []
    if run.has_terms and len(terms.modes) > 1:
        if found := list(effects(measured_in(run), run.names, run.seed)):
            tables.append(effect_table(found).with_notes(run.sample_notes))
            details = "Left of zero, the first mode has fewer errors. Lines are 95% paired bootstrap intervals."
            plots.append(Plot(NAME, "Effect of the glossary", details, effect_plot(found)))
    *_, judge = run.judges
    if worst := terms.worst(judge):
        title = f"The glossary terms with the highest penalty, {run.names.judge(judge)}"
        details = f"Penalties are of mode {mode_name(terms.modes[0])}. " * (len(terms.modes) > 1)
        details += "The two directions with the highest penalties are shown. " * (len(worst) > 2)
        details += f"Each term has its approved rendering, and the commonest wording marked. {terms.untied_note}"
        plots.append(Plot("worst_terms", title, details, worst_terms_plot(terms, judge)))
    return AppendixSection("Terminology", tables, plots)
