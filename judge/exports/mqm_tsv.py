"""WMT's table of MQM ratings, which Marot reads."""

import json
import logging
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

from judge import escaping
from judge.documents import Span
from judge.exports.reviewed_passages import (
    PassageError,
    ReviewedPassage,
    distinct_doc_names,
    passages,
    system_name,
    wmt_label,
)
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


@dataclass(frozen=True, slots=True)
class _TsvRating:
    """The texts hold the error's span between `<v>` and `</v>`."""

    source: str
    target: str
    category: str
    severity: str
    metadata: str


def write(run: Run, path: Path) -> None:
    """Each judge is a rater."""
    doc_names = distinct_doc_names(run.documents)
    global_numbers: dict[tuple[str, int], int] = {}
    lines = [_line(_HEADER)]
    points = {}
    for assessment in run.assessments:
        system = system_name(assessment.document)
        doc = doc_names[assessment.document.id]
        for passage in passages(run, assessment):
            global_number = global_numbers.setdefault((doc, passage.number), len(global_numbers) + 1)
            place = [system, doc, str(passage.number), str(global_number), _MACHINE_RATER + assessment.judge]
            for rating in _ratings(passage):
                cells = [*place, rating.source, rating.target, rating.category, rating.severity, rating.metadata]
                lines.append(_line(cells))
            for error in (placed.error for placed in passage.standing if not placed.error.waived):
                points[f"{error.severity.title()}:{wmt_label(error)}"] = run.scoring.weights.of(error)
    if notice := _weights_notice(points):
        log.warning("%s: %s", path.name, notice)
    path.write_bytes("".join(lines).encode())


def _ratings(passage: ReviewedPassage) -> Iterator[_TsvRating]:
    """An unjudged passage gets no `No-error` row, which would call it rated."""
    standing = passage.standing
    if not standing and not passage.why_unjudged:
        yield _TsvRating(_marked(passage.source, None), _marked(passage.target, None), _NO_ERROR, _NO_ERROR, "{}")
    for placed in standing:
        yield _TsvRating(
            # A row has one mark, so the source gets it only if the translation cannot.
            source=_marked(passage.source, None if placed.target else placed.source),
            target=_marked(passage.target, placed.target),
            category=wmt_label(placed.error),
            severity=_WAIVED if placed.error.waived else placed.error.severity.title(),
            metadata=json.dumps(_metadata(placed, passage), ensure_ascii=False),
        )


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


def _marked(text: str, span: Span | None) -> str:
    """A `<v>` of the text's own gets a look-alike bracket, so that it is not read as a mark."""
    text = _START_OF_MARK.sub("‹", text)
    if span is None:
        return text
    start, end = span
    return f"{text[:start]}<v>{text[start:end]}</v>{text[end:]}"


def _line(cells: Iterable[str]) -> str:
    unbroken = [_BREAKS.sub(" ", cell) for cell in cells]
    # A space keeps a cell from being a formula, and does not show in Marot.
    guarded = [escaping.cell(cell, guard=" ") for cell in unbroken]
    return "\t".join(guarded) + "\n"


def _weights_notice(points: Mapping[str, float]) -> str | None:
    """Marot takes no weights from a file, so a user must be told where its own differ from the run's.

    `points` are the run's, by `Severity:Category/Type`. None if Marot's defaults give the same.
    """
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
