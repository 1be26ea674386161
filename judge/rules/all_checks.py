"""Run every check on a document, and report each fault once."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from judge import ceiling
from judge.documents import Document, Span
from judge.mqm import MqmError
from judge.rules import (
    broken_characters,
    conditions,
    coverage,
    language,
    message_syntax,
    numbers,
    repetition,
    style,
    terminology,
)
from judge.rules.checks import STYLE_CHECKS, RulesSettings
from judge.rules.plural_forms import PluralMessages
from judge.rules.short_text_cache import cached_if_short
from judge.rules.stretches import Stretch, covered_length, stretches_of
from judge.rules.syntax.tokens import masked
from judge.windows.plan import Plan
from judge.windows.sentences import pieces

_MOSTLY = 0.8
"""The share of a span from which it counts as part of a loop or of untranslated text. Their edges are not exact."""
# Systems share their sources, so the sentences of a test set's documents are kept.
_CACHED_SOURCES = 256
_LONGEST_CACHED_SOURCE = 200_000


def find_errors(plan: Plan, lemmatizer: str, settings: RulesSettings, checks_terms: bool) -> list[MqmError]:
    document = plan.document
    if settings.is_on("untranslated") and language.is_copy(document):
        return list(map(settings.regraded, _copy_errors(document)))
    source_segments = tuple(segment.source for segment in document.segments)
    target_segments = tuple(segment.target for segment in document.segments)
    source_sentences = _source_sentences(document.source, document.source_lang, source_segments)
    target_sentences = _sentences(document.translation, document.target_lang, target_segments)

    loops = repetition.find_loops(plan, target_sentences) if settings.is_on("repetition") else []
    unrepeated = [sentence for sentence in target_sentences if not _is_mostly_in(sentence, loops)]
    language_errors = settings.kept(language.check(plan, unrepeated, source_sentences))
    untranslated = [error.place for error in language_errors if error.place and error.severity == "critical"]
    stretches = stretches_of(plan)
    errors = [
        *repetition.loop_errors(plan, loops, len(source_sentences)),
        *coverage.check(plan, loops),
        *language_errors,
        *broken_characters.check(document),
        *PluralMessages(document).errors(),
        *_not_reported(
            _errors_of_detail(plan, stretches, lemmatizer, settings, checks_terms), stretches, loops, untranslated
        ),
    ]
    errors = list(map(settings.regraded, settings.kept(errors)))
    return errors if document.segments else ceiling.bounded(errors, len(source_sentences))


def _copy_errors(document: Document) -> list[MqmError]:
    """A copy of the source has one error for each segment or sentence, as an empty translation has."""
    segments = [segment.target for segment in document.segments]
    spans = segments or _sentences(document.translation, document.source_lang, ())
    return [language.copied(document, span) for span in spans]


def _errors_of_detail(
    plan: Plan, stretches: Sequence[Stretch], lemmatizer: str, settings: RulesSettings, checks_terms: bool
) -> Iterator[MqmError]:
    document = plan.document
    worded = [_without_own_placeholders(each, settings) for each in stretches] if settings.placeholders else stretches
    yield from numbers.check(document, worded)
    yield from message_syntax.check(document, stretches, settings)
    if checks_terms and document.glossary.terms:
        yield from terminology.check(document, worded, plan.occurrences, lemmatizer)
    yield from conditions.check(document)
    if any(map(settings.is_on, STYLE_CHECKS)):
        yield from style.check(document, stretches)


def _without_own_placeholders(stretch: Stretch, settings: RulesSettings) -> Stretch:
    def blanked(text: str) -> str:
        return masked(text, (match.span() for each in settings.placeholders for match in re.finditer(each, text)), "_")

    return replace(stretch, source=blanked(stretch.source), target=blanked(stretch.target))


def _not_reported(
    errors: Iterator[MqmError], stretches: Sequence[Stretch], loops: Sequence[Span], untranslated: Sequence[Span]
) -> Iterator[MqmError]:
    """Text that is repeated or untranslated is one fault, whatever else is wrong in it."""

    def is_reported(target: Span) -> bool:
        return _is_mostly_in(target, loops) or _is_mostly_in(target, untranslated)

    reported_sources = [stretch.link.source for stretch in stretches if is_reported(stretch.link.target)]
    for error in errors:
        if error.place and is_reported(error.place):
            continue
        if error.source_place and _is_mostly_in(error.source_place, reported_sources):
            continue
        yield error


def _sentences(text: str, language_tag: str, segments: tuple[Span, ...]) -> list[Span]:
    """Each sentence, clause or line. None runs from one segment into the next."""
    spans = []
    for start, end in segments or [(0, len(text))]:
        for piece in pieces(text[start:end], language_tag):
            spans.append((start + piece.start, start + piece.end))
    return spans


_source_sentences = cached_if_short(_CACHED_SOURCES, _LONGEST_CACHED_SOURCE)(_sentences)


def _is_mostly_in(span: Span, others: Sequence[Span]) -> bool:
    start, end = span
    return bool(others) and covered_length(span, others) > _MOSTLY * (end - start)
