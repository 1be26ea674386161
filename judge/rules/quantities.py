"""Read the numbers of a text as values, so that "HK$1.5 billion" and "15億港元" are one number."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

from judge import languages
from judge.documents import Span
from judge.rules import calendars
from judge.rules.number_words import HAN_POWERS, LETTERS, months, powers_of_ten, rounded
from judge.rules.syntax.blanking import blank_out
from judge.windows.words import fold

_CACHED_TEXTS = 2**15
"""Systems share their sources, so the numbers of a test set's sentences are kept."""
_LONGEST_NUMBER = 40
"""Characters. More would not change a float."""

_DIGITS = re.compile(r"\d+")
# Digits with separators. A space separates only before a group of three.
_NUMBER = re.compile(r"\d+(?:(?:[.,．٫٬'’]|[ \u00a0\u202f\u2009](?=\d{3}(?!\d)))\d+)*")
# Text taken from a PDF has spaces inside its numbers: "2 0 1 5 年".
_SPREAD_NUMBER = re.compile(r"(?<![\d.,])\d+(?:(?: ?[.,] ?| )\d+)+")
# Groups of two digits are Indian: 1,00,000.
_WITH_DECIMAL_POINT = re.compile(r"(\d+|[1-9]\d{0,2}(,\d{2,3})*,\d{3})(\.\d+)?")
_SWAP_POINT_AND_COMMA = str.maketrans(".,", ",.")

# "More than" may stand before the power. Per cent, kilometre, kilogram and kilowatt have none.
_HAN_POWER = re.compile(rf"\s?[多餘余]?(?!百分|千[米克瓦])([{''.join(HAN_POWERS)}]{{1,3}})")
_NEXT_WORDS = re.compile(r"[\s-]?([^\W\d_]+)(?: ([^\W\d_]+))?")
_AFTER_CURRENCY = re.compile(r"(?<=[$€£¥])|(?<=[$€£¥] )")
_RANGE_END = re.compile(
    rf"\s*(?:[-–—~/至到及和與或、]|to|and|or|bis|und|a|y|à|et|до|и)\s*\D{{0,4}}?({_NUMBER.pattern})"
)

_SECOND_YEAR = re.compile(r"(?<=(?<!\d)(\d\d)\d\d[/–至-])\d\d(?!\d)")
_DECADE = re.compile(r"\d+(?:s\b|er\b|\s?年代)")
_TENTHS = re.compile(r"\d+\s*成")
_AFTERNOON = re.compile(r"\d\s?p\.?\s?m\b|12(?::\d\d)?\s?a\.?m\b|下午|晚上|午後", re.IGNORECASE)
_DAY_OR_TIME = re.compile(r"\d\d?\.\d\d?(?:\.(?!\s*$)|\s?(?:Uhr|[ap]\.?m\b|h\b))")
_DAY_BEFORE_MONTH = re.compile(r"\d(\.|st|nd|rd|th| de)? $")
_NUMBER_AFTER_MONTH = re.compile(r"\.? (de )?\d")
_NO_MONTHS = ("may", "march", "mar")
"""In lower case these are other words."""


@dataclass(frozen=True, slots=True)
class Quantity:
    """`values` are all that it can mean: "1.000" is 1 or 1000."""

    span: Span
    written: str
    values: frozenset[float]
    parts: tuple[float, ...] = ()
    """For a date, a time or a version, such as "5.3.2015": it is matched too if each of its parts is."""
    has_own_months: bool = False
    """For a year of a calendar in which the same day has another number."""


@lru_cache(_CACHED_TEXTS)
def quantities(text: str, language: str) -> tuple[Quantity, ...]:
    """The numbers in digits, and then the month names beside them."""
    if not _DIGITS.search(text):
        return ()
    code = languages.base(language)
    text = blank_out(text, code)
    spread_values = _spread_values(text, code)
    is_after_noon = _AFTERNOON.search(text) is not None
    found: list[Quantity] = []
    last_power = 0
    for digits in _NUMBER.finditer(text):
        start = digits.start()
        power, end = _power_after(digits, code)
        values = {*_readings(digits[0], power), *spread_values.get(start, ())}
        parts: tuple[float, ...] = ()
        if last_power > power and _continues(text, found[-1], start):
            earlier = found.pop()
            start, values = earlier.span[0], {max(earlier.values, default=0) + value for value in values}
        elif not power:
            parts = _parts(digits)
            values |= _conventional_values(digits, code, is_after_noon)
        years = calendars.gregorian_years(digits, code)
        values = set(map(rounded, values)) | years
        found.append(Quantity((start, end), text[start:end], frozenset(values), parts, has_own_months=len(years) > 1))
        last_power = power
    return (*found, *_dated_months(text, code))


