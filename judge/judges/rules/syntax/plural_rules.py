"""Which numbers each plural form serves: by the Unicode CLDR, or by a PO file's own formula."""

import gettext
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import lru_cache

from babel import Locale, localedata
from babel.messages.plurals import get_plural

CATEGORIES = ("zero", "one", "two", "few", "many", "other")
NumbersByForm = Mapping[str, tuple[int, ...]]

# As in `msgfmt -c`. So a form that only millions or fractions take is never demanded.
_TRIED_NUMBERS = range(1001)
_LEAST_TO_NEED_THE_COUNT = 5
_SHOWN_NUMBERS = 3
_CACHED_RULES = 512
# Most of these keep a noun in the singular after any numeral.
_FEWER_THAN_CLDR = dict.fromkeys("az fa hu hy ka kk ky mn tk tr tt ug uz".split(), 1) | {"cy": 4, "he": 2}
_FORM_COUNT = re.compile(r"nplurals=\s*(\d{1,3})")
_FORMULA = re.compile(r"(?<!n)plural=([^;]*)")


@dataclass(frozen=True, slots=True)
class GettextRule:
    """A `Plural-Forms` header. With a `fault` it is of no use."""

    count: int
    numbers: NumbersByForm
    fault: str = ""


def needs_the_count(numbers: Iterable[int]) -> bool:
    """A form for one number can say it in words."""
    return len(tuple(numbers)) >= _LEAST_TO_NEED_THE_COUNT


def examples(numbers: tuple[int, ...]) -> str:
    return ", ".join(map(str, numbers[:_SHOWN_NUMBERS])) + ("…" if len(numbers) > _SHOWN_NUMBERS else "")


def _numbers_by_form(form_of: Callable[[int], object]) -> NumbersByForm:
    numbers = defaultdict(list)
    for number in _TRIED_NUMBERS:
        numbers[str(form_of(number))].append(number)
    return {form: tuple(served) for form, served in numbers.items()}


@lru_cache(_CACHED_RULES)
def cldr_numbers(code: str, ordinal: bool = False) -> NumbersByForm:
    """Empty for a language that the CLDR lacks."""
    if not localedata.exists(code):
        return {}
    locale = Locale.parse(code)
    return _numbers_by_form(locale.ordinal_form if ordinal else locale.plural_form)


@lru_cache(_CACHED_RULES)
def gettext_rule(header: str) -> GettextRule:
    count, formula = _FORM_COUNT.search(header), _FORMULA.search(header)
    if not count or not formula:
        return GettextRule(0, {}, "The header has no Plural-Forms with nplurals and plural")
    try:
        numbers = _numbers_by_form(gettext.c2py(formula[1].strip()))
    except (ValueError, SyntaxError, ArithmeticError):
        return GettextRule(0, {}, "The formula in Plural-Forms cannot be worked out")
    if beyond := [form for form in numbers if not 0 <= int(form) < int(count[1])]:
        return GettextRule(0, {}, f"The formula in Plural-Forms gives form {beyond[0]}, but nplurals is {count[1]}")
    return GettextRule(int(count[1]), numbers)


@lru_cache(_CACHED_RULES)
def usual_rule(code: str) -> GettextRule:
    """The language's usual rule for numbered forms."""
    return gettext_rule(get_plural(code).plural_forms) if localedata.exists(code) else GettextRule(0, {})


def least_forms(code: str) -> int:
    """How many forms the language cannot do without, which can be fewer than the CLDR has."""
    return _FEWER_THAN_CLDR.get(code) or min(len(cldr_numbers(code)), usual_rule(code).count)


def missing_forms(code: str, given: Iterable[str], ordinal: bool = False, offset: int = 0) -> NumbersByForm:
    """The CLDR's categories that are not among the forms, nor wholly served by exact ones such as `=1`."""
    if not ordinal and least_forms(code) == 1:
        return {} if {"other"} & set(given) else {"other": tuple(_TRIED_NUMBERS)}
    forms = set(given)
    needed = [form for form in cldr_numbers(code, ordinal) if (code, form) != ("he", "two")]
    unserved = {form: served_by(form, code, forms, ordinal, offset) for form in needed}
    return {form: numbers for form, numbers in unserved.items() if numbers and form not in forms}


def served_by(form: str, code: str, forms: set[str], ordinal: bool = False, offset: int = 0) -> tuple[int, ...]:
    """The numbers that reach a form of the CLDR, where `forms` are all that the message has."""
    numbers = cldr_numbers(code, ordinal).get(form, ())
    if not any(each.startswith("=") for each in forms):
        return numbers
    return tuple(number for number in numbers if f"={number + offset}" not in forms)


def missing_explanation(missing: NumbersByForm) -> str:
    forms = "; ".join(f'"{form}", for {examples(numbers)}' for form, numbers in missing.items())
    return f"Plural forms are missing ({forms})." if len(missing) > 1 else f"A plural form is missing ({forms})."
