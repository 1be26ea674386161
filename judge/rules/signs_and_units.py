"""A number that is kept, but with another sign, unit or decimal mark."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import permutations

from babel import Locale, UnknownLocaleError
from babel.numbers import get_decimal_symbol, get_group_symbol

from judge.documents import Document, Span
from judge.mqm import MqmError
from judge.rules.checks import CheckName
from judge.rules.finding import finding, quote
from judge.rules.quantities import Quantity
from judge.rules.stretches import Stretch
from judge.rules.unit_names import are_at_odds, unit_beside

_DASHES = "-−–‑－"
_SEEN_BEFORE = len("version  ")
# Not the dash of a range, a name or a list.
_MINUS_BEFORE = re.compile(rf"(?:(?<![\d%°])\s|[(\[=:：（，、\u3040-\u9fff]|\A)[{_DASHES}][$€£¥]?\Z")
_ANY_DASH_BEFORE = re.compile(rf"[{_DASHES}(（▲△]\W{{0,3}}\Z")
# Words that say the sign.
_BELOW_ZERO = re.compile(
    r"minus|negati|négati|below|sub-?zero|unter null|moins|sous z|bajo cero|menos|meno\b|sotto|abaixo|\bmin\b|onder nul"
    r"|miinus|pakkas|mínus|mínusz|eksi|мінус|минус|ниже нуля|отрицат|poniżej|ujemn|μείον|سالب|ناقص|تحت الصفر|מינוס"
    r"|零下|氷点下|マイナス|영하|마이너스|[負负跌減减降]|\boff\b|less|fell|fall|drop|declin|decreas|loss|weniger|rabatt|rückgang"
    r"|baisse|réduction|descuento|sconto|скидк",
    re.IGNORECASE,
)
_TWO_READINGS = re.compile(r"[1-9]\d{0,2}([.,])\d{3}")
# These differ by country, so a tag without one does not say.
_MIXED_DECIMAL_MARKS = ("es", "ar")
_MOST_EQUAL_NUMBERS = 3
# After these, digits with a point are a name and no amount.
_LABEL_BEFORE = re.compile(r"(?:version|release|build|section|chapter|article|rule|no\.|\bv|§|#)\s?\Z", re.IGNORECASE)
_NOTHING_AFTER = re.compile(r"\s?(?:\Z|[.,;!?)。](?!\d))")

_Change = tuple[CheckName, str, Span, str | None]
"""A check, its explanation, the place in the translation and a suggestion."""


@dataclass(frozen=True, slots=True)
class _PlacedNumber:
    """A number in its text."""

    text: str
    language: str
    span: Span

    @property
    def written(self) -> str:
        return self.text[slice(*self.span)]

    def is_after(self, pattern: re.Pattern[str]) -> bool:
        start = self.span[0]
        return pattern.search(self.text, max(0, start - _SEEN_BEFORE), start) is not None

    @property
    def is_negative(self) -> bool:
        return self.is_after(_MINUS_BEFORE)

    @property
    def may_be_negative(self) -> bool:
        """Right-to-left text can have the sign on the other side."""
        is_before_dash = self.text[self.span[1] : self.span[1] + 1] in tuple(_DASHES)
        return self.is_after(_ANY_DASH_BEFORE) or is_before_dash or _BELOW_ZERO.search(self.text) is not None


def check(
    document: Document, stretch: Stretch, in_source: Sequence[Quantity], in_target: Sequence[Quantity]
) -> Iterator[MqmError]:
    """Only a value that both sides have equally often is compared, as nothing else says which number is which."""
    targets = _by_values(in_target)
    for value, numbers in _by_values(in_source).items():
        if len(numbers) != len(targets.get(value, ())) or len(numbers) > _MOST_EQUAL_NUMBERS:
            continue
        olds = [_PlacedNumber(stretch.source, document.source_lang, each.span) for each in numbers]
        news = [_PlacedNumber(stretch.target, document.target_lang, each.span) for each in targets[value]]
        for old, (check, explanation, span, suggestion) in _changes(olds, news):
            target, source = stretch.in_translation(span), stretch.in_source(old.span)
            found = finding(document, check, "mistranslation", "major", explanation, target=target, source=source)
            yield replace(found, suggestion=suggestion)


def _changes(olds: Sequence[_PlacedNumber], news: Sequence[_PlacedNumber]) -> list[tuple[_PlacedNumber, _Change]]:
    """Under the pairing that keeps the most signs and units, as a translation may reorder its numbers."""
    if len(news) > 1:
        news = max(permutations(news), key=lambda order: sum(map(_likeness, olds, order)))
    return [(old, change) for old, new in zip(olds, news, strict=True) if (change := _change(old, new))]


def _likeness(old: _PlacedNumber, new: _PlacedNumber) -> int:
    was, now = (unit_beside(each.text, each.span, each.language) for each in (old, new))
    return bool(was and now and was.meanings & now.meanings) + (_change(old, new) is None)


def _change(old: _PlacedNumber, new: _PlacedNumber) -> _Change | None:
    return _sign(old, new) or _decimal_mark(old, new) or _unit(old, new)


def _by_values(numbers: Sequence[Quantity]) -> dict[float, list[Quantity]]:
    """By the greatest reading, so that "1,500" meets "1500"."""
    found = defaultdict(list)
    for number in numbers:
        if number.values:
            found[max(number.values)].append(number)
    return found


def _sign(old: _PlacedNumber, new: _PlacedNumber) -> _Change | None:
    if old.is_negative and not new.may_be_negative:
        return "number-sign", f"The source has minus {old.written}, and the sign is gone.", new.span, f"-{new.written}"
    if new.is_negative and not old.may_be_negative:
        start = max(new.text.rfind(dash, 0, new.span[0]) for dash in _DASHES)
        explanation = f"The source has {old.written}, without a minus sign."
        return "number-sign", explanation, (start, new.span[1]), new.text[start + 1 : new.span[1]]
    return None


def _decimal_mark(old: _PlacedNumber, new: _PlacedNumber) -> _Change | None:
    """ "1,500" is a thousand times as much in English as in German."""
    if not (_TWO_READINGS.fullmatch(old.written) and _TWO_READINGS.fullmatch(new.written)):
        return None
    if old.is_after(_LABEL_BEFORE):
        return None
    was, now = _role_of_separator(old), _role_of_separator(new)
    marks = _marks(new.language)
    if not (was and now and marks) or was == now:
        return None
    explanation = f"In the source {quote(old.written)} has a {was}, but here it reads as a {now}."
    return "number-separator", explanation, new.span, re.sub("[.,]", marks[was], new.written)


def _role_of_separator(number: _PlacedNumber) -> str | None:
    return next((role for role, mark in _marks(number.language).items() if mark in number.written), None)


@cache
def _marks(language: str) -> dict[str, str]:
    try:
        locale = Locale.parse(language, sep="-")
    except (UnknownLocaleError, ValueError):
        return {}
    if language in _MIXED_DECIMAL_MARKS:
        return {}
    return {"decimal mark": get_decimal_symbol(locale), "thousands separator": get_group_symbol(locale)}


def _unit(old: _PlacedNumber, new: _PlacedNumber) -> _Change | None:
    was = unit_beside(old.text, old.span, old.language)
    now = was and unit_beside(new.text, new.span, new.language)
    if was and not now and was.is_sure and _NOTHING_AFTER.match(new.text, new.span[1]) and was.written not in new.text:
        explanation = f"The source has {old.written} in {quote(was.written)}, and the unit is gone."
        return "unit", explanation, new.span, f"{new.written} {was.written}"
    if not was or not now or not are_at_odds(was, now):
        return None
    explanation = f"The source has {old.written} in {quote(was.written)}, not in {quote(now.written)}."
    return "unit", explanation, now.span, was.written if was.is_symbol else None
