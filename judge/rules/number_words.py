"""Each language's words for numbers, months and powers of ten, from the Unicode CLDR."""

import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from functools import cache

from babel import Locale, localedata

from judge.windows.words import fold

_SPELLED_VALUES = (*range(101), *range(200, 1001, 100))
"""Others are written in digits, or as one of these with a power of ten."""
_ROMAN_NUMERALS = "i ii iii iv v vi vii viii ix x xi xii xiii xiv xv xvi xvii xviii xix xx xxi".split()
# Words that can say a number and are no numerals: "half" is 50 per cent, or 6 months.
_IMPLYING_WORDS: dict[str, dict[float, str]] = {
    "en": {
        0.5: "half",
        1: "once single",
        2: "twice double doubled both half dual biennial biannual semi",
        3: "triple tripled triennial",
        4: "quarter",
        6: "half",
        10: "decade decimal",
        12: "dozen noon midday midnight",
        14: "fortnight",
        16: "hexadecimal hex",
        20: "decades",
        24: "midnight",
        30: "decades",
        40: "decades",
        50: "decades half",
        100: "century fully full",
    },
    "de": {1: "einmal", 2: "beide beiden zweimal doppelt", 3: "dreimal", 10: "jahrzehnt", 12: "dutzend", 50: "hälfte"},
}
_PAST_A_TRILLION = "quadrillion quintillion sextillion septillion octillion nonillion decillion".split()
AS_POWERS = {name: (10, 3 * power, 1000, power) for power, name in enumerate(_PAST_A_TRILLION, 5)} | {
    "googol": (10, 100)
}
"""Many languages have no word for these, and say "10 to the 15th" or "1000 to the 5th"."""
_POWERS_BEYOND_CLDR = {
    "en": {"hundred": 2, "k": 3, "m": 6, "mn": 6, "mil": 6, "b": 9, "bn": 9, "tn": 12, "trn": 12},
    "es": {"mil millones": 9, "millardos": 9},
    "ru": {"тыс": 3},
}
_PATTERN_SYNTAX = re.compile(r"[0'.]")


@cache
def numerals(code: str) -> dict[str, set[float]]:
    """The values that each folded word or phrase can have. A language that CLDR lacks has Roman numerals alone."""
    values: dict[str, set[float]] = defaultdict(set)
    for number, numeral in enumerate(_ROMAN_NUMERALS, 1):
        values[numeral].add(number)
    for number, spelling in _spellings(code):
        values[fold(spelling).replace("-", " ")].add(number)
    for value, words in _IMPLYING_WORDS.get(code, {}).items():
        for word in words.split():
            values[word].add(value)
    return dict(values)


def _spellings(code: str) -> Iterator[tuple[int, str]]:
    # Slow to import, and needed only once the digits of two sides differ.
    from unicode_rbnf import FormatPurpose, RbnfEngine

    try:
        engine = RbnfEngine.for_language(code)
    except (ValueError, KeyError):
        return
    for number in _SPELLED_VALUES:
        for purpose in (FormatPurpose.CARDINAL, FormatPurpose.ORDINAL):
            # The engine has errors of many kinds for rules that a language lacks.
            with suppress(Exception):
                for spelling in engine.format_number(number, purpose).text_by_ruleset.values():
                    yield number, spelling


@cache
def months(code: str) -> dict[str, int]:
    """The month, from 1, of each folded name or abbreviation."""
    if not localedata.exists(code):
        return {}
    names = Locale.parse(code).months
    numbers = {}
    for context in ("format", "stand-alone"):
        for width in ("wide", "abbreviated"):
            for month, name in names[context][width].items():
                numbers[fold(name).rstrip(".")] = month
    return numbers


@cache
def powers_of_ten(code: str) -> dict[str, int]:
    """The power for which each folded word or abbreviation stands: 6 for "million"."""
    if not localedata.exists(code):
        return {}
    formats = Locale.parse(code).compact_decimal_formats
    powers = {}
    for length in ("short", "long"):
        for patterns in formats[length].values():
            # Such as "10000000" and "00 million".
            for magnitude, pattern in patterns.items():
                word = fold(_PATTERN_SYNTAX.sub("", pattern.pattern)).strip()
                # A single Latin letter is more often a unit: 5 m, 20 K.
                if len(word) > 1 or not word.isascii():
                    powers[word] = len(magnitude) - pattern.pattern.count("0")
    return powers | _POWERS_BEYOND_CLDR.get(code, {})
