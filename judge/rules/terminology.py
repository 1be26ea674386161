"""Glossary terms that were not rendered as approved."""

from collections.abc import Iterator, Sequence
from functools import lru_cache

from judge import languages
from judge.documents import Glossary, Span, Term, shifted
from judge.rules.renderings import PhraseSearch, likeliest_place, plain
from judge.rules.stretches import Fault, Stretch, masked, quote
from judge.rules.syntax.blanking import blank_out
from judge.windows.plan import Plan
from judge.windows.term_matching import Occurrence, TermMatcher, outermost, starting_in

_LONGEST_ACRONYM = 5
"""Letters. A longer term in capitals is a word that the glossary happens to write so."""
_CACHED_GLOSSARIES = 32

_Terms = tuple[Term, ...]
"""Entries that differ only in case or inflection."""


class TermCheck:
    """A term is checked once in each stretch. One inside a longer term is left to the longer one."""

    def __init__(self, plan: Plan, lemmatizer: str) -> None:
        self._plan = plan
        self._lemmatizer = lemmatizer
        self._search = PhraseSearch(plan.document.target_lang, lemmatizer)

    def faults(self, stretch: Stretch, near: Sequence[Stretch]) -> Iterator[Fault]:
        spans = self._terms_in(stretch)
        ruled_out = self._ruled_out(stretch, spans)
        for faults in ruled_out.values():
            yield from faults
        missing = [terms for terms in spans if _approved(terms) and not ruled_out.get(terms)]
        missing = self._unrendered(missing, stretch)
        for other in near:
            if missing and other is not stretch:
                # A neighbour's rendering counts, unless the neighbour needs it itself.
                its_own = self._terms_in(other)
                needed = [terms for terms in missing if terms in its_own]
                missing = needed + self._unrendered([terms for terms in missing if terms not in its_own], other)
        as_in_source = self._search.places(stretch.target, [terms[0].source for terms in missing])
        for terms in missing:
            yield _missing_rendering(stretch, terms, spans[terms], as_in_source[terms[0].source])

    def _terms_in(self, stretch: Stretch) -> dict[_Terms, Span]:
        """With the first place of each. The plan has the terms of the text as written, which a model is shown."""
        source = stretch.source
        own = starting_in(self._plan.occurrences, stretch.link.source)
        found = [Occurrence(shifted(each.span, -stretch.link.source[0]), each.terms) for each in own]
        words = blank_out(source, languages.base(stretch.source_lang), " ") if stretch.segment else source
        if plain(words) != source:
            matcher = _plain_matcher(self._plan.document.glossary, stretch.source_lang, self._lemmatizer)
            found = [*matcher.find(words), *(each for each in found if _is_code(source[slice(*each.span)]))]
            found.sort(key=lambda each: (each.start, -each.end))
        return {each.terms: each.span for each in reversed(outermost(found)) if _is_meant(each, source)}

    def _unrendered(self, wanted: list[_Terms], stretch: Stretch) -> list[_Terms]:
        if not wanted:
            return []
        rendered = self._search.rendered(stretch.target, [each for terms in wanted for each in _approved(terms)])
        return [terms for terms in wanted if rendered.isdisjoint(_approved(terms))]

    def _ruled_out(self, stretch: Stretch, spans: dict[_Terms, Span]) -> dict[_Terms, list[Fault]]:
        """A ruled-out word is right where it is part of an approved rendering of any term here."""
        banned = [(terms, term, each) for terms in spans for term in terms for each in term.forbidden + term.deprecated]
        if not banned:
            return {}
        approved = [each for terms in spans for each in _approved(terms)]
        places = self._search.places(stretch.target, [*approved, *(rendering for _, _, rendering in banned)])
        unapproved = masked(stretch.target, (place for each in approved for place in places[each]))
        faults: dict[_Terms, list[Fault]] = {terms: [] for terms in spans}
        for terms, term, rendering in banned:
            status = "forbidden" if rendering in term.forbidden else "deprecated"
            explanation = f"{quote(rendering)} is {status} for {quote(term.source)}.{_advice(term.approved, term)}"
            suggestion = next(iter(term.approved), None)
            for place in places[rendering]:
                if unapproved[slice(*place)].strip():
                    faults[terms].append(Fault(f"term-{status}", explanation, place, spans[terms], suggestion))
        return faults


def _missing_rendering(stretch: Stretch, terms: _Terms, span: Span, untranslated: Sequence[Span]) -> Fault:
    term, renderings = terms[0], _approved(terms)
    if term.keep:
        return Fault("term-keep", f"{quote(term.source)} must not be translated or changed.", source=span)
    advice = _advice(renderings, term)
    if untranslated:
        explanation = f"{quote(term.source)} was left untranslated.{advice}"
        return Fault("term", explanation, untranslated[0], span, renderings[0], type="terminology_omitted")
    # As far into the translation as the term is into its source.
    attempt = likeliest_place(stretch.target, renderings, span[0] * len(stretch.target) // len(stretch.source))
    return Fault("term", f"{quote(term.source)} is not rendered as in the glossary.{advice}", attempt, span)


@lru_cache(_CACHED_GLOSSARIES)
def _plain_matcher(glossary: Glossary, language: str, lemmatizer: str) -> TermMatcher:
    return PhraseSearch(language, lemmatizer).matcher(glossary.terms)


def _is_code(written: str) -> bool:
    """A term can be an address, or hold a mark: "snake_case"."""
    return "_" in written or blank_out(written) != written


def _is_meant(occurrence: Occurrence, source: str) -> bool:
    """The word "it" is not the term "IT"."""
    are_acronyms = all(len(term.source) <= _LONGEST_ACRONYM and term.source[:2].isupper() for term in occurrence.terms)
    return not (are_acronyms and source[slice(*occurrence.span)].islower())


def _approved(terms: Sequence[Term]) -> list[str]:
    return list(dict.fromkeys(rendering for term in terms for rendering in term.approved if rendering.strip()))


def _advice(renderings: Sequence[str], term: Term) -> str:
    use = f" Use {' or '.join(map(quote, renderings))}." if renderings else ""
    note = f" Note: {term.note}" if term.note else ""
    return use + note
