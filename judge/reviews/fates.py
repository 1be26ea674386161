"""What becomes of each decision in a later run: it stays on its text, or lapses with it."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache

from judge.audits.intake import with_audit_of
from judge.error_ids import TextId, passage_digest
from judge.reviews import notices
from judge.reviews.edits import Edit
from judge.reviews.error_pairs import same_errors
from judge.reviews.versions import Fate, Version, placed_like, versions_of
from judge.runs.decisions import Decision
from judge.runs.document_pairs import document_pairs
from judge.runs.review_log import Review, by_error, standing
from judge.runs.run import Run


class Redelivery:
    def __init__(self, old: Version, new: Version) -> None:
        self.old = old
        self.new = new
        self.edit = Edit(old.passages, new.passages)
        self._new_ids = same_errors(old.errors.values(), list(new.errors.values()), self.edit)
        claimed = set(self._new_ids.values())
        self._unclaimed = {id: each.error for id, each in new.errors.items() if id not in claimed}
        self._id_by_place = {
            (each.type, each.start, each.end): id for id, each in self._unclaimed.items() if each.place
        }

    def fate(self, decision: Decision) -> Fate:
        """For one that the old version has described."""
        decision = decision.changed(document=self.new.document.id)
        if decision.action == "add":
            return Fate.without_the_judge(decision, self._moved(decision))
        sighting = self.old.errors.get(decision.error)
        if sighting and not decision.confirms and not self.edit.is_untouched(sighting.passages, sighting.error):
            return Fate(decision, "lapsed")
        if decision.error in self._new_ids:
            return Fate(self.new.described(decision.changed(error=self._new_ids[decision.error])), "holds")
        id = self._id_on_new_text(decision.error)
        moved = self._moved(decision) if decision.passage else id and decision
        if not moved:
            return Fate(decision, "lapsed")
        id = self._id_by_place.get((moved.type, moved.start, moved.end)) or id
        if id in self._unclaimed:
            return Fate(self.new.described(moved.changed(error=id)), "holds")
        if id is None or id in self.new.errors:
            # Under an id of the judge's form, the decision could go to another of its errors.
            id = f"kept.{moved.error}" if TextId.parse(moved.error) else moved.error
        return Fate.without_the_judge(decision, moved.changed(error=id))

    def revived(self, lapsed: Decision) -> Fate:
        """A lapsed decision holds again if its text has come back, but not on a copy that was there all along."""
        fate = self.new.fate_by_id(lapsed)
        is_here = fate.state != "lapsed" and fate.decision.passage
        is_back = is_here and not self.edit.carried_over.issuperset(self.new.passages_under(fate.decision))
        return fate if is_back else Fate(lapsed, "lapsed")

    def _id_on_new_text(self, old_id: str) -> str | None:
        """The id that the same error would have in the new version, or None if its passage is no longer one."""
        id = TextId.parse(old_id)
        old_index = self.old.passage_by_digest.get(id.passage) if id else None
        if id is None or old_index not in self.edit.pairs.same_wording:
            return None
        return str(TextId(passage_digest(self.new.passages, self.edit.pairs.same_wording[old_index]), id.error))

    def _moved(self, decision: Decision) -> Decision | None:
        """With its error at the place where that error's text is now, or None if the text has changed."""
        placed = self.old.placed(decision)
        moved = placed and self.edit.moved(self.old.passages_under(placed), placed.added())
        return self.new.at(placed, *moved) if placed and moved else None


def with_review_of(run: Run, earlier: Run) -> Run:
    """The run with the earlier one's review and audit merged into its own. Says what lapses."""
    run = with_audit_of(run, earlier)
    if not earlier.review:
        return run
    carrier = _Carrier(earlier, run)
    fates = []
    for entries in by_error(earlier.review.log):
        described = list(map(carrier.described, entries))
        fates.append((described, carrier.fate(_leading(described))))
    fates += [(entries, carrier.revived(_leading(entries))) for entries in by_error(earlier.review.lapsed_log)]
    log: list[Decision] = []
    lapsed_log: list[Decision] = []
    for entries, fate in fates:
        (lapsed_log if fate.state == "lapsed" else log).extend(_following(each, fate) for each in entries)
    review = run.review.joined(Review.of(log, lapsed_log))
    known = {(each.error, each.at) for each in (*run.lapsed, *earlier.lapsed)}
    notices.say_lapsed([each for each in review.lapsed if (each.error, each.at) not in known])
    return replace(run, review=review)


def _leading(entries: Sequence[Decision]) -> Decision:
    """All that was said of one error shares one fate: that of the entry that holds, if it describes the error."""
    holding = standing(entries)[:1]
    return max(entries, key=lambda each: (each.action == "add", each.passage is not None, each in holding))


def _following(entry: Decision, fate: Fate) -> Decision:
    """Each reviewer has her own id for an added error."""
    leading = fate.decision
    id = entry.error if leading.action == "add" else leading.error
    entry = entry.changed(judge=leading.judge, document=leading.document, error=id)
    return entry if entry.action == "withdraw" else placed_like(entry, leading)


class _Carrier:
    def __init__(self, earlier: Run, later: Run) -> None:
        self._old = versions_of(earlier)
        self._new = versions_of(later)
        self._names = {old: new.id for old, new in document_pairs(earlier.documents, later.documents).items()}
        self._redelivery = cache(self._new_redelivery)
        self._judges = sorted(later.gated_judges, key=lambda name: name in earlier.judges) + list(later.judges)

    def described(self, decision: Decision) -> Decision:
        """Only its quoted passage can find it a place without its error, or when its document comes back."""
        old = self._old(decision.judge, decision.document)
        return old.described(decision) if old else decision

    def fate(self, decision: Decision) -> Fate:
        if decision.action == "withdraw" and not decision.is_bound_to_text:
            # What it takes back has not been handed in yet.
            return Fate(self._renamed(decision), "waits")
        # What a person confirmed outlasts its judge, and goes to the one that took its place.
        is_orphan = decision.confirms and decision.judge not in self._judges
        judge = next(iter(self._judges), decision.judge) if is_orphan else decision.judge
        if redelivery := self._redelivery(decision.judge, decision.document, judge):
            return redelivery.fate(decision.changed(judge=judge))
        old = self._old(decision.judge, decision.document)
        new = self._new(decision.judge, decision.document)
        # With both, its document is gone and another has the name.
        if (new and old) or not decision.is_bound_to_text:
            return Fate(decision, "lapsed")
        return new.fate_by_id(decision) if new else Fate(decision, "waits")

    def revived(self, lapsed: Decision) -> Fate:
        if not lapsed.is_bound_to_text:
            return Fate(self._renamed(lapsed), "lapsed")
        if redelivery := self._redelivery(lapsed.judge, lapsed.document, lapsed.judge):
            return redelivery.revived(self._renamed(lapsed))
        new = self._new(lapsed.judge, lapsed.document)
        is_back = new and not self._old(lapsed.judge, lapsed.document)
        return new.fate_by_id(lapsed) if new and is_back else Fate(lapsed, "lapsed")

    def _renamed(self, decision: Decision) -> Decision:
        return decision.changed(document=self._names.get(decision.document, decision.document))

    def _new_redelivery(self, judge: str, document: str, new_judge: str) -> Redelivery | None:
        old, new = self._old(judge, document), self._new(new_judge, self._names.get(document, ""))
        return Redelivery(old, new) if old and new else None
