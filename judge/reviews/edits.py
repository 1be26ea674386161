"""Where the text of a document's old version stands in its new one.

Passages pair by key, then by text, then by their neighbours.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache, cached_property
from operator import attrgetter

import regex
from rapidfuzz import fuzz

from judge.documents import Link, Span, shifted
from judge.matching import Matching
from judge.mqm import MqmError
from judge.passages import Passages, PassageText
from judge.reviews.same_words import SameWords

# Out of 100. An edited source is at least this like what it was; a new sentence in the same place rarely is.
_LEAST_LIKENESS = 60
_POSITION = re.compile(r"\d+(?:\[\d+\])?|.*\.pot?:\d+")
"""A row's number, or the id of a PO entry with no context: `7[1]`, or `app.pot:7` if only the template has it."""
_REPEATED_KEY = re.compile(r"(?P<key>.*)#\d+")
_OF_FORM = re.compile("markup|tag|punctuation|spac|typograph|locale", re.IGNORECASE)
_LINE_END = re.compile(r" ?\r?\n[ \t]*")
_SENTENCE_START = regex.compile(r"(?<=(?:\A|[\p{Sentence_Terminal}\n][\p{Pe}\p{Pf}\p{Pi}\"']*)\s*)")


@dataclass(frozen=True, slots=True)
class PassagePairs:
    """Each maps old indexes to new ones, and has more passages than the one before."""

    unchanged: dict[int, int]
    same_wording: dict[int, int]
    """Such as those that have only another state or length limit."""
    successors: dict[int, int]

    def moved(self, indexes: range, with_conditions: bool = True) -> range | None:
        """Where these passages are now, if all are unchanged and still follow one another."""
        pairs = self.unchanged if with_conditions else self.same_wording
        first = pairs.get(indexes.start)
        if first is None:
            return None
        now = range(first, first + len(indexes))
        return now if all(pairs.get(old) == new for old, new in zip(indexes, now, strict=True)) else None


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
    same_wording = {
        one: other for one, other in successors.items() if old.texts[one].wording == new_texts[other].wording
    }
    unchanged = {one: other for one, other in same_wording.items() if old.texts[one] == new_texts[other]}
    return PassagePairs(unchanged, same_wording, successors)


def _pairs_by_key(old: Passages, new: Passages) -> list[tuple[int, int]]:
    """Segments with the same id, unless that is a position which an edit may have handed on."""
    old_indexes, new_indexes = (
        {segment.id: index for index, segment in enumerate(each.document.segments)} for each in (old, new)
    )
    keys = old_indexes.keys() & new_indexes.keys()
    if keys and _has_shifted(old, new):
        are_numbered = all(any(map(str.isdigit, key)) for key in keys)
        keys = {key for key in keys if not (are_numbered or _POSITION.fullmatch(key))}
    # The ids of a repeated key, `title` and `title#2`, are positions too.
    for repeat in filter(None, map(_REPEATED_KEY.fullmatch, (*old_indexes, *new_indexes))):
        keys -= {repeat[0], repeat["key"]}
    return [(old_indexes[key], new_indexes[key]) for key in keys]


def _has_shifted(old: Passages, new: Passages) -> bool:
    """Whether an id has lost its source, or its source and translation, to another id."""
    for side in (attrgetter("source"), attrgetter("source", "translation")):
        then, now = ({(each.segment_id(n), side(text)) for n, text in enumerate(each.texts)} for each in (old, new))
        if {text for _, text in then - now} & {text for _, text in now - then}:
            return True
    return False


def _pair_neighbours(matching: Matching[PassageText], accept: Callable[[PassageText, PassageText], bool]) -> None:
    """Go on from each pair, and from both ends of the document, for as long as the next two are free and accepted."""
    ends = [(-1, -1), (len(matching.old), len(matching.new))]
    for step in (1, -1):
        for one, other in [*ends, *matching.pairs.items()]:
            one, other = one + step, other + step
            while matching.are_free(one, other) and accept(matching.old[one], matching.new[other]):
                matching.pair(one, other)
                one, other = one + step, other + step


def _is_edit(old: PassageText, new: PassageText) -> bool:
    return old.translation == new.translation != "" or fuzz.ratio(old.source, new.source) >= _LEAST_LIKENESS