@lru_cache(_CACHED_TEXTS)
def _readings(digits: str, power: int = 0) -> frozenset[float]:
    """The value with a decimal point and that with a decimal comma, where the separators allow each."""
    plain = unicodedata.normalize("NFKC", digits).replace("٫", ".").replace("٬", ",")
    plain = re.sub(r"[\s'’]", "", plain)[:_LONGEST_NUMBER].rstrip(".,")
    spellings = filter(_WITH_DECIMAL_POINT.fullmatch, {plain, plain.translate(_SWAP_POINT_AND_COMMA)})
    return frozenset(float(spelling.replace(",", "")) * 10**power for spelling in spellings)


def _power_after(digits: re.Match[str], code: str) -> tuple[int, int]:
    """The power of ten that a word after the digits gives, and where the number then ends."""
    text, end = digits.string, digits.end()
    if han := _HAN_POWER.match(text, end):
        return sum(HAN_POWERS[character] for character in han[1]), han.end()
    if words := _NEXT_WORDS.match(text, end):
        power_of = powers_of_ten(code)
        word = fold(words[1])
        if power := power_of.get(f"{word} {fold(words[2] or '')}"):
            return power, words.end()
        power = power_of.get(word) or power_of.get(word.removesuffix("s"))
        # A single letter is a unit, but for "$5m", "5k" and "5M".
        if power and (len(word) > 1 or _AFTER_CURRENCY.match(text, digits.start()) or words[0] in ("k", "M")):
            return power, words.end(1)
    return 0, end


def _continues(text: str, earlier: Quantity, start: int) -> bool:
    """Whether a number that starts here belongs to the earlier one, as in "1億2,000萬"."""
    return earlier.written[-1] in HAN_POWERS and not text[earlier.span[1] : start].strip(" 零")


def _spread_values(text: str, code: str) -> dict[int, frozenset[float]]:
    """What each run of digits and spaces is as one number, by the offset of each of its groups of digits."""
    by_offset: dict[int, frozenset[float]] = {}
    for run in _SPREAD_NUMBER.finditer(text):
        if " " in run[0]:
            values = _readings(run[0], _power_after(run, code)[0])
            by_offset |= {group.start(): values for group in _DIGITS.finditer(text, *run.span())}
    return by_offset


def _parts(digits: re.Match[str]) -> tuple[float, ...]:
    if " " in digits[0] or _DAY_OR_TIME.match(digits.string, digits.start()) or not _readings(digits[0]):
        return tuple(float(part[:_LONGEST_NUMBER]) for part in _DIGITS.findall(digits[0]))
    return ()


def _conventional_values(digits: re.Match[str], code: str, is_after_noon: bool) -> set[float]:
    """What else a number can stand for: 2016 in "2015/16", 90 in "1990s", 70 in "7成", 15 in "3 pm"."""
    text, (start, end) = digits.string, digits.span()
    value = min(_readings(digits[0]), default=0)
    # In "1.5 to 2 billion" the power may belong to both.
    range_end = _RANGE_END.match(text, end)
    values = set(_readings(digits[0], _power_after(range_end, code)[0]) if range_end else ())
    if year := _SECOND_YEAR.match(text, start):
        values.add(float(year[1] + year[0]))
    elif _DECADE.match(text, start):
        values |= {value % 100, 1900 + value % 100}
    elif _TENTHS.match(text, start):
        values.add(value * 10)
    elif is_after_noon and value < 13:
        values |= {(value + 12) % 24, int(value) + 12}
    return values


def _dated_months(text: str, code: str) -> Iterator[Quantity]:
    month_of = months(code)
    if month_of.keys().isdisjoint(map(str.lower, LETTERS.findall(text))):
        return
    for word in LETTERS.finditer(text):
        month = month_of.get(word[0].lower())
        if month and word[0] not in _NO_MONTHS:
            before = text[max(0, word.start() - len("21 de ")) : word.start()]
            if _DAY_BEFORE_MONTH.search(before) or _NUMBER_AFTER_MONTH.match(text, word.end()):
                yield Quantity(word.span(), word[0], frozenset({float(month)}))
