"""One order of all systems, from rankings that may each lack some."""

from collections.abc import Iterable, Mapping, Sequence


def merged_order(systems: Iterable[str], rankings: Iterable[Mapping[str, float]]) -> list[str]:
    """In a ranking, lower is better. Each system is placed by the first that has it, and those in none come last."""
    order: list[str] = []
    for ranking in rankings:
        for system in sorted(ranking.keys() - set(order), key=lambda name: (ranking[name], name)):
            order.insert(_best_position(system, order, ranking), system)
    return order + sorted(set(systems) - set(order))


def _best_position(system: str, order: Sequence[str], ranking: Mapping[str, float]) -> int:
    """The last of those that leave the fewest systems on the wrong side of it."""
    best = misplaced = fewest = 0
    for position, other in enumerate(order, 1):
        if other in ranking:
            misplaced += 1 if ranking[other] > ranking[system] else -1
        if misplaced <= fewest:
            best, fewest = position, misplaced
    return best
