"""What the plots of error types show: every judge's errors, in one order and on one scale."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from judge.mqm import SEVERITIES, Severity, Weights
from judge.results.document_scores import comparable
from judge.results.results import Results

# What stays legible on a page.
_MAX_TYPES = 8
# A type with less than this share of both the errors and the penalty would have no visible bar.
_RARE_SHARE = 0.01


class Entry(NamedTuple):
    """What one judge found in one system's documents of one mode."""

    judge: str
    system: str
    mode: str


class ErrorKind(NamedTuple):
    category: str
    type: str


_Errors = Mapping[Entry, Mapping[tuple[ErrorKind, Severity], float]]


@dataclass(frozen=True, slots=True)
class ErrorCounts:
    """In the comparable `documents`. `kinds` are those that get a bar, and `submitted` holds systems with modes."""

    errors: _Errors
    documents: Counter[Entry]
    submitted: frozenset[tuple[str, str]]
    kinds: Sequence[ErrorKind]

    @property
    def most_documents(self) -> int:
        return max(self.documents.values())

    def total(self, entry: Entry) -> float:
        """Of all kinds, shown or not."""
        return sum(self.errors.get(entry, {}).values())

    def bar(self, entry: Entry, kind: ErrorKind) -> dict[Severity, float]:
        return {severity: self.errors.get(entry, {}).get((kind, severity), 0) for severity in SEVERITIES}

    def without_a_bar(self, judge: str) -> float:
        of_judge = [counts for entry, counts in self.errors.items() if entry.judge == judge]
        return sum(count for counts in of_judge for (kind, _), count in counts.items() if kind not in self.kinds)

    def label(self, kind: ErrorKind) -> str:
        """With its category only where another has a type of the same name."""
        is_ambiguous = [each.type for each in self.kinds].count(kind.type) > 1
        return (f"{kind.category}: {kind.type}" if is_ambiguous else kind.type).replace("_", " ")


def count_errors(results: Results) -> ErrorCounts:
    shared_tasks = {each.task for each in comparable(results.documents)}
    errors: dict[Entry, dict[tuple[ErrorKind, Severity], float]] = defaultdict(lambda: defaultdict(float))
    documents: Counter[Entry] = Counter()
    for assessment, scored in zip(results.run.assessments, results.documents, strict=True):
        if scored.task not in shared_tasks:
            continue
        entry = Entry(scored.judge, scored.system, scored.mode)
        documents[entry] += 1
        for judgement in assessment.judgements:
            for error, share in results.run.scoring.counted(judgement):
                errors[entry][ErrorKind(error.category, error.type), error.severity] += share
    submitted = frozenset((each.system, each.mode) for each in results.documents)
    return ErrorCounts(dict(errors), documents, submitted, _shown_kinds(errors, results.run.scoring.weights))


def _shown_kinds(errors: _Errors, weights: Weights) -> list[ErrorKind]:
    """Those that matter most to some judge, so that a harsh judge cannot crowd another out. The most frequent first."""
    totals: dict[ErrorKind, float] = defaultdict(float)
    tallies: dict[tuple[str, str], dict[ErrorKind, float]] = defaultdict(lambda: defaultdict(float))
    for entry, counts in errors.items():
        for (kind, severity), count in counts.items():
            totals[kind] += count
            tallies[entry.judge, "errors"][kind] += count
            tallies[entry.judge, "penalty"][kind] += count * weights.points(severity)
    shares = [{kind: part / (sum(each.values()) or 1) for kind, part in each.items()} for each in tallies.values()]
    largest_share = {kind: max(each.get(kind, 0) for each in shares) for kind in totals}
    common = [kind for kind in totals if largest_share[kind] >= _RARE_SHARE]
    shown = sorted(common or totals, key=lambda kind: (-largest_share[kind], kind))[:_MAX_TYPES]
    return sorted(shown, key=lambda kind: (-totals[kind], kind))
