"""How far two sets of scores or spans agree. Score matrices are (systems, segments) of penalties."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from judge.documents import Span
from judge.stats.resampling import Array, flipped_sums

Mark = tuple[Span, str]
"""A span and its severity."""


def _differences(scores: Array) -> Array:
    first, second = np.triu_indices(len(scores), 1)
    # Rounded, so that 0.1 + 0.2 ties with 0.3.
    return np.round(scores[first] - scores[second], 9)


def pairwise_accuracy(people: Array, judge: Array) -> float:
    """The share of system pairs whose difference has the same sign. A tie matches only a tie."""
    return float(np.mean(np.sign(_differences(people.sum(axis=1))) == np.sign(_differences(judge.sum(axis=1)))))


def soft_pairwise_accuracy(people: Array, judge: Array, seed: int = 0) -> float:
    """1 − mean |p − p′| over system pairs, each p one-sided from the same 1,000 sign flips."""
    p_values = [
        (_differences(flipped_sums(scores, 1000, seed)) <= _differences(scores.sum(axis=1))[:, None]).mean(axis=1)
        for scores in (people, judge)
    ]
    return float(1 - np.abs(p_values[0] - p_values[1]).mean())


def acc_eq(people: Array, judge: Array) -> tuple[float, float]:
    """Segment-level accuracy with ties, and the ε up to which the judge's differences are best taken as ties."""
    truth, guess = np.sign(_differences(people)).ravel(), _differences(judge).ravel()
    right = np.sign(guess) == truth
    sizes, groups = np.unique(np.append(np.abs(guess), 0), return_inverse=True)
    gains = np.cumsum(np.bincount(groups[:-1], (truth == 0).astype(float) - right, len(sizes)))
    return float((right.sum() + gains.max()) / len(truth)), float(sizes[gains.argmax()])


@dataclass(slots=True)
class SpanScore:
    """Pooled characters. One that both mark earns 1 with the same severity and 0.5 with another."""

    credit: float = 0
    both: int = 0
    gold: int = 0
    guessed: int = 0

    def add(self, gold: Iterable[Mark], guessed: Iterable[Mark]) -> None:
        theirs, ours = _characters(gold), _characters(guessed)
        shared = theirs.keys() & ours.keys()
        self.credit += sum(1 if theirs[position] == ours[position] else 0.5 for position in shared)
        self.both += len(shared)
        self.gold += len(theirs)
        self.guessed += len(ours)

    @property
    def precision(self) -> float:
        return self.credit / self.guessed if self.guessed else 0.0

    @property
    def recall(self) -> float:
        return self.credit / self.gold if self.gold else 0.0

    @property
    def f1(self) -> float:
        return 2 * self.credit / (self.gold + self.guessed) if self.credit else 0.0


def _characters(marks: Iterable[Mark]) -> dict[int, bool]:
    """Whether each marked character is in a major error. Critical counts as major."""
    characters: dict[int, bool] = {}
    for span, severity in sorted(marks, key=lambda mark: mark[1] != "minor"):
        characters.update(dict.fromkeys(range(*span), severity != "minor"))
    return characters


def kendall(one: Sequence[float], other: Sequence[float]) -> tuple[float, float] | None:
    """Kendall's τ-b and its p-value, or None where either side is constant."""
    from scipy.stats import kendalltau

    if len(set(one)) < 2 or len(set(other)) < 2:
        return None
    result = kendalltau(one, other)
    return float(result.statistic), float(result.pvalue)


def pearson(one: Sequence[float], other: Sequence[float]) -> float | None:
    return float(np.corrcoef(one, other)[0, 1]) if len(set(one)) > 1 and len(set(other)) > 1 else None
