"""Choose a run's documents and lay out their windows."""

import logging
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import partial

from judge import parallel
from judge.accounts import Tally, Watch
from judge.documents import Document, Link, Window, check_distinct, separate_variants
from judge.problems import InputError
from judge.settings import Settings
from judge.windows.plan import Plan, plan
from judge.windows.term_matching import Occurrence

log = logging.getLogger(__name__)

PLANNING = "windows"
"""The name of the tally that counts documents being planned."""


def listed_documents(documents: Iterable[Document]) -> list[Document]:
    """A single document counts as a list of one. Raises `InputError` for anything but documents."""
    given = list(documents) if isinstance(documents, Iterable) else [documents]
    if not all(isinstance(each, Document) for each in given):
        raise InputError("The input is not a list of judge.Document. Read files with judge.read first.")
    return given


def checked_documents(documents: Iterable[Document]) -> list[Document]:
    """With variants of a language kept apart. Raises `InputError` unless there are some, each with its own id."""
    given = listed_documents(documents)
    if not given:
        raise InputError("There are no documents to judge.")
    separated = separate_variants(given)
    check_distinct(separated)
    return separated


def shard_of(documents: Sequence[Document], shard: str | None) -> Sequence[Document]:
    """All the documents, or one shard. Every translation of a source falls in the same shard."""
    if shard is None:
        return documents
    index, count = map(int, shard.split("/"))
    sources = sorted({(document.direction, document.doc) for document in documents})
    if count > len(sources):
        raise InputError(f"--shard {shard}: there are only {len(sources)} source documents. Use fewer shards.")
    mine = set(sources[index - 1 :: count])
    return [document for document in documents if (document.direction, document.doc) in mine]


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
