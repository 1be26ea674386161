"""Glossary terms that were not rendered as approved."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import accumulate

from judge import languages
from judge.documents import Document, Span, Term
from judge.mqm import MqmError, Severity
from judge.rules.checks import CheckName
from judge.rules.finding import finding, quote
from judge.rules.rendering_search import RenderingSearch
from judge.rules.source_terms import occurrences_in
from judge.rules.stretches import Stretch
from judge.windows.lemmas import lemmatizer
from judge.windows.term_matching import Occurrence, outermost, starting_in

_LONGEST_ACRONYM = 5
"""Letters. A longer term in capitals is a word that the glossary happens to write so."""


def check(
    document: Document, stretches: Sequence[Stretch], occurrences: Sequence[Occurrence], lemmatizer_name: str
) -> Iterator[MqmError]:
    """A term is checked once in each stretch. One inside a longer term is left to the longer one."""
    occurrences = occurrences_in(document, stretches, occurrences, lemmatizer_name)
    if not occurrences:
        return
    lemmas = lemmatizer(lemmatizer_name, document.target_lang)
    code = languages.base(document.target_lang)
    meant = [occurrence for occurrence in outermost(occurrences) if _is_meant(occurrence, document.source)]
    checks = [
        _TermCheck(document, stretch, meant, RenderingSearch(stretch.target, lemmas, code)) for stretch in stretches
    ]
    for stretch, term_check in zip(stretches, checks, strict=True):
        yield from term_check.errors([checks[index] for index in stretch.near])


def _is_meant(occurrence: Occurrence, source: str) -> bool:
    """The word "it" is not the term "IT"."""
    is_lower_case = source[slice(*occurrence.span)].islower()
    return not (is_lower_case and all(map(_is_acronym, occurrence.terms)))


def _is_acronym(term: Term) -> bool:
    return len(term.source) <= _LONGEST_ACRONYM and term.source[:2].isupper()


class _TermCheck:
    """The terms of one stretch's source, beside its translation."""

    def __init__(
        self, document: Document, stretch: Stretch, occurrences: Sequence[Occurrence], search: RenderingSearch
    ) -> None:
        self._document = document
        self._stretch = stretch
        self.search = search
        own = starting_in(occurrences, stretch.link.source)
        self.first_occurrences = {occurrence.terms: occurrence for occurrence in reversed(own)}

    def errors(self, near: Sequence["_TermCheck"]) -> Iterator[MqmError]:
        for terms, occurrence in self.first_occurrences.items():
            if ruled_out := list(self._ruled_out_renderings(occurrence)):
                yield from ruled_out
                continue
            renderings = _approved(terms)
            # A neighbour's rendering counts, unless the neighbour needs it itself.
            spare = [other.search for other in near if terms not in other.first_occurrences]
            is_rendered = any(search.has(rendering) for search in (self.search, *spare) for rendering in renderings)
            if renderings and not is_rendered:
                yield self._missing_rendering(occurrence, renderings)

    def _ruled_out_renderings(self, occurrence: Occurrence) -> Iterator[MqmError]:
        for term in occurrence.terms:
            for rendering in term.forbidden + term.deprecated:
                is_forbidden = rendering in term.forbidden
                severity: Severity = "major" if is_forbidden else "minor"
                check: CheckName = "term-forbidden" if is_forbidden else "term-deprecated"
                status = "forbidden" if is_forbidden else "deprecated"
                explanation = f"{quote(rendering)} is {status} for {quote(term.source)}.{_advice(term.approved, term)}"
                for place in self.search.places(rendering):
                    if not self._approved_places.contain(place):
                        error = self._error(check, "terminology_mismatch", severity, explanation, occurrence, place)
                        yield _with_suggestion(error, term.approved)

    @cached_property
    def _approved_places(self) -> "_NestedSpans":
        """A ruled-out word is right where it is part of an approved rendering of any term here."""
        renderings = {rendering for terms in self.first_occurrences for rendering in _approved(terms)}
        return _NestedSpans([place for rendering in renderings for place in self.search.places(rendering)])

    def _missing_rendering(self, occurrence: Occurrence, renderings: list[str]) -> MqmError:
        term = occurrence.terms[0]
        if term.keep:
            explanation = f"{quote(term.source)} must not be translated or changed."
            return self._error("term-keep", "terminology_mismatch", "major", explanation, occurrence, place=None)
        advice = _advice(renderings, term)
        if untranslated := self.search.places(term.source):
            explanation = f"{quote(term.source)} was left untranslated.{advice}"
            error = self._error("term", "terminology_omitted", "minor", explanation, occurrence, untranslated[0])
            return _with_suggestion(error, renderings)
        explanation = f"{quote(term.source)} is not rendered as in the glossary.{advice}"
        attempt = self.search.likeliest_place(renderings, self._expected_offset(occurrence))
        return self._error("term", "terminology_mismatch", "minor", explanation, occurrence, attempt)

    def _expected_offset(self, occurrence: Occurrence) -> int:
        """As far into the stretch's translation as the term is into its source."""
        stretch = self._stretch
        source_offset = occurrence.span[0] - stretch.link.source[0]
        return source_offset * len(stretch.target) // len(stretch.source)

    def _error(
        self,
        check: CheckName,
        type: str,
        severity: Severity,
        explanation: str,
        occurrence: Occurrence,
        place: Span | None,
    ) -> MqmError:
        target = self._stretch.in_translation(place) if place else None
        return finding(self._document, check, type, severity, explanation, target=target, source=occurrence.span)


class _NestedSpans:
    """Spans that may overlap."""

    def __init__(self, spans: Sequence[Span]) -> None:
        in_order = sorted(spans)
        self._starts = [start for start, _ in in_order]
        self._furthest_ends = list(accumulate((end for _, end in in_order), max))

    def contain(self, span: Span) -> bool:
        """Whether one of them holds all of the span."""
        start, end = span
        begun = bisect_right(self._starts, start)
        return begun > 0 and self._furthest_ends[begun - 1] >= end


def _with_suggestion(error: MqmError, approved: Sequence[str]) -> MqmError:
    return replace(error, suggestion=approved[0]) if approved else error


def _approved(terms: Sequence[Term]) -> list[str]:
    renderings = [rendering for term in terms for rendering in term.approved if rendering.strip()]
    return list(dict.fromkeys(renderings))


def _advice(renderings: Sequence[str], term: Term) -> str:
    use = f" Use {' or '.join(map(quote, renderings))}." if renderings else ""
    note = f" Note: {term.note}" if term.note else ""
    return use + note
