"""The tables of a run's scores: the summary, the paper's tables 4 and 8, the domains and the paired tests."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import permutations, product
from operator import attrgetter

from judge.mqm import SEVERITIES
from judge.results.results import Results
from judge.results.scores import DocumentScore, SystemScore, paired_tests, system_scores
from judge.stats import ALL
from judge.tables.labels import direction_name, directions_shown, mode_name
from judge.tables.table import Table, TableColumn, integer, number, text

# The paper's table 8 has two judges, three severities and three directions, and fills its page.
_MAX_NUMBER_COLUMNS = 18
_P_DIGITS = 4

_NO_DOMAIN = "(no domain)"


@dataclass(frozen=True, slots=True)
class _Measure:
    """A column, and how its value follows from a system's score in a direction.

    With `badness`, the value of the system for which that is lowest is set in bold.
    """

    column: TableColumn
    value: Callable[[SystemScore], object]
    direction: str = ALL
    badness: Callable[[SystemScore], float] | None = None


def _mean_of(name: str) -> Callable[[SystemScore], float]:
    return attrgetter(f"means.{name}")


def _values(results: Results, measures: Sequence[_Measure], judge: str, mode: str, system: str) -> list[object]:
    scores = [(each, results.score(judge, mode, system, each.direction)) for each in measures]
    return [score and measure.value(score) for measure, score in scores]


def summary_table(results: Results) -> Table:
    """Each judge's ranking in each mode."""
    measures = _summary_measures(results)
    rows = []
    for judge in results.judges:
        for mode in results.modes:
            name = results.names.judge(judge)
            section = name if len(results.modes) == 1 else f"{name}, {mode_name(mode)}"
            for system in results.ranking(judge, mode):
                rows.append([section, results.names.system(system), *_values(results, measures, judge, mode, system)])
    columns = [text("Judge"), text("System"), *(measure.column for measure in measures)]
    caption = results.result_caption(
        f"MQM for each document, lower is better (weights {results.run.scoring.weights}).",
        "Quality from 0 to 100, higher is better.",
    )
    notes = [*results.conclusions, results.uncertainty_note, *results.outlier_notes, *results.coverage_notes]
    return Table("summary", caption, columns, rows, notes, sections=True)


def _summary_measures(results: Results) -> list[_Measure]:
    heads = {"mqm": "MQM"} if results.by_quality else {}
    heads |= {severity: severity.title() for severity in SEVERITIES}
    heads |= {name: title for name, title in results.further_measures.items() if title != results.result_name}
    median = _Measure(number("Median", digits=results.digits), attrgetter("median"))
    return [
        *([_Measure(integer("Rank"), attrgetter("rank"))] if results.has_ranks else []),
        _Measure(number(results.result_name, digits=results.digits), attrgetter("interval")),
        *([median] if results.outlier_notes else []),
        _Measure(integer("Docs"), attrgetter("documents")),
        *(_Measure(number(head, digits=results.digits), _mean_of(name)) for name, head in heads.items()),
    ]


def weighted_table(results: Results) -> Table:
    """The paper's table 4."""
    overall = results.directions[0]
    measures = []
    for direction in results.directions:
        column = number(direction_name(direction), digits=results.digits)
        value = attrgetter("interval" if direction == overall else "result")
        measures.append(_Measure(column, value, direction, attrgetter("badness")))
    if results.has_ranks:
        measures.append(_Measure(integer("Rank"), attrgetter("rank"), overall))
    caption = results.result_caption(
        f"Weighted MQM score, the mean over documents (lower is better; weights {results.run.scoring.weights}).",
        "Quality from 0 to 100, the mean over documents (higher is better).",
    )
    notes = [results.uncertainty_note, *results.conclusions, *results.outlier_notes, *results.coverage_notes]
    return _table_of_judges(results, "mqm_scores", caption, measures, notes)


def severity_table(results: Results) -> Table:
    """The paper's table 8."""
    measures = []
    for severity in SEVERITIES:
        for direction in results.directions:
            column = number(severity.title(), direction_name(direction), digits=results.digits)
            measures.append(_Measure(column, _mean_of(severity), direction, _mean_of(severity)))
    caption = "Mean number of errors in a document, by severity (lower is better)."
    return _table_of_judges(results, "severity_counts", caption, measures, results.coverage_notes)


