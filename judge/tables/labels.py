"""The order and the names under which modes and directions are shown."""

from collections.abc import Iterable, Sequence

from judge.stats import ALL

# As the WMT25 Terminology paper names and orders them.
_MODE_NAMES = {"proper": "Proper", "random": "Random", "noterm": "NoTerm"}

MEASURE_NAMES = {"mqm": "MQM", "quality": "quality"}


def modes_in_order(modes: Iterable[str]) -> list[str]:
    """The paper's modes, then any others by name."""
    present = set(modes)
    of_the_paper = [mode for mode in _MODE_NAMES if mode in present]
    return of_the_paper + sorted(present - set(_MODE_NAMES))


def mode_name(mode: str) -> str:
    return _MODE_NAMES.get(mode, mode)


def directions_shown(directions: Iterable[str]) -> list[str]:
    """The average, then each direction. One direction needs no average."""
    present = sorted(set(directions) - {ALL})
    return [ALL, *present] if len(present) > 1 else present


def direction_name(direction: str) -> str:
    """`EnZh` for `enzh`, as in the paper, and `en→pt-BR` for the variant `en_pt-BR`."""
    if direction == ALL:
        return "Avg"
    if "_" in direction:
        return direction.replace("_", "→")
    # Only with two codes of two letters is it plain where the first one ends.
    if len(direction) == 4:
        return direction[:2].title() + direction[2:].title()
    return direction


def listed(names: Sequence[str]) -> str:
    return names[0] if len(names) == 1 else f"{', '.join(names[:-1])} and {names[-1]}"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"
