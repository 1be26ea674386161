"""The glossary's terms in a source, with message syntax and optional marks out of the way.

A model is shown the terms of the text as it is written, as its prompts must stay as they were.
"""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache

from judge import languages
from judge.documents import Document, Glossary, Term
from judge.rules.plain_spelling import PlainSpelling
from judge.rules.stretches import Stretch
from judge.rules.syntax.blanking import blank_out
from judge.rules.syntax.tokens import masked
from judge.windows.term_matching import Occurrence, find_terms, starting_in

_CACHED_GLOSSARIES = 32


def occurrences_in(
    document: Document, stretches: Sequence[Stretch], as_written: Sequence[Occurrence], lemmatizer: str
) -> list[Occurrence]:
    """In the order of the text, with the longer of two that start together first."""
    code = languages.base(document.source_lang)
    found: list[Occurrence] = []
    for stretch in stretches:
        own = starting_in(as_written, stretch.link.source)
        plain = PlainSpelling(_without_syntax(stretch.source, code) if stretch.segment else stretch.source)
        if plain.text == stretch.source:
            found += own
            continue
        glossary, originals = _plain_glossary(document.glossary)
        by_span = {each.span: each for each in own if _is_itself_code(each, document.source, code)}
        for each in find_terms(plain.text, glossary, document.source_lang, lemmatizer):
            span = stretch.in_source(plain.as_written(each.span))
            by_span[span] = Occurrence(span, tuple(originals.get(term, term) for term in each.terms))
        found += sorted(by_span.values(), key=lambda each: (each.start, -each.end))
    return found


def _without_syntax(text: str, code: str) -> str:
    blanked = blank_out(text, code)
    if blanked == text:
        return text
    return masked(
        text, [(index, index + 1) for index, (was, now) in enumerate(zip(text, blanked, strict=True)) if was != now]
    )


def _is_itself_code(occurrence: Occurrence, source: str, code: str) -> bool:
    """A term can be an address, or hold a mark: "snake_case"."""
    written = source[slice(*occurrence.span)]
    return "_" in written or blank_out(written, code) != written


@lru_cache(_CACHED_GLOSSARIES)
def _plain_glossary(glossary: Glossary) -> tuple[Glossary, dict[Term, Term]]:
    """With its source terms in plain spelling, and the original of each that this changes."""
    terms, originals = [], {}
    for term in glossary.terms:
        plain = PlainSpelling(term.source).text
        terms.append(term if plain == term.source else replace(term, source=plain))
        if plain != term.source:
            originals[terms[-1]] = term
    return (Glossary(tuple(terms)) if originals else glossary), originals
