"""Refuse a malformed row, or skip and list it. What one system loses that way, every system loses."""

import logging
import operator
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import reduce

from judge.documents import Document
from judge.problems import InputError
from judge.readers.units import Unit, join, units_of

log = logging.getLogger(__name__)


@dataclass(slots=True)
class BadRows:
    """The malformed rows of one call of `read`. Each message has the file, the line and the cause."""

    skip: bool = False
    messages: list[str] = field(default_factory=list)

    def reject(self, message: str) -> None:
        if not self.skip:
            raise InputError(f"{message} --skip-bad-rows goes on without the row.")
        self.messages.append(message)
        log.warning("Skipped %s", message)

    @contextmanager
    def checking_row(self) -> Iterator[None]:
        """An `InputError` inside is about one row, and ends the work on that row."""
        try:
            yield
        except InputError as error:
            self.reject(str(error))


def evened_out(documents: Sequence[Document], skipped_rows: int) -> list[Document]:
    """Without the segments that some translation of the same source lacks, and marked as read from such input.

    A score is a sum over segments, so a system would gain from each that it lost. A row that cannot be parsed does
    not say whose it is, so segments are told by their source text. The tables leave out whole missing documents.
    """
    by_source: dict[tuple[str, str, str], list[Document]] = defaultdict(list)
    for document in documents:
        by_source[document.mode, document.direction, document.doc].append(document)
    evened: dict[str, Document] = {}
    for translations in by_source.values():
        evened |= {each.id: each for each in _with_shared_segments(translations)}
    return [replace(evened[each.id], skipped_rows=skipped_rows) for each in documents if each.id in evened]


def _with_shared_segments(translations: Sequence[Document]) -> Iterator[Document]:
    units = [units_of(document) for document in translations]
    uneven = _uneven_sources([of_one for of_one in units if of_one])
    for document, own_units in zip(translations, units, strict=True):
        kept = [unit for unit in own_units if unit.source not in uneven]
        if len(kept) == len(own_units):
            yield document
            continue
        ids = ", ".join(unit.id for unit in own_units if unit.source in uneven)
        log.warning("%s: leaving out segment %s too, as another system lacks it.", document.id, ids)
        if kept:
            yield _with_units(document, kept)


def _uneven_sources(translations: Sequence[Sequence[Unit]]) -> set[str]:
    """Those that some have more often than others. Where one of several equal sources is lost, nothing says which."""
    counts = [Counter(unit.source for unit in units) for units in translations]
    if not counts:
        return set()
    return set(reduce(operator.or_, counts) - reduce(operator.and_, counts))


def _with_units(document: Document, units: Sequence[Unit]) -> Document:
    joined = join(units, (document.source_lang, document.target_lang), document.doc)
    return replace(
        document,
        source=joined.source,
        translation=joined.translation,
        segments=joined.segments,
        reference=joined.reference,
    )
