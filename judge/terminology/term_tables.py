"""Which terms fail, and which entries of the glossary are likely to be the fault themselves."""

from collections import Counter
from collections.abc import Sequence
from functools import cached_property

from judge.grouping import grouped
from judge.runs.run import Run
from judge.runs.term_scores import SEPARATOR, TermScore, pooled
from judge.tables.labels import direction_name, modes_in_order
from judge.tables.table import Table, integer, number, text

_WORST_TERMS = 10
"""For each direction."""
_DEPARTING_SHARE = 0.25
"""A translation departs from an entry if it has at most this share of its occurrences as approved."""
_NEARLY_ALL = 0.8
_LEAST_SYSTEMS = 3
_LEAST_OCCURRENCES = 2


class TermFindings:
    """Of the first mode, in which systems were given the glossary."""

    def __init__(self, run: Run) -> None:
        self.run = run
        self.modes = modes_in_order(each.mode for each in run.documents)
        in_mode = (each for each in run.scored_terms if each.mode == self.modes[0])
        self._by_term = grouped(in_mode, lambda each: (each.judge, each.direction, each.term))
        totals = map(pooled, self._by_term.values())
        self._worst_first = sorted(totals, key=lambda each: (-each.penalty, -each.errors, each.term))

    def by_system(self, total: TermScore) -> Sequence[TermScore]:
        return self._by_term[total.judge, total.direction, total.term]

    def worst(self, judge: str) -> dict[str, list[TermScore]]:
        """By direction, summed over systems."""
        faulty = grouped(
            (each for each in self._worst_first if each.judge == judge and each.errors), lambda each: each.direction
        )
        return {direction: faulty[direction][:_WORST_TERMS] for direction in sorted(faulty)}

    @cached_property
    def untied_note(self) -> str:
        counted = (pair for each in self.run.assessments for pair in self.run.scoring.standing(each, {}))
        errors = sum(share for error, share in counted if error.category == "terminology")
        untied = errors - sum(each.errors for each in self.run.scored_terms)
        total = f"Over all judges and modes there are {errors:,.0f} terminology errors"
        return f"{total}, of which {untied:z,.0f} fit no entry of the glossary."

    def doubtful(self) -> list[tuple[TermScore, str]]:
        """Each with its reason, the most frequent first. An entry that the reference follows is never doubted."""
        occurrences: Counter[tuple[str, str]] = Counter()
        approved: Counter[tuple[str, str]] = Counter()
        for document in {
            (each.direction, each.doc): each for each in self.run.documents if each.reference_terms
        }.values():
            for term, in_source, in_reference in document.reference_terms:
                occurrences[document.direction, term] += in_source
                approved[document.direction, term] += in_reference
        # Systems that may not have been given the glossary say nothing of it.
        first, *others = self.modes
        had_it = first == "proper" or not (others or first in ("random", "noterm"))
        found: dict[tuple[str, str], tuple[TermScore, str]] = {}
        for total in self._worst_first:
            key = total.direction, total.term
            systems = len(self.by_system(total))
            departing = sum(_departs(each.occurrences, each.approved) for each in self.by_system(total))
            reason = f"{departing} of {systems} systems depart from it."
            if key not in occurrences:
                if had_it and systems >= _LEAST_SYSTEMS and departing >= _NEARLY_ALL * systems:
                    found.setdefault(key, (total, reason))
            elif _departs(occurrences[key], approved[key]):
                if occurrences[key] >= _LEAST_OCCURRENCES or departing == systems:
                    found.setdefault(key, (total, f"The reference and {reason}"))
        return sorted(found.values(), key=lambda pair: -pair[0].occurrences)


def _departs(occurrences: int, approved: int) -> bool:
    return occurrences > 0 and approved <= _DEPARTING_SHARE * occurrences


def term_tables(findings: TermFindings) -> list[Table]:
    """The worst terms, and the doubtful entries."""

    def cells(total: TermScore) -> list[object]:
        return [total.term, SEPARATOR.join(total.renderings), SEPARATOR.join(total.written), total.occurrences]

    heads = [text("Term"), text("Approved"), text("Written instead"), integer("Occurrences")]
    rows = []
    for judge in findings.run.judges:
        for direction, totals in findings.worst(judge).items():
            section = f"{findings.run.names.judge(judge)}, {direction_name(direction)}"
            for each in totals:
                percent = 100 * each.approved / each.occurrences if each.occurrences else None
                rows.append([section, *cells(each), percent, each.errors, each.penalty])
    columns = [text("Judge, direction"), *heads, integer("As approved (%)"), number("Errors"), number("Penalty")]
    caption = "The terms with the highest penalty, summed over systems. Of several modes, the first counts."
    worst = Table("worst_terms", caption, columns, rows, [findings.untied_note], sections=True)

    rows = [[direction_name(total.direction), *cells(total), reason] for total, reason in findings.doubtful()]
    caption = "Entries that the reference or nearly every system departs from. The glossary is the likely fault."
    return [worst, Table("doubtful_entries", caption, [text("Direction"), *heads, text("Why")], rows)]
