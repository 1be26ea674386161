"""Numbers in Chinese characters, and the powers of ten that Chinese, Japanese and Korean write after digits."""

import re
from collections.abc import Iterator

_DIGITS = dict(zip("〇零一二兩两三四五六七八九", (0, 0, 1, 2, 2, 2, 3, 4, 5, 6, 7, 8, 9), strict=True))
_POWERS = {"十": 1, "百": 2, "千": 3, "萬": 4, "万": 4, "億": 8, "亿": 8, "兆": 12}
_POWERS |= {"천": 3, "만": 4, "억": 8, "조": 12}
_MYRIAD_POWER = 4
"""Digits are grouped in fours. A power from here up multiplies the whole group before it."""
_DIGIT = f"[{''.join(_DIGITS)}]"
_POWER = f"[{''.join(_POWERS)}]"

# "More than" may stand before the power. None has over three characters, and a longer run would overflow a float.
SCALE = re.compile(rf"\s?[多餘余]?(?P<powers>{_POWER}{{1,3}})")
NOT_A_SCALE = ("百分", "千米", "千克", "千瓦")
"""Per cent, kilometre, kilogram and kilowatt."""
TENTHS = "成"
"""七成 is 70 per cent."""

_NUMBER = re.compile(f"(?:{_DIGIT}|{_POWER})+(?:[點点]{_DIGIT}+)?")
_LONGEST_NUMBER = 40
"""Characters. More would not change a float."""
# First, half, pair, second, whole and quarter of a year.
_IMPLYING = {"首": (1,), "半": (0.5, 50, 6, 1, 2), "雙": (2,), "双": (2,), "次": (2,), "全": (100,), "季": (3,)}


def power_of(characters: str) -> int:
    """7 for 千萬."""
    return sum(_POWERS[character] for character in characters)


def values_in(text: str) -> Iterator[float]:
    """Every value that the text's characters may say."""
    for number in _NUMBER.finditer(text):
        value = _value_of(number[0][:_LONGEST_NUMBER])
        yield value
        if text.startswith(TENTHS, number.end()):
            yield value * 10
    for character, values in _IMPLYING.items():
        if character in text:
            yield from values


def _value_of(number: str) -> float:
    whole, _, fraction = number.replace("点", "點").partition("點")
    has_powers = any(character in _POWERS for character in whole)
    # Without powers it is read digit by digit, as the year 二〇一五 is.
    whole_value = _value_with_powers(whole) if has_powers else float(_as_digits(whole))
    return whole_value + float(f"0.{_as_digits(fraction)}0")


def _as_digits(characters: str) -> str:
    return "".join(str(_DIGITS[character]) for character in characters)


def _value_with_powers(characters: str) -> int:
    total = 0
    group = 0
    digit = 0
    for character in characters:
        if character in _DIGITS:
            digit = _DIGITS[character]
            continue
        power = _POWERS[character]
        if power < _MYRIAD_POWER:
            group += (digit or 1) * 10**power
        elif total < 10**power:
            # All that came before is multiplied, as in 三萬億.
            total = ((total + group + digit) or 1) * 10**power
            group = 0
        else:
            total += (group + digit) * 10**power
            group = 0
        digit = 0
    return total + group + digit
