"""Measure alignment and gap finding on texts whose true alignment is known.

python analysis/alignment_accuracy.py DATA      # DATA holds wmt25/track2/testset and mqm/mqm_ted_ende.tsv
"""

import logging
import random
import re
import sys
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import judge
from judge import Document, Window

Span = tuple[int, int]


@dataclass(frozen=True)
class TrueLink:
    source: Span
    target: Span


@dataclass(frozen=True)
class Case:
    """A document and its true links. A paragraph that was cut has an empty target."""

    document: Document
    truth: list[TrueLink]


def overlap(one: Span, other: Span) -> int:
    return len(range(max(one[0], other[0]), min(one[1], other[1])))


def windows(document: Document, gaps: bool = True) -> list[Window]:
    (assessment,) = judge.evaluate([document], gaps=gaps, dry_run=True).assessments
    return [judgement.window for judgement in assessment.judgements]


def joined(document: Document, pairs: Sequence[tuple[str, str]], source_break: str, target_break: str) -> Case:
    source, target, truth = "", "", []
    for one, other in pairs:
        truth.append(TrueLink((len(source), len(source) + len(one)), (len(target), len(target) + len(other))))
        source += one + source_break
        target += other + target_break if other else ""
    return Case(replace(document, source=source, translation=target, segments=()), truth)


def paragraphs(document: Document) -> list[tuple[str, str]]:
    """The references were aligned by their authors, paragraph for paragraph."""
    sides = [re.split(r"\n\s*\n", text.strip()) for text in (document.source, document.translation)]
    return list(zip(*sides, strict=True)) if len(sides[0]) == len(sides[1]) else []


def ted(data: Path) -> list[Case]:
    talks = judge.read(data / "mqm/mqm_ted_ende.tsv")
    return [
        joined(
            talk, [(talk.source[slice(*s.source)], talk.translation[slice(*s.target)]) for s in talk.segments], " ", " "
        )
        for talk in talks
    ]


def references(data: Path) -> list[Document]:
    testset = data / "wmt25/track2/testset"
    return [document for document in judge.read(testset, testset=testset) if paragraphs(document)]


def without_breaks(document: Document) -> Case:
    pairs = [(source, target.replace("\n", " ")) for source, target in paragraphs(document)]
    return joined(document, pairs, "\n\n", " ")


def whole(document: Document) -> Case:
    return joined(document, paragraphs(document), "\n\n", "\n\n")


def cut(document: Document, scattered: bool) -> Case:
    pairs, chance = paragraphs(document), random.Random(document.doc)
    count = len(pairs) // 4
    first = chance.randint(0, len(pairs) - count)
    gone = set(chance.sample(range(len(pairs)), count) if scattered else range(first, first + count))
    return joined(document, [(one, "" if n in gone else other) for n, (one, other) in enumerate(pairs)], "\n\n", "\n\n")


def accuracy(cases: Iterable[Case], proportional: bool = False) -> float:
    """The share of source characters given to a window that overlaps their true translation."""
    right = total = 0
    for case in cases:
        ratio = len(case.document.source) / len(case.document.translation)
        for window in windows(case.document, gaps=not proportional):
            scaled = (round(window.target[0] * ratio), round(window.target[1] * ratio))
            given: Span = scaled if proportional else window.source
            right += sum(overlap(given, link.source) for link in case.truth if overlap(window.target, link.target))
        total += sum(link.source[1] - link.source[0] for link in case.truth)
    return right / total


def in_gaps(cases: Iterable[Case], missing: bool) -> float:
    """The share that lands in gap windows, of the source that was cut or of the source that was not."""
    found = total = 0
    for case in cases:
        spans = [link.source for link in case.truth if (link.target[0] == link.target[1]) == missing]
        gaps = [window.source for window in windows(case.document) if window.gap]
        found += sum(overlap(span, gap) for span in spans for gap in gaps)
        total += sum(end - start for start, end in spans)
    return found / total


def track2(documents: list[Document]) -> dict[str, float]:
    flat = [without_breaks(document) for document in documents]
    scattered = [cut(document, scattered=True) for document in documents]
    return {
        "no breaks": accuracy(flat),
        "no breaks, proportional": accuracy(flat, proportional=True),
        "no breaks or glossary": accuracy(
            replace(case, document=replace(case.document, glossary=judge.Glossary())) for case in flat
        ),
        "cut in one stretch, found": in_gaps((cut(document, scattered=False) for document in documents), True),
        "cut here and there, found": in_gaps(scattered, True),
        "cut here and there, false gaps": in_gaps(scattered, False),
        "whole, false gaps": in_gaps(map(whole, documents), False),
    }


def main(data: Path) -> None:
    logging.getLogger("judge").setLevel(logging.ERROR)
    talks, documents = ted(data), references(data)
    print(f"TED, {len(talks)} documents: {accuracy(talks):.1%}, proportional {accuracy(talks, True):.1%}")
    print(f"Track 2, {len(documents)} references:")
    for name, value in track2(documents).items():
        print(f"  {name:32} {value:7.2%}")


if __name__ == "__main__":
    main(Path(sys.argv[1])) if len(sys.argv) == 2 else sys.exit(__doc__)
