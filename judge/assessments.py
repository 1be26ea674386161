"""A judge's verdicts on a window, and on a document."""

from bisect import bisect_right
from dataclasses import dataclass
from functools import cached_property

from judge.documents import Document, Link, Segment, Window
from judge.error_ids import error_ids
from judge.mqm import Judged, MqmError, Verdict
from judge.passages import Passages


@dataclass(frozen=True, slots=True)
class Judgement:
    """A judge's verdict on a window. `context` is the source and target that it saw, if not the whole document."""

    window: Window
    verdict: Verdict
    context: Link | None = None
    kept: bool = False
    """The verdict is from an earlier run on the same text, and saw that run's context."""

    @property
    def errors(self) -> tuple[MqmError, ...]:
        return self.verdict.errors if isinstance(self.verdict, Judged) else ()


@dataclass(frozen=True)
class Assessment:
    """One judge's verdicts on all the windows of one document."""

    judge: str
    document: Document
    judgements: tuple[Judgement, ...]
    sentences: tuple[Link, ...] = ()
    """Of prose: each sentence with its source, as they were aligned for this run."""

    @property
    def judged(self) -> int:
        return sum(isinstance(judgement.verdict, Judged) for judgement in self.judgements)

    @property
    def unjudged(self) -> int:
        return len(self.judgements) - self.judged

    @property
    def complete(self) -> bool:
        return 0 < self.judged == len(self.judgements)

    def passages(self) -> Passages:
        return Passages(self.document, self.sentences)

    @cached_property
    def error_ids(self) -> list[str]:
        """One for each error, in order."""
        located = [(error, judgement.window) for judgement in self.judgements for error in judgement.errors]
        return error_ids(located, self.passages()) if located else []

    def judgement_at(self, side: str, offset: int) -> Judgement:
        """The one whose window holds an offset into the `source` or `target`. The last holds all past the end."""
        index = bisect_right(self.judgements, offset, key=lambda each: getattr(each.window, side)[1])
        return self.judgements[min(index, len(self.judgements) - 1)]

    def judgement_on(self, part: Segment | Link | Window) -> Judgement:
        """By where its source starts, or its translation if it has no source."""
        start, end = part.source
        return self.judgement_at("source", start) if start < end else self.judgement_at("target", part.target[0])
