"""Join the units of segmented input into a document."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from judge.documents import Document, Segment, Span


@dataclass(frozen=True, slots=True)
class Unit:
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
    source, source_spans = _lay_out([unit.source.strip() for unit in kept])
    translation, target_spans = _lay_out([unit.target.strip() for unit in kept])
    seen: Counter[str] = Counter()
    segments = []
    for unit, source_span, target_span in zip(kept, source_spans, target_spans, strict=True):
        seen[unit.id] += 1
        unique = unit.id if seen[unit.id] == 1 else f"{unit.id}#{seen[unit.id]}"
        segments.append(Segment(unique, source_span, target_span, unit.source_tags, unit.target_tags))
    references = [unit.reference.replace("\n", " ") for unit in kept if unit.reference is not None]
    return Document(
        source=source,
        translation=translation,
        source_lang=pair[0],
        target_lang=pair[1],
        system=system,
        doc=doc,
        segments=tuple(segments),
        reference="\n".join(references) if len(references) == len(kept) else None,
    )


def _lay_out(texts: Sequence[str]) -> tuple[str, list[Span]]:
    joined = "\n".join(text for text in texts if text)
    spans, position = [], 0
    for text in texts:
        start = min(position, len(joined))
        spans.append((start, start + len(text)))
        position += len(text) + 1 if text else 0
    return joined, spans
