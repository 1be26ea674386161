"""Follow the decisions on one judge's errors in one document into the document's next version."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from judge.assessments import Assessment
from judge.error_ids import TextId, passage_digest
from judge.passages import Passages
from judge.reviews import additions
from judge.reviews.edits import Edit
from judge.reviews.error_pairs import Sighting, on_new_text, same_errors, sightings
from judge.runs.decisions import Decision, unreviewed_errors


@dataclass(frozen=True, slots=True)
class Fate:
    """A decision as it is stored from now on. One that `waits` has its text, but no error to apply to."""

    decision: Decision
    state: Literal["holds", "waits", "lapsed"]


@dataclass(frozen=True)
class Version:
    """A document in one run. If the judge has no verdicts on it, `assessment` is another judge's."""

    assessment: Assessment
    is_by_the_judge: bool

    @cached_property
    def passages(self) -> Passages:
        return Passages.of(self.assessment)

    @cached_property
    def errors(self) -> dict[str, Sighting]:
        errors = unreviewed_errors(self.assessment) if self.is_by_the_judge else ()
        return {each.id: each for each in sightings(self.assessment, self.passages, errors)}

    @cached_property
    def passage_by_digest(self) -> dict[str, int]:
        return {passage_digest(self.passages, index): index for index in range(len(self.passages))}

    def fate_by_id(self, decision: Decision) -> Fate:
        """For a decision that was made on some version of the document, which is not at hand."""
        decision = decision.changed(document=self.assessment.document.id)
        if decision.action == "add":
            placed = additions.placed(decision, self.assessment, self.passages)
            return Fate(placed, "holds") if placed else Fate(decision, "lapsed")
        if decision.error in self.errors:
            return Fate(decision, "holds")
        id = TextId.parse(decision.error)
        return Fate(decision, "waits" if id and id.passage in self.passage_by_digest else "lapsed")


class Redelivery:
    def __init__(self, old: Version, new: Version) -> None:
        self.old = old
        self.new = new
        self.edit = Edit(old.passages, new.passages)

    def fate(self, decision: Decision) -> Fate:
        decision = decision.changed(document=self.new.assessment.document.id)
        if decision.action == "add":
            return self._fate_of_addition(decision)
        if decision.error in self._new_ids:
            return Fate(decision.changed(error=self._new_ids[decision.error]), "holds")
        if old_error := self.old.errors.get(decision.error):
            return self._fate_without_its_error(decision, old_error)
        id = self._id_on_new_text(decision.error)
        if id is None:
            return Fate(decision, "lapsed")
        is_back = id in self.new.errors and id not in self._claimed_ids
        return Fate(decision.changed(error=id), "holds" if is_back else "lapsed" if id in self.new.errors else "waits")

    def revived(self, lapsed: Decision) -> Decision | None:
        """A lapsed decision holds again if its text has come back, but not on a copy that was there all along."""
        fate = self.new.fate_by_id(lapsed)
        if fate.state != "holds":
            return None
        if lapsed.action == "add":
            indexes = additions.passages_under(fate.decision, self.new.assessment, self.new.passages)
        else:
            indexes = self.new.errors[lapsed.error].passages
        return None if self.edit.carried_over.issuperset(indexes) else fate.decision

    @cached_property
    def _on_unchanged_text(self) -> dict[str, Sighting]:
        return {id: moved for id, each in self.old.errors.items() if (moved := on_new_text(each, self.edit))}

    @cached_property
    def _new_ids(self) -> dict[str, str]:
        return same_errors([*self._on_unchanged_text.values()], [*self.new.errors.values()], self.edit)

    @cached_property
    def _claimed_ids(self) -> set[str]:
        return set(self._new_ids.values())

    def _fate_without_its_error(self, decision: Decision, old: Sighting) -> Fate:
        id = self._id_on_new_text(old.id) if old.id in self._on_unchanged_text else None
        if id and id not in self.new.errors:
            return Fate(decision.changed(error=id), "waits")
        error, passages = old.error, self.old.passages
        described = decision.changed(
            span=error.span,
            category=error.category,
            type=error.type,
            explanation=error.explanation,
            segment=error.segment,
            passage=additions.quotation(passages, old.passages),
        )
        return Fate(described, "lapsed")

    def _id_on_new_text(self, old_id: str) -> str | None:
        """The id that the same error would have in the new version, or None if its passage has changed."""
        id = TextId.parse(old_id)
        old_index = self.old.passage_by_digest.get(id.passage) if id else None
        if id is None or old_index not in self.edit.pairs.unchanged:
            return None
        return str(TextId(passage_digest(self.new.passages, self.edit.pairs.unchanged[old_index]), id.error))

    def _fate_of_addition(self, decision: Decision) -> Fate:
        added = additions.placed(decision, self.old.assessment, self.old.passages)
        if added is None:
            return Fate(decision, "lapsed")
        indexes = additions.passages_under(added, self.old.assessment, self.old.passages)
        then = self.old.passages.extent(indexes)
        now = self.edit.extent_now(indexes, whole_translation=added.start is None)
        moved = now and additions.moved(added, then, now, self.new.assessment, self.new.passages)
        return Fate(moved, "holds") if moved else Fate(added, "lapsed")
