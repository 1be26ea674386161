"""Read the numbers of a text as values, so that "HK$1.5 billion" and "15億港元" are one number."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from judge import languages
from judge.documents import Span
from judge.rules import chinese_numerals
from judge.rules.number_words import months, powers_of_ten
from judge.rules.short_text_cache import cached_if_short
from judge.rules.syntax.blanking import blank_out
from judge.windows.words import fold

# Systems share their sources, so the numbers of a test set's sentences are kept.
_CACHED_TEXTS = 2**15
LONGEST_CACHED_TEXT = 2000

LETTERS = re.compile(r"[^\W\d_]+")
_DIGITS = re.compile(r"\d+")
# Digits with separators. A space separates only before a group of three.
_NUMBER = re.compile(r"\d+(?:(?:[.,．٫٬'’]|[ \u00a0\u202f\u2009](?=\d{3}(?!\d)))\d+)*")
# Text taken from a PDF has spaces inside its numbers: "2 0 1 5 年".
_SPREAD_NUMBER = re.compile(r"(?<![\d.,])\d+(?:(?: ?[.,] ?| )\d+)+")
_SPACE_OR_APOSTROPHE = re.compile(r"[\s'’]")
# Groups of two digits are Indian: 1,00,000.
_WITH_DECIMAL_POINT = re.compile(r"(\d+|[1-9]\d{0,2}(,\d{2,3})*,\d{3})(\.\d+)?")
_SWAP_POINT_AND_COMMA = str.maketrans(".,", ",.")

_LONGEST_NUMBER = 40
"""Characters. More would not change a float."""
_SIGNIFICANT_DIGITS = 13
"""Fewer than a float has, so that 1.1 × 10⁹ is 11 × 10⁸."""
_MAX_READINGS = 16
"""Each part of a number such as "1億2,000萬" can double them. Real ones have a few."""

_NEXT_WORDS = re.compile(r"[\s-]?(?P<first>[^\W\d_]+)(?: (?P<second>[^\W\d_]+))?")
_CURRENCY_SIGNS = ("$", "€", "£", "¥")
_RANGE_JOINER = re.compile(r"\s*(?:[-–—~/至到及和與或、]|to|and|or|bis|und|a|y|à|et|до|и)\s*\D{0,4}")
_YEAR_JOINERS = ("/", "-", "–", "至")

# What stands around a number or a month's name, and how many characters are looked at for it.
_DECADE_AFTER = re.compile(r"s\b|er\b|\s?年代")
_AFTERNOON_AFTER = re.compile(r"(:\d\d)?(\s?(-|–|to)\s?\d\d?(:\d\d)?)?\s?p\.?\s?m\b", re.IGNORECASE)
_MORNING_AFTER = re.compile(r"(:\d\d)?\s?a\.?m\b", re.IGNORECASE)
_AFTERNOON_BEFORE = re.compile("下午|晚上|午後")
_SEEN_BEFORE_NUMBER = 3
_SEEN_AFTER_NUMBER = len(":00 to 10:00 p.m.")
_DAY_OR_TIME = re.compile(r"\d\d?\.\d\d?")
_DAY_OR_TIME_AFTER = re.compile(r"\.(?!\s*$)|\s?(Uhr|[ap]\.?m\b|h\b)")
_SEEN_AFTER_DAY_OR_TIME = 5
_DAY_BEFORE_MONTH = re.compile(r"\d(\.|st|nd|rd|th| de)? $")
_NUMBER_AFTER_MONTH = re.compile(r"\.? (de )?\d")
_SEEN_BEFORE_MONTH = 6
_NO_MONTHS = ("may", "march", "mar")
"""In lower case these are other words."""


@dataclass(frozen=True, slots=True)
class Quantity:
    """`values` are all that it can mean: "1.000" is 1 or 1000."""

    span: Span
    values: frozenset[float]
    parts: tuple[float, ...] = ()
    """For "5.3.2015" and the like: it is matched too if each of its parts is."""


@dataclass(frozen=True, slots=True)
class _WrittenNumber:
    """Digits, and the power of ten that a word after them gives. `end` is after that word."""

    digits: str
    start: int
    end: int
    power: int

    @property
    def digits_end(self) -> int:
        return self.start + len(self.digits)


def rounded(value: float) -> float:
    return float(f"{value:.{_SIGNIFICANT_DIGITS}g}")


@cached_if_short(_CACHED_TEXTS, LONGEST_CACHED_TEXT)
def quantities(text: str, language: str) -> tuple[Quantity, ...]:
    """The numbers in digits, and then the month names beside them."""
    code = languages.base(language)
    text = blank_out(text, code)
    numbers = [_with_power(text, digits, code) for digits in _NUMBER.finditer(text)]
    if not numbers:
        return ()
    spread_values = _spread_values(text, code) if len(numbers) > 1 else {}
    found: list[Quantity] = []
    for previous, number, following in zip([None, *numbers], numbers, [*numbers[1:], None], strict=False):
        values = _values(text, number, following)
        values.update(spread_values.get(number.start, ()))
        if previous and _continues(text, previous, number):
            found.append(_added(found.pop(), number, values))
            continue
        if not number.power and number.digits.isdecimal():
            values |= _conventional_values(text, number, previous)
        span = (number.start, number.end)
        if _DAY_OR_TIME.fullmatch(number.digits) and _AFTERNOON_AFTER.match(text, number.end):
            found += _afternoon_time(span, number.digits)
        else:
            found.append(Quantity(span, frozenset(map(rounded, values)), _loose_parts(text, number)))
    return (*found, *_dated_months(text, code))


def _afternoon_time(span: Span, digits: str) -> list[Quantity]:
    """The hour and the minutes of "5.30 pm"."""
    hour, minutes = map(float, digits.split("."))
    as_written = {float(digits), rounded(float(digits) + 12)}
    return [
        Quantity(span, frozenset({hour, hour + 12, *as_written})),
        Quantity(span, frozenset({minutes, *as_written})),
    ]


def _with_power(text: str, digits: re.Match[str], code: str) -> _WrittenNumber:
    start, end = digits.span()
    if scale := chinese_numerals.SCALE.match(text, end):
        if not text.startswith(chinese_numerals.NOT_A_SCALE, scale.start("powers")):
            return _WrittenNumber(digits[0], start, scale.end(), chinese_numerals.power_of(scale["powers"]))
    elif words := _NEXT_WORDS.match(text, end):
        power_of = powers_of_ten(code)
        word = fold(words["first"])
        both_words = f"{word} {fold(words['second'] or '')}"
        if both_words in power_of:
            return _WrittenNumber(digits[0], start, words.end(), power_of[both_words])
        power = power_of.get(word) or power_of.get(word.removesuffix("s"))
        # A single letter is a unit, but for "$5m", "5k" and "5M".
        if power and (len(word) > 1 or _is_money(text, start) or words[0] in ("k", "M")):
            return _WrittenNumber(digits[0], start, words.end("first"), power)
    return _WrittenNumber(digits[0], start, end, power=0)


def _is_money(text: str, start: int) -> bool:
    sign_and_space = text[max(0, start - len("$ ")) : start]
    return sign_and_space.strip().endswith(_CURRENCY_SIGNS)


def _readings(digits: str) -> set[float]:
    """The value with a decimal point and that with a decimal comma, where the separators allow each."""
    plain = unicodedata.normalize("NFKC", digits).replace("٫", ".").replace("٬", ",")
    plain = _SPACE_OR_APOSTROPHE.sub("", plain)[:_LONGEST_NUMBER].rstrip(".,")
    spellings = {plain, plain.translate(_SWAP_POINT_AND_COMMA)}
    return {float(spelling.replace(",", "")) for spelling in spellings if _WITH_DECIMAL_POINT.fullmatch(spelling)}


def _scaled(values: Iterable[float], power: int) -> set[float]:
    return {value * 10**power for value in values}


def _values(text: str, number: _WrittenNumber, following: _WrittenNumber | None) -> set[float]:
    readings = _readings(number.digits)
    values = _scaled(readings, number.power)
    # In "1.5 to 2 billion" the power may belong to both.
    if following and following.power and not number.power:
        if _RANGE_JOINER.fullmatch(text, number.end, following.start):
            values |= _scaled(readings, following.power)
    return values


def _spread_values(text: str, code: str) -> dict[int, set[float]]:
    """What each run of digits and spaces is as one number, by the offset of each of its groups of digits."""
    by_offset = {}
    for run in _SPREAD_NUMBER.finditer(text):
        if " " in run[0]:
            values = _scaled(_readings(run[0]), _with_power(text, run, code).power)
            for group in _DIGITS.finditer(text, run.start(), run.end()):
                by_offset[group.start()] = values
    return by_offset


def _continues(text: str, previous: _WrittenNumber, number: _WrittenNumber) -> bool:
    """Whether the two are one number, as in "1億2,000萬"."""
    if previous.power <= number.power:
        return False
    between = text[previous.digits_end : number.start]
    return bool(chinese_numerals.SCALE.fullmatch(between.rstrip(" 零")))


def _added(so_far: Quantity, number: _WrittenNumber, values: set[float]) -> Quantity:
    sums = {rounded(earlier + value) for earlier in so_far.values for value in values}
    return Quantity((so_far.span[0], number.end), frozenset(sorted(sums)[:_MAX_READINGS]))


def _conventional_values(text: str, number: _WrittenNumber, previous: _WrittenNumber | None) -> set[float]:
    """What else a plain whole number can stand for: 2016 in "2015/16", 90 in "1990s", 15 in "3 pm", 70 in "7成"."""
    value = float(number.digits[:_LONGEST_NUMBER])
    before = text[max(0, number.start - _SEEN_BEFORE_NUMBER) : number.start]
    after = text[number.end : number.end + _SEEN_AFTER_NUMBER]
    if previous and len(previous.digits) == len("2015") and len(number.digits) == len("16"):
        if text[previous.digits_end : number.start] in _YEAR_JOINERS:
            century = previous.digits[:2]
            return {float(century + number.digits)}
    if _DECADE_AFTER.match(after):
        decade = value % 100
        return {decade, 1900 + decade}
    if _AFTERNOON_AFTER.match(after) or _AFTERNOON_BEFORE.search(before):
        return {value + 12}
    if value == 12 and _MORNING_AFTER.match(after):
        return {0}
    if after.lstrip().startswith(chinese_numerals.TENTHS):
        return {value * 10}
    return set()


def _loose_parts(text: str, number: _WrittenNumber) -> tuple[float, ...]:
    """The parts of a time, a date or a version, which the other side may write with other separators."""
    if number.power or number.digits.isdecimal():
        return ()
    if " " in number.digits or not _readings(number.digits) or _is_day_or_time(text, number):
        return tuple(float(part[:_LONGEST_NUMBER]) for part in _DIGITS.findall(number.digits))
    return ()


def _is_day_or_time(text: str, number: _WrittenNumber) -> bool:
    after = text[number.end : number.end + _SEEN_AFTER_DAY_OR_TIME]
    return bool(_DAY_OR_TIME.fullmatch(number.digits) and _DAY_OR_TIME_AFTER.match(after))


def _dated_months(text: str, code: str) -> Iterator[Quantity]:
    month_of = months(code)
    for word in LETTERS.finditer(text):
        month = month_of.get(word[0].lower())
        if not month or word[0] in _NO_MONTHS:
            continue
        before = text[max(0, word.start() - _SEEN_BEFORE_MONTH) : word.start()]
        if _DAY_BEFORE_MONTH.search(before) or _NUMBER_AFTER_MONTH.match(text, word.end()):
            yield Quantity(word.span(), frozenset({float(month)}))
