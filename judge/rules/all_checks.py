"""Run every check on a document, and report each fault once."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache

from judge import ceiling
from judge.documents import Span, covered_length, masked
from judge.mqm import MqmError
from judge.rules import conditions, coverage, fillers, language, numbers, rendering, repetition, style
from judge.rules.checks import STYLE_CHECKS, RulesSettings
from judge.rules.marked_up import as_written
from judge.rules.markup import MarkupCheck
from judge.rules.stretches import Fault, Stretch, reach, stretches_of, with_words
from judge.rules.syntax.messages import MessageCheck
from judge.rules.terminology import TermCheck
from judge.windows.plan import Plan
from judge.windows.sentences import pieces
from judge.windows.structure import structures

_MOSTLY = 0.8
"""The share of a span from which it counts as part of a loop or of untranslated text. Their edges are not exact."""
_CACHED_SOURCES = 256
"""Systems share their sources, so the sentences of a test set's documents are kept."""


def find_errors(plan: Plan, lemmatizer: str, settings: RulesSettings, checks_terms: bool) -> list[MqmError]:
    """Those of the words without the markup, and those of the markup."""
    document = plan.document
    source, target = structures(document)
    if not (source.marks or target.marks or document.markdown):
        return _errors_in_words(plan, lemmatizer, settings, checks_terms)
    words = replace(document, source=source.words, translation=target.words)
    in_words = _errors_in_words(replace(plan, document=words), lemmatizer, settings, checks_terms)
    in_markup = [*MarkupCheck(plan, source, target).faults(), *rendering.faults(plan.links, source, target)]
    # Their severities are set once more, as the user's stand above those that markup lowers.
    return settings.applied([*as_written(in_words, source, target), *(each.error_in(document) for each in in_markup)])


def _errors_in_words(plan: Plan, lemmatizer: str, settings: RulesSettings, checks_terms: bool) -> list[MqmError]:
    document = plan.document
    source_segments = tuple(segment.source for segment in document.segments)
    target_segments = tuple(segment.target for segment in document.segments)
    if settings.is_on("untranslated") and language.is_copy(document):
        # One error for each segment or sentence, as an empty translation has.
        spans = target_segments or with_words(
            document.translation, _sentences(document.translation, document.source_lang, ())
        )
        return settings.applied(Fault("untranslated", language.COPIED, span).error_in(document) for span in spans)
    source_sentences = _source_sentences(document.source, document.source_lang, source_segments)
    target_sentences = _sentences(document.translation, document.target_lang, target_segments)

    loops = repetition.find_loops(plan, target_sentences) if settings.is_on("repetition") else []
    unrepeated = [sentence for sentence in target_sentences if not _is_mostly_in(sentence, loops)]
    stand_ins = list(fillers.faults(plan, unrepeated))
    taken = {fault.target for fault in stand_ins}
    worded = [sentence for sentence in unrepeated if sentence not in taken]
    foreign = [
        fault for fault in (*stand_ins, *language.faults(plan, worded, source_sentences)) if settings.is_on(fault.check)
    ]
    foreign_errors = [fault.error_in(document) for fault in foreign]
    untranslated = sorted(error.place for error in foreign_errors if error.place and error.check != "chinese-script")

    def is_reported(target: Span) -> bool:
        """Text that is repeated or untranslated is one fault, whatever else is wrong in it."""
        return _is_mostly_in(target, loops) or _is_mostly_in(target, untranslated)

    messages = MessageCheck(document, settings)
    terms = TermCheck(plan, lemmatizer) if checks_terms and document.glossary.terms else None
    reported_sources = [link.source for link in plan.links if is_reported(link.target)]
    details = [
        fault
        for fault in (*_faults_of_detail(plan, settings, messages, terms), *conditions.defects(document))
        if not (fault.target and is_reported(fault.target))
        and not (fault.source and _is_mostly_in(fault.source, reported_sources))
    ]
    errors = [
        *repetition.loop_errors(plan, loops, len(source_sentences)),
        *(fault.error_in(document) for fault in coverage.faults(plan, loops, untranslated)),
        *foreign_errors,
        *(fault.error_in(document) for fault in (*messages.plurals.faults(), *details)),
    ]
    errors = settings.applied(errors)
    return errors if document.segments else ceiling.bounded(errors, len(with_words(document.source, source_sentences)))


def _faults_of_detail(
    plan: Plan, settings: RulesSettings, messages: MessageCheck, terms: TermCheck | None
) -> Iterator[Fault]:
    """From the checks that compare the two sides of a stretch. What stands `near` it may only be aligned badly."""
    document = plan.document
    stretches = stretches_of(plan)
    worded = [_without_own_placeholders(each, settings) for each in stretches] if settings.placeholders else stretches
    shared = numbers.years_and_names(document.source) & numbers.years_and_names(document.translation)
    checks_style = any(map(settings.is_on, STYLE_CHECKS))
    for index, stretch in enumerate(stretches):
        near = slice(max(0, index - reach(document)), index + reach(document) + 1)
        faults = [
            *numbers.faults(worded[index], worded[near], shared),
            *messages.faults(stretch, stretches[near]),
            *(terms.faults(worded[index], worded[near]) if terms else ()),
            *conditions.faults(stretch),
            *(style.faults(stretch) if checks_style else ()),
        ]
        yield from (fault.moved(stretch.link.source[0], stretch.link.target[0]) for fault in faults)


def _without_own_placeholders(stretch: Stretch, settings: RulesSettings) -> Stretch:
    def blanked(text: str) -> str:
        return masked(text, (match.span() for each in settings.placeholders for match in re.finditer(each, text)), "_")

    return replace(stretch, source=blanked(stretch.source), target=blanked(stretch.target))


def _sentences(text: str, language_tag: str, segments: tuple[Span, ...]) -> list[Span]:
    """Each sentence, clause or line. None runs from one segment into the next."""
    spans = []
    for start, end in segments or [(0, len(text))]:
        for piece in pieces(text[start:end], language_tag):
            spans.append((start + piece.start, start + piece.end))
    return spans


_source_sentences = lru_cache(_CACHED_SOURCES)(_sentences)


def _is_mostly_in(span: Span, others: Sequence[Span]) -> bool:
    start, end = span
    return bool(others) and covered_length(span, others) > _MOSTLY * (end - start)
