"""Numbers and dates that changed, vanished or appeared."""

import re
from collections import deque
from collections.abc import Iterator, Sequence
from functools import cached_property

from judge import languages
from judge.documents import Document
from judge.mqm import MqmError
from judge.rules import signs_and_units
from judge.rules.finding import finding, quote
from judge.rules.quantities import Quantity, quantities
from judge.rules.spelled_numbers import may_say, small_counts, spelled_values
from judge.rules.stretches import Stretch

_SMALLEST_REQUIRED = 10
"""Good translations add and drop smaller whole numbers: footnote marks, list numbers, "1" for "a"."""
_END_OF_NAME = re.compile(r"[A-Z]-?$")
"""What stands before the number in "G20" or "COVID-19"."""
_ALWAYS = re.compile(r"24 ?[/x×] ?7|24 ?h(?:eures)? ?(?:/|sur) ?24|7 ?j(?:ours)? ?(?:/|sur) ?7")
"""Round the clock."""
# "Take 2 tablets", and not "Step 2 of", "(2) and" or the "2" of a footnote after a word.
_BEFORE_COUNT = re.compile(r"(?:\A|[^\W\d] |: )\Z")
_AFTER_COUNT = re.compile(r"[ \u00a0](?!(?:and|or|of|to|in|for|is|the)\b)(?:[^\W\d]|°)|\s?%")
_A_WEEK = "7 days"
_WITH_DUAL = ("ar", "he", "mt")
"""These say "two" by the form of the noun."""
_YEAR = re.compile(r"(?<!\d)(?:19|20)\d\d(?!\d)")


class _NumbersIn:
    """The numbers of one side of a stretch. Those in words are read only if the digits leave a doubt."""

    def __init__(self, text: str, language: str) -> None:
        self.text = text
        self.language = language
        self.quantities = quantities(text, language)

    @cached_property
    def in_words(self) -> frozenset[float]:
        return spelled_values(self.text, self.language)

    def written(self, number: Quantity) -> str:
        return self.text[slice(*number.span)]


def check(document: Document, stretches: Sequence[Stretch]) -> Iterator[MqmError]:
    sources = [_NumbersIn(stretch.source, document.source_lang) for stretch in stretches]
    targets = [_NumbersIn(stretch.target, document.target_lang) for stretch in stretches]
    comparison = _NumberComparison(document, sources, targets)
    for index, stretch in enumerate(stretches):
        source, target = sources[index], targets[index]
        yield from comparison.errors_in(stretch, source, target)
        if source.quantities and target.quantities:
            yield from signs_and_units.check(document, stretch, source.quantities, target.quantities)


class _NumberComparison:
    """Compares each stretch's two sides. A number that the other side has nearby may only be aligned badly."""

    def __init__(self, document: Document, sources: Sequence[_NumbersIn], targets: Sequence[_NumbersIn]) -> None:
        self._document = document
        self._sources = sources
        self._targets = targets

    @cached_property
    def _source_years(self) -> set[str]:
        return set(_YEAR.findall(self._document.source))

    @cached_property
    def _translation_years(self) -> set[str]:
        return set(_YEAR.findall(self._document.translation))

    def errors_in(self, stretch: Stretch, source: _NumbersIn, target: _NumbersIn) -> Iterator[MqmError]:
        only_in_source = _unmatched(source.quantities, [target])
        only_in_target = _unmatched(target.quantities, [source])
        if not only_in_source and not only_in_target:
            return
        lost = deque(_unmatched(only_in_source, [self._targets[index] for index in stretch.near]))
        added = set(_unmatched(only_in_target, [self._sources[index] for index in stretch.near]))
        lost_at_first = set(lost)
        moved = deque(number for number in only_in_source if number not in lost_at_first)
        lost_count = _lost_count(source, target) if added else None

        for number in only_in_target:
            is_added = number in added
            is_required = not _is_optional(number, target, self._source_years)
            # One number gone and another in its place is a change, if either is nowhere near.
            if lost and (is_added or is_required):
                yield self._changed(stretch, lost.popleft(), number)
            elif moved and is_added:
                yield self._changed(stretch, moved.popleft(), number)
            elif is_added and lost_count and len(target.written(number)) == 1:
                yield self._changed_from_words(stretch, lost_count, number)
            elif is_added and is_required:
                yield self._addition(stretch, number)
        for number in lost:
            if not _is_optional(number, source, self._translation_years) or _is_lost_count(
                number, source, target, stretch
            ):
                yield self._omission(stretch, number)

    def _changed(self, stretch: Stretch, old: Quantity, new: Quantity) -> MqmError:
        explanation = f"The source has {_quoted(old, stretch.source)}, not {_quoted(new, stretch.target)}."
        target = stretch.in_translation(new.span)
        source = stretch.in_source(old.span)
        return finding(self._document, "number", "mistranslation", "major", explanation, target=target, source=source)

    def _changed_from_words(self, stretch: Stretch, old: float, new: Quantity) -> MqmError:
        explanation = f"The source has {old:g} in words, not {_quoted(new, stretch.target)}."
        return finding(
            self._document, "number", "mistranslation", "major", explanation, target=stretch.in_translation(new.span)
        )

    def _addition(self, stretch: Stretch, number: Quantity) -> MqmError:
        explanation = f"The number {_quoted(number, stretch.target)} is not in the source."
        return finding(
            self._document, "number", "addition", "major", explanation, target=stretch.in_translation(number.span)
        )

    def _omission(self, stretch: Stretch, number: Quantity) -> MqmError:
        explanation = f"The number {_quoted(number, stretch.source)} is missing."
        return finding(
            self._document, "number", "omission", "major", explanation, source=stretch.in_source(number.span)
        )


