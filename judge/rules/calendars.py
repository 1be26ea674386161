"""Years of other calendars as Gregorian ones."""

import re

# An era's year 0. It is named before the year, in any language.
_ERAS = {
    "明治|Meiji": 1867,
    "大正|Taish[oō]": 1911,
    "昭和|Sh[oō]wa": 1925,
    "平成|Heisei": 1988,
    "令和|Reiwa": 2018,
    "民[國国]|Minguo|ROC(?: year)?": 1911,
    r"พ\.ศ\.|B\.?E\.?": -543,
}
_ERA = re.compile(f"(?:{'|'.join(f'({names})' for names in _ERAS)})\\s?\\Z")
_LONGEST_ERA = len("ROC year ")

_BUDDHIST = range(2400, 2700), (-543,)
_SOLAR_HIJRI = range(1250, 1500), (621, 622)
# The years that go without an era's name in a language, and what they add. Two: the year starts on another day.
_USUAL = {
    **dict.fromkeys(("th", "lo", "km"), _BUDDHIST),
    **dict.fromkeys(("fa", "ps"), _SOLAR_HIJRI),
    "ne": (range(2000, 2150), (-57, -56)),
    **dict.fromkeys(("am", "ti"), (range(1900, 2100), (7, 8))),
}
_LUNAR_HIJRI = re.compile(r"\s?(?:هـ|ه\b|هجري|للهجرة|ق\b|A\.?H\b|H\b)")
_LUNAR_YEAR = 0.970224
"""In solar years."""
_HIJRA = 621.5774
"""Year 0 of the lunar Hijri calendar."""


def gregorian_years(digits: re.Match[str], code: str) -> set[float]:
    """Those that the number may be as a year: none, one, or two in a calendar with its own months."""
    if not digits[0].isdecimal() or len(digits[0]) > len("2562"):
        return set()
    text, year = digits.string, int(digits[0])
    if zero := year_zero(text, digits.start()):
        return {year + zero}
    if _LUNAR_HIJRI.match(text, digits.end()) and year in _SOLAR_HIJRI[0]:
        start = int(_HIJRA + year * _LUNAR_YEAR)
        return {start, start + 1}
    years, offsets = _USUAL.get(code, ((), ()))
    return {year + offset for offset in offsets} if year in years else set()


def year_zero(text: str, position: int) -> int:
    """That of the era whose name ends here, or else 0."""
    era = _ERA.search(text, max(0, position - _LONGEST_ERA), position)
    return next(zero for name, zero in zip(era.groups(), _ERAS.values(), strict=True) if name) if era else 0
