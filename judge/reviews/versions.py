"""A document in one run: its errors, and where a decision stands in it."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Literal

from judge.assessments import Assessment
from judge.documents import Link, shifted, trim
from judge.error_ids import TextId, passage_digest, source_words
from judge.mqm import Judged, MqmError
from judge.reviews.edits import moved_with, placed_at
from judge.reviews.error_pairs import Sighting
from judge.runs.decisions import PLACE, Decision, Quotation, ReviewedError, fits, unreviewed_errors, window_of
from judge.runs.run import Run

OF_THE_ERROR = (*PLACE, "category", "type", "segment", "check")


@dataclass(frozen=True, slots=True)
class Fate:
    """A decision as it is stored from now on. One that `waits` has its text, but no error to apply to."""

    decision: Decision
    state: Literal["holds", "waits", "lapsed"]

    @classmethod
    def without_the_judge(cls, decision: Decision, placed: Decision | None) -> "Fate":
        """Of a decision on an error that the judge does not report. `placed` is None if its text is gone."""
        return cls(placed, "holds" if placed.confirms else "waits") if placed else cls(decision, "lapsed")


class Version:
    """If the judge has no verdicts on the document, `assessment` is another judge's."""

    def __init__(self, assessment: Assessment, is_by_the_judge: bool = True) -> None:
        self.assessment = assessment
        self.document = assessment.document
        self.passages = assessment.passages()
        self.is_by_the_judge = is_by_the_judge

    def sightings(self, errors: Iterable[ReviewedError]) -> list[Sighting]:
        found = []
        for each in errors:
            judgement = self.assessment.judgements[each.window]
            indexes = self.passages.under_error(each.error, judgement.window)
            reply = isinstance(judgement.verdict, Judged) and each.action != "add" and judgement.verdict.reply
            origin = (reply, self.document.texts_of(judgement.window)[1], each.error.explanation) if reply else None
            words = source_words(each.error, self.document.source)
            found.append(Sighting(each.id, each.error, indexes, words, each.action, origin))
        return found

    @cached_property
    def errors(self) -> dict[str, Sighting]:
        return {each.id: each for each in self.sightings(unreviewed_errors(self.assessment)) if self.is_by_the_judge}

    @cached_property
    def passage_by_digest(self) -> dict[str, int]:
        return {passage_digest(self.passages, index): index for index in range(len(self.passages))}

    def described(self, decision: Decision) -> Decision:
        """With all that there is to know of its error here."""
        if decision.action == "add":
            return self.placed(decision) or decision
        if (sighting := self.errors.get(decision.error)) is None:
            return decision
        error = sighting.error
        return decision.changed(
            **{name: getattr(error, name) for name in OF_THE_ERROR},
            span=self.document.translation[slice(*error.place)] if error.place else error.span,
            severity=decision.severity or (error.severity if decision.action == "accept" else None),
            explanation=decision.explanation or error.explanation,
            window=self.assessment.judgement_on(self.passages.extent(sighting.passages)).window.index,
            passage=self._quotation(sighting.passages),
        )

    def fate_by_id(self, decision: Decision) -> Fate:
        """For a decision that was made on some version of the document, which is not at hand."""
        decision = decision.changed(document=self.document.id)
        if decision.action != "add" and decision.error in self.errors:
            return Fate(self.described(decision), "holds")
        id = TextId.parse(decision.error)
        if id and decision.action != "add" and id.passage not in self.passage_by_digest:
            return Fate(decision, "lapsed")
        if decision.action == "add" or decision.passage:
            return Fate.without_the_judge(decision, self.placed(decision))
        return Fate(decision, "waits" if id else "lapsed")

    def placed(self, decision: Decision) -> Decision | None:
        """With the error that it describes at its place here. None if its passage is not here as it was."""
        if decision.passage:
            if not (indexes := self._find(decision.passage, decision.segment)):
                return None
            now = self.passages.extent(indexes)
            return self.at(decision, moved_with(decision.added(), _extent_of(decision.passage), now), now)
        if decision.segment and decision.start is None and decision.source_start is None:
            segment = next((each for each in self.document.segments if each.id == decision.segment), None)
            if segment is None:
                return None
            decision = decision.changed(source_start=segment.source[0], source_end=segment.source[1])
        return self._quoting(decision)

    def at(self, decision: Decision, error: MqmError, stretch: Link) -> Decision | None:
        """With this error, in this stretch. Source words outside it cannot be followed, and become all of it."""
        if (
            error.source_place
            and not stretch.source[0] <= error.source_place[0] <= error.source_place[1] <= stretch.source[1]
        ):
            error = placed_at(error, error.place, stretch.source)
        window = self.assessment.judgement_at("source", stretch.source[0]).window.index
        place = {name: getattr(error, name) for name in ("span", *PLACE)}
        return self._quoting(
            decision.changed(**place, window=window, passage=self._quotation(self.passages.under(stretch)))
        )

    def passages_under(self, decision: Decision) -> range:
        """For one whose offsets are those of this text."""
        error = decision.added()
        if decision.passage and not error.place and not error.source_place:
            return self.passages.under(_extent_of(decision.passage))
        return self.passages.under_error(error, window_of(decision, self.assessment))

    def _quoting(self, decision: Decision) -> Decision | None:
        if not fits(decision, self.assessment):
            return None
        indexes = self.passages_under(decision)
        segment = self.passages.segment_id(indexes.start) if len(indexes) == 1 else None
        return decision.changed(
            window=window_of(decision, self.assessment).index, segment=segment, passage=self._quotation(indexes)
        )

    def _quotation(self, indexes: range) -> Quotation:
        extent = self.passages.extent(indexes)
        source, translation = self.document.texts_of(extent)
        return Quotation(source=source, translation=translation, source_start=extent.source[0], start=extent.target[0])

    def _find(self, quoted: Quotation, segment: str | None) -> range | None:
        """The passages that have the quoted text. Of several, those with the same segment id, or else the nearest."""
        passages, then = self.passages, _extent_of(quoted)
        source, translation = quoted.source.strip(), quoted.translation.strip()

        def has_text(indexes: range) -> bool:
            return [text.strip() for text in self.document.texts_of(passages.extent(indexes))] == [source, translation]

        here = passages.under(then)
        if passages.extent(here) == then and has_text(here) and segment in (None, passages.segment_id(here.start)):
            return here
        found = []
        for first, text in enumerate(passages.texts):
            if not source.startswith(text.source.strip()):
                continue
            alone = range(first, first + 1)
            source_start, start = passages.extent(alone).source[0], passages.extent(alone).target[0]
            as_long = passages.under(
                Link((source_start, source_start + len(source)), (start, start + len(translation)))
            )
            own = next(filter(has_text, (alone, as_long)), None)
            is_in_its_place = passages.segment_id(first) == segment if segment else source_start == then.source[0]
            if is_in_its_place and text.source.strip() == source:
                # If it has changed, a copy of its old text elsewhere is still another passage.
                return own
            found += [own] if own else []
        return min(found, key=lambda indexes: abs(passages.extent(indexes).source[0] - then.source[0]), default=None)


def _extent_of(quoted: Quotation) -> Link:
    sides = ((quoted.source, quoted.source_start), (quoted.translation, quoted.start))
    return Link(*(shifted(trim(text, (0, len(text))), offset) for text, offset in sides))


def placed_like(entry: Decision, other: Decision) -> Decision:
    """With the other's description of their error."""
    place = {name: getattr(other, name) for name in (*OF_THE_ERROR, "span", "window", "passage")}
    return entry.changed(**place, explanation=entry.explanation or ("" if entry.action == "add" else other.explanation))


def versions_of(run: Run) -> Callable[[str, str], Version | None]:
    """Gives the run's document of some id as some judge saw it, if it has that document."""
    by_judge = {(each.judge, each.document.id): each for each in run.assessments}
    by_document = {each.document.id: each for each in run.assessments}

    @cache
    def version(judge: str, document: str) -> Version | None:
        assessment = by_judge.get((judge, document)) or by_document.get(document)
        return Version(assessment, assessment.judge == judge) if assessment else None

    return version
