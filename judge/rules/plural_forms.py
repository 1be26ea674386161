"""Messages that have a segment for each plural form: whether they have all that the language needs."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from judge import languages
from judge.documents import Document, PluralForm, Segment
from judge.gettext_rules import gettext_rule
from judge.mqm import MqmError, Severity
from judge.rules.finding import finding
from judge.rules.stretches import is_empty
from judge.rules.syntax import plural_rules


class PluralMessages:
    """A document's plural forms, by their message."""

    def __init__(self, document: Document) -> None:
        self._document = document
        self._code = languages.base(document.target_lang)
        self._segments: dict[str, dict[str, Segment]] = defaultdict(dict)
        for segment in document.segments:
            if segment.plural:
                self._segments[segment.plural.message][segment.plural.form] = segment

    def general_source(self, segment: Segment) -> str:
        plural = _plural_of(segment)
        other = self._segments[plural.message].get("other")
        return plural.general_source.strip() or (self._document.source[slice(*other.source)] if other else "")

    def needs_the_count(self, segment: Segment) -> bool:
        plural = _plural_of(segment)
        is_alone = len(self._segments[plural.message]) == 1
        return is_alone or plural.form == "other" or plural_rules.needs_the_count(self._numbers(plural))

    def is_for_none(self, segment: Segment) -> bool:
        plural = _plural_of(segment)
        return (
            plural.form == "=0"
            or self._numbers(plural) == (0,)
            or (plural.form == "zero" and not self._numbers(plural))
        )

    def examples(self, segment: Segment) -> str:
        return plural_rules.examples(self._numbers(_plural_of(segment))) or "many numbers"

    def _numbers(self, plural: PluralForm) -> tuple[int, ...]:
        if not plural.form.isdecimal():
            return plural_rules.served_by(plural.form, self._code, set(self._segments[plural.message]), plural.ordinal)
        numbers = gettext_rule(plural.rule or "").numbers or plural_rules.usual_rule(self._code).numbers
        return numbers.get(plural.form, ())

    def errors(self) -> Iterator[MqmError]:
        """A fault of the header is reported once. A form that is there but empty is reported as missing text."""
        said: set[str] = set()
        for forms in self._segments.values():
            translated = [segment for segment in forms.values() if not is_empty(segment.target)]
            if not translated:
                continue
            plural = _plural_of(translated[0])
            header_fault = self._header_fault(plural)
            if header_fault and header_fault not in said:
                said.add(header_fault)
                yield self._error(header_fault, translated[0])
            if fault := self._form_fault(plural, list(forms)):
                # `msgfmt -c` refuses a form too many, but a product never shows it.
                has_spare = 0 < gettext_rule(plural.rule or "").count < len(forms)
                yield self._error(fault, translated[-1], "minor" if has_spare else "major")

    def _header_fault(self, plural: PluralForm) -> str:
        if plural.rule is None or not plural.form.isdecimal():
            return ""
        rule, needed = gettext_rule(plural.rule), plural_rules.least_forms(self._code)
        if rule.fault:
            return f"{rule.fault}."
        if len(rule.numbers) < needed:
            language = languages.name(self._document.target_lang)
            return f"{language} needs {needed} plural forms, and the header's Plural-Forms uses {len(rule.numbers)}."
        return ""

    def _form_fault(self, plural: PluralForm, forms: Sequence[str]) -> str:
        if not plural.form.isdecimal():
            missing = plural_rules.missing_forms(self._code, forms, plural.ordinal)
            return plural_rules.missing_explanation(missing) if missing else ""
        count = gettext_rule(plural.rule or "").count
        if count and len(forms) != count:
            return f"The header's Plural-Forms has {count} forms, and this message has {len(forms)}."
        if not count and len(forms) < (needed := plural_rules.least_forms(self._code)):
            return f"The language needs {needed} plural forms, and this message has {len(forms)}."
        return ""

    def _error(self, explanation: str, segment: Segment, severity: Severity = "major") -> MqmError:
        return finding(self._document, "plural-forms", "grammar", severity, explanation, source=segment.source)


def _plural_of(segment: Segment) -> PluralForm:
    assert segment.plural is not None
    return segment.plural
