"""Marot takes no weights from a file of ratings, so a user must be told where its own differ from the run's."""

import re
from collections.abc import Mapping

# Marot's defaults, from `mqmDefaultWeights` in marot.js. The first pattern found in `severity:category` holds.
_DEFAULT_WEIGHTS = {
    "minor:.*punctuation|trivial:": ("Trivial", 0.1),
    ":.*reinterpretation": ("Creative", 0),
    ":source": ("Source", 0),
    "non.translation": ("Non-trans", 25),
    "minor:": ("Minor", 1),
    "major:": ("Major", 5),
    "critical:": ("Critical", 5),
}


def weights_notice(points: Mapping[str, float]) -> str | None:
    """`points` are the run's, by `Severity:Category/Type`. None if Marot's defaults give the same."""
    own_by_weight: dict[tuple[str, float], dict[str, float]] = {}
    for label, own in points.items():
        weights = (weight for pattern, weight in _DEFAULT_WEIGHTS.items() if re.search(pattern, label, re.IGNORECASE))
        if weight := next(weights, None):
            own_by_weight.setdefault(weight, {})[label] = own

    changes = []
    for (name, default), own_by_label in own_by_weight.items():
        differing = {label: own for label, own in own_by_label.items() if own != default}
        values = set(own_by_label.values())
        if differing and len(values) == 1:
            changes.append(f"set {name} to {values.pop():g} (it has {default:g})")
        else:
            changes += [f"add a first row for {label} with {own:g}" for label, own in differing.items()]
    if not changes:
        return None
    return f"Marot has weights of its own. For this run's scores, in its settings {', '.join(changes)}."
