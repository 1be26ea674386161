"""WMT's table of MQM ratings, which Marot reads."""

import json
import logging
import re
from collections.abc import Iterable, Mapping
from pathlib import Path

from judge import escaping
from judge.documents import Span
from judge.exports.reviewed_passages import PassageError, ReviewedPassage, reviewed_documents, system_name, wmt_names
from judge.runs.run import Run

log = logging.getLogger(__name__)

_HEADER = "system doc docSegId globalSegId rater source target category severity metadata".split()
_NO_ERROR = "No-error"
# WMT's severity for a remark that costs nothing.
_WAIVED = "Neutral"
# Marot averages all raters into one score of people's, except those whose names start so.
_MACHINE_RATER = "AutoMQM-"
# The format has no quoting, so whatever ends a cell or a line must go.
_BREAKS = re.compile("[\t\n\r\x0b\x0c\x1c-\x1e\x85\u2028\u2029]")
_START_OF_MARK = re.compile("<(?=/?v>)")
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


def write(run: Run, path: Path) -> None:
    """Each judge is a rater. An unjudged passage gets no `No-error` row, which would call it rated."""
    global_numbers: dict[tuple[str, int], int] = {}
    rows = [_HEADER]
    points = {}
    for reviewed in reviewed_documents(run):
        system, rater = system_name(reviewed.document), _MACHINE_RATER + reviewed.judge
        for passage in reviewed.passages:
            global_number = global_numbers.setdefault((reviewed.name, passage.number), len(global_numbers) + 1)
            place = [system, reviewed.name, str(passage.number), str(global_number), rater]
            if not passage.standing and not passage.why_unjudged:
                rows.append([*place, _marked(passage.source), _marked(passage.target), _NO_ERROR, _NO_ERROR, "{}"])
            for placed in passage.standing:
                error = placed.error
                # A row has one mark, so the source gets it only if the translation cannot.
                source = _marked(passage.source, None if placed.target else placed.source)
                label = "/".join(wmt_names(error.category, error.type))
                severity = _WAIVED if error.waived else error.severity.title()
                metadata = json.dumps(_metadata(placed, passage), ensure_ascii=False)
                rows.append([*place, source, _marked(passage.target, placed.target), label, severity, metadata])
                if not error.waived:
                    points[f"{severity}:{label}"] = run.scoring.weights.of(error)
    if changes := ", ".join(_weight_changes(points)):
        log.warning("%s: Marot has weights of its own. For this run's scores, in its settings %s.", path.name, changes)
    path.write_bytes("".join(map(_line, rows)).encode())


def _metadata(placed: PassageError, passage: ReviewedPassage) -> dict[str, str]:
    """Marot shows `note` and `corrected_translation`, and can filter by the others."""
    error = placed.error
    metadata = {"note": error.explanation, "segment_id": passage.id, "id": placed.id}
    if error.suggestion is None:
        return metadata
    metadata["suggestion"] = error.suggestion
    # A span that runs on into the next segment cannot be replaced in this one.
    if placed.target and passage.target[slice(*placed.target)] == error.span:
        start, end = placed.target
        metadata["corrected_translation"] = passage.target[:start] + error.suggestion + passage.target[end:]
    return metadata


def _marked(text: str, span: Span | None = None) -> str:
    """A `<v>` of the text's own gets a look-alike bracket, so that it is not read as a mark."""
    text = _START_OF_MARK.sub("‹", text)
    if span is None:
        return text
    start, end = span
    return f"{text[:start]}<v>{text[start:end]}</v>{text[end:]}"


def _line(cells: Iterable[str]) -> str:
    # A space keeps a cell from being a formula, and does not show in Marot.
    guarded = [escaping.cell(_BREAKS.sub(" ", cell), guard=" ") for cell in cells]
    return "\t".join(guarded) + "\n"


def _weight_changes(points: Mapping[str, float]) -> list[str]:
    """Marot takes no weights from a file. `points` are the run's, by `Severity:Category/Type`."""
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
    return changes
