"""One system's scores in one mode and direction."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from judge.documents import Document, check_distinct
from judge.metrics.accuracy import TermUse, term_uses
from judge.metrics.quality import Quality, quality_for
from judge.problems import InputError
from judge.stats.resampling import Array


@dataclass(slots=True)
class Corpus:
    """`row` holds the scores by their column names, and `missed` the terms that lack a rendering.

    `statistics` holds arrays of counts × units for resampling: `quality` for BLEU and chrF++, and `proper` and
    `random` for the term accuracies, whose two counts are the points earned and the terms counted.
    """

    documents: Sequence[Document]
    row: dict[str, Any]
    quality: Quality
    statistics: dict[str, Array] = field(default_factory=dict)
    missed: list[tuple[Document, TermUse]] = field(default_factory=list)


def corpora(documents: Iterable[Document], lemmas: str = "simplemma") -> list[Corpus]:
    """BLEU and chrF++ from 0 to 100, and both term accuracies from 0 to 1. None where the input cannot give one."""
    documents = list(documents)
    check_distinct(documents)
    groups = defaultdict(list)
    for document in documents:
        groups[document.system, document.mode, document.direction].append(document)
    return [_scored_corpus(group, lemmas) for group in groups.values()]


def _scored_corpus(documents: list[Document], lemmas: str) -> Corpus:
    first = documents[0]
    references = [document.reference for document in documents if document.reference is not None]
    row = {
        "system": first.system,
        "mode": first.mode,
        "direction": first.direction,
        "documents": len(documents),
        "bleu": None,
        "chrf": None,
    }
    corpus = Corpus(documents, row, quality_for(first.target_lang, references))
    if len(references) == len(documents):
        _add_quality(corpus, references)

    proper_uses = [term_uses(document, document.glossary, lemmas) for document in documents]
    random_uses = [term_uses(document, document.random_glossary, lemmas) for document in documents]
    _add_term_accuracy(corpus, "proper", proper_uses)
    _add_term_accuracy(corpus, "random", random_uses)
    for document, uses in zip(documents, proper_uses, strict=True):
        corpus.missed += [(document, use) for use in uses if use.found < use.wanted]
    return corpus


def _add_quality(corpus: Corpus, references: Sequence[str]) -> None:
    quality = corpus.quality
    rows = []
    for document, reference in zip(corpus.documents, references, strict=True):
        rows += [quality.statistics(output, line) for output, line in _beside_reference(document, reference)]
    statistics = np.array(rows, dtype=float).T
    sums = statistics.sum(axis=1).tolist()
    corpus.statistics["quality"] = statistics
    corpus.row["bleu"] = quality.bleu(sums)
    corpus.row["chrf"] = quality.chrf(sums)
    for metric, signature in quality.signatures.items():
        corpus.row[f"{metric}_signature"] = signature


def _beside_reference(document: Document, reference: str) -> Iterator[tuple[str, str]]:
    """Each segment's output and reference. A document of prose is one segment, as in Track 2."""
    if len(document.segments) < 2:
        yield document.translation, reference
        return
    lines = reference.split("\n")
    if len(lines) != len(document.segments):
        raise InputError(f"{document.id}: the reference must have one line for each segment.")
    for segment, line in zip(document.segments, lines, strict=True):
        yield document.translation[slice(*segment.target)], line


def _add_term_accuracy(corpus: Corpus, glossary_name: str, uses_by_document: Sequence[list[TermUse]]) -> None:
    earned: list[float] = []
    counted: list[float] = []
    for document, uses in zip(corpus.documents, uses_by_document, strict=True):
        first_unit = len(earned)
        units = len(document.segments) or 1
        earned += [0.0] * units
        counted += [0.0] * units
        for use in uses:
            earned[first_unit + use.unit] += use.score
            counted[first_unit + use.unit] += 1
    corpus.statistics[glossary_name] = np.array([earned, counted])
    terms = sum(counted)
    corpus.row[f"{glossary_name}_term_accuracy"] = sum(earned) / terms if terms else None
