"""Choose a run's documents and lay out their windows."""

import logging
from collections.abc import Sequence
from functools import partial

from judge.documents import Document, Link, Window, check_distinct
from judge.engine.asking import Watch
from judge.engine.jobs import Tally
from judge.evaluation import parallel
from judge.problems import InputError
from judge.settings import Settings
from judge.windows.plan import Plan, plan
from judge.windows.term_matching import Occurrence

log = logging.getLogger(__name__)

PLANNING = "windows"
"""The name of the tally that counts documents being planned."""


def choose(documents: Sequence[Document], shard: str | None) -> Sequence[Document]:
    """All the documents, or one shard. Every translation of a source falls in the same shard."""
    if not documents:
        raise InputError("There are no documents to judge.")
    check_distinct(documents)
    if shard is None:
        return documents
    index, count = map(int, shard.split("/"))
    sources = sorted({(document.direction, document.doc) for document in documents})
    if count > len(sources):
        raise InputError(f"--shard {shard}: there are only {len(sources)} source documents. Use fewer shards.")
    mine = set(sources[index - 1 :: count])
    return [document for document in documents if (document.direction, document.doc) in mine]


def _layout(
    document: Document, settings: Settings
) -> tuple[tuple[Window, ...], tuple[Link, ...], tuple[Occurrence, ...]]:
    """A plan without its document, which a worker need not send back."""
    planned = plan(document, settings)
    return planned.windows, planned.links, planned.occurrences


async def plan_all(documents: Sequence[Document], settings: Settings, watch: Watch | None) -> list[Plan]:
    tally = Tally(PLANNING, total=len(documents))
    if watch:
        watch(tally)
    layouts = await parallel.each(partial(_layout, settings=settings), documents, documents, settings.workers, tally)
    plans = [Plan(document, *layout) for document, layout in zip(documents, layouts, strict=True)]
    with_glossary = [each for each in plans if each.document.glossary.terms and settings.terms]
    for direction in sorted({each.document.direction for each in with_glossary}):
        if not any(each.occurrences for each in with_glossary if each.document.direction == direction):
            log.warning(
                "The glossary matches nothing in the %s source. Are its languages the right way round?", direction
            )
    return plans
