"""A PO file's `Plural-Forms` header, worked out for the numbers that `msgfmt -c` tries."""

import gettext
import re
from collections import defaultdict
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import lru_cache

NumbersByForm = Mapping[str, tuple[int, ...]]

TRIED_NUMBERS = range(1001)
_CACHED_RULES = 512
_FORM_COUNT = re.compile(r"nplurals=\s*(\d{1,3})")
_FORMULA = re.compile(r"(?<!n)plural=([^;]*)")


@dataclass(frozen=True, slots=True)
class GettextRule:
    """A `Plural-Forms` header. With a `fault` it is of no use."""

    count: int
    numbers: NumbersByForm
    fault: str = ""


def numbers_by_form(form_of: Callable[[int], object]) -> NumbersByForm:
    numbers = defaultdict(list)
    for number in TRIED_NUMBERS:
        numbers[str(form_of(number))].append(number)
    return {form: tuple(served) for form, served in numbers.items()}


@lru_cache(_CACHED_RULES)
def gettext_rule(header: str) -> GettextRule:
    count, formula = _FORM_COUNT.search(header), _FORMULA.search(header)
    if not count or not formula:
        return GettextRule(0, {}, "The header has no Plural-Forms with nplurals and plural")
    try:
        numbers = numbers_by_form(gettext.c2py(formula[1].strip()))
    except (ValueError, SyntaxError, ArithmeticError):
        return GettextRule(0, {}, "The formula in Plural-Forms cannot be worked out")
    if beyond := [form for form in numbers if not 0 <= int(form) < int(count[1])]:
        return GettextRule(0, {}, f"The formula in Plural-Forms gives form {beyond[0]}, but nplurals is {count[1]}")
    return GettextRule(int(count[1]), numbers)
