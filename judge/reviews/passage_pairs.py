"""Which passage of a document's new version is which of the old one."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from operator import attrgetter

from rapidfuzz import fuzz

from judge.reviews.matching import Matching
from judge.runs.passages import Passages, PassageText

# Out of 100. An edited source is at least this like what it was; a new sentence in the same place rarely is.
_LEAST_LIKENESS = 60
_REPEATED_KEY = re.compile(r"(?P<key>.*)#\d+")
_POSITION = re.compile(r"\d+(?:\[\d+\])?|.*\.pot?:\d+")
"""The id of a PO entry with no context: `7`, `7[1]`, or `app.pot:7` if only the template has it."""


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


@dataclass(frozen=True, slots=True)
class _Slot:
    """A passage with what tells it from others of the same text.

    A landmark is a source that each version has once. `before` and `after` are the nearest, and `ordinal` counts the
    passages with this source since `before`.
    """

    text: PassageText
    key: str | None
    before: str | None
    after: str | None
    ordinal: int


def passage_pairs(old: Passages, new: Passages) -> PassagePairs:
    old_texts, new_texts = _comparable_texts(old, new)
    if old_texts == new_texts and _ids(old) == _ids(new):
        same = {index: index for index in range(len(old))}
        return PassagePairs(same, same)
    landmarks = _sources_once(old_texts) & _sources_once(new_texts)
    keys = _shared_keys(old, new)
    matching = Matching(_slots(old, old_texts, landmarks, keys), _slots(new, new_texts, landmarks, keys))

    matching.if_alone(lambda slot: slot.key)
    matching.if_equally_many(lambda slot: (slot.text, slot.before))
    matching.if_alone(lambda slot: (slot.text, slot.before, slot.ordinal))
    matching.in_order(lambda slot: (slot.text, slot.before))
    matching.in_order(lambda slot: (slot.text, slot.after))
    matching.in_order(lambda slot: slot.text)

    matching.in_order(lambda slot: (slot.text.source, slot.before) if slot.text.source else None)
    matching.in_order(lambda slot: slot.text.source or None)
    matching.if_alone(lambda slot: (slot.text.translation, slot.before) if slot.text.translation else None)
    matching.if_alone(lambda slot: (slot.before, slot.after), _has_like_source)
    unchanged = {one: other for one, other in matching.pairs.items() if old_texts[one] == new_texts[other]}
    return PassagePairs(unchanged, matching.pairs)


def _comparable_texts(old: Passages, new: Passages) -> tuple[list[PassageText], list[PassageText]]:
    """The first release's folders hold no lines, conditions or inline tags, so these cannot be compared with them."""
    if any(segment.line for segment in old.document.segments) or any(text.conditions for text in old.texts):
        return old.texts, new.texts
    if any(text.source_tags or text.target_tags for text in old.texts):
        return old.texts, [text._replace(conditions=()) for text in new.texts]
    return old.texts, [PassageText(text.source, text.translation) for text in new.texts]


def _ids(passages: Passages) -> list[str]:
    return [segment.id for segment in passages.document.segments]


def _sources_once(texts: Sequence[PassageText]) -> set[str]:
    return {source for source, count in Counter(text.source for text in texts).items() if count == 1}


def _shared_keys(old: Passages, new: Passages) -> set[str]:
    """The segment ids that both versions have, unless they are positions that an edit has shifted."""
    old_texts = dict(zip(_ids(old), old.texts, strict=False))
    new_texts = dict(zip(_ids(new), new.texts, strict=False))
    shared = old_texts.keys() & new_texts.keys()
    are_numbered = all(any(map(str.isdigit, id)) for id in shared)
    if are_numbered and _has_shifted(old_texts, new_texts):
        return set()
    # Named ids can stand among positions.
    positions = {id for id in shared if _POSITION.fullmatch(id)}
    if positions and _has_shifted(old_texts, new_texts):
        shared -= positions
    # The ids of a repeated key, `title` and `title#2`, are positions too.
    repeats = [match for id in (*old_texts, *new_texts) if (match := _REPEATED_KEY.fullmatch(id))]
    return shared - {match[0] for match in repeats} - {match["key"] for match in repeats}


def _has_shifted(old_texts: dict[str, PassageText], new_texts: dict[str, PassageText]) -> bool:
    """Whether an id has lost its source, or its source and translation, to another id."""
    for side in (attrgetter("source"), attrgetter("source", "translation")):
        old = {id: side(text) for id, text in old_texts.items()}
        new = {id: side(text) for id, text in new_texts.items()}
        changed = {id for id in old.keys() | new.keys() if old.get(id) != new.get(id)}
        left = {old[id] for id in changed if id in old}
        arrived = {new[id] for id in changed if id in new}
        if left & arrived:
            return True
    return False


def _slots(passages: Passages, texts: Sequence[PassageText], landmarks: set[str], keys: set[str]) -> list[_Slot]:
    sources = [text.source for text in texts]
    before = _last_landmarks(sources, landmarks)
    after = _last_landmarks(sources[::-1], landmarks)[::-1]
    seen: Counter[tuple[str, str | None]] = Counter()
    slots = []
    for index, text in enumerate(texts):
        id = passages.segment_id(index)
        place = (text.source, before[index])
        slots.append(_Slot(text, id if id in keys else None, before[index], after[index], seen[place]))
        seen[place] += 1
    return slots


def _last_landmarks(sources: Sequence[str], landmarks: set[str]) -> list[str | None]:
    """For each source, the last landmark before it."""
    found: list[str | None] = []
    last = None
    for source in sources:
        found.append(last)
        if source in landmarks:
            last = source
    return found


def _has_like_source(old: _Slot, new: _Slot) -> bool:
    return fuzz.ratio(old.text.source, new.text.source) >= _LEAST_LIKENESS
