"""Which numbers each plural form serves: by the Unicode CLDR, or by a PO file's own formula."""

from collections.abc import Iterable
from functools import lru_cache

from babel import Locale, localedata
from babel.messages.plurals import get_plural

from judge.gettext_rules import TRIED_NUMBERS, GettextRule, NumbersByForm, gettext_rule, numbers_by_form

CATEGORIES = ("zero", "one", "two", "few", "many", "other")
# As in `msgfmt -c`.
_LEAST_TO_NEED_THE_COUNT = 5
_SHOWN_NUMBERS = 3
_CACHED_RULES = 512
# Most of these keep a noun in the singular after any numeral.
_FEWER_THAN_CLDR = dict.fromkeys("az fa hu hy ka kk ky mn tk tr tt ug uz".split(), 1) | {"cy": 4, "he": 2}


def needs_the_count(numbers: Iterable[int]) -> bool:
    """A form for one number can say it in words."""
    return len(tuple(numbers)) >= _LEAST_TO_NEED_THE_COUNT


def examples(numbers: tuple[int, ...]) -> str:
    return ", ".join(map(str, numbers[:_SHOWN_NUMBERS])) + ("…" if len(numbers) > _SHOWN_NUMBERS else "")


@lru_cache(_CACHED_RULES)
def cldr_numbers(code: str, ordinal: bool = False) -> NumbersByForm:
    """Without the forms that only millions or fractions take. Empty for a language that the CLDR lacks."""
    if not localedata.exists(code):
        return {}
    locale = Locale.parse(code)
    return numbers_by_form(locale.ordinal_form if ordinal else locale.plural_form)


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
        return {} if {"other"} & set(given) else {"other": tuple(TRIED_NUMBERS)}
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
