"""Placeholders, tags, links and plural forms that were lost, changed, added or broken."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

from judge import languages
from judge.documents import Document, PluralForm, masked, shifted
from judge.rules.checks import RulesSettings
from judge.rules.stretches import Fault, Stretch
from judge.rules.syntax import icu, links, pipes, placeholders, plurals, printf, tags
from judge.rules.syntax.blanking import may_have_syntax
from judge.rules.syntax.tokens import Dialect, Mismatch, Token

# A language has its own way with these: French raises the ending of an ordinal.
_TYPOGRAPHY = ("<sup>", "</sup>", "<q>", "</q>")


class MessageCheck:
    def __init__(self, document: Document, settings: RulesSettings) -> None:
        self._source = document.source
        self._settings = settings
        self.plurals = plurals.PluralMessages(document)
        codes = languages.base(document.source_lang), languages.base(document.target_lang)
        self._dialect = Dialect(*codes, tuple(map(re.compile, settings.placeholders)), is_prose=not document.segments)

    def faults(self, stretch: Stretch, near: Sequence[Stretch]) -> Iterator[Fault]:
        """One names all the placeholders and tags that differ, and one all the links."""
        if not (mismatch := self._mismatch(stretch)):
            return
        # What the neighbours have to spare, or lack, was only aligned badly.
        nearby = sum((self._mismatch(other) for other in near if other is not stretch), Mismatch())
        lost = [token for token in _not_among(mismatch.lost, nearby.added) if self._settings.is_on(token.check)]
        added = [token for token in _not_among(mismatch.added, nearby.lost) if self._settings.is_on(token.check)]
        for fault in (*_token_faults(lost, added), *_link_faults(lost, added), *mismatch.faults):
            yield replace(fault, source=fault.source or (0, len(stretch.source)))

    def _mismatch(self, stretch: Stretch) -> Mismatch:
        segment, source, target = stretch.segment, stretch.source, stretch.target
        dialect = replace(self._dialect, formats=segment.formats) if segment and segment.formats else self._dialect
        if segment and segment.plural:
            mismatch = self._plural_form(stretch, segment.plural, dialect)
        elif not (dialect.own_patterns or dialect.formats or may_have_syntax(source) or may_have_syntax(target)):
            mismatch = Mismatch()
        elif segment and pipes.is_plural(source) and not icu.has_choice(source) and not printf.declared_format(dialect):
            mismatch = _compare_between_bars(source, target, dialect)
        else:
            mismatch = _compare(source, target, dialect)
        if segment and segment.source_tags != segment.target_tags:
            taken_out = tags.compare(tags.taken_out(segment.source_tags), tags.taken_out(segment.target_tags))
            # A plural form may do without the count, and so without the tag around it.
            mismatch += Mismatch(faults=taken_out.faults) if segment.plural and not mismatch else taken_out
        return mismatch

    def _plural_form(self, stretch: Stretch, plural: PluralForm, dialect: Dialect) -> Mismatch:
        """Every form gets the same arguments, which the source's general form shows."""
        forms, numbers = self.plurals.forms[plural.message], self.plurals.numbers(plural)
        other = self._source[slice(*forms["other"].source)] if "other" in forms else stretch.source
        general = plural.general_source.strip() or other or stretch.source
        needs_count = len(forms) == 1 or plural.form == "other" or plurals.needs_the_count(numbers)
        # The form for none may say something else altogether.
        is_for_none = plural.form == "=0" or numbers == (0,) or (plural.form == "zero" and not numbers)
        rare_source = None if needs_count else "" if is_for_none else stretch.source
        mismatch = _compare(general, stretch.target, dialect, rare_source)
        if not mismatch or general == stretch.source:
            return mismatch
        if _compare(stretch.source, stretch.target, dialect, rare_source) or (dialect.formats and not needs_count):
            return replace(mismatch, lost=[replace(token, span=None) for token in mismatch.lost])
        if not needs_count:
            return Mismatch()
        lost = ", ".join(token.written for token in mismatch.lost)
        explanation = f"This form serves {plurals.examples(numbers) or 'many numbers'} and so needs {lost}."
        return Mismatch(faults=[Fault("placeholder", explanation, (0, len(stretch.target)))]) if lost else mismatch


