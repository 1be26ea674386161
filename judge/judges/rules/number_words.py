"""Each language's words for numbers, months and powers of ten, from the Unicode CLDR."""

import re
from contextlib import suppress
from dataclasses import dataclass
from functools import cache

from babel import Locale, UnknownLocaleError
from unicode_rbnf import FormatPurpose, RbnfEngine

from judge.windows.words import fold

_SCALES = {
    "en": {"hundred": 2, "k": 3, "m": 6, "mn": 6, "mil": 6, "b": 9, "bn": 9, "tn": 12, "trn": 12},
    "es": {"mil millones": 9, "millardos": 9},
    "ru": {"тыс": 3},
}
# Words that say a number and are no numerals.
_IMPLIED = {
    "en": "once single=1 twice double doubled both half dual biennial biannual semi=2 triple tripled triennial=3 "
    "quarter=4 decade=10 dozen=12 fortnight=14 decades=20,30,40,50 half=50,0.5,6 century fully full=100",
    "de": "einmal=1 beide beiden zweimal doppelt=2 dreimal=3 jahrzehnt=10 dutzend=12 hälfte=50",
}
_ROMAN = "i ii iii iv v vi vii viii ix x xi xii xiii xiv xv xvi xvii xviii xix xx xxi".split()


@dataclass(frozen=True, slots=True)
class Lexicon:
    """Keys are folded. `scales` gives powers of ten."""

    numerals: dict[str, set[float]]
    months: dict[str, int]
    scales: dict[str, int]


@cache
def lexicon(code: str) -> Lexicon:
    numerals: dict[str, set[float]] = {word: {value} for value, word in enumerate(_ROMAN, 1)}
    with suppress(ValueError, KeyError):
        engine = RbnfEngine.for_language(code)
        for value in (*range(101), *range(200, 1001, 100)):
            for purpose in (FormatPurpose.CARDINAL, FormatPurpose.ORDINAL):
                with suppress(Exception):  # The engine has its own errors for rules that a language lacks.
                    for word in engine.format_number(value, purpose).text_by_ruleset.values():
                        numerals.setdefault(fold(word).replace("-", " "), set()).add(value)
    for words, values in re.findall(r"([^=]+)=(\S+)", _IMPLIED.get(code, "")):
        for word in words.split():
            numerals.setdefault(word, set()).update(map(float, values.split(",")))
    months: dict[str, int] = {}
    scales: dict[str, int] = {}
    with suppress(UnknownLocaleError, ValueError):
        locale = Locale.parse(code)
        for context in ("format", "stand-alone"):
            for width in ("wide", "abbreviated"):
                months |= {fold(name).rstrip("."): month for month, name in locale.months[context][width].items()}
        for length in ("short", "long"):
            for patterns in locale.compact_decimal_formats[length].values():
                for size, pattern in patterns.items():
                    if word := fold(re.sub(r"[0'.]", "", pattern.pattern)).strip():
                        scales[word] = len(size) - pattern.pattern.count("0")
    # A single letter is more often a unit: 5 m, 20 K.
    scales = {word: power for word, power in scales.items() if len(word) > 1 or not word.isascii()}
    return Lexicon(numerals, months, scales | _SCALES.get(code, {}))
