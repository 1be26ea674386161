"""The order and the names under which modes, directions and metrics are shown."""

from collections.abc import Iterable

from judge.stats import ALL

# As the WMT25 Terminology paper names and orders them.
_MODE_NAMES = {"proper": "Proper", "random": "Random", "noterm": "NoTerm"}

SHARE_NAMES = {
    "proper_term_accuracy": "Term acc.",
    "random_term_accuracy": "Random-term acc.",
    "consistency_frequent": "Cons.",
    "consistency_first": "Cons. (first)",
    "consistency_dictionary": "Cons. (dict.)",
    "exact_match": "Exact match",
    "window_overlap_2": "Overlap 2",
    "window_overlap_3": "Overlap 3",
    "one_minus_term": "1 − TERm",
}
"""The metrics that run from 0 to 1."""
METRIC_NAMES = {"bleu": "BLEU", "chrf": "chrF++", "mqm": "MQM"} | SHARE_NAMES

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


def metric_name(metric: str) -> str:
    return METRIC_NAMES.get(metric, metric.replace("mqm_", "MQM "))


def scale(metric: str) -> int:
    """Shares are shown as percentages, as in the papers."""
    return 100 if metric in SHARE_NAMES else 1
