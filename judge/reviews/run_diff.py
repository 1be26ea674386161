"""Compare the errors of two runs: which are fixed, which are new and which are still open."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from judge.assessments import Assessment
from judge.documents import Span
from judge.mqm import Judged, Severity
from judge.reviews.edits import Edit
from judge.reviews.error_pairs import Sighting, still_open
from judge.reviews.versions import Version
from judge.runs.changes import Change, ChangeKind, Changes
from judge.runs.decisions import reviewed_errors
from judge.runs.document_pairs import document_pairs
from judge.runs.place_names import PlaceNames
from judge.runs.run import Run

_LONGEST_QUOTE = 3000
"""Characters. Each error quotes its passage, and a segment can be a whole chapter."""


class Delivery(Version):
    """`reviewed` has a judge's errors after review. Those that a minority of its samples found are left out."""

    def __init__(self, assessment: Assessment, run: Run) -> None:
        super().__init__(assessment)
        reviewed = reviewed_errors(assessment, run.decisions_on(assessment))
        self.reviewed = self.sightings(each for each in reviewed if each.error.by_majority)
        self._places = PlaceNames(self.document)

    def change(self, kind: ChangeKind, error: Sighting) -> Change:
        extent = self.passages.extent(error.passages)
        return Change(
            change=kind,
            judge=self.assessment.judge,
            document=self.document.id,
            id=error.id,
            error=error.error,
            where=self._places.of(error.error, extent.source),
            rejected=error.action == "reject",
            source=_quoted(self.document.source, extent.source),
            translation=_quoted(self.document.translation, extent.target),
        )

    def has_judged(self, passage: int) -> bool:
        link = self.passages.links[passage]
        side = "source" if link.source[0] < link.source[1] else "target"
        start, end = getattr(link, side)
        first, last = (self.assessment.judgement_at(side, at).window.index for at in (start, max(start, end - 1)))
        return all(isinstance(each.verdict, Judged) for each in self.assessment.judgements[first : last + 1])


@dataclass(frozen=True, slots=True)
class DeliveryPair:
    old: Delivery
    new: Delivery
    edit: Edit


@dataclass(frozen=True, slots=True)
class RunDiff:
    """Of the judges that both runs have. `removed` and `added` are their documents that only one run has."""

    pairs: list[DeliveryPair]
    removed: list[Delivery]
    added: list[Delivery]

    @classmethod
    def of(cls, old: Run, new: Run) -> "RunDiff":
        """`new` should have the review of `old` carried into it."""
        successors = document_pairs(old.documents, new.documents)
        left = {(each.judge, each.document.id): each for each in new.assessments if each.judge in old.judges}
        pairs, removed = [], []
        for assessment in old.assessments:
            successor = successors.get(assessment.document.id)
            if successor and (assessment.judge, successor.id) in left:
                then, now = Delivery(assessment, old), Delivery(left.pop((assessment.judge, successor.id)), new)
                pairs.append(DeliveryPair(then, now, Edit(then.passages, now.passages)))
            elif assessment.judge in new.judges:
                removed.append(Delivery(assessment, old))
        return cls(pairs, removed, [Delivery(each, new) for each in left.values()])

    def changes(self, since: str) -> Changes:
        found = [change for pair in self.pairs for change in _changes(pair)]
        found += [delivery.change("new", each) for delivery in self.added for each in delivery.reviewed]
        unknown = found.count(None) + sum(len(delivery.reviewed) for delivery in self.removed)
        unchanged = {pair.new: pair.edit.carried_over for pair in self.pairs}
        edited: dict[str, dict[str, list[int]]] = {}
        for new in (*unchanged, *self.added):
            indexes = set(range(len(new.passages))).difference(unchanged.get(new, ()))
            edited.setdefault(new.assessment.judge, {})[new.document.id] = sorted(indexes)
        return Changes(since, tuple(filter(None, found)), unknown, edited)


def with_changes_reviewed(run: Run) -> Run:
    """The run's changes, brought up to date with its decisions."""
    if run.changes is None:
        return run
    fixed = [each for each in run.changes.errors if each.change == "fixed"]
    listed = {(each.judge, each.document, each.id): each for each in run.changes.errors if each.change != "fixed"}
    compared = {*run.changes.edited, *(each.judge for each in run.changes.errors)}
    errors = []
    for delivery in (Delivery(each, run) for each in run.assessments if each.judge in compared):
        judge, document = delivery.assessment.judge, delivery.document.id
        edited = set(run.changes.edited.get(judge, {}).get(document, ()))
        for error in delivery.reviewed:
            now = delivery.change("open" if edited.isdisjoint(error.passages) else "new", error)
            then = listed.get((judge, document, error.id), now)
            errors.append(_after(replace(now, change=then.change), then.raised_again, then.was))
    return replace(run, changes=replace(run.changes, errors=(*errors, *fixed)))


def _after(change: Change, was_rejected: bool, was: Severity | None) -> Change:
    return replace(
        change, raised_again=was_rejected and not change.rejected, was=None if was == change.error.severity else was
    )


def _changes(pair: DeliveryPair) -> Iterator[Change | None]:
    """None stands for an old error that is no longer reported, though its text is unchanged or not judged now."""
    old, new, edit = pair.old, pair.new, pair.edit
    successors = still_open(old.reviewed, new.reviewed, edit)
    forerunners = {successors[each.id]: each for each in old.reviewed if each.id in successors}
    reported = set(new.assessment.error_ids)
    for error in new.reviewed:
        is_edited = not edit.carried_over.issuperset(error.passages)
        if forerunner := forerunners.get(error.id):
            # On unchanged text, another severity is the judge's whim and not the delivery's fault.
            was = forerunner.error.severity if is_edited else None
            yield _after(new.change("open", error), forerunner.action == "reject", was)
        else:
            # What a reviewer finds in unchanged text was there before.
            yield new.change("new" if is_edited or error.id in reported else "open", error)
    patterns, old_patterns = ({each.pattern for each in side.document.ignored} for side in (new, old))
    ignores_more = not patterns <= old_patterns
    for error in old.reviewed:
        # The judge missed an added error before, so its silence now shows no fix.
        if error.id in successors or error.action == "add":
            continue
        places = sorted(edit.successors_of(error.passages))
        is_unchanged = edit.moved(error.passages, error.error) is not None
        is_judged = all(map(new.has_judged, places)) if places else new.assessment.complete and not ignores_more
        if not is_unchanged and is_judged:
            now = (
                _quoted(new.document.translation, new.passages.extent(range(places[0], places[-1] + 1)).target)
                if places
                else None
            )
            yield replace(old.change("fixed", error), document=new.document.id, now=now)
        elif not (is_unchanged and error.action == "reject"):
            yield None


def _quoted(text: str, span: Span) -> str:
    start, end = span
    return text[start:end] if end - start <= _LONGEST_QUOTE else text[start : start + _LONGEST_QUOTE] + "…"
