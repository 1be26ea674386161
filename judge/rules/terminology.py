"""Glossary terms that were not rendered as approved."""

from collections.abc import Iterator, Sequence
from functools import lru_cache

from judge import languages
from judge.documents import Glossary, Span, Term, masked, shifted
from judge.rules.renderings import PhraseSearch, likeliest_place, plain
from judge.rules.stretches import Fault, Stretch, quote
from judge.rules.syntax.blanking import blank_out
from judge.windows.plan import Plan
from judge.windows.term_matching import Occurrence, TermMatcher, entries_of_rows, outermost, own_entries, starting_in

_CACHED_GLOSSARIES = 32


class TermCheck:
    """A term is checked once in each stretch. One inside a longer term is left to the longer one."""

    def __init__(self, plan: Plan, lemmatizer: str) -> None:
        self._plan = plan
        self._lemmatizer = lemmatizer
        self._of_rows = entries_of_rows(plan.document)
        self._search = PhraseSearch(plan.document.target_lang, lemmatizer)

    def faults(self, stretch: Stretch, near: Sequence[Stretch]) -> Iterator[Fault]:
        spans = self._terms_in(stretch)
        ruled_out = self._ruled_out(stretch, spans)
        for faults in ruled_out.values():
            yield from faults
        missing = self._unrendered([term for term in spans if term.approved and not ruled_out.get(term)], stretch)
        for other in near:
            if missing and other is not stretch:
                # A neighbour's rendering counts, unless the neighbour needs it itself.
                its_own = self._terms_in(other)
                needed = [term for term in missing if term in its_own]
                missing = needed + self._unrendered([term for term in missing if term not in its_own], other)
        as_in_source = self._search.places(stretch.target, [term.source for term in missing])
        for term in missing:
            yield _missing_rendering(stretch, term, spans[term], as_in_source[term.source])

    def _terms_in(self, stretch: Stretch) -> dict[Term, Span]:
        """With the first place of each. The plan has the terms of the text as written, which a model is shown."""
        source = stretch.source
        own = starting_in(self._plan.occurrences, stretch.link.source)
        found = [Occurrence(shifted(each.span, -stretch.link.source[0]), each.terms) for each in own]
        words = blank_out(source, languages.base(stretch.source_lang), " ")
        if plain(words) != source:
            matcher = _plain_matcher(self._plan.document.glossary, stretch.source_lang, self._lemmatizer)
            in_words = filter(None, (own_entries(each, stretch.segment, self._of_rows) for each in matcher.find(words)))
            found = [*in_words, *(each for each in found if _is_code(source[slice(*each.span)]))]
            found.sort(key=lambda each: (each.start, -each.end))
        return {each.term: each.span for each in reversed(outermost(found))}

    def _unrendered(self, wanted: list[Term], stretch: Stretch) -> list[Term]:
        if not wanted:
            return []
        times = self._search.times(stretch.target, [each for term in wanted for each in term.approved])
        return [term for term in wanted if not any(times[each] for each in term.approved)]

    def _ruled_out(self, stretch: Stretch, spans: dict[Term, Span]) -> dict[Term, list[Fault]]:
        """A ruled-out word is right where it is part of an approved rendering of any term here."""
        banned = [(term, each) for term in spans for each in term.forbidden + term.deprecated]
        if not banned:
            return {}
        approved = [each for term in spans for each in term.approved]
        places = self._search.places(stretch.target, [*approved, *(rendering for _, rendering in banned)])
        unapproved = masked(stretch.target, (place for each in approved for place in places[each]))
        faults: dict[Term, list[Fault]] = {term: [] for term in spans}
        for term, rendering in banned:
            status = "forbidden" if rendering in term.forbidden else "deprecated"
            explanation = f"{quote(rendering)} is {status} for {quote(term.source)}.{_advice(term)}"
            suggestion = next(iter(term.approved), None)
            for place in places[rendering]:
                if unapproved[slice(*place)].strip():
                    faults[term].append(Fault(f"term-{status}", explanation, place, spans[term], suggestion))
        return faults


def _missing_rendering(stretch: Stretch, term: Term, span: Span, untranslated: Sequence[Span]) -> Fault:
    if term.keep:
        return Fault("term-keep", f"{quote(term.source)} must not be translated or changed.", source=span)
    advice, renderings = _advice(term), term.approved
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


def _advice(term: Term) -> str:
    use = f" Use {' or '.join(map(quote, term.approved))}." if term.approved else ""
    note = f" Note: {term.note}" if term.note else ""
    return use + note
