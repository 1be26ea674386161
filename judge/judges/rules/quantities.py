"""Read the numbers of a text as values, so that "HK$1.5 billion" and "15億港元" are one number."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

from judge import languages
from judge.documents import Span
from judge.judges.rules.number_words import Lexicon, lexicon
from judge.judges.rules.placeholders import mask
from judge.windows.words import fold

_DIGITS = re.compile(r"\d+(?:(?:[.,．٫٬'’]|[ \u00a0\u202f\u2009](?=\d{3}(?!\d)))\d+)*")
# Text taken from a PDF has spaces inside its numbers: "2 0 1 5 年".
_SPREAD = re.compile(r"(?<![\d.,])\d+(?:(?: ?[.,] ?| )\d+)+")
_NEXT_WORDS = re.compile(r"[\s-]?([^\W\d_]+)(?: ([^\W\d_]+))?")
_RANGE = re.compile(r"\s*(?:[-–—~/至到及和與或、]|to|and|or|bis|und|a|y|à|et|до|и)\s*\D{0,4}")
_HAN_DIGITS = dict(zip("〇零一二兩两三四五六七八九", (0, 0, 1, 2, 2, 2, 3, 4, 5, 6, 7, 8, 9), strict=True))
_HAN_POWERS = {
    "十": 1,
    "百": 2,
    "千": 3,
    "천": 3,
    "萬": 4,
    "万": 4,
    "만": 4,
    "億": 8,
    "亿": 8,
    "억": 8,
    "兆": 12,
    "조": 12,
}
_HAN_SCALE = re.compile(rf"\s?[多餘余]?([{''.join(_HAN_POWERS)}]+)")
_HAN_NUMBER = re.compile(rf"[{''.join(_HAN_DIGITS)}{''.join(_HAN_POWERS)}]+(?:[點点][{''.join(_HAN_DIGITS)}]+)?")
_HAN_IMPLIED = {"首": (1,), "半": (0.5, 50, 6, 1, 2), "雙": (2,), "双": (2,), "次": (2,), "全": (100,), "季": (3,)}
_WORDS = re.compile(r"[^\W\d_]+")


@dataclass(frozen=True, slots=True)
class Quantity:
    """`values` are all that it can mean: "1.000" is 1 or 1000."""

    span: Span
    values: frozenset[float]
    parts: tuple[frozenset[float], ...] = ()
    """For "5.3.2015" and the like: it is matched too if each of its parts is."""


def _value(number: float) -> float:
    return float(f"{number:.13g}")


def _readings(digits: str) -> set[float]:
    plain = unicodedata.normalize("NFKC", digits).replace("٫", ".").replace("٬", ",")
    plain = re.sub(r"[\s'’]", "", plain)[:40].rstrip(".,")
    found = set()
    for group, point in (",.", ".,"):
        if re.fullmatch(rf"(\d+|[1-9]\d{{0,2}}(\{group}\d{{2,3}})*\{group}\d{{3}})(\{point}\d+)?", plain):
            found.add(float(plain.replace(group, "").replace(point, ".")))
    return found


@lru_cache(maxsize=2**15)
def quantities(text: str, language: str) -> tuple[Quantity, ...]:
    """The numbers in digits, and month names beside them."""
    text, words = mask(text), lexicon(languages.base(language))
    numbers = list(_DIGITS.finditer(text))
    found: list[Quantity] = []
    powers = [_scale(text, number, words) for number in numbers]
    spread = [run for run in _SPREAD.finditer(text) if " " in run[0]] if len(numbers) > 1 else []
    for index, (number, (power, end)) in enumerate(zip(numbers, powers, strict=True)):
        plain = _readings(number[0])
        values = {value * 10**power for value in plain}
        parts = tuple(frozenset({float(part[:40])}) for part in re.findall(r"\d+", number[0]))
        if index + 1 < len(numbers):
            between, next_power = text[end : numbers[index + 1].start()], powers[index + 1][0]
            # "1.5 to 2 billion"
            if not power and next_power and _RANGE.fullmatch(between):
                values |= {value * 10**next_power for value in plain}
        for run in spread:
            if run.start() <= number.start() < run.end():
                run_power = _scale(text, run, words)[0]
                values |= {value * 10**run_power for value in _readings(run[0])}
        before = text[numbers[index - 1].end() : number.start()] if index else None
        if before is not None and powers[index - 1][0] > power and _HAN_SCALE.fullmatch(before.rstrip(" 零")):
            # "1億2,000萬" is one number.
            last = found.pop()
            found.append(Quantity((last.span[0], end), frozenset(_value(a + b) for a in last.values for b in values)))
            continue
        if not power and len(parts) == 1:
            values |= _other_forms(text, number, numbers[index - 1][0] if before in ("/", "-", "–", "至") else "")
        # A time, a date or a version can be written with other separators.
        loose = len(parts) > 1 and not power and (not plain or " " in number[0] or _is_day_or_time(text, number))
        found.append(Quantity((number.start(), end), frozenset(map(_value, values)), parts if loose else ()))
    if numbers:
        found += _dated_months(text, words)
    return tuple(found)


def _is_day_or_time(text: str, number: re.Match[str]) -> bool:
    after = text[number.end() : number.end() + 5]
    return bool(re.fullmatch(r"\d\d?\.\d\d?", number[0]) and re.match(r"\.(?!\s*$)|\s?(Uhr|[ap]\.?m\b|h\b)", after))


def _scale(text: str, number: re.Match[str], words: Lexicon) -> tuple[int, int]:
    """The power of ten that follows a number, and where it ends."""
    if han := _HAN_SCALE.match(text, number.end()):
        # 千 and 百 also start "kilo-" and "per cent".
        if not re.match(r"百分|千[米克瓦]", text[han.start(1) : han.start(1) + 2]):
            return sum(_HAN_POWERS[character] for character in han[1]), han.end()
    elif following := _NEXT_WORDS.match(text, number.end()):
        word = fold(following[1])
        if following[2] and (both := f"{word} {fold(following[2])}") in words.scales:
            return words.scales[both], following.end()
        money = text[max(0, number.start() - 2) : number.start()].strip().endswith(("$", "€", "£", "¥"))
        power = words.scales.get(word) or words.scales.get(word.removesuffix("s"))
        if power and (len(word) > 1 or money or following[0] in ("k", "M")):
            return power, following.end(1)
    return 0, number.end()


def _other_forms(text: str, number: re.Match[str], range_start: str) -> set[float]:
    value, after = float(number[0][:40]), text[number.end() : number.end() + 8]
    before = text[max(0, number.start() - 3) : number.start()]
    if len(number[0]) == 2 and len(range_start) == 4:
        return {float(range_start[:2] + number[0])}
    if re.match(r"s\b|er\b|\s?年代", after):
        return {value % 100, 1900 + value % 100}
    if re.match(r"(:\d\d)?\s?p\.?m\b", after, re.IGNORECASE) or re.search("下午|晚上|午後", before):
        return {value + 12}
    return {value * 10} if after.lstrip().startswith("成") else set()


def _dated_months(text: str, words: Lexicon) -> Iterator[Quantity]:
    for word in _WORDS.finditer(text):
        month = words.months.get(word[0].lower())
        if month and word[0] not in ("may", "march", "mar"):
            before, after = text[max(0, word.start() - 6) : word.start()], text[word.end() : word.end() + 9]
            if re.search(r"\d(\.|st|nd|rd|th| de)? $", before) or re.match(r"\.? (de )?\d", after):
                yield Quantity(word.span(), frozenset({float(month)}))


@lru_cache(maxsize=2**12)
def spelled(text: str, language: str) -> frozenset[float]:
    """The values that the text may say in words. They can match a number, and are never demanded."""
    words = lexicon(languages.base(language))
    tokens = _WORDS.findall(fold(text))
    values: set[float] = set()
    for index, token in enumerate(tokens):
        power = next((words.scales[t] for t in tokens[index + 1 : index + 2] if t in words.scales), 0)
        for phrase in {token, " ".join(tokens[index : index + 2]), " ".join(tokens[index : index + 3])}:
            said = words.numerals.get(phrase, set())
            values.update(said, (value * 10**power for value in said))
        if token in words.months:
            values.add(words.months[token])
        if len(token) > 2 and token in words.scales:
            values.add(10 ** words.scales[token])
    for number in _HAN_NUMBER.finditer(text):
        value = _han(number[0][:40])
        values.update((value, value * 10) if text.startswith("成", number.end()) else (value,))
    values.update(value for character, implied in _HAN_IMPLIED.items() if character in text for value in implied)
    return frozenset(map(_value, values))


def _han(number: str) -> float:
    whole, _, fraction = number.replace("点", "點").partition("點")
    if not _HAN_POWERS.keys() & set(whole):
        total = float("".join(str(_HAN_DIGITS[character]) for character in whole))
    else:
        total = section = digit = 0
        for character in whole:
            power = _HAN_POWERS.get(character)
            if power is None:
                digit = _HAN_DIGITS[character]
            elif power < 4:
                section, digit = section + (digit or 1) * 10**power, 0
            elif total < 10**power:
                total, section, digit = ((total + section + digit) or 1) * 10**power, 0, 0
            else:
                total, section, digit = total + (section + digit) * 10**power, 0, 0
        total += section + digit
    return total + float("0." + "".join(str(_HAN_DIGITS[character]) for character in fraction) + "0")
