"""Numbers and dates that changed, vanished or appeared."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache

from judge import languages
from judge.documents import Document
from judge.judges.rules.finding import Stretch, finding, quote, shifted
from judge.judges.rules.number_words import lexicon
from judge.judges.rules.quantities import Quantity, quantities, spelled
from judge.mqm import MqmError

_NAME = re.compile(r"[A-Z]-?$")


def check(document: Document, stretches: Sequence[Stretch]) -> Iterator[MqmError]:
    source_lang, target_lang = document.source_lang, document.target_lang
    for stretch in stretches:
        wanted, given = quantities(stretch.source, source_lang), quantities(stretch.target, target_lang)
        if not wanted and not given:
            continue
        lost = _unmatched(wanted, [stretch.target], target_lang)
        new = _unmatched(given, [stretch.source], source_lang)
        if not lost and not new:
            continue
        near = [stretches[index] for index in stretch.near]
        really_lost = _unmatched(lost, [other.target for other in near], target_lang)
        really_new = _unmatched(new, [other.source for other in near], source_lang)
        for number in new:
            # One number gone and another in its place is a change, if either is nowhere near.
            twin = next(iter(really_lost or (lost if number in really_new else ())), None)
            text, place = quote(stretch.target[slice(*number.span)]), shifted(number.span, stretch.link.target)
            optional = _is_optional(number, stretch.target, document.source)
            if twin and (number in really_new or not optional):
                lost, really_lost = ([each for each in group if each is not twin] for group in (lost, really_lost))
                explanation = f"The source has {quote(stretch.source[slice(*twin.span)])}, not {text}."
                yield finding(
                    document, "mistranslation", "major", explanation, place, shifted(twin.span, stretch.link.source)
                )
            elif number in really_new and (said := _said_in_words(number, stretch, document)):
                yield finding(
                    document, "mistranslation", "major", f"The source has {said:g} in words, not {text}.", place
                )
            elif number in really_new and not optional:
                yield finding(document, "addition", "major", f"The number {text} is not in the source.", place)
        for number in really_lost:
            if not _is_optional(number, stretch.source, document.translation):
                explanation = f"The number {quote(stretch.source[slice(*number.span)])} is missing."
                yield finding(
                    document, "omission", "major", explanation, None, shifted(number.span, stretch.link.source)
                )


def _said_in_words(number: Quantity, stretch: Stretch, document: Document) -> float | None:
    """For a single digit: a small number that the source spells out and the translation has in no form."""
    if number.span[1] - number.span[0] > 1:
        return None
    numerals, given = (
        lexicon(languages.base(document.source_lang)).numerals,
        quantities(stretch.target, document.target_lang),
    )
    said = {
        value
        for word in re.findall(r"\w{3,}", stretch.source.lower())
        for value in numerals.get(word, ())
        if 2 < value <= 12
    }
    missing = said.difference(spelled(stretch.target, document.target_lang), *(other.values for other in given))
    return min(missing) if len(said) == len(missing) == 1 else None


def _is_optional(number: Quantity, text: str, other_side: str) -> bool:
    """Whether good translations add or drop such a number: a footnote mark, "COVID-19", "2024" for "the year"."""
    start, written = number.span[0], text[slice(*number.span)]
    return (
        any(value < 10 and value.is_integer() for value in number.values)
        or bool(_NAME.search(text, max(0, start - 2), start))
        or (bool(re.fullmatch(r"(19|20)\d\d", written)) and written in _years(other_side))
    )


@lru_cache(maxsize=4)
def _years(text: str) -> frozenset[str]:
    return frozenset(re.findall(r"(?<!\d)(?:19|20)\d\d(?!\d)", text))


def _unmatched(numbers: Sequence[Quantity], texts: Sequence[str], language: str) -> list[Quantity]:
    if not numbers:
        return []
    others = [other for text in texts for other in quantities(text, language)]
    values = {0.0}.union(*(other.values for other in others), *(part for other in others for part in other.parts))

    def missing(candidates: Sequence[Quantity]) -> list[Quantity]:
        return [
            number
            for number in candidates
            if number.values.isdisjoint(values) and not (number.parts and all(part & values for part in number.parts))
        ]

    left = missing(numbers)
    if left:
        values.update(*(spelled(text, language) for text in texts))
    return missing(left)
