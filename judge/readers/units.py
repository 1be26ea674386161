"""Join the units of segmented input into documents."""

import re
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, fields, replace
from operator import attrgetter

from judge.documents import (
    NO_GLOSSARY,
    Code,
    Document,
    Ends,
    Glossary,
    Mark,
    PluralForm,
    Segment,
    Span,
    State,
    Term,
    checksum_of,
)
from judge.languages import LanguagePair
from judge.readers.read_options import ReadOptions

# One number, as a spreadsheet or a person writes it: "20", "2.0E+01", "1,000", "max. 20 characters".
_LIMIT = re.compile(r"[^\d-]*(?P<number>\d{1,3}(?:,\d{3}){1,2}|\d{1,9}(?:\.\d{1,20})?(?:[eE]\+?0?\d)?)\D*")


@dataclass(frozen=True, slots=True)
class Unit:
    """A segment as a file has it, before it has a place in a document. `Segment` describes the fields."""

    id: str
    source: str
    target: str
    source_tags: tuple[str, ...] = ()
    target_tags: tuple[str, ...] = ()
    reference: str | None = None
    key: str = ""
    note: str = ""
    max_length: int | None = None
    line: int | None = field(default=None, compare=False)
    state: State = ""
    plural: PluralForm | None = None
    formats: tuple[str, ...] = ()
    ends: Ends | None = None
    """A reader gives `Ends.of(source, target)` where the product shows that white space."""
    defect: str = ""
    terms: tuple[Term, ...] = ()


@dataclass(frozen=True, slots=True)
class NamedUnit:
    """A unit of a file that holds several documents. Empty names are left to the file's path."""

    unit: Unit
    pair: LanguagePair
    doc: str
    system: str = ""
    domain: str = ""
    mode: str = ""


_SHARED_FIELDS = [each.name for each in fields(Segment) if each.name not in ("id", "source", "target")]
_shared_values = attrgetter(*_SHARED_FIELDS)


def length_limit(stated: str) -> int | None:
    """None for what tools write where there is no limit: nothing, 0, -1 or `*`."""
    limit = _LIMIT.fullmatch(stated)
    return (int(float(limit["number"].replace(",", ""))) or None) if limit else None


def join(units: Iterable[Unit], pair: tuple[str, str], doc: str, system: str = "") -> Document:
    """One unit a line. Units with no text on either side are left out, and a repeated id gets `#2`, `#3`, …

    The reference has exactly one line for each segment. There is none unless every unit has one, and some has text.
    """
    kept = [unit for unit in units if unit.source.strip() or unit.target.strip()]
    source, source_spans = _as_lines([unit.source.strip() for unit in kept])
    translation, target_spans = _as_lines([unit.target.strip() for unit in kept])
    segments = []
    for unit, id, source_span, target_span in zip(kept, _unique_ids(kept), source_spans, target_spans, strict=True):
        segments.append(Segment(id, source_span, target_span, *_shared_values(unit)))
    references = [unit.reference.replace("\n", " ") for unit in kept if unit.reference is not None]
    terms = tuple(dict.fromkeys(term for unit in kept for term in unit.terms))
    source_lang, target_lang = pair
    return Document(
        source=source,
        translation=translation,
        source_lang=source_lang,
        target_lang=target_lang,
        system=system,
        doc=doc,
        glossary=Glossary(terms) if terms else NO_GLOSSARY,
        segments=tuple(segments),
        reference="\n".join(references) if len(references) == len(kept) and any(references) else None,
    )


def documents_of(rows: Iterable[NamedUnit]) -> list[Document]:
    """One for each system, mode, language pair and doc. A doc whose rows have several domains gives one for each."""
    rows = list(rows)
    domains_by_doc: dict[tuple[LanguagePair, str], set[str]] = defaultdict(set)
    for row in rows:
        if row.domain:
            domains_by_doc[row.pair, row.doc].add(row.domain)
    units_by_name: dict[tuple[str, LanguagePair, str, str, str], list[Unit]] = defaultdict(list)
    for row in rows:
        domains = domains_by_doc[row.pair, row.doc]
        if len(domains) > 1:
            doc, domain = "/".join(filter(None, (row.doc, row.domain))), row.domain
        else:
            doc, domain = row.doc, min(domains, default="")
        units_by_name[row.system, row.pair, doc, domain, row.mode].append(row.unit)
    return [
        replace(join(units, pair, doc, system), domain=domain, mode=mode or "default")
        for (system, pair, doc, domain, mode), units in units_by_name.items()
    ]


def chosen_documents(rows: Sequence[NamedUnit], options: ReadOptions, place: object) -> list[Document]:
    """Of the rows in the languages that the flags choose."""
    pairs = options.chosen_pairs((row.pair for row in rows), place)
    return documents_of(replace(row, pair=pairs[row.pair]) for row in rows if row.pair in pairs)


def units_of(document: Document) -> list[Unit]:
    """What `join` makes the document of. Prose has none."""
    lines = document.reference.split("\n") if document.reference is not None else []
    references = lines if len(lines) == len(document.segments) else [None] * len(document.segments)
    units = []
    for segment, reference in zip(document.segments, references, strict=True):
        source, target = document.texts_of(segment)
        shared = {name: getattr(segment, name) for name in _SHARED_FIELDS}
        units.append(Unit(segment.id, source, target, reference=reference, **shared))
    return units


def with_units(document: Document, units: Sequence[Unit]) -> Document:
    """With only these of its units."""
    joined = join(units, (document.source_lang, document.target_lang), document.doc)
    code = document.code
    if code:
        old = {segment.id: segment for segment in document.segments}
        moves = [(old[new.id], new) for new in joined.segments]
        source = _moved(code.source, [(old.source, new.source) for old, new in moves])
        target = _moved(code.target, [(old.target, new.target) for old, new in moves])
        code = Code(source, target, checksum_of(joined.source, joined.translation))
    texts = {name: getattr(joined, name) for name in ("source", "translation", "segments", "reference")}
    return replace(document, code=code, **texts)


def _moved(marks: Sequence[Mark], moves: Iterable[tuple[Span, Span]]) -> tuple[Mark, ...]:
    """Those in each old span, at the same place in the new one."""
    moved = []
    for old, new in moves:
        first, stop = (bisect_left(marks, offset, key=attrgetter("start")) for offset in old)
        shift = new[0] - old[0]
        moved += [replace(mark, start=mark.start + shift, end=mark.end + shift) for mark in marks[first:stop]]
    return tuple(moved)


def _unique_ids(units: Iterable[Unit]) -> Iterator[str]:
    seen: Counter[str] = Counter()
    for unit in units:
        seen[unit.id] += 1
        yield unit.id if seen[unit.id] == 1 else f"{unit.id}#{seen[unit.id]}"


def _as_lines(texts: Sequence[str]) -> tuple[str, list[Span]]:
    """The joined text, and each text's span in it. An empty text takes no line, and has an empty span."""
    joined = "\n".join(text for text in texts if text)
    spans = []
    position = 0
    for text in texts:
        start = min(position, len(joined))
        spans.append((start, start + len(text)))
        if text:
            position += len(text) + 1
    return joined, spans
