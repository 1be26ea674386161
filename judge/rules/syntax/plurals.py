"""Which numbers each plural form serves: by the Unicode CLDR, or by a PO file's own formula."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from functools import cache

from babel import Locale, localedata
from babel.messages.plurals import get_plural

from judge import languages
from judge.documents import Document, PluralForm, Segment
from judge.gettext_rules import GettextRule, NumbersByForm, gettext_rule, numbers_by_form
from judge.rules.stretches import Fault, is_empty

CATEGORIES = ("zero", "one", "two", "few", "many", "other")
# As in `msgfmt -c`.
_LEAST_TO_NEED_THE_COUNT = 5
_SHOWN_NUMBERS = 3
# Most of these keep a noun in the singular after any numeral.
_FEWER_THAN_CLDR = dict.fromkeys("az fa hu hy ka kk ky mn tk tr tt ug uz".split(), 1) | {"cy": 4, "he": 2}


def needs_the_count(numbers: Collection[int]) -> bool:
    """A form for one number can say it in words."""
    return len(numbers) >= _LEAST_TO_NEED_THE_COUNT


def examples(numbers: tuple[int, ...]) -> str:
    return ", ".join(map(str, numbers[:_SHOWN_NUMBERS])) + ("…" if len(numbers) > _SHOWN_NUMBERS else "")


@cache
def _cldr_numbers(code: str, ordinal: bool = False) -> NumbersByForm:
    """Without the forms that only millions or fractions take. Empty for a language that the CLDR lacks."""
    if not localedata.exists(code):
        return {}
    locale = Locale.parse(code)
    return numbers_by_form(locale.ordinal_form if ordinal else locale.plural_form)


@cache
def usual_rule(code: str) -> GettextRule:
    """The language's usual rule for numbered forms."""
    return gettext_rule(get_plural(code).plural_forms) if localedata.exists(code) else GettextRule(0, {})


def least_forms(code: str) -> int:
    """How many forms the language cannot do without, which can be fewer than the CLDR has."""
    return _FEWER_THAN_CLDR.get(code) or min(len(_cldr_numbers(code)), usual_rule(code).count)


def served_by(form: str, code: str, forms: Collection[str], ordinal: bool = False, offset: int = 0) -> tuple[int, ...]:
    """The numbers that reach a form of the CLDR, where `forms` are all that the message has."""
    numbers = _cldr_numbers(code, ordinal).get(form, ())
    if not any(each.startswith("=") for each in forms):
        return numbers
    return tuple(number for number in numbers if f"={number + offset}" not in forms)


def missing_forms(code: str, forms: Collection[str], ordinal: bool = False, offset: int = 0) -> str:
    """Names the CLDR's categories that are not among the forms, nor wholly served by exact ones such as `=1`."""
    needed = ["other"] if not ordinal and least_forms(code) == 1 else list(_cldr_numbers(code, ordinal))
    absent = [form for form in needed if form not in forms and (code, form) != ("he", "two")]
    unserved = {form: served_by(form, code, forms, ordinal, offset) for form in absent}
    missing = [f'"{form}", for {examples(numbers)}' for form, numbers in unserved.items() if numbers]
    subject = "Plural forms are" if len(missing) > 1 else "A plural form is"
    return f"{subject} missing ({'; '.join(missing)})." if missing else ""


class PluralMessages:
    """A document's messages that have a segment for each plural form."""

    def __init__(self, document: Document) -> None:
        self._language = document.target_lang
        self._code = languages.base(document.target_lang)
        self.forms: dict[str, dict[str, Segment]] = defaultdict(dict)
        for segment in document.segments:
            if segment.plural:
                self.forms[segment.plural.message][segment.plural.form] = segment

    def numbers(self, plural: PluralForm) -> tuple[int, ...]:
        if not plural.form.isdecimal():
            return served_by(plural.form, self._code, self.forms[plural.message], plural.ordinal)
        return (gettext_rule(plural.rule or "").numbers or usual_rule(self._code).numbers).get(plural.form, ())

    def faults(self) -> Iterator[Fault]:
        """A fault of the header is reported once. A form that is there but empty is reported as missing text."""
        said: set[str] = set()
        for forms in self.forms.values():
            translated = [segment for segment in forms.values() if not is_empty(segment.target)]
            if not translated or not (plural := translated[0].plural):
                continue
            # Qt has its own number of forms for each language, and its reader gives them all.
            if "qt-plural-format" in translated[0].formats:
                continue
            if (header_fault := self._header_fault(plural)) and header_fault not in said:
                said.add(header_fault)
                yield Fault("plural-forms", header_fault, source=translated[0].source)
            if fault := self._form_fault(plural, forms):
                # `msgfmt -c` refuses a form too many, but a product never shows it.
                has_spare = 0 < gettext_rule(plural.rule or "").count < len(forms)
                yield Fault(
                    "plural-forms", fault, source=translated[-1].source, severity="minor" if has_spare else None
                )

    def _header_fault(self, plural: PluralForm) -> str:
        if plural.rule is None or not plural.form.isdecimal():
            return ""
        rule, needed = gettext_rule(plural.rule), least_forms(self._code)
        if rule.fault:
            return f"{rule.fault}."
        if len(rule.numbers) < needed:
            language = languages.name(self._language)
            return f"{language} needs {needed} plural forms, and the header's Plural-Forms uses {len(rule.numbers)}."
        return ""

    def _form_fault(self, plural: PluralForm, forms: Collection[str]) -> str:
        if not plural.form.isdecimal():
            return missing_forms(self._code, forms, plural.ordinal)
        count = gettext_rule(plural.rule or "").count
        if count and len(forms) != count:
            return f"The header's Plural-Forms has {count} forms, and this message has {len(forms)}."
        if not count and len(forms) < (needed := least_forms(self._code)):
            return f"The language needs {needed} plural forms, and this message has {len(forms)}."
        return ""
