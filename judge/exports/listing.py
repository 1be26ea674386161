"""One row for each error, as CSV or in the workbook."""

from collections.abc import Iterator
from dataclasses import dataclass, fields
from functools import partial
from operator import attrgetter
from pathlib import Path

from judge import escaping
from judge.assessments import Assessment
from judge.documents import Span
from judge.exports.reviewed_passages import ReviewedPassage, has_docs_in_several_directions, passages
from judge.mqm import Weights
from judge.runs.run import Run


@dataclass(frozen=True, slots=True, kw_only=True)
class ListedError:
    """The fields are the columns, but for the last. `start` and `end` count from the start of `translation`."""

    judge: str
    system: str
    mode: str
    doc: str
    segment: str
    source: str
    translation: str
    span: str = ""
    category: str = ""
    type: str
    severity: str = ""
    penalty: float | None = None
    explanation: str
    doubt: str = ""
    share: float | None = None
    review: str = ""
    start: int | None = None
    end: int | None = None
    direction: str
    id: str = ""
    suggestion: str | None = None
    source_span: Span | None = None

    @property
    def target_span(self) -> Span | None:
        return None if self.start is None or self.end is None else (self.start, self.end)


def columns_of(run: Run) -> list[str]:
    """`direction` is there only where it tells documents apart."""
    columns = [field.name for field in fields(ListedError)]
    columns.remove("source_span")
    if not has_docs_in_several_directions(run.documents):
        columns.remove("direction")
    return columns


def listed_errors(run: Run) -> Iterator[ListedError]:
    """An unjudged passage has a row too, so that the list cannot pass for complete."""
    for assessment in run.assessments:
        for passage in passages(run, assessment):
            yield from _passage_rows(assessment, passage, run.scoring.weights)


def _passage_rows(assessment: Assessment, passage: ReviewedPassage, weights: Weights) -> Iterator[ListedError]:
    document = assessment.document
    row_of_passage = partial(
        ListedError,
        judge=assessment.judge,
        system=document.system,
        mode=document.mode,
        direction=document.direction,
        doc=document.doc,
        source=passage.source,
        translation=passage.target,
    )
    if passage.why_unjudged:
        yield row_of_passage(segment=passage.id, type="NOT JUDGED", explanation=passage.why_unjudged)
    for placed in passage.errors:
        error = placed.error
        start, end = placed.target or (None, None)
        yield row_of_passage(
            segment=error.segment or passage.id,
            span=error.span,
            category=error.category,
            type=error.type,
            severity=error.severity,
            penalty=0.0 if placed.action == "reject" else weights.of(error) * error.share,
            explanation=error.explanation,
            doubt=error.doubt or "",
            share=error.share,
            review=placed.action or "",
            start=start,
            end=end,
            id=placed.id,
            suggestion=error.suggestion,
            source_span=placed.source,
        )


def write(run: Run, path: Path) -> None:
    columns = columns_of(run)
    cells_of = attrgetter(*columns)
    rows = [cells_of(listed) for listed in listed_errors(run)]
    # Without a byte order mark, Excel reads UTF-8 as the system's code page.
    path.write_bytes(escaping.csv_text([columns, *rows]).encode("utf-8-sig"))
