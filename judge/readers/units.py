"""Join the units of segmented input into a document."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from judge.documents import Document, Segment, Span


@dataclass(frozen=True, slots=True)
class Unit:
    """A segment as a file has it, before it has a place in a document."""

    id: str
    source: str
    target: str
    source_tags: tuple[str, ...] = ()
    target_tags: tuple[str, ...] = ()
    reference: str | None = None


def join(units: Iterable[Unit], pair: tuple[str, str], doc: str, system: str = "") -> Document:
    """One unit a line. Units with no text on either side are left out, and a repeated id gets `#2`, `#3`, …

    The reference, if every unit has one, has exactly one line for each segment.
    """
    kept = [unit for unit in units if unit.source.strip() or unit.target.strip()]
    source, source_spans = _as_lines([unit.source.strip() for unit in kept])
    translation, target_spans = _as_lines([unit.target.strip() for unit in kept])
    segments = []
    for unit, id, source_span, target_span in zip(kept, _unique_ids(kept), source_spans, target_spans, strict=True):
        segments.append(Segment(id, source_span, target_span, unit.source_tags, unit.target_tags))
    references = [unit.reference.replace("\n", " ") for unit in kept if unit.reference is not None]
    source_lang, target_lang = pair
    return Document(
        source=source,
        translation=translation,
        source_lang=source_lang,
        target_lang=target_lang,
        system=system,
        doc=doc,
        segments=tuple(segments),
        reference="\n".join(references) if len(references) == len(kept) else None,
    )


def units_of(document: Document) -> list[Unit]:
    """What `join` makes the document of. Prose has none."""
    lines = document.reference.split("\n") if document.reference is not None else []
    references = lines if len(lines) == len(document.segments) else [None] * len(document.segments)
    units = []
    for segment, reference in zip(document.segments, references, strict=True):
        source, target = document.source[slice(*segment.source)], document.translation[slice(*segment.target)]
        units.append(Unit(segment.id, source, target, segment.source_tags, segment.target_tags, reference))
    return units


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
