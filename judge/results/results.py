"""A run's statistics, computed once for all that shows them."""

import math
import statistics
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from itertools import product
from operator import attrgetter

from judge.grouping import grouped
from judge.results.scores import SystemScore, comparable, document_scores, system_scores
from judge.runs.run import Run
from judge.stats import ALL
from judge.stats.resampling import MIN_DOCUMENTS, MIN_RANKED_DOCUMENTS
from judge.tables.labels import direction_name, directions_shown, listed, mode_name, modes_in_order

# Single sentences score far lower than documents. Means of many such scores differ in the second decimal.
_LOW_MQM = 2
_FEW_DOCUMENTS = 10
_MOST_OUTLIERS = 4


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

    def ranking(self, judge: str, mode: str) -> dict[str, SystemScore | None]:
        """The systems that the judge was given, best first. Those without a score come last."""
        entered = {each.system for each in self.documents if (each.judge, each.mode) == (judge, mode)}
        scores = [(system, self.score(judge, mode, system)) for system in self.systems if system in entered]
        return dict(sorted(scores, key=lambda pair: pair[1].badness if pair[1] else math.inf))

    @cached_property
    def further_measures(self) -> dict[str, str]:
        """The scores that say something only in some runs, with their titles."""
        means = [score.means for score in self.scores]
        titles = {
            "mqm_gaps": any(each.mqm_gaps for each in means) and "Gaps",
            "mqm_verified": any(each.mqm_verified != each.mqm for each in means) and "Verified",
            "mqm_sd": any(not math.isnan(each.mqm_sd) for each in means) and "Spread",
            "mqm_reviewed": any(not math.isnan(each.mqm_reviewed) for each in means) and "Reviewed",
            "quality": any(not math.isnan(each.quality) for each in means) and "Quality",
        }
        return {name: title for name, title in titles.items() if title}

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
        is_fine = (
            self._most_documents > _FEW_DOCUMENTS and statistics.median(each.result for each in self.scores) < _LOW_MQM
        )
        return 2 if is_fine else 1

    @property
    def has_intervals(self) -> bool:
        return self._most_documents >= MIN_DOCUMENTS

    @property
    def has_ranks(self) -> bool:
        return any(score.ranks for score in self.scores)

    @property
    def uncertainty_note(self) -> str:
        if not self.has_intervals:
            return f"Intervals need at least {MIN_DOCUMENTS} documents."
        ranks = " Ranks are the range that paired tests allow at p < 0.05." if self.has_ranks else ""
        return f"Brackets are 95% bootstrap intervals over documents.{ranks}"

    @cached_property
    def conclusions(self) -> list[str]:
        """Who is best in the first mode: one sentence, or one for each judge where they differ."""
        sentences = {judge: sentence for judge in self.judges if (sentence := self._conclusion(judge))}
        where = f"In mode {mode_name(self.modes[0])}, " if len(self.modes) > 1 else ""
        if len(set(sentences.values())) == 1 and len(sentences) == len(self.judges):
            return [where + sentences[self.judges[0]]]
        by = f"{where}by" if where else "By"
        return [f"{by} {self.names.judge(judge)}, {sentence}" for judge, sentence in sentences.items()]

    def _conclusion(self, judge: str) -> str | None:
        ranking = list(filter(None, self.ranking(judge, self.modes[0]).values()))
        if len(ranking) < 2:
            return None
        best, name = ranking[0], self.names.system(ranking[0].system)
        if tied := [self.names.system(each.system) for each in ranking[1:] if each.badness == best.badness]:
            return f"{listed([name, *tied])} share the best mean."
        if not best.ranks:
            return f"{name} has the best mean, but ranks need at least {MIN_RANKED_DOCUMENTS} documents."
        if not best.rivals:
            return f"{name} is best: it is significantly better than every other system."
        rivals = listed([self.names.system(each) for each in best.rivals])
        return f"{name} has the best mean, but cannot be told apart from {rivals}."

    @cached_property
    def outlier_notes(self) -> list[str]:
        """The worst few, each by the judge that gave it the most."""
        found = [(each, score) for score in self.scores if score.direction == ALL for each in score.outliers]
        notes: dict[tuple[str, ...], str] = {}
        for document, score in sorted(found, key=lambda pair: -pair[0].result):
            mode = f" ({mode_name(score.mode)})" if len(self.modes) > 1 else ""
            direction = f"{direction_name(document.direction)} " if len(self.directions) > 1 else ""
            notes.setdefault(
                (score.system, score.mode, document.direction, document.doc),
                f"An outlier lifts the mean of {self.names.system(score.system)}{mode}: {direction}document "
                f"{document.doc} scores {document.result:,.0f}, against a median of {score.median:,.0f}.",
            )
        return list(notes.values())[:_MOST_OUTLIERS]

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
        if shard := self.run.settings_record.shard:
            notes.append(f"These scores are of shard {shard} alone.")
        if self.run.missing_shards:
            notes.append(f"Incomplete: shards {', '.join(self.run.missing_shards)} are missing.")
        if skipped := max(document.skipped_rows for document in self.run.documents):
            notes.append(f"Malformed rows of the input were skipped ({skipped:,}), so these scores are of the rest.")
        if ignored := dict.fromkeys(each for document in self.run.documents for each in document.ignored):
            notes.append(f"Left out on purpose: {'; '.join(map(str, ignored))}.")
        if not notes:
            notes.append("No document is left out.")
        if self._some_system_lacks_a_direction():
            notes.append("A system that lacks a direction has no average.")
        return notes

    @property
    def _most_documents(self) -> int:
        return max((score.documents for score in self.scores), default=0)

    def _some_system_lacks_a_direction(self) -> bool:
        for in_mode in grouped(self.documents, attrgetter("judge", "mode")).values():
            by_system = grouped(in_mode, attrgetter("system")).values()
            if len({frozenset(each.direction for each in own) for own in by_system}) > 1:
                return True
        return False


def merged_order(systems: Iterable[str], rankings: Sequence[Mapping[str, float]]) -> list[str]:
    """In a ranking, lower is better. Each system is placed by the first that has it, and those in none come last."""
    order: list[str] = []
    for ranking in rankings:
        for system in sorted(ranking.keys() - set(order), key=lambda name: (ranking[name], name)):
            worse = (place for place, other in enumerate(order) if ranking.get(other, -math.inf) > ranking[system])
            order.insert(next(worse, len(order)), system)
    return order + sorted(set(systems) - set(order))
