"""A run as exports show it: each segment, or window of prose, with its place and its errors after review."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from judge import ceiling, escaping
from judge.assessments import Assessment
from judge.documents import Document, Link, Segment, Span, Window, trim
from judge.mqm import SEVERITIES, Judged, MqmError, Severity
from judge.runs.decisions import Action, reviewed_errors
from judge.runs.place_names import PlaceNames
from judge.runs.run import Run
from judge.runs.scorecard import card_key
from judge.segments import segments_of

# Their text has no lines that an editor would show.
_BINARY_SUFFIXES = (".docx", ".xlsx", ".xlsm")


@dataclass(frozen=True, slots=True)
class PassageError:
    """An error with its spans inside the passage, its line in the file, and what a reviewer did with it."""

    id: str
    error: MqmError
    target: Span | None
    source: Span | None
    line: int | None
    action: Action | None
    fails: bool
    """Whether it is among the reasons why the gate fails."""

    @property
    def message(self) -> str:
        fix = f' Suggestion: "{self.error.suggestion}".' if self.error.suggestion else ""
        return f"{self.error.explanation}{fix}".strip() or self.error.type


@dataclass(frozen=True, slots=True)
class ReviewedPassage:
    """`number` counts the document's passages from 1. It is also the `id` of a window of prose."""

    number: int
    segment: Segment | None
    line: int | None
    source: str
    target: str
    why_unjudged: str | None
    errors: list[PassageError] = field(default_factory=list)

    @property
    def id(self) -> str:
        return self.segment.id if self.segment else str(self.number)

    @property
    def name(self) -> str:
        return (self.segment.key or self.segment.id) if self.segment else f"window {self.number}"

    @property
    def standing(self) -> list[PassageError]:
        """Without rejected errors, and those that fewer than half of the samples found."""
        return [each for each in self.errors if each.action != "reject" and each.error.by_majority]


@dataclass(frozen=True, slots=True)
class ReviewedDocument:
    """`name` is the document's `doc`, followed by its direction if the run needs that."""

    judge: str
    document: Document
    name: str
    passages: list[ReviewedPassage]

    @property
    def file(self) -> str:
        """A document that came from no file stands under its name."""
        return self.document.file or self.document.doc

    def log_line(self, passage: ReviewedPassage, placed: PassageError) -> str:
        """As compilers write it, which editors and CI logs turn into a link."""
        place = self.file if placed.line is None else f"{self.file}:{placed.line}"
        where = f"{self.document.target_lang}, {passage.name}" if passage.segment else self.document.target_lang
        return escaping.one_line(f"{place}: {placed.error.severity} {placed.error.type} ({where}): {placed.message}")


def reviewed_documents(run: Run, *, gated: bool = False) -> Iterator[ReviewedDocument]:
    """Of all judges, or of those that decide the gate."""
    results = {(each.card.judge, each.card.system, each.card.mode, each.card.pair): each for each in run.gate.cards}
    needs_direction = has_docs_in_several_directions(run)
    for assessment in run.assessments:
        if not gated or assessment.judge in run.gated_judges:
            document = assessment.document
            name = f"{document.doc}.{document.direction}" if needs_direction else document.doc
            passages = _passages(run, assessment, results[card_key(assessment)].failing_from)
            yield ReviewedDocument(assessment.judge, document, name, passages)


def _passages(run: Run, assessment: Assessment, failing_from: Severity | None) -> list[ReviewedPassage]:
    document = assessment.document
    windows = [judgement.window for judgement in assessment.judgements]
    places = PlaceNames(document)
    has_lines = not document.segments and not document.file.lower().endswith(_BINARY_SUFFIXES)
    parts: Sequence[Segment | Window] = document.segments or windows
    passages, links = [], []
    for number, part in enumerate(parts, 1):
        link = Link(trim(document.source, part.source), trim(document.translation, part.target))
        segment = part if isinstance(part, Segment) else None
        line = places.target_line(part.target[0]) if has_lines else segment.line if segment else None
        verdict = assessment.judgement_on(part).verdict
        why_unjudged = None if isinstance(verdict, Judged) else verdict.reason
        passages.append(ReviewedPassage(number, segment, line, *document.texts_of(link), why_unjudged))
        links.append(link)

    failing = SEVERITIES[SEVERITIES.index(failing_from) :] if failing_from else ()
    for reviewed in reviewed_errors(assessment, run.decisions_on(assessment)):
        error = ceiling.explained(reviewed.error)
        index, *_ = segments_of(error, document, windows[reviewed.window]) or [reviewed.window]
        target = _span_inside(error.place, links[index].target)
        source = _span_inside(error.source_place, links[index].source)
        line = places.target_line(error.start) if has_lines and error.start is not None else passages[index].line
        placed = PassageError(reviewed.id, error, target, source, line, reviewed.action, error.severity in failing)
        passages[index].errors.append(placed)
    return passages


def _span_inside(span: Span | None, passage: Span) -> Span | None:
    """The part of a span that lies in the passage, counted from the passage's start."""
    if span is None:
        return None
    start, end = max(span[0], passage[0]), min(span[1], passage[1])
    return (start - passage[0], end - passage[0]) if start < end else None


def has_docs_in_several_directions(run: Run) -> bool:
    """Whether it takes the direction to tell two documents apart, as with `m.pt-BR.md` and `m.pt-PT.md`."""
    return len({(each.doc, each.direction) for each in run.documents}) > len({each.doc for each in run.documents})


def system_name(document: Document) -> str:
    """With its mode, unless that is the default."""
    return document.system if document.mode == "default" else f"{document.system}.{document.mode}"


def wmt_names(category: str, type: str) -> tuple[str, str]:
    """`Accuracy` and `Terminology mismatch`. A name with capitals of its own keeps them. A slash would part the two."""
    category, type = category.replace("/", " "), type.replace("_", " ").replace("/", " ")
    return category.title() if category.islower() else category, type.capitalize() if type.islower() else type