class Edit:
    """Two versions of a document."""

    def __init__(self, old: Passages, new: Passages) -> None:
        self.old = old
        self.new = new
        self.pairs = passage_pairs(old, new)
        self.carried_over = set(self.pairs.unchanged.values())
        """The new passages that are old ones unchanged."""
        self._same_words = cache(self._find_same_words)

    def moved(self, indexes: range, error: MqmError) -> tuple[MqmError, Link] | None:
        """An error of these old passages at its new place, and where their text is now. None if that has changed.

        A segment's conditions count only for a check of the rules.
        """
        if unchanged := self.pairs.moved(indexes, with_conditions=error.check is not None):
            now = self.new.extent(unchanged)
            return moved_with(error, self.old.extent(indexes), now), now
        old, new = self.old.document, self.new.document
        if not new.segments and (old.source, old.translation) == (new.source, new.translation):
            # Another release has only aligned it otherwise.
            return error, self.old.extent(indexes)
        return self._moved_with_its_words(indexes, error)

    def _moved_with_its_words(self, indexes: range, error: MqmError) -> tuple[MqmError, Link] | None:
        """Tags and white space count only for an error of form, and an edit next to a sentence can join the two."""
        old, new = self.old.document, self.new.document
        if not (found := self._same_words(indexes)):
            return None
        source, target = found
        now = Link(source.now, target.now)
        is_of_form = error.check is not None or _OF_FORM.search(f"{error.category} {error.type}")
        if is_of_form and (new.segments or old.texts_of(self.old.extent(indexes)) != new.texts_of(now)):
            return None
        place = error.place and target.moved(error.place)
        moved = placed_at(error, place, error.source_place and source.moved(error.source_place))
        if not (place and error.place):
            # Its source must have gained no translation, as that can be an omission's fix.
            return (moved, now) if self.new.extent(self.new.under_source(now.source)).target == now.target else None
        # Inside the span, a space can be the fix.
        span, was = new.translation[slice(*place)], old.translation[slice(*error.place)].strip()
        return (replace(moved, span=span), now) if _LINE_END.sub(" ", span) == _LINE_END.sub(" ", was) else None

    def is_untouched(self, indexes: range, error: MqmError) -> bool:
        """Stricter than `moved`, for a rejection: not even a tag, a space or a word before it may have been added."""
        if self.pairs.moved(indexes, with_conditions=error.check is not None):
            return True
        document, moved = self.new.document, self.moved(indexes, error)
        if document.segments or not moved:
            return False
        _, now = moved
        is_same = self.old.document.texts_of(self.old.extent(indexes)) == document.texts_of(now)
        return is_same and _starts_a_sentence(document.translation, now.target[0])

    def successors_of(self, indexes: range) -> set[int]:
        """The new passages that these have become, edited or not."""
        paired = {self.pairs.successors[index] for index in indexes if index in self.pairs.successors}
        return paired.union(*(self._realigned.get(index, ()) for index in indexes))

    @cached_property
    def _realigned(self) -> dict[int, range]:
        """Old sentences that have no pair, as the aligner now joins or splits them: where their source stands now."""
        # Imported here, as opening a run should not wait for the matchers.
        from judge.windows.term_matching import substring_starts

        unpaired = {
            index: each.source for index, each in enumerate(self.old.texts) if index not in self.pairs.successors
        }
        source = self.new.document.source
        starts = {} if self.new.document.segments else substring_starts(source, filter(None, unpaired.values()))
        found = {}
        for text, places in starts.items():
            spans = ((start, start + len(text)) for start in places if _starts_a_sentence(source, start))
            edited = [each for each in map(self.new.under_source, spans) if self.carried_over.isdisjoint(each)]
            # One that stands twice among the edited cannot be told from its copy.
            found[text] = edited[0] if len(set(edited)) == 1 else range(0)
        return {index: found[text] for index, text in unpaired.items() if text in found}

    def _find_same_words(self, indexes: range) -> tuple[SameWords, SameWords] | None:
        """In the source and in the translation."""
        old, new = self.old.document, self.new.document
        successors = self.successors_of(indexes)
        if not successors or max(successors) - min(successors) > len(indexes) + 1:
            return None
        first, last = min(successors), max(successors)
        if not new.segments:
            # The aligner can have given its translation to an edited neighbour.
            first -= first > 0 and first - 1 not in self.carried_over
            last += last + 1 < len(self.new) and last + 1 not in self.carried_over
        then, within = self.old.extent(indexes), self.new.extent(range(first, last + 1))
        source = SameWords.find(old.source, then.source, new.source, within.source, bool(new.segments))
        target = SameWords.find(old.translation, then.target, new.translation, within.target, bool(new.segments))
        return (source, target) if source and target else None


def _starts_a_sentence(text: str, offset: int) -> bool:
    return _SENTENCE_START.match(text, offset) is not None


def placed_at(error: MqmError, place: Span | None, source_place: Span | None) -> MqmError:
    (start, end), (source_start, source_end) = place or (None, None), source_place or (None, None)
    return replace(error, start=start, end=end, source_start=source_start, source_end=source_end)


def moved_with(error: MqmError, then: Link, now: Link) -> MqmError:
    """An error inside a stretch that has moved."""
    place = error.place and shifted(error.place, now.target[0] - then.target[0])
    return placed_at(error, place, error.source_place and shifted(error.source_place, now.source[0] - then.source[0]))
