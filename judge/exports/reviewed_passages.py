"""A run as exports show it: each segment, or window of prose, with its errors after review, and their names."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

from judge import ceiling
from judge.assessments import Assessment
from judge.documents import Document, Link, Segment, Span, Window, trim
from judge.mqm import Judged, MqmError
from judge.runs.decisions import Action, reviewed_errors
from judge.runs.run import Run
from judge.segments import segments_of


@dataclass(frozen=True, slots=True)
class PassageError:
    """An error with its spans inside the passage, and what a reviewer did with it."""

    id: str
    error: MqmError
    target: Span | None
    source: Span | None
    action: Action | None


@dataclass(frozen=True, slots=True)
class ReviewedPassage:
    """`number` counts the document's passages from 1. It is also the `id` of a window of prose."""

    id: str
    number: int
    source: str
    target: str
    why_unjudged: str | None
    errors: list[PassageError] = field(default_factory=list)

    @property
    def standing(self) -> list[PassageError]:
        """Without rejected errors, and those that fewer than half of the samples found."""
        return [each for each in self.errors if each.action != "reject" and each.error.by_majority]


def passages(run: Run, assessment: Assessment) -> list[ReviewedPassage]:
    document = assessment.document
    windows = [judgement.window for judgement in assessment.judgements]
    parts: Sequence[Segment | Window] = document.segments or windows
    found = []
    links = []
    for number, part in enumerate(parts, 1):
        link = Link(trim(document.source, part.source), trim(document.translation, part.target))
        verdict = assessment.judgement_on(part).verdict
        passage = ReviewedPassage(
            id=part.id if isinstance(part, Segment) else str(number),
            number=number,
            source=document.source[slice(*link.source)],
            target=document.translation[slice(*link.target)],
            why_unjudged=None if isinstance(verdict, Judged) else verdict.reason,
        )
        found.append(passage)
        links.append(link)

    for reviewed in reviewed_errors(assessment, run.decisions_on(assessment)):
        error = ceiling.explained(reviewed.error)
        segments = segments_of(error, document, windows[reviewed.window])
        index = segments[0] if segments else reviewed.window
        target = _span_inside(error.place, links[index].target)
        source = _span_inside(error.source_place, links[index].source)
        found[index].errors.append(PassageError(reviewed.id, error, target, source, reviewed.action))
    return found


def _span_inside(span: Span | None, passage: Span) -> Span | None:
    """The part of a span that lies in the passage, counted from the passage's start."""
    if span is None:
        return None
    span_start, span_end = span
    passage_start, passage_end = passage
    start = max(span_start, passage_start) - passage_start
    end = min(span_end, passage_end) - passage_start
    return (start, end) if start < end else None


def system_name(document: Document) -> str:
    """With its mode, unless that is the default."""
    return document.system if document.mode == "default" else f"{document.system}.{document.mode}"


def has_docs_in_several_directions(documents: Sequence[Document]) -> bool:
    """Whether it takes the direction to tell two documents apart, as with `m.pt-BR.md` and `m.pt-PT.md`."""
    sources = {(document.doc, document.direction) for document in documents}
    directions_of_doc = Counter(doc for doc, _ in sources)
    return any(count > 1 for count in directions_of_doc.values())


def distinct_doc_names(documents: Sequence[Document]) -> dict[str, str]:
    """By document id: its `doc`, followed by the direction if the run needs that."""
    if has_docs_in_several_directions(documents):
        return {document.id: f"{document.doc}.{document.direction}" for document in documents}
    return {document.id: document.doc for document in documents}


def wmt_category(category: str) -> str:
    """`Accuracy`. A name with capitals of its own keeps them. A slash would be read as the start of the type."""
    name = category.replace("/", " ")
    return name.title() if name.islower() else name


def wmt_type(type: str) -> str:
    """`Terminology mismatch`."""
    name = type.replace("_", " ").replace("/", " ")
    return name.capitalize() if name.islower() else name


def wmt_label(error: MqmError) -> str:
    """`Accuracy/Mistranslation`."""
    return f"{wmt_category(error.category)}/{wmt_type(error.type)}"
