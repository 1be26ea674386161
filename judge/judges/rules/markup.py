"""Placeholders, tags and links that were lost, changed, added or broken."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

from judge import languages
from judge.documents import Document, Segment
from judge.judges.rules.checks import RulesSettings
from judge.judges.rules.finding import finding
from judge.judges.rules.plural_forms import PluralMessages
from judge.judges.rules.stretches import Stretch
from judge.judges.rules.syntax import icu, pipes, printf, tags
from judge.judges.rules.syntax.blanking import may_have_syntax
from judge.judges.rules.syntax.codes import Code, Dialect, Fault, Mismatch
from judge.judges.rules.syntax.comparison import RareForm, compare
from judge.mqm import MqmError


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
        lost = [code for code in _not_among(mismatch.lost, nearby.added) if settings.is_on(code.check)]
        added = [code for code in _not_among(mismatch.added, nearby.lost) if settings.is_on(code.check)]
        for fault in (*_code_faults(lost, added), *_link_faults(lost, added), *mismatch.faults):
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
    rare = None if plurals.needs_the_count(segment) else RareForm(stretch.source)
    mismatch = compare(general, stretch.target, dialect, rare)
    if not mismatch or general == stretch.source:
        return mismatch
    if compare(stretch.source, stretch.target, dialect, rare) or (rare and dialect.formats):
        return replace(mismatch, lost=[replace(code, span=None) for code in mismatch.lost])
    if rare:
        return Mismatch()
    lost = ", ".join(code.written for code in mismatch.lost)
    explanation = f"This form serves {plurals.examples(segment)} and so needs {lost}."
    return Mismatch(faults=[Fault("placeholder", explanation, (0, len(stretch.target)))]) if lost else mismatch


def _not_among(codes: Sequence[Code], others: Sequence[Code]) -> Iterator[Code]:
    spare = Counter(code.written for code in others)
    for code in codes:
        spare[code.written] -= 1
        if spare[code.written] < 0:
            yield code


def _code_faults(lost: Sequence[Code], added: Sequence[Code]) -> Iterator[Fault]:
    lost, added = ([code for code in side if code.check != "link"] for side in (lost, added))
    if lost or added:
        explanation = f"Tags or placeholders differ: the translation {_difference(lost, added)}."
        # A tag that a reader took out also has a stand-in in the text.
        is_tag = any(code.check == "tag" and code.span is None for code in (*lost, *added))
        check = "tag" if is_tag else (*lost, *added)[0].check
        place = next((code.span for code in added if code.span), None)
        is_swap = len(lost) == len(added) == 1 and place and lost[0].check == added[0].check == "placeholder"
        yield Fault(check, explanation, place, lost[0].written if is_swap else None)


def _link_faults(lost: Sequence[Code], added: Sequence[Code]) -> Iterator[Fault]:
    lost, added = ([code for code in side if code.check == "link"] for side in (lost, added))
    if lost or added:
        explanation = f"Links or addresses differ: the translation {_difference(lost, added)}."
        suggestion = lost[0].written if len(lost) == len(added) == 1 else None
        place = added[0].span if added else None
        yield Fault("link", explanation, place, suggestion, source=lost[0].span if lost else None)


def _difference(lost: Sequence[Code], added: Sequence[Code]) -> str:
    lists = (("lacks", lost), ("adds", added))
    return " and ".join(
        f"{verb} {', '.join(dict.fromkeys(c.written for c in codes))}" for verb, codes in lists if codes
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
