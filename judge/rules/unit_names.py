"""The units of measure and currencies that stand beside numbers, with each language's names from the Unicode CLDR."""

import re
from collections import defaultdict
from dataclasses import dataclass
from functools import cache

from babel import localedata
from babel.units import format_unit

from judge import languages
from judge.documents import Span

# The CLDR's units by what they measure, each with the symbols that many languages share.
_SYMBOLS = {
    "mass": {
        "microgram": "µg μg mcg",
        "milligram": "mg",
        "gram": "g",
        "kilogram": "kg",
        "pound": "lb lbs",
        "ounce": "oz",
    },
    "length": {
        "nanometer": "nm",
        "micrometer": "µm μm",
        "millimeter": "mm",
        "centimeter": "cm",
        "meter": "m",
        "kilometer": "km",
        "inch": "",
        "foot": "ft",
        "mile": "mi",
    },
    "volume": {"milliliter": "ml mL", "centiliter": "cl", "deciliter": "dl dL", "liter": "l L", "gallon": "gal"},
    "digital": {"kilobyte": "kB KB KiB", "megabyte": "MB MiB", "gigabyte": "GB GiB", "terabyte": "TB TiB"},
    "temperature": {"celsius": "°C ℃ ºC", "fahrenheit": "°F ℉ ºF"},
    "duration": {
        "millisecond": "ms",
        "second": "s sec",
        "minute": "min m",
        "hour": "h",
        "day": "",
        "week": "",
        "month": "",
        "year": "",
    },
    "speed": {"kilometer-per-hour": "km/h kph", "mile-per-hour": "mph", "meter-per-second": "m/s"},
    "power": {"milliwatt": "mW", "watt": "W", "kilowatt": "kW", "megawatt": "MW", "gigawatt": "GW"},
    "electric": {"milliampere": "mA", "ampere": "A", "volt": "V"},
    "frequency": {"hertz": "Hz", "kilohertz": "kHz", "megahertz": "MHz", "gigahertz": "GHz"},
    "pressure": {"bar": "bar", "kilopascal": "kPa", "megapascal": "MPa", "pound-force-per-square-inch": "psi"},
    "concentr": {"percent": "%", "permille": "‰"},
    "energy": {"kilocalorie": "kcal", "kilojoule": "kJ", "kilowatt-hour": "kWh"},
}
_CURRENCIES = {"$": "dollar", "USD": "dollar", "€": "euro", "EUR": "euro", "£": "pound", "GBP": "pound", "¥": "yen"}
_CURRENCY_BEFORE = re.compile(r"([$€£¥]|USD|EUR|GBP)\s?\Z")
_SEEN_BEFORE = len("USD ")
# Japanese, Chinese and Korean go on without a space after a symbol.
_NAME = re.compile(
    r"\s?(?P<name>[$€£¥℃℉%‰]|[°º]\s?[CF]|[^\W\d_\u3040-\ud7af]{1,24}(?:/[hs])?)(?![^\W\u3040-\ud7af]|['’-])"
)
_NUMBER = re.compile(r"[\d.,٫]+")
# Between them they take every plural form of most languages.
_SAMPLE_AMOUNTS = (1, 2, 5, 11, 1.5)
_SHORTEST_CASELESS_NAME = 4


@dataclass(frozen=True, slots=True)
class WrittenUnit:
    """`meanings` are all that it can stand for, each as what it measures and its name: "m" is a metre or a minute."""

    written: str
    span: Span
    meanings: frozenset[tuple[str, str]]
    is_symbol: bool

    @property
    def is_sure(self) -> bool:
        """Whether it is a symbol that cannot be a word or a letter, and that translations keep."""
        return (
            self.is_symbol
            and len(self.written) > 1
            and all(kind not in ("duration", "money") for kind, _ in self.meanings)
        )


def unit_beside(text: str, number: Span, language: str) -> WrittenUnit | None:
    start, end = number
    if before := _CURRENCY_BEFORE.search(text, max(0, start - _SEEN_BEFORE), start):
        return WrittenUnit(before[1], before.span(1), frozenset({("money", _CURRENCIES[before[1]])}), is_symbol=True)
    after = _NAME.match(text, end)
    if after is None:
        return None
    name = after["name"].replace(" ", "")
    meanings = _meanings(languages.base(language)).get(_folded(name))
    return WrittenUnit(after["name"], after.span("name"), meanings, name in _meanings("")) if meanings else None


def are_at_odds(one: WrittenUnit, other: WrittenUnit) -> bool:
    """A word or a letter after a number can be something else, so it counts only against a unit of its own kind."""
    if one.meanings & other.meanings or one.written == other.written:
        return False
    kinds = {kind for kind, _ in one.meanings | other.meanings}
    are_signs = one.is_symbol and other.is_symbol and kinds == {"concentr", "money"}
    are_sure = are_signs or (one.is_sure and other.is_sure)
    return are_sure or not {kind for kind, _ in one.meanings}.isdisjoint(kind for kind, _ in other.meanings)


def _folded(name: str) -> str:
    return name.lower() if len(name) >= _SHORTEST_CASELESS_NAME else name


@cache
def _meanings(code: str) -> dict[str, frozenset[tuple[str, str]]]:
    """With no language, the shared symbols alone."""
    found = defaultdict(set, {sign: {("money", currency)} for sign, currency in _CURRENCIES.items()})
    for kind, units in _SYMBOLS.items():
        for unit, symbols in units.items():
            for name in (*symbols.split(), *_names(f"{kind}-{unit}", code)):
                found[_folded(name)].add((kind, unit))
    return {name: frozenset(meanings) for name, meanings in found.items()}


def _names(unit: str, code: str) -> set[str]:
    if not code or not localedata.exists(code):
        return set()
    phrases = [format_unit(amount, unit, "long", locale=code) for amount in _SAMPLE_AMOUNTS]
    phrases += [format_unit(amount, unit, "short", locale=code) for amount in _SAMPLE_AMOUNTS]
    return {_NUMBER.sub("", phrase).strip() for phrase in phrases}