def _compare(source: str, target: str, dialect: Dialect, rare_source: str | None = None) -> Mismatch:
    """All the syntax of one message, or of one of its plural forms."""
    has_choice = not dialect.is_prose and (icu.has_choice(source) or icu.has_choice(target))
    structure = icu.compare(source, target, dialect.target_lang) if has_choice else None
    if structure:
        return structure
    if structure is not None:
        source, target = icu.without_syntax(source, " "), icu.without_syntax(target, " ")
    wanted, given = tags.find(source, target), tags.find(target, source)
    if structure is not None:
        # The two sides have different numbers of branches, so a tag counts once however often it stands.
        wanted, given = ([replace(token, is_counted=False) for token in side] for side in (wanted, given))
        named = placeholders.compare_named(source, target, dialect)
    else:
        named = placeholders.compare(
            _without_braces(source, wanted), _without_braces(target, given), dialect, rare_source
        )
    return named + tags.compare(wanted, given) + links.compare(source, target, dialect)


def _without_braces(text: str, found: list[Token]) -> str:
    """Those of Phrase's tags belong to no placeholder, while an HTML tag can hold one."""
    return masked(text, (token.span for token in found if token.written.startswith("{") or token.written.endswith("}")))


def _compare_between_bars(source: str, target: str, dialect: Dialect) -> Mismatch:
    """The first form that is wrong, or else what is wrong with their number."""
    is_explicit = pipes.has_intervals(source)
    if is_explicit:
        source, target = (pipes.INTERVAL.sub(lambda each: " " * len(each[0]), text) for text in (source, target))
    sources, forms = pipes.FORM.findall(source), list(pipes.FORM.finditer(target))
    rule = plurals.usual_rule(dialect.target_lang)
    follows_rule = not is_explicit and len(sources) == 2 and len(forms) == rule.count
    for index, form in enumerate(forms):
        is_general = plurals.needs_the_count(rule.numbers.get(str(index), ())) if follows_rule else form is forms[-1]
        own_source = sources[min(index, len(sources) - 1)]
        mismatch = _compare(sources[-1], form[0], dialect, None if is_general else own_source)
        if mismatch and (is_general or _compare(own_source, form[0], dialect, own_source)):
            return Mismatch(
                [replace(token, span=None) for token in mismatch.lost],
                [replace(token, span=token.span and shifted(token.span, form.start())) for token in mismatch.added],
                [fault.moved(0, form.start()) for fault in mismatch.faults],
            )
    needed = plurals.least_forms(dialect.target_lang)
    if is_explicit or len(forms) >= needed:
        return Mismatch()
    explanation = f"The language needs {needed} plural forms, and this has {len(forms)}."
    # A single form is shown for every number, and can be worded to suit them all.
    fault = Fault("plural-forms", explanation, (0, len(target)), severity="minor" if len(forms) == 1 else None)
    return Mismatch(faults=[fault])


def _not_among(tokens: Sequence[Token], others: Sequence[Token]) -> Iterator[Token]:
    spare = Counter(token.written for token in others)
    for token in tokens:
        spare[token.written] -= 1
        if spare[token.written] < 0:
            yield token


def _token_faults(lost: Sequence[Token], added: Sequence[Token]) -> Iterator[Fault]:
    lost, added = ([token for token in side if token.check != "link"] for side in (lost, added))
    if both := [*lost, *added]:
        explanation = f"Tags or placeholders differ: the translation {_difference(lost, added)}."
        # A tag that a reader took out also has a stand-in in the text.
        check = "tag" if any(token.check == "tag" and token.span is None for token in both) else both[0].check
        place = next((token.span for token in added if token.span), None)
        is_swap = len(lost) == len(added) == 1 and place and lost[0].check == added[0].check == "placeholder"
        suggestion = lost[0].written if is_swap else None
        is_typography = all(token.written in _TYPOGRAPHY for token in both) and len(both) % 2 == 0
        yield Fault(check, explanation, place, suggestion=suggestion, severity="minor" if is_typography else None)


def _link_faults(lost: Sequence[Token], added: Sequence[Token]) -> Iterator[Fault]:
    lost, added = ([token for token in side if token.check == "link"] for side in (lost, added))
    if lost or added:
        explanation = f"Links or addresses differ: the translation {_difference(lost, added)}."
        suggestion = lost[0].written if len(lost) == len(added) == 1 else None
        was, now = ({token.written.split("://")[-1].rstrip("/") for token in side} for side in (lost, added))
        target, source = added[0].span if added else None, lost[0].span if lost else None
        yield Fault("link", explanation, target, source, suggestion, "minor" if was == now else None)


def _difference(lost: Sequence[Token], added: Sequence[Token]) -> str:
    listed = (", ".join(dict.fromkeys(token.written for token in side)) for side in (lost, added))
    return " and ".join(f"{verb} {tokens}" for verb, tokens in zip(("lacks", "adds"), listed, strict=True) if tokens)
