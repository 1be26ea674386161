"""The order and the names under which modes and directions are shown."""

from collections.abc import Iterable

from judge.stats import ALL

_MODES = {"proper": "Proper", "random": "Random", "noterm": "NoTerm"}


def modes_in_order(modes: Iterable[str]) -> list[str]:
    known = list(_MODES)
    return sorted(set(modes), key=lambda mode: (known.index(mode) if mode in known else len(known), mode))


def mode_name(mode: str) -> str:
    return _MODES.get(mode, mode)


def directions_shown(directions: Iterable[str]) -> list[str]:
    """The average, then each direction. One direction needs no average."""
    found = sorted(set(directions) - {ALL})
    return [ALL, *found] if len(found) > 1 else found


def direction_name(direction: str) -> str:
    if direction == ALL:
        return "Avg"
    return direction[:2].title() + direction[2:].title() if len(direction) == 4 else direction
