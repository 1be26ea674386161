"""Placeholders, tags and links that were lost, changed, added or broken."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

from judge import languages
from judge.documents import Document, Segment
from judge.mqm import MqmError, Severity
from judge.rules.checks import RulesSettings
from judge.rules.finding import finding
from judge.rules.plural_forms import PluralMessages
from judge.rules.stretches import Stretch
from judge.rules.syntax import icu, pipes, printf, tags
from judge.rules.syntax.blanking import may_have_syntax
from judge.rules.syntax.message_comparison import RareForm, compare
from judge.rules.syntax.tokens import Dialect, Fault, Mismatch, Token

# A language has its own way with these: French raises the ending of an ordinal.
_TYPOGRAPHY = ("<sup>", "</sup>", "<q>", "</q>")


def check(document: Document, stretches: Sequence[Stretch], settings: RulesSettings) -> Iterator[MqmError]:
    """In each stretch, one error names all the placeholders and tags that differ, and one all the links."""
    dialect = Dialect(
        languages.base(document.source_lang),
        languages.base(document.target_lang),
        own_patterns=tuple(map(re.compile, settings.placeholders)),
        is_prose=not document.segments,
    )
    plurals = PluralMessages(document)
    mismatches = [_mismatch(stretch, dialect, plurals) for stretch in stretches]
    for index, (stretch, mismatch) in enumerate(zip(stretches, mismatches, strict=True)):
        if not mismatch:
            continue
        nearby = sum((mismatches[other] for other in stretch.near if other != index), Mismatch())
        # What the neighbours have to spare, or lack, was only aligned badly.
        lost = [token for token in _not_among(mismatch.lost, nearby.added) if settings.is_on(token.check)]
        added = [token for token in _not_among(mismatch.added, nearby.lost) if settings.is_on(token.check)]
        for fault in (*_token_faults(lost, added), *_link_faults(lost, added), *mismatch.faults):
            yield _error(document, stretch, fault)


def _mismatch(stretch: Stretch, dialect: Dialect, plurals: PluralMessages) -> Mismatch:
    segment, source, target = stretch.segment, stretch.source, stretch.target
    if segment is None:
        return compare(source, target, dialect) if _needs_parsing(dialect, source, target) else Mismatch()
    if segment.formats:
        dialect = replace(dialect, formats=segment.formats)
    if segment.plural:
        mismatch = _plural_form(stretch, segment, dialect, plurals)
    elif not _needs_parsing(dialect, source, target):
        mismatch = Mismatch()
    elif pipes.is_plural(source) and not icu.has_choice(source) and not printf.declared_format(dialect):
        mismatch = pipes.compare_forms(source, target, dialect)
    else:
        mismatch = compare(source, target, dialect)
    if segment.source_tags != segment.target_tags:
        taken_out = tags.compare(tags.taken_out(segment.source_tags), tags.taken_out(segment.target_tags))
        # A plural form may do without the count, and so without the tag around it.
        mismatch += Mismatch(faults=taken_out.faults) if segment.plural and not mismatch else taken_out
    return mismatch


def _needs_parsing(dialect: Dialect, source: str, target: str) -> bool:
    return bool(dialect.own_patterns or dialect.formats) or may_have_syntax(source) or may_have_syntax(target)


def _plural_form(stretch: Stretch, segment: Segment, dialect: Dialect, plurals: PluralMessages) -> Mismatch:
    """Every form gets the same arguments, which the source's general form shows."""
    general = plurals.general_source(segment) or stretch.source
    rare = (
        None if plurals.needs_the_count(segment) else RareForm("" if plurals.is_for_none(segment) else stretch.source)
    )
    mismatch = compare(general, stretch.target, dialect, rare)
    if not mismatch or general == stretch.source:
        return mismatch
    if compare(stretch.source, stretch.target, dialect, rare) or (rare and dialect.formats):
        return replace(mismatch, lost=[replace(token, span=None) for token in mismatch.lost])
    if rare:
        return Mismatch()
    lost = ", ".join(token.written for token in mismatch.lost)
    explanation = f"This form serves {plurals.examples(segment)} and so needs {lost}."
    return Mismatch(faults=[Fault("placeholder", explanation, (0, len(stretch.target)))]) if lost else mismatch


def _not_among(tokens: Sequence[Token], others: Sequence[Token]) -> Iterator[Token]:
    spare = Counter(token.written for token in others)
    for token in tokens:
        spare[token.written] -= 1
        if spare[token.written] < 0:
            yield token


def _token_faults(lost: Sequence[Token], added: Sequence[Token]) -> Iterator[Fault]:
    lost, added = ([token for token in side if token.check != "link"] for side in (lost, added))
    if lost or added:
        explanation = f"Tags or placeholders differ: the translation {_difference(lost, added)}."
        # A tag that a reader took out also has a stand-in in the text.
        is_tag = any(token.check == "tag" and token.span is None for token in (*lost, *added))
        check = "tag" if is_tag else (*lost, *added)[0].check
        place = next((token.span for token in added if token.span), None)
        is_swap = len(lost) == len(added) == 1 and place and lost[0].check == added[0].check == "placeholder"
        is_typography = (
            all(token.written in _TYPOGRAPHY for token in (*lost, *added)) and (len(lost) + len(added)) % 2 == 0
        )
        yield Fault(
            check, explanation, place, lost[0].written if is_swap else None, "minor" if is_typography else "major"
        )


def _link_faults(lost: Sequence[Token], added: Sequence[Token]) -> Iterator[Fault]:
    lost, added = ([token for token in side if token.check == "link"] for side in (lost, added))
    if lost or added:
        explanation = f"Links or addresses differ: the translation {_difference(lost, added)}."
        suggestion = lost[0].written if len(lost) == len(added) == 1 else None
        place = added[0].span if added else None
        pages = [
            {token.written.partition("://")[2].rstrip("/") or token.written for token in side} for side in (lost, added)
        ]
        severity: Severity = "minor" if pages[0] == pages[1] else "major"
        yield Fault("link", explanation, place, suggestion, severity, source=lost[0].span if lost else None)


def _difference(lost: Sequence[Token], added: Sequence[Token]) -> str:
    lists = (("lacks", lost), ("adds", added))
    return " and ".join(
        f"{verb} {', '.join(dict.fromkeys(c.written for c in tokens))}" for verb, tokens in lists if tokens
    )


def _error(document: Document, stretch: Stretch, fault: Fault) -> MqmError:
    error = finding(
        document,
        fault.check,
        "grammar" if fault.check == "plural-forms" else "markup",
        fault.severity,
        fault.explanation,
        target=stretch.in_translation(fault.target) if fault.target else None,
        source=stretch.in_source(fault.source) if fault.source else stretch.link.source,
    )
    return replace(error, suggestion=fault.suggestion)
