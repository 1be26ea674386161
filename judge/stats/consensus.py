"""Several judges' errors on one document, window by window, and those that most of them found."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from judge.assessments import Assessment, Judgement
from judge.documents import Document, Window, index_at
from judge.mqm import MAJORITY, Judged, MqmError
from judge.samples import merge_errors

CONSENSUS = "consensus"


@dataclass(frozen=True, slots=True)
class WindowOpinions:
    """`errors` has each judge's errors in the window."""

    document: Document
    window: Window
    errors: Mapping[str, Sequence[MqmError]]


def side_by_side(assessments: Sequence[Assessment]) -> list[WindowOpinions]:
    """Of one document. Judges can have other windows, so every judge's errors are sorted into the first one's."""
    document = assessments[0].document
    windows = [judgement.window for judgement in assessments[0].judgements]
    by_judge = {each.judge: _errors_by_window(each, windows) for each in assessments}
    opinions = []
    for index, window in enumerate(windows):
        errors = {judge: by_window[index] for judge, by_window in by_judge.items()}
        opinions.append(WindowOpinions(document, window, errors))
    return opinions


def _errors_by_window(assessment: Assessment, windows: Sequence[Window]) -> list[list[MqmError]]:
    own_spans = [(each.window.source, each.window.target) for each in assessment.judgements]
    if own_spans == [(window.source, window.target) for window in windows]:
        return [list(judgement.errors) for judgement in assessment.judgements]
    errors: list[list[MqmError]] = [[] for _ in windows]
    for judgement in assessment.judgements:
        for error in judgement.errors:
            if error.place:
                index = index_at(windows, "target", error.place[0])
            else:
                source_start, _ = error.source_place or judgement.window.source
                index = index_at(windows, "source", source_start)
            errors[index].append(error)
    return errors


def by_majority(errors: Iterable[MqmError]) -> list[MqmError]:
    """Those that at least half of a judge's samples found."""
    return [error for error in errors if error.by_majority]


def consensus(windows: Sequence[WindowOpinions]) -> Assessment:
    """The errors that more than half of the judges found in one document, at the median of their severities."""
    judgements = []
    for opinions in windows:
        merged = merge_errors([by_majority(errors) for errors in opinions.errors.values()])
        # Half is not enough here: with two judges, every error of either would stand.
        agreed = tuple(error for error in merged if error.share > MAJORITY)
        judgements.append(Judgement(opinions.window, Judged(agreed)))
    return Assessment(CONSENSUS, windows[0].document, tuple(judgements))
