"""Which passage of a document's new version is which of the old one: by key, then by text, then by its neighbours."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from operator import attrgetter

from rapidfuzz import fuzz

from judge.passages import Passages, PassageText
from judge.reviews.matching import Matching

# Out of 100. An edited source is at least this like what it was; a new sentence in the same place rarely is.
_LEAST_LIKENESS = 60
_POSITION = re.compile(r"\d+(?:\[\d+\])?|.*\.pot?:\d+")
"""A row's number, or the id of a PO entry with no context: `7[1]`, or `app.pot:7` if only the template has it."""
_REPEATED_KEY = re.compile(r"(?P<key>.*)#\d+")


@dataclass(frozen=True, slots=True)
class PassagePairs:
    """Both map old indexes to new ones. `successors` also has the passages that were edited."""

    unchanged: dict[int, int]
    successors: dict[int, int]

    def moved(self, indexes: range) -> range | None:
        """Where these passages are now, if all are unchanged and still follow one another."""
        first = self.unchanged.get(indexes.start)
        if first is None:
            return None
        now = range(first, first + len(indexes))
        return now if all(self.unchanged.get(old) == new for old, new in zip(indexes, now, strict=True)) else None


def passage_pairs(old: Passages, new: Passages) -> PassagePairs:
    new_texts = new.texts
    if old.document.segments_lack_details:
        new_texts = [PassageText(text.source, text.translation) for text in new_texts]
    matching = Matching(old.texts, new_texts)

    for old_index, new_index in _pairs_by_key(old, new):
        matching.pair(old_index, new_index)
    matching.if_alone(lambda text: text.source or None)
    matching.if_alone(lambda text: text)
    # What is left is copies of one text, and edited sources.
    _pair_neighbours(matching, lambda one, other: one == other)
    _pair_neighbours(matching, lambda one, other: one.source == other.source)
    matching.if_equally_many(lambda text: text.source or None)
    _pair_neighbours(matching, _is_edit)

    successors = dict(sorted(matching.pairs.items()))
    return PassagePairs(
        {one: other for one, other in successors.items() if old.texts[one] == new_texts[other]}, successors
    )


def _pairs_by_key(old: Passages, new: Passages) -> list[tuple[int, int]]:
    """Segments with the same id, unless that is a position which an edit may have handed on."""
    old_indexes, new_indexes = (
        {segment.id: index for index, segment in enumerate(each.document.segments)} for each in (old, new)
    )
    keys = old_indexes.keys() & new_indexes.keys()
    if _has_shifted(old, new):
        are_numbered = all(any(map(str.isdigit, key)) for key in keys)
        keys = {key for key in keys if not (are_numbered or _POSITION.fullmatch(key))}
    # The ids of a repeated key, `title` and `title#2`, are positions too.
    for repeat in filter(None, map(_REPEATED_KEY.fullmatch, (*old_indexes, *new_indexes))):
        keys -= {repeat[0], repeat["key"]}
    return [(old_indexes[key], new_indexes[key]) for key in keys]


def _has_shifted(old: Passages, new: Passages) -> bool:
    """Whether an id has lost its source, or its source and translation, to another id."""
    for side in (attrgetter("source"), attrgetter("source", "translation")):
        then, now = (_by_id(each, list(map(side, each.texts))) for each in (old, new))
        if {text for _, text in then - now} & {text for _, text in now - then}:
            return True
    return False


def _by_id(passages: Passages, texts: Sequence[object]) -> set[tuple[str, object]]:
    return {(segment.id, text) for segment, text in zip(passages.document.segments, texts, strict=False)}


def _pair_neighbours(matching: Matching[PassageText], accept: Callable[[PassageText, PassageText], bool]) -> None:
    """Go on from each pair, and from both ends of the document, for as long as the next two are free and accepted."""
    ends = [(-1, -1), (len(matching.old), len(matching.new))]
    for step in (1, -1):
        for one, other in [*ends, *matching.pairs.items()]:
            one, other = one + step, other + step
            while (
                one in matching.old_left
                and other in matching.new_left
                and accept(matching.old[one], matching.new[other])
            ):
                matching.pair(one, other)
                one, other = one + step, other + step


def _is_edit(old: PassageText, new: PassageText) -> bool:
    return old.translation == new.translation != "" or fuzz.ratio(old.source, new.source) >= _LEAST_LIKENESS
