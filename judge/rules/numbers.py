"""Numbers and dates that changed, vanished or appeared."""

import re
from collections import deque
from collections.abc import Iterator, Sequence, Set as AbstractSet

from judge import languages
from judge.rules import units
from judge.rules.number_words import LETTERS, may_say, numerals, spelled_values
from judge.rules.quantities import Quantity, quantities
from judge.rules.stretches import Fault, Stretch, quote

_SMALLEST_REQUIRED = 10
"""Good translations add and drop smaller whole numbers: footnote marks, list numbers, "1" for "a"."""
_SMALL_COUNTS = range(3, 13)
"""Numbers that prose usually spells out. Words for one and two are also articles and idioms."""
_IN_NAME = re.compile(r"(?<=[A-Za-z])|(?<=[A-Z]-)|\d+[A-Z]+\d")
"""The number of "G20", "i18n", "21AF2" or "COVID-19"."""
_ALWAYS = re.compile(r"24 ?[/x×] ?7|24 ?h(?:eures)? ?(?:/|sur) ?24|7 ?j(?:ours)? ?(?:/|sur) ?7")
"""Round the clock."""
# "Take 2 tablets", and not "Step 2 of", "(2) and", the "2" of a footnote after a word, or the 7 days of a week.
_COUNT = re.compile(
    r"(?:\A|(?<=[^\W\d] |: ))(?!7 days)[2-9](?:[ \u00a0](?!(?:and|or|of|to|in|for|is|the)\b)(?:[^\W\d]|°)|\s?%)"
)
_WITH_DUAL = ("ar", "he", "mt")
"""These say "two" by the form of the noun."""
_YEAR_OR_NAME = re.compile(r"(?<!\d)(?:19|20)\d\d(?!\d)|(?<![A-Za-z])[A-Z][A-Za-z]+[ \u00a0]\d+")
"""Such as "2024" or "React 18", for which a translation may say "that year" or "this release", or the reverse."""
_NAME_AT_THE_END = re.compile(r"([A-Za-z]+)\s\Z")
_LONGEST_NAME = 30
_LAST_DAY = 31


def years_and_names(text: str) -> set[str]:
    return {each.replace("\u00a0", " ") for each in _YEAR_OR_NAME.findall(text)}


def faults(stretch: Stretch, near: Sequence[Stretch], shared: AbstractSet[str]) -> Iterator[Fault]:
    """`shared` are the years and names that both sides of the document have."""
    in_source = quantities(stretch.source, stretch.source_lang)
    in_target = quantities(stretch.target, stretch.target_lang)
    if not in_source and not in_target:
        return
    if any(each.has_own_months for each in (*in_source, *in_target)):
        in_source, in_target = (_without_days(side) for side in (in_source, in_target))
    only_in_source = _unmatched(in_source, [stretch.target], stretch.target_lang)
    only_in_target = _unmatched(in_target, [stretch.source], stretch.source_lang)
    gone = dict.fromkeys(_unmatched(only_in_source, [each.target for each in near], stretch.target_lang))
    added = set(_unmatched(only_in_target, [each.source for each in near], stretch.source_lang))
    lost = deque(gone)
    moved = deque(number for number in only_in_source if number not in gone)
    spelled = _lost_spelled_count(stretch) if added else None

    for new in only_in_target:
        is_required = not _is_optional(new, stretch.target, shared)
        # One number gone and another in its place is a change, if either is nowhere near.
        if (lost and is_required) or ((lost or moved) and new in added):
            old = (lost or moved).popleft()
            yield Fault("number", f"The source has {quote(old.written)}, not {quote(new.written)}.", new.span, old.span)
        elif new in added and spelled and len(new.written) == 1:
            yield Fault("number", f"The source has {spelled:g} in words, not {quote(new.written)}.", new.span)
        elif new in added and is_required:
            yield Fault("number", f"The number {quote(new.written)} is not in the source.", new.span, type="addition")
    for old in lost:
        if not _is_optional(old, stretch.source, shared) or _is_lost_count(old, stretch):
            yield Fault("number", f"The number {quote(old.written)} is missing.", source=old.span, type="omission")
    yield from units.faults(stretch, in_source, in_target)


def _without_days(numbers: Sequence[Quantity]) -> tuple[Quantity, ...]:
    return tuple(each for each in numbers if max(each.values, default=0) > _LAST_DAY)


def _unmatched(numbers: Sequence[Quantity], texts: Sequence[str], language: str) -> Sequence[Quantity]:
    """The numbers that none of the texts has, in digits or in words. Words are read only if digits leave a doubt."""
    if not numbers:
        return ()
    # A zero comes and goes with the format: "3:00" and "3 Uhr".
    values = {0.0}
    for text in texts:
        for quantity in quantities(text, language):
            values.update(quantity.values, quantity.parts)
    if all(_is_among(number, values) for number in numbers):
        return ()
    for text in texts:
        values |= spelled_values(text, languages.base(language))
    return [number for number in numbers if not _is_among(number, values)]


def _is_among(number: Quantity, values: set[float]) -> bool:
    return not values.isdisjoint(number.values) or (bool(number.parts) and values.issuperset(number.parts))


def _lost_spelled_count(stretch: Stretch) -> float | None:
    """The one small number that the source spells out, if the translation has it in no form."""
    values_of = numerals(languages.base(stretch.source_lang))
    # A shorter word is as often a Roman numeral or an article.
    words = [word for word in LETTERS.findall(stretch.source.lower()) if len(word) > 2]
    counts = {value for word in words for value in values_of.get(word, ()) if value in _SMALL_COUNTS}
    if len(counts) != 1:
        return None
    is_lost = _unmatched([Quantity((0, 0), "", frozenset(counts))], [stretch.target], stretch.target_lang)
    return counts.pop() if is_lost else None


def _is_lost_count(number: Quantity, stretch: Stretch) -> bool:
    """A small number that counts the word after it. The form of a plural need not say it."""
    code = languages.base(stretch.target_lang)
    if (stretch.segment and stretch.segment.plural) or (number.written == "2" and code in _WITH_DUAL):
        return False
    is_count = len(number.written) == 1 and _COUNT.match(stretch.source, number.span[0])
    return (
        bool(is_count) and not _ALWAYS.search(stretch.target) and not may_say(int(number.written), stretch.target, code)
    )


def _is_optional(number: Quantity, text: str, shared: AbstractSet[str]) -> bool:
    """Whether good translations add or drop such a number: a footnote mark, "COVID-19", "2024" for "the year"."""
    start, end = number.span
    is_small = any(value < _SMALLEST_REQUIRED and value.is_integer() for value in number.values)
    is_in_idiom = _ALWAYS.search(text, max(0, start - len("24 x ")), end + len(" x 7"))
    with_name = " ".join([*_NAME_AT_THE_END.findall(text, max(0, start - _LONGEST_NAME), start), number.written])
    return bool(is_small or is_in_idiom or _IN_NAME.match(text, start) or shared & {number.written, with_name})
