"""Carry a review from an earlier run to a later one: each decision stays on its text, or lapses with it."""

from dataclasses import replace

from judge.audits.intake import with_audit_of
from judge.error_ids import TextId
from judge.reviews import additions, merging, notices
from judge.reviews.document_pairs import document_pairs
from judge.reviews.following import Fate, Redelivery, Version
from judge.runs.decisions import Decision, Review
from judge.runs.run import Run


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
    return replace(run, review=merging.joined(run.review, carried))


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
