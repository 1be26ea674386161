"""A run as users hold it: it can be opened and saved, and gives its scores and errors as data frames."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from judge import staging
from judge.assessments import Assessment
from judge.mqm import Judged
from judge.runs import folder as run_folder, rows, store
from judge.runs.contents import RunContents
from judge.runs.decisions import PLACE, unreviewed_errors
from judge.runs.quality import segment_qualities
from judge.runs.scoring import NAMES, SCORES, Scoring, names_of, segment_penalties
from judge.settings import PathName

if TYPE_CHECKING:
    import pandas as pd


class Run(RunContents):
    """Every judge's verdicts on every document, with the scores that follow from them."""

    def __repr__(self) -> str:
        return f"<Run of {', '.join(self.judges)}: {len(self.documents)} documents, {self.unjudged} windows unjudged>"

    @classmethod
    def open(cls, folder: PathName) -> Self:
        """Read a run folder. Raises `InputError` if it is none, or is damaged."""
        return store.read_run(cls, Path(folder))

    def save(self, folder: PathName) -> None:
        """Write the run's own files.

        A report of other scores is removed, and a run with verdicts or decisions that this one lacks is kept in
        `earlier/`.
        """
        with staging.locked(Path(folder)):
            earlier = run_folder.stored_run(Run, Path(folder))
            lost = _peoples_work(earlier) - _peoples_work(self)
            if (earlier.state, earlier.audit, earlier.changes) != (self.state, self.audit, self.changes):
                run_folder.put_run(self, Path(folder), earlier, None, "decisions or checks" if lost else None)

    @property
    def scores(self) -> "pd.DataFrame":
        """One row for each judge and document. The scores are NaN unless every window was judged."""
        return _frame(self.score_rows, None, dict.fromkeys(SCORES, "float"))

    @property
    def segment_scores(self) -> "pd.DataFrame":
        """One row for each judge and segment, before review; prose is one segment. `mqm` is NaN if it is unjudged."""
        found = [row for each in self.assessments for row in _segment_rows(each, self.scoring)]
        columns = [*NAMES, "segment", "source", "translation", "mqm", "domain", "quality"]
        return _frame(found, columns, {"mqm": "float", "quality": "float"})

    @property
    def term_scores(self) -> "pd.DataFrame":
        """One row for each judge, system, mode, direction and term, over the judged windows and before review."""
        header, *found = self.term_table
        return _frame(found, list(map(str, header)), {})

    @property
    def errors(self) -> "pd.DataFrame":
        """One row for each error, those of incomplete documents too."""
        found = [row for each in self.assessments for row in _error_rows(each)]
        columns = [*NAMES, "window", "gap", *rows.ERROR_FIELDS, "id", "domain"]
        return _frame(found, columns, dict.fromkeys(PLACE, "Int64"))


def _peoples_work(run: RunContents) -> set[object]:
    return {*(each.identity for each in run.review.entries), *(run.audit.checks if run.audit else ())}


def _frame(found: Sequence[Any], columns: list[str] | None, types: Mapping[str, Any]) -> "pd.DataFrame":
    # Imported here, as a dry run should not wait for pandas.
    import pandas as pd

    frame = pd.DataFrame(found, columns=columns)
    # The frame's own `astype` would copy every column.
    for column, type in types.items():
        frame[column] = frame[column].astype(type)
    return frame


def _error_rows(assessment: Assessment) -> Iterator[dict[str, Any]]:
    names = names_of(assessment) | {"domain": assessment.document.domain}
    for each in unreviewed_errors(assessment):
        gap = assessment.judgements[each.window].window.gap
        yield names | rows.error_row(each.error) | {"window": each.window, "gap": gap, "id": each.id}


def _segment_rows(assessment: Assessment, scoring: Scoring) -> Iterator[dict[str, Any]]:
    document = assessment.document
    names = names_of(assessment) | {"domain": document.domain}
    penalties = segment_penalties(assessment, scoring)
    qualities = segment_qualities(assessment)
    if not document.segments:
        texts = {"segment": None, "source": document.source, "translation": document.translation}
        yield names | texts | {"mqm": penalties[0] if assessment.complete else None, "quality": qualities[0]}
    for segment, penalty, quality in zip(document.segments, penalties, qualities, strict=False):
        source, translation = document.texts_of(segment)
        is_judged = isinstance(assessment.judgement_on(segment).verdict, Judged)
        scores = {"mqm": penalty if is_judged else None, "quality": quality}
        yield names | scores | {"segment": segment.id, "source": source, "translation": translation}
