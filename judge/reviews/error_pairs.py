"""Which error in a document's new version is which in the old one."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from judge.documents import Span, overlap
from judge.grouping import grouped
from judge.matching import Matching
from judge.mqm import MqmError
from judge.reviews.edits import Edit
from judge.runs.decisions import Action


@dataclass(frozen=True, slots=True)
class Sighting:
    """An error with its id, the passages that it belongs to and the source words that it is about."""

    id: str
    error: MqmError
    passages: range
    source_words: str
    action: Action | None
    origin: tuple[str, str, str] | None
    """A model's reply, its window's translation and the error's explanation: these stay if it is grounded anew."""


def on_new_text(old: Sighting, edit: Edit) -> Sighting | None:
    """An old error with the offsets and passages of the new version, or None if its text has changed."""
    moved = edit.moved(old.passages, old.error)
    if moved is None:
        return None
    error, now = moved
    indexes = edit.pairs.moved(old.passages, with_conditions=False) or edit.new.under(now)
    return replace(old, error=error, passages=indexes)


def same_errors(old_errors: Iterable[Sighting], new: Sequence[Sighting], edit: Edit) -> dict[str, str]:
    """From old ids to new ones, for errors of the same type at the same place in unchanged text."""
    old = [moved for each in old_errors if (moved := on_new_text(each, edit))]

    def is_in_a_shifted_window(one: Sighting, other: Sighting) -> bool:
        shares_a_passage = max(one.passages.start, other.passages.start) < min(one.passages.stop, other.passages.stop)
        return shares_a_passage and edit.carried_over.issuperset(other.passages)

    matching = Matching(old, new)
    matching.in_order(lambda each: (_kind(each), _place(each), each.source_words, each.error.explanation))
    matching.if_equally_many(lambda each: (_kind(each), _place(each), each.source_words))
    matching.if_alone(lambda each: each.error.place and (_kind(each), each.error.place), _have_like_source_words)
    matching.if_alone(lambda each: _source_only(each) and (each.error.type, each.passages), _overlap_in_source)
    matching.in_order(
        lambda each: (_kind(each), each.error.explanation) if _place(each) == each.passages else None,
        is_in_a_shifted_window,
    )
    matching.if_alone(lambda each: each.origin, lambda _, other: edit.carried_over.issuperset(other.passages))
    return {old[old_index].id: new[new_index].id for old_index, new_index in matching.pairs.items()}


def still_open(old: Sequence[Sighting], new: Sequence[Sighting], edit: Edit) -> dict[str, str]:
    """The same, and also those that an edited passage still has. No decision follows these."""
    ids = same_errors(old, new, edit)
    taken = set(ids.values())
    placed = ((each, passage) for each in new if each.id not in taken for passage in each.passages)
    by_place = grouped(placed, lambda pair: (pair[0].error.type, pair[1]))
    candidates = [
        (one, other)
        for one in old
        if one.id not in ids
        for passage in sorted(edit.successors_of(one.passages))
        for other, _ in by_place.get((one.error.type, passage), ())
    ]
    for one, other in sorted(candidates, key=lambda pair: _likeness(*pair), reverse=True):
        if one.id not in ids and other.id not in taken and any(_likeness(one, other)):
            ids[one.id] = other.id
            taken.add(other.id)
    return ids


def _likeness(one: Sighting, other: Sighting) -> tuple[bool, bool]:
    """Two omissions have the same empty span, and a span that is the whole sentence changes with every edit to it."""
    has_its_span = one.error.span == other.error.span and (one.error.span != "" or _have_like_source_words(one, other))
    says_the_same = (one.source_words, one.error.explanation) == (other.source_words, other.error.explanation)
    return has_its_span, says_the_same and (has_its_span or one.source_words != "")


def _have_like_source_words(one: Sighting, other: Sighting) -> bool:
    """A judge may quote more or less of the source each time, or none of it."""
    return one.source_words in other.source_words or other.source_words in one.source_words


def _kind(sighting: Sighting) -> tuple[str, str, bool]:
    return sighting.error.type, sighting.error.span, sighting.error.place is None


def _place(sighting: Sighting) -> Span | range:
    return sighting.error.place or sighting.error.source_place or sighting.passages


def _source_only(sighting: Sighting) -> Span | None:
    return None if sighting.error.place else sighting.error.source_place


def _overlap_in_source(one: Sighting, other: Sighting) -> bool:
    assert one.error.source_place and other.error.source_place
    return overlap(one.error.source_place, other.error.source_place) > 0