def _table_of_judges(
    results: Results, name: str, caption: str, measures: Sequence[_Measure], notes: Sequence[str]
) -> Table:
    """Judges stand side by side while that fits a page, and below each other after that."""
    is_stacked = len(results.judges) * len(measures) > _MAX_NUMBER_COLUMNS
    has_sections = is_stacked or len(results.modes) > 1
    columns = [text("Judge, mode" if is_stacked else "Mode")] if has_sections else []
    columns.append(text("System"))
    for head in [""] if is_stacked else map(results.names.judge, results.judges):
        columns += [TableColumn((head, *each.column.heads), each.column.digits) for each in measures]

    rows: list[list[object]] = []
    bold = set()
    side_by_side = [[judge] for judge in results.judges] if is_stacked else [results.judges]
    for judges, mode in product(side_by_side, results.modes):
        section = f"{results.names.judge(judges[0])}, {mode_name(mode)}" if is_stacked else mode_name(mode)
        best = [_best_systems(results, measure, judge, mode) for judge in judges for measure in measures]
        for system in results.systems_in(mode):
            row: list[object] = [section] if has_sections else []
            row.append(results.names.system(system))
            bold |= {(len(rows), index) for index, systems in enumerate(best, len(row)) if system in systems}
            for judge in judges:
                row += _values(results, measures, judge, mode, system)
            rows.append(row)
    if bold:
        caption += " The best value in each mode is bold." if len(results.modes) > 1 else " The best value is bold."
    return Table(name, caption, columns, rows, notes, has_sections, frozenset(bold))


def _best_systems(results: Results, measure: _Measure, judge: str, mode: str) -> set[str]:
    """Values that are shown alike are equally good. None stands out where all are."""
    if measure.badness is None:
        return set()
    scores = filter(None, (results.score(judge, mode, system, measure.direction) for system in results.systems))
    shown = {score.system: round(measure.badness(score), results.digits) for score in scores}
    best = {system for system, badness in shown.items() if badness == min(shown.values())}
    return best if len(best) < len(shown) else set()


def paired_tables(results: Results) -> Iterator[Table]:
    """The tests between systems and those between modes, where there are two to test."""
    sign = results.result_caption(
        "A negative difference in MQM favours the first.", "A positive difference in quality favours the first."
    )
    figures = [integer("Docs"), number("Difference", digits=results.digits)]
    figures += [number(head, digits=_P_DIGITS) for head in ("p", "p (Holm)")]
    shown: dict[str, Callable[[str], str]] = {"system": results.names.system, "mode": str}
    for between, within in permutations(shown):
        rows = []
        for test in paired_tests(results.documents, between, results.run.seed):
            names = [results.names.judge(test.judge), shown[within](test.within), *map(shown[between], test.names)]
            rows.append([*names, test.documents, test.difference, test.p, test.p_holm])
        columns = [*map(text, ("Judge", within.title(), "First", "Second")), *figures]
        caption = f"Paired sign-flip tests between {between}s. {sign}"
        if rows:
            yield Table(f"{between}_tests", caption, columns, rows, results.coverage_notes, sections=True)


def domain_table(results: Results) -> Table | None:
    """None unless the run has several domains. Systems are ranked within each domain and direction."""
    by_domain: dict[str, list[DocumentScore]] = defaultdict(list)
    for assessment, document in zip(results.run.assessments, results.documents, strict=True):
        by_domain[assessment.document.domain or _NO_DOMAIN].append(document)
    if len(by_domain) < 2:
        return None

    rows = []
    for domain in sorted(by_domain):
        for score in _scores_in_order(by_domain[domain], results):
            judge, system = results.names.judge(score.judge), results.names.system(score.system)
            names = [domain, judge, mode_name(score.mode), direction_name(score.direction), system]
            rows.append([*names, score.rank, score.interval, score.documents])
    columns = [text(head) for head in ("Domain", "Judge", "Mode", "Direction", "System")]
    columns += [integer("Rank"), number(results.result_name, digits=results.digits), integer("Docs")]
    caption = results.result_caption(
        f"MQM for each document by domain, lower is better (weights {results.run.scoring.weights}).",
        "Quality from 0 to 100 by domain, higher is better.",
    )
    notes = [results.uncertainty_note, "Documents differ in length, so compare systems within a domain, not domains."]
    return Table("domains", caption, columns, rows, notes + results.coverage_notes, sections=True)


def _scores_in_order(documents: list[DocumentScore], results: Results) -> list[SystemScore]:
    directions = directions_shown(each.direction for each in documents)

    def position(score: SystemScore) -> tuple[float, ...]:
        judge, mode = results.judges.index(score.judge), results.modes.index(score.mode)
        return judge, mode, directions.index(score.direction), score.badness

    scores = system_scores(documents, results.run.seed)
    return sorted((score for score in scores if score.direction in directions), key=position)
