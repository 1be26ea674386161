"""A document as exports show it: its segments, or for prose its windows, each with its errors after review."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from judge.documents import Link, Segment, Span, Window, index_at, trim
from judge.judges.grounding import segments_of
from judge.mqm import Judged, MqmError
from judge.runs.decisions import with_decisions
from judge.runs.records import Assessment
from judge.runs.run import Run


@dataclass(frozen=True, slots=True)
class Marked:
    """An error with its spans inside the passage, and what a reviewer did with it."""

    error: MqmError
    target: Span | None
    source: Span | None
    action: str


@dataclass(slots=True)
class Passage:
    """`unjudged` says why, if it is."""

    id: str
    source: str
    target: str
    unjudged: str | None = None
    marked: list[Marked] = field(default_factory=list)

    @property
    def standing(self) -> list[Marked]:
        """Without rejected errors, and those that fewer than half of the samples found."""
        return [each for each in self.marked if each.action != "reject" and each.error.share >= 0.5]


def passages(run: Run, assessment: Assessment) -> list[Passage]:
    document, judgements = assessment.document, assessment.judgements
    parts: Sequence[Segment | Window] = document.segments or [judgement.window for judgement in judgements]
    links = [Link(trim(document.source, each.source), trim(document.translation, each.target)) for each in parts]
    ids = [segment.id for segment in document.segments] or [str(number) for number in range(1, len(links) + 1)]
    found = [
        Passage(id, document.source[slice(*link.source)], document.translation[slice(*link.target)])
        for id, link in zip(ids, links, strict=True)
    ]
    windows = [judgement.window for judgement in judgements]
    for passage, part in zip(found, parts, strict=True):
        side = "source" if part.source[0] < part.source[1] else "target"
        verdict = judgements[index_at(windows, side, getattr(part, side)[0])].verdict
        passage.unjudged = None if isinstance(verdict, Judged) else verdict.reason
    for error, index, action in with_decisions(assessment, run.decisions_on(assessment)):
        home = segments_of(error, document, windows[index])[0] if document.segments else index
        spans = _inside(error.place, links[home].target), _inside(error.source_place, links[home].source)
        found[home].marked.append(Marked(error, *spans, action))
    return found


def all_passages(run: Run) -> Iterator[tuple[Assessment, int, Passage]]:
    """With each passage's number in its document, from 1."""
    for assessment in run.assessments:
        for number, passage in enumerate(passages(run, assessment), 1):
            yield assessment, number, passage


def _inside(span: Span | None, passage: Span) -> Span | None:
    start, end = (max(span[0], passage[0]), min(span[1], passage[1])) if span else (0, 0)
    return (start - passage[0], end - passage[0]) if start < end else None
