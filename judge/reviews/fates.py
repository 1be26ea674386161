"""What becomes of each decision in a later run: it stays on its text, or lapses with it."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal

from judge.assessments import Assessment
from judge.audits.intake import with_audit_of
from judge.error_ids import TextId, passage_digest
from judge.passages import Passages
from judge.reviews import additions, conflicts, notices
from judge.reviews.edits import Edit
from judge.reviews.error_pairs import Sighting, on_new_text, same_errors, sightings
from judge.runs.decisions import Decision, Review, unreviewed_errors
from judge.runs.document_pairs import document_pairs
from judge.runs.run import Run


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
        return self.assessment.passages()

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


def with_review_of(run: Run, earlier: Run) -> Run:
    """The run with the earlier one's review and audit merged into its own. Says what lapses."""
    run = with_audit_of(run, earlier)
    if not earlier.review:
        return run
    carrier = _Carrier(earlier, run)
    fates = [carrier.fate(each) for each in earlier.decisions]
    lapsing = [fate.decision for fate in fates if fate.state == "lapsed"]
    standing = {fate.decision.key: fate.decision for fate in fates if fate.state != "lapsed"}

    still_lapsed = []
    for decision in reversed(earlier.lapsed):
        revived = carrier.revived(decision)
        if revived and revived.key not in standing:
            standing[revived.key] = revived
        else:
            still_lapsed.append(carrier.renamed(decision))
    superseded = [each for each in map(carrier.superseded, earlier.review.superseded) if each]
    lapsed = [*reversed(still_lapsed), *lapsing]
    carried = Review(decisions=tuple(standing.values()), lapsed=tuple(lapsed), superseded=tuple(superseded))

    known = {each.key for each in run.lapsed}
    notices.say_lapsed([each for each in lapsing if each.key not in known])
    return replace(run, review=conflicts.joined(run.review, carried))


class Versions:
    """A run's documents, each as one judge saw it."""

    def __init__(self, run: Run) -> None:
        self._by_judge = {(each.judge, each.document.id): each for each in run.assessments}
        self._by_document = {each.document.id: each for each in run.assessments}
        self._made: dict[tuple[str, str], Version] = {}

    def of(self, judge: str, document: str) -> Version | None:
        if document not in self._by_document:
            return None
        key = (judge, document)
        if key not in self._made:
            self._made[key] = Version(self._by_judge.get(key, self._by_document[document]), key in self._by_judge)
        return self._made[key]


class _Carrier:
    def __init__(self, earlier: Run, later: Run) -> None:
        self._old = Versions(earlier)
        self._new = Versions(later)
        self._names = {old: new.id for old, new in document_pairs(earlier.documents, later.documents).items()}
        self._redeliveries: dict[tuple[str, str], Redelivery] = {}

    def fate(self, decision: Decision) -> Fate:
        if redelivery := self._redelivery(decision):
            return redelivery.fate(decision)
        old = self._old.of(decision.judge, decision.document)
        if old and decision.action == "add":
            # Only its quoted passage can find it a place when its document comes back.
            decision = additions.placed(decision, old.assessment, old.passages) or decision
        new = self._new.of(decision.judge, decision.document)
        # With both, its document is gone and another has the name.
        if (new and old) or not decision.is_bound_to_text:
            return Fate(decision, "lapsed")
        return new.fate_by_id(decision) if new else Fate(decision, "waits")

    def revived(self, lapsed: Decision) -> Decision | None:
        if not lapsed.is_bound_to_text:
            return None
        if redelivery := self._redelivery(lapsed):
            return redelivery.revived(lapsed)
        new = self._new.of(lapsed.judge, lapsed.document)
        fate = new.fate_by_id(lapsed) if new and not self._old.of(lapsed.judge, lapsed.document) else None
        return fate.decision if fate and fate.state == "holds" else None

    def superseded(self, decision: Decision) -> Decision | None:
        """It is kept for as long as a stale file could bring it back."""
        if not TextId.parse(decision.error):
            return self.renamed(decision)
        fate = self.fate(decision)
        return None if fate.state == "lapsed" else fate.decision

    def renamed(self, decision: Decision) -> Decision:
        return decision.changed(document=self._names.get(decision.document, decision.document))

    def _redelivery(self, decision: Decision) -> Redelivery | None:
        key = (decision.judge, decision.document)
        if key not in self._redeliveries and decision.document in self._names:
            old = self._old.of(*key)
            new = self._new.of(decision.judge, self._names[decision.document])
            assert old and new
            self._redeliveries[key] = Redelivery(old, new)
        return self._redeliveries.get(key)
