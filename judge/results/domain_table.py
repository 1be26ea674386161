"""The systems' scores within each domain."""

from collections import defaultdict

from judge.results.document_scores import DocumentScore
from judge.results.mqm_tables import mqm_interval
from judge.results.results import Results
from judge.results.systems import SystemScore, system_scores
from judge.tables.labels import direction_name, directions_shown, mode_name
from judge.tables.table import Table, integer, number, text

_NO_DOMAIN = "(no domain)"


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
            rows.append([*names, score.rank, mqm_interval(score), score.documents])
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
