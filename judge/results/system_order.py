"""One order of all systems, from rankings that may each lack some."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import accumulate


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