def _quoted(number: Quantity, text: str) -> str:
    return quote(text[slice(*number.span)])


def _unmatched(numbers: Sequence[Quantity], others: Sequence[_NumbersIn]) -> list[Quantity]:
    """The numbers that none of the other texts has, in digits or in words."""
    if not numbers:
        return []
    # A zero comes and goes with the format: "3:00" and "3 Uhr".
    values = {0.0}
    for other in others:
        for quantity in other.quantities:
            values.update(quantity.values, quantity.parts)
    unmatched = [number for number in numbers if not _is_among(number, values)]
    if not unmatched:
        return []
    for other in others:
        values.update(other.in_words)
    return [number for number in unmatched if not _is_among(number, values)]


def _is_among(number: Quantity, values: set[float]) -> bool:
    return not values.isdisjoint(number.values) or (bool(number.parts) and values.issuperset(number.parts))


def _lost_count(source: _NumbersIn, target: _NumbersIn) -> float | None:
    """The one small number that the source spells out, if the translation has it in no form."""
    counts = small_counts(source.text, source.language)
    if len(counts) != 1:
        return None
    (count,) = counts
    is_kept = count in target.in_words or any(count in number.values for number in target.quantities)
    return None if is_kept else count


def _is_lost_count(number: Quantity, source: _NumbersIn, target: _NumbersIn, stretch: Stretch) -> bool:
    """A small number that counts the word after it."""
    start, end = number.span
    if (stretch.segment and stretch.segment.plural) or source.written(number) not in tuple("23456789"):
        return False
    value = int(source.written(number))
    if value == 2 and languages.base(target.language) in _WITH_DUAL:
        return False
    if source.text.startswith(_A_WEEK, start):
        return False
    counts = _BEFORE_COUNT.search(source.text, max(0, start - 2), start) and _AFTER_COUNT.match(source.text, end)
    return bool(counts) and not _ALWAYS.search(target.text) and not may_say(value, target.text, target.language)


def _is_optional(number: Quantity, side: _NumbersIn, years_of_other_side: set[str]) -> bool:
    """Whether good translations add or drop such a number: a footnote mark, "COVID-19", "2024" for "the year"."""
    start = number.span[0]
    is_small = any(value < _SMALLEST_REQUIRED and value.is_integer() for value in number.values)
    is_in_name = _END_OF_NAME.search(side.text, max(0, start - len("D-")), start) is not None
    is_in_idiom = _ALWAYS.search(side.text, max(0, start - len("24 x ")), number.span[1] + len(" x 7")) is not None
    return is_small or is_in_name or is_in_idiom or side.written(number) in years_of_other_side
