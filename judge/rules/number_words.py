"""Each language's words for numbers, months and powers of ten, from the Unicode CLDR, and what a text says in them."""

import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from functools import cache, lru_cache

from babel import Locale, localedata

from judge.rules import calendars
from judge.windows.words import fold

LETTERS = re.compile(r"[^\W\d_]+")
_SPELLED_VALUES = (*range(101), *range(200, 1001, 100))
"""Others are written in digits, or as one of these with a power of ten."""
_ROMAN_NUMERALS = "i ii iii iv v vi vii viii ix x xi xii xiii xiv xv xvi xvii xviii xix xx xxi".split()
# Words that can say a number and are no numerals: "half" is 50 per cent, or 6 months.
_IMPLYING_WORDS: dict[float, str] = {
    0.5: "half 半",
    1: "once single einmal 首 半",
    2: "twice double doubled both half dual biennial biannual semi beide beiden zweimal doppelt 半 雙 双 次",
    3: "triple tripled triennial dreimal 季",
    4: "quarter",
    6: "half 半",
    10: "decade decimal jahrzehnt",
    12: "dozen noon midday midnight dutzend",
    14: "fortnight",
    16: "hexadecimal hex",
    24: "midnight",
    50: "half hälfte 半",
    100: "century fully full 全",
}
_PAST_A_TRILLION = "quadrillion quintillion sextillion septillion octillion nonillion decillion googol".split()
"""Many languages have no word for these, and write them in digits."""
_POWERS_BEYOND_CLDR = {
    "en": {"decades": 1, "hundred": 2, "k": 3, "m": 6, "mn": 6, "mil": 6, "b": 9, "bn": 9, "tn": 12, "trn": 12},
    "es": {"mil millones": 9, "millardos": 9},
    "ru": {"тыс": 3},
}
_MAX_NUMERAL_WORDS = 3
"""As in "treinta y dos"."""
_SHORTEST_WORD = 3
"""A shorter one is as often an abbreviation, a Roman numeral or an article."""
_LONGEST_ENDING = 2
_CACHED_TEXTS = 2**12

_HAN_DIGITS = dict(zip("〇零一二兩两三四五六七八九", "0012223456789", strict=True))
HAN_POWERS = {
    "十": 1,
    "百": 2,
    "千": 3,
    "萬": 4,
    "万": 4,
    "億": 8,
    "亿": 8,
    "兆": 12,
    "천": 3,
    "만": 4,
    "억": 8,
    "조": 12,
}
_HAN_DIGIT = "".join(_HAN_DIGITS)
# More characters could overflow a float. 七成 is seven tenths.
_HAN_NUMBER = re.compile(f"([{_HAN_DIGIT}{''.join(HAN_POWERS)}]{{1,24}})(?:[點点]([{_HAN_DIGIT}]+))?(成)?")
_IMPLYING_CHARACTER = re.compile("[半首雙双次季全]")


def rounded(value: float) -> float:
    """To fewer digits than a float has, so that 1.1 × 10⁹ is 11 × 10⁸."""
    return float(f"{value:.13g}")


@lru_cache(_CACHED_TEXTS)
def spelled_values(text: str, code: str) -> frozenset[float]:
    """Generous, since these can match a number on the other side and are never demanded of it."""
    values_of, month_of, power_of = numerals(code), months(code), powers_of_ten(code)
    words = [*LETTERS.findall(fold(text)), *_IMPLYING_CHARACTER.findall(text)]
    values = set(_han_values(text))
    for index, (word, next_word) in enumerate(zip(words, [*words[1:], ""], strict=False)):
        for length in range(1, _MAX_NUMERAL_WORDS + 1):
            for value in values_of.get(" ".join(words[index : index + length]), ()):
                values |= {value, value * 10 ** power_of.get(next_word, 0)}
        if word in month_of:
            values.add(month_of[word])
        if word in power_of and len(word) >= _SHORTEST_WORD:
            values.add(10 ** power_of[word])
    return frozenset(map(rounded, values))


