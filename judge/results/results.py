"""A run's statistics, computed once for all that shows them."""

import math
import statistics
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from itertools import accumulate, product

from judge.grouping import grouped
from judge.results.scores import SystemScore, comparable, document_scores, system_scores
from judge.runs.run import Run
from judge.stats import ALL
from judge.stats.resampling import MIN_DOCUMENTS
from judge.tables.labels import directions_shown, modes_in_order

# Single sentences score far lower than documents. Means of many such scores differ in the second decimal.
_LOW_MQM = 2
_FEW_DOCUMENTS = 10


class Results:
    """The systems' scores, and the order in which tables and plots show them."""

    def __init__(self, run: Run) -> None:
        self.run = run
        self.judges = list(run.judges)
        self.names = run.names
        self.documents = document_scores(run)
        self.compared_tasks = {each.task for each in comparable(self.documents)}
        self.modes = modes_in_order(each.mode for each in self.documents)
        self.directions = directions_shown(each.direction for each in self.documents)
        self.scores = system_scores(self.documents, run.seed)
        self._scores_by_key = {(each.judge, each.mode, each.system, each.direction): each for each in self.scores}

    def score(self, judge: str, mode: str, system: str, direction: str = ALL) -> SystemScore | None:
        return self._scores_by_key.get((judge, mode, system, direction))

    def mqm_or_worst(self, judge: str, mode: str, system: str) -> float:
        """For sorting: a system that has no score comes last."""
        score = self.score(judge, mode, system)
        return score.badness if score else math.inf

    @cached_property
    def by_quality(self) -> list[str]:
        """The judges whose result is a score from 0 to 100, and not a penalty."""
        return [judge for judge in self.judges if self.run.measure(judge) == "quality"]

    @property
    def result_name(self) -> str:
        """For the head of a column that all judges share."""
        if not self.by_quality:
            return "MQM"
        return "Quality" if self.by_quality == self.judges else "Result"

    def result_caption(self, for_mqm: str, for_quality: str) -> str:
        """The one that fits the judges, or both."""
        if not self.by_quality:
            return for_mqm
        if self.by_quality == self.judges:
            return for_quality
        judges = ", ".join(map(self.names.judge, self.by_quality))
        return f"{for_mqm} For {judges}: {for_quality[0].lower()}{for_quality[1:]}"

    @cached_property
    def systems(self) -> list[str]:
        """Best first, by the last judge in the first mode, as the paper sorts them.

        A system that has no score there is placed by another judge, else another mode, else a single direction.
        """
        rankings = grouped(self.scores, lambda each: (each.direction, each.mode, each.judge))
        keys = product([ALL, *self.directions], self.modes, reversed(self.judges))
        in_order = [{each.system: each.badness for each in rankings[key]} for key in keys if key in rankings]
        return merged_order((each.system for each in self.documents), in_order)

    def systems_in(self, mode: str) -> list[str]:
        """Those that entered the mode, in the order of `systems`."""
        entered = {each.system for each in self.documents if each.mode == mode}
        return [system for system in self.systems if system in entered]

    @cached_property
    def digits(self) -> int:
        """How many decimals of a score are shown."""
        if self._most_documents <= _FEW_DOCUMENTS:
            return 1
        median = statistics.median(score.result for score in self.scores)
        return 2 if median < _LOW_MQM else 1

    @property
    def has_intervals(self) -> bool:
        return self._most_documents >= MIN_DOCUMENTS

    @property
    def uncertainty_note(self) -> str:
        if not self.has_intervals:
            return f"Intervals need at least {MIN_DOCUMENTS} documents."
        return "Brackets are 95% bootstrap intervals over documents. Systems that cannot be told apart share a rank."

    @cached_property
    def left_out_notes(self) -> dict[str, str]:
        """For each judge that has documents which the scores leave out. Each source counts once in each mode."""
        notes = {}
        reason = "documents are left out, as they are not complete for every system"
        for judge, documents in grouped(self.documents, lambda each: each.judge).items():
            tasks = {each.task for each in documents}
            if left_out := tasks - self.compared_tasks:
                notes[judge] = f"{self.names.judge(judge)}: {len(left_out):,} of {len(tasks):,} {reason}."
        return notes

    @cached_property
    def coverage_notes(self) -> list[str]:
        notes = [*self.run.sample_notes, *self.left_out_notes.values()]
        if self.left_out_notes and self.scores:
            notes.append("The scores are of a sample: the documents that are complete.")
        if self.run.missing_shards:
            notes.append(f"Incomplete: shards {', '.join(self.run.missing_shards)} are missing.")
        if skipped := max(document.skipped_rows for document in self.run.documents):
            notes.append(f"Malformed rows of the input were skipped ({skipped:,}), so these scores are of the rest.")
        if not notes:
            notes.append("No document is left out.")
        if self._some_system_lacks_a_direction():
            notes.append("A system that lacks a direction has no average.")
        return notes

    @property
    def _most_documents(self) -> int:
        return max((score.documents for score in self.scores), default=0)

    def _some_system_lacks_a_direction(self) -> bool:
        for in_mode in grouped(self.documents, lambda each: (each.judge, each.mode)).values():
            directions = {each.direction for each in in_mode}
            for of_system in grouped(in_mode, lambda each: each.system).values():
                if {each.direction for each in of_system} != directions:
                    return True
        return False


def merged_order(systems: Iterable[str], rankings: Sequence[Mapping[str, float]]) -> list[str]:
    """In a ranking, lower is better. Each system is placed by the first that has it, and those in none come last.

    Where that ranking leaves a choice, as it lacks some of the others, the later ones decide.
    """
    order: list[str] = []
    for ranking in rankings:
        for system in sorted(ranking.keys() - set(order), key=lambda name: (ranking[name], name)):
            costs = list(zip(*(_misplaced(system, order, each) for each in rankings if system in each), strict=True))
            last_of_the_best = min(reversed(range(len(costs))), key=costs.__getitem__)
            order.insert(last_of_the_best, system)
    return order + sorted(set(systems) - set(order))


def _misplaced(system: str, order: Sequence[str], ranking: Mapping[str, float]) -> list[int]:
    """For each position in the order: how many more systems are on the wrong side of it than at the very front."""
    steps = [0 if other not in ranking else 1 if ranking[other] > ranking[system] else -1 for other in order]
    return list(accumulate(steps, initial=0))
