"""Compare the errors of two runs: which are fixed, which are new and which are still open."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from judge.assessments import Assessment
from judge.mqm import Judged
from judge.passages import Passages
from judge.reviews.additions import quotation
from judge.reviews.edits import Edit
from judge.reviews.error_pairs import Sighting, have_like_source_words, on_new_text, same_errors, sightings
from judge.runs.changes import Change, ChangeKind, Changes
from judge.runs.decisions import reviewed_errors
from judge.runs.document_pairs import document_pairs
from judge.runs.place_names import PlaceNames
from judge.runs.run import Run


@dataclass(frozen=True)
class Delivery:
    """One judge's errors in a document, after review. Those that a minority of its samples found are left out."""

    assessment: Assessment
    passages: Passages
    errors: list[Sighting]

    @classmethod
    def of(cls, assessment: Assessment, run: Run) -> "Delivery":
        passages = assessment.passages()
        reviewed = reviewed_errors(assessment, run.decisions_on(assessment))
        return cls(assessment, passages, sightings(assessment, passages, [e for e in reviewed if e.error.by_majority]))

    def change(self, kind: ChangeKind, error: Sighting, document: str) -> Change:
        quoted = quotation(self.passages, error.passages)
        return Change(
            change=kind,
            judge=self.assessment.judge,
            document=document,
            id=error.id,
            error=error.error,
            where=self._places.of(error.error, self.passages.extent(error.passages).source),
            rejected=error.action == "reject",
            source=quoted.source,
            translation=quoted.translation,
        )

    def has_judged(self, passage: int) -> bool:
        link = self.passages.links[passage]
        side = "source" if link.source[0] < link.source[1] else "target"
        start, end = getattr(link, side)
        first, last = (
            self.assessment.judgement_at(side, offset).window.index for offset in (start, max(start, end - 1))
        )
        return all(isinstance(each.verdict, Judged) for each in self.assessment.judgements[first : last + 1])

    @cached_property
    def _places(self) -> PlaceNames:
        return PlaceNames(self.assessment.document)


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
                then, now = Delivery.of(assessment, old), Delivery.of(left.pop((assessment.judge, successor.id)), new)
                pairs.append(DeliveryPair(then, now, Edit(then.passages, now.passages)))
            elif assessment.judge in new.judges:
                removed.append(Delivery.of(assessment, old))
        return cls(pairs, removed, [Delivery.of(each, new) for each in left.values()])

    def changes(self, since: str) -> Changes:
        found = [change for pair in self.pairs for change in _changes(pair)]
        for delivery in self.added:
            found += [delivery.change("new", each, delivery.assessment.document.id) for each in delivery.errors]
        unknown = found.count(None) + sum(len(delivery.errors) for delivery in self.removed)
        return Changes(since, tuple(filter(None, found)), unknown)


def _changes(pair: DeliveryPair) -> Iterator[Change | None]:
    """None stands for an old error whose text is not judged now."""
    old, new, edit = pair.old, pair.new, pair.edit
    document = new.assessment.document.id
    successors = _successors(old.errors, new.errors, edit)
    forerunners = {successors[each.id]: each for each in old.errors if each.id in successors}
    for error in new.errors:
        forerunner = forerunners.get(error.id)
        # What a reviewer finds in unchanged text was there before.
        was_there = forerunner or (error.action == "add" and edit.carried_over.issuperset(error.passages))
        change = new.change("open" if was_there else "new", error, document)
        is_raised_again = bool(forerunner and forerunner.action == "reject") and not change.rejected
        # On unchanged text, another severity is the judge's whim and not the delivery's fault.
        is_edited = not edit.carried_over.issuperset(error.passages)
        was = forerunner.error.severity if forerunner and is_edited else None
        yield replace(change, raised_again=is_raised_again, was=None if was == error.error.severity else was)
    for error in old.errors:
        # The judge missed an added error before, so its silence now shows no fix.
        if error.id in successors or error.action == "add":
            continue
        places = sorted(edit.successors_of(error.passages))
        if new.assessment.complete or (places and all(map(new.has_judged, places))):
            now = " ".join(new.passages.texts[place].translation for place in places) if places else None
            yield replace(old.change("fixed", error, document), now=now)
        else:
            yield None


def _successors(old: Sequence[Sighting], new: Sequence[Sighting], edit: Edit) -> dict[str, str]:
    """From the ids of the old errors that are still open to their new ids."""
    on_unchanged_text = [moved for each in old if (moved := on_new_text(each, edit))]
    successors = same_errors(on_unchanged_text, list(new), edit)
    taken = set(successors.values())
    in_passage: dict[tuple[str, int], list[Sighting]] = {}
    for error in new:
        for passage in error.passages if error.id not in taken else ():
            in_passage.setdefault((error.error.type, passage), []).append(error)
    left = [(each, sorted(edit.successors_of(each.passages))) for each in old if each.id not in successors]
    for is_same in _TESTS:
        for error, places in left:
            candidates = (each for place in places for each in in_passage.get((error.error.type, place), ()))
            same = next((each for each in candidates if each.id not in taken and is_same(error, each)), None)
            if same and error.id not in successors:
                successors[error.id] = same.id
                taken.add(same.id)
    return successors


def _says_the_same(old: Sighting, new: Sighting) -> bool:
    return (old.source_words, old.error.explanation) == (new.source_words, new.error.explanation)


_TESTS: tuple[Callable[[Sighting, Sighting], bool], ...] = (
    lambda old, new: old.error.span == new.error.span and _says_the_same(old, new),
    lambda old, new: old.error.span == new.error.span and have_like_source_words(old, new),
    # Two omissions have the same empty span, and are still not the same if they are of other words.
    lambda old, new: old.error.span == new.error.span != "",
    # A span that is the whole sentence changes with every edit to it.
    lambda old, new: old.source_words != "" and _says_the_same(old, new),
)
"""For errors of one type in one passage, the surest first."""
