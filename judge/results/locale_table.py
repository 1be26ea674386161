"""One row for each locale of a product."""

from judge.mqm import SEVERITIES
from judge.runs.run import Run
from judge.runs.waivers import waiver_note
from judge.tables.table import Table, integer, number, text

_WORST_FIRST = ("incomplete", "fail", "pass", "no gate")


def locale_table(run: Run) -> Table | None:
    """None unless the run is one product in several languages. The worst locale is first."""
    results = [each for each in run.gate.cards if each.card.judge in run.gated_judges]
    pairs = {each.card.pair for each in results}
    # A folder for each locale makes a system of each, but no locale has two.
    one_source = len({pair.partition(" → ")[0] for pair in pairs}) == 1
    is_test_set = any(document.domain or document.reference for document in run.documents)
    if (
        len(pairs) < 2
        or not one_source
        or is_test_set
        or len({(each.card.judge, each.card.pair) for each in results}) < len(results)
    ):
        return None
    results.sort(key=lambda each: (_WORST_FIRST.index(each.status), -(each.card.per_thousand or 0), each.card.pair))
    rows: list[list[object]] = []
    for judge in run.gated_judges:
        for result in (each for each in results if each.card.judge == judge):
            card = result.card
            locale = card.pair.partition(" → ")[2]
            figures = [card.length, *map(card.count, SEVERITIES), card.penalty, card.per_thousand]
            rows.append([run.names.judge(judge), locale, *figures, str(result)])
    units = " or ".join(sorted({each.card.unit for each in results}))
    is_whole = all(float(count).is_integer() for each in results for count in each.card.counts.values())
    columns = [text("Judge"), text("Locale"), integer(f"Source {units}")]
    columns += [number(severity.title(), digits=0 if is_whole else 1) for severity in SEVERITIES]
    columns += [number("Penalty"), number("Per 1,000"), text("Result")]
    caption = f"Scorecard by locale (weights {run.scoring.weights}{', after review' if run.decisions else ''})."
    notes = [*run.sample_notes, *filter(None, [waiver_note(run)])]
    return Table("locales", caption, columns, rows, notes, sections=True)
