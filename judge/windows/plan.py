"""Lay windows over documents."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

from judge import parallel
from judge.accounts import Tally, Watch
from judge.documents import Document, Link, Span, Term, Window
from judge.grouping import grouped
from judge.problems import InputError
from judge.settings import Settings
from judge.windows.alignment import align
from judge.windows.extents import AlignedProse, Extent, segment_extents
from judge.windows.term_matching import Occurrence, as_one, as_substrings, starting_in, terms_of

log = logging.getLogger(__name__)

PLANNING = "windows"
"""The name of the tally that counts documents being planned."""
MAX_PROSE = 5_000_000
"""Characters on either side of a document that is not segmented."""


@dataclass(frozen=True, slots=True)
class Plan:
    """A document with its windows, its aligned stretches and the terms in its source."""

    document: Document
    windows: tuple[Window, ...]
    links: tuple[Link, ...]
    occurrences: tuple[Occurrence, ...]


def plan(document: Document, settings: Settings) -> Plan:
    """Windows cover the translation exactly once, and with the gap windows the source too."""
    occurrences = terms_of(document, settings.lemmatizer)
    if document.segments:
        _warn_of_misfit_segments(document)
        links = [Link(segment.source, segment.target) for segment in document.segments]
        extents = segment_extents(document, settings.window, settings.gaps)
    else:
        if max(len(document.source), len(document.translation)) > MAX_PROSE:
            raise InputError(f"{document.id}: longer than the limit of {MAX_PROSE:,} characters. Split it.")
        alignment = align(document, settings.lemmatizer)
        links = alignment.links
        prose = AlignedProse(document, alignment.source, alignment.target, links, occurrences, settings.cuts)
        extents = prose.extents(settings.window, settings.gaps)

    shown = occurrences if settings.terms else ()
    return Plan(
        document, windows_over(_with_blank_sides(extents, document), document, shown, settings), tuple(links), shown
    )


def windows_over(
    extents: Sequence[Extent], document: Document, shown: Sequence[Occurrence], settings: Settings
) -> tuple[Window, ...]:
    """Each with its terms."""
    of_document = None
    if settings.document_terms:
        of_document = as_substrings(document.source, document.glossary) if settings.as_wmt25 else _distinct_terms(shown)
    windows = []
    for index, extent in enumerate(extents):
        terms = _distinct_terms(starting_in(shown, extent.source)) if of_document is None else of_document
        windows.append(Window(index, extent.target, extent.source, terms, extent.gap))
    return tuple(windows)


def _warn_of_misfit_segments(document: Document) -> None:
    """A program can give segments of its own, or change a text and keep its segments."""
    fits_source = _is_covered(document.source, [segment.source for segment in document.segments])
    fits_translation = _is_covered(document.translation, [segment.target for segment in document.segments])
    if not (fits_source and fits_translation):
        log.warning(
            "%s: its segments do not fit its text, so errors may be missed. Correct them, or give segments=().",
            document.id,
        )


def _is_covered(text: str, spans: Sequence[Span]) -> bool:
    """Whether the spans lie in the text in order, and leave out only white space."""
    position = 0
    for start, end in spans:
        if not position <= start <= end <= len(text) or text[position:start].strip():
            return False
        position = end
    return not text[position:].strip()


def _with_blank_sides(extents: list[Extent], document: Document) -> list[Extent]:
    """A side that is only white space has no sentences, and goes to the last window."""
    whole_source = (0, len(document.source))
    whole_target = (0, len(document.translation))
    if not extents:
        return [Extent(whole_source, whole_target)]
    last = extents[-1]
    if not document.translation.strip():
        last = replace(last, target=whole_target)
    if not document.source.strip():
        last = replace(last, source=whole_source)
    return [*extents[:-1], last]


def _distinct_terms(occurrences: Sequence[Occurrence]) -> tuple[Term, ...]:
    """Each glossary entry once, in the order of the text."""
    by_source = grouped((each.term for each in occurrences), lambda term: term.source)
    return tuple(as_one(list(dict.fromkeys(terms))) for terms in by_source.values())


async def plan_all(documents: Sequence[Document], settings: Settings, watch: Watch | None) -> list[Plan]:
    tally = Tally(PLANNING, total=len(documents))
    if watch:
        watch(tally)
    lay_out = partial(_lay_out, settings=settings)
    layouts = await parallel.map_documents(lay_out, documents, documents, settings.workers, tally)
    plans = [
        Plan(document, layout.windows, layout.links, layout.occurrences)
        for document, layout in zip(documents, layouts, strict=True)
    ]
    if settings.terms:
        _warn_of_idle_glossaries(plans)
    return plans


@dataclass(frozen=True, slots=True)
class _Layout:
    """A plan without its document, which a worker need not send back."""

    windows: tuple[Window, ...]
    links: tuple[Link, ...]
    occurrences: tuple[Occurrence, ...]


def _lay_out(document: Document, settings: Settings) -> _Layout:
    planned = plan(document, settings)
    return _Layout(planned.windows, planned.links, planned.occurrences)


def _warn_of_idle_glossaries(plans: Sequence[Plan]) -> None:
    with_glossary = {each.document.direction for each in plans if each.document.glossary.terms}
    with_matches = {each.document.direction for each in plans if each.occurrences}
    for direction in sorted(with_glossary - with_matches):
        log.warning("The glossary matches nothing in the %s source. Are its languages the right way round?", direction)