def _han_values(text: str) -> Iterator[float]:
    # The first year of an era is its "origin".
    for number in _HAN_NUMBER.finditer(text.replace("元年", "一年")):
        whole, fraction, tenths = number.groups("")
        value = _han_integer(whole) + float("0." + "".join(map(_HAN_DIGITS.__getitem__, fraction)))
        yield from (value, value * 10) if tenths else (value, value + calendars.year_zero(text, number.start()))


def _han_integer(characters: str) -> int:
    """The greatest power multiplies all before it, as in 三千萬. Without one it is read as digits, as 二〇一五 is."""
    greatest = max(characters, key=lambda character: HAN_POWERS.get(character, 0), default="")
    if greatest not in HAN_POWERS:
        return int("0" + "".join(map(_HAN_DIGITS.__getitem__, characters)))
    before, _, after = characters.rpartition(greatest)
    unit: int = 10 ** HAN_POWERS[greatest]
    return (_han_integer(before) or 1) * unit + _han_integer(after)


def may_say(value: int, text: str, code: str) -> bool:
    """Whether some word may be this number inflected or in a compound, or the language's numerals are not known."""
    stems = {word[: max(_SHORTEST_WORD, len(word) - _LONGEST_ENDING)] for word in _spellings(code).get(value, ())}
    if stems and value == 2:
        # The Slavic word changes from its third letter.
        stems |= {"dv", "dw", "дв"}
    # Only in the Latin and Cyrillic scripts is a numeral sure to start a word.
    return not stems or re.search(f"(?<![a-zа-я])(?:{'|'.join(map(re.escape, stems))})", fold(text)) is not None


@cache
def numerals(code: str) -> dict[str, set[float]]:
    """The values that each folded word or phrase can have."""
    values: dict[str, set[float]] = defaultdict(set)
    for number, numeral in enumerate(_ROMAN_NUMERALS, 1):
        values[numeral].add(number)
    for number, spellings in _spellings(code).items():
        for spelling in spellings:
            values[spelling].add(number)
    for value, words in _IMPLYING_WORDS.items():
        for word in words.split():
            values[word].add(value)
    for power, name in enumerate(_PAST_A_TRILLION, 5):
        values[name] |= {10, 3 * power, 1000, power, 100}
    return dict(values)


@cache
def _spellings(code: str) -> dict[int, set[str]]:
    # Slow to import, and needed only once the digits of two sides differ.
    from unicode_rbnf import FormatPurpose, RbnfEngine

    try:
        engine = RbnfEngine.for_language(code)
    except (ValueError, KeyError):
        return {}
    spellings: dict[int, set[str]] = defaultdict(set)
    for number in _SPELLED_VALUES:
        for purpose in (FormatPurpose.CARDINAL, FormatPurpose.ORDINAL):
            # The engine has errors of many kinds for rules that a language lacks.
            with suppress(Exception):
                written = engine.format_number(number, purpose).text_by_ruleset.values()
                spellings[number].update(fold(each).replace("-", " ") for each in written)
    return spellings


@cache
def months(code: str) -> dict[str, int]:
    """The month, from 1, of each folded name or abbreviation."""
    if not localedata.exists(code):
        return {}
    lists = [names[width] for names in Locale.parse(code).months.values() for width in ("wide", "abbreviated")]
    return {fold(name).rstrip("."): month for names in lists for month, name in names.items()}


@cache
def powers_of_ten(code: str) -> dict[str, int]:
    """The power for which each folded word or abbreviation stands: 6 for "million"."""
    if not localedata.exists(code):
        return {}
    formats = Locale.parse(code).compact_decimal_formats
    powers = {}
    for patterns in (*formats["short"].values(), *formats["long"].values()):
        # Such as "10000000" and "00 million".
        for magnitude, pattern in patterns.items():
            word = fold(re.sub("[0'.]", "", pattern.pattern)).strip()
            # A single Latin letter is more often a unit: 5 m, 20 K.
            if len(word) > 1 or not word.isascii():
                powers[word] = len(magnitude) - pattern.pattern.count("0")
    return powers | _POWERS_BEYOND_CLDR.get(code, {})
