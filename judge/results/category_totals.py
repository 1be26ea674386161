"""A scorecard by category, as the table and the workbook show it."""

from dataclasses import dataclass

from judge.mqm import SEVERITIES, Typology
from judge.runs.scorecard import Scorecard


@dataclass(frozen=True, slots=True)
class CategoryTotal:
    """`counts` has one for each severity. A card with unjudged windows has no penalties."""

    category: str
    counts: list[float]
    penalty: float | None
    per_thousand: float | None


def category_totals(card: Scorecard, typology: Typology) -> list[CategoryTotal]:
    totals = []
    for category in typology.categories:
        counts = [card.counts.get((category, severity), 0) for severity in SEVERITIES]
        if card.unjudged:
            totals.append(CategoryTotal(category, counts, None, None))
        else:
            penalty = sum(card.penalties.get((category, severity), 0) for severity in SEVERITIES)
            totals.append(CategoryTotal(category, counts, penalty, card.scaled(penalty)))
    return totals
