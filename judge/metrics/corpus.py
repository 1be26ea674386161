"""One system's scores in one mode and direction."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from judge.documents import Document
from judge.metrics.accuracy import TermUse, term_uses
from judge.metrics.quality import Quality, quality_for
from judge.problems import InputError
from judge.stats.resampling import Array


@dataclass(slots=True)
class Corpus:
    """`statistics` holds, for each kind of metric, an array of counts × units for resampling."""

    documents: Sequence[Document]
    row: dict[str, Any]
    quality: Quality
    statistics: dict[str, Array] = field(default_factory=dict)
    missed: list[tuple[Document, TermUse]] = field(default_factory=list)


def corpora(documents: Iterable[Document], lemmas: str = "simplemma") -> list[Corpus]:
    """BLEU and chrF++ from 0 to 100, and both term accuracies from 0 to 1. None where the input cannot give one."""
    groups: dict[tuple[str, str, str], dict[str, Document]] = {}
    for document in documents:
        group = groups.setdefault((document.system, document.mode, document.direction), {})
        if group.setdefault(document.doc, document) is not document:
            raise InputError(f"Two documents are named {document.id}. Give each its own file name.")
    return [_corpus([group[doc] for doc in group], lemmas) for group in groups.values()]


def _units(document: Document) -> list[tuple[str, str]]:
    """A document of prose is one segment, as in Track 2."""
    assert document.reference is not None
    if len(document.segments) < 2:
        return [(document.translation, document.reference)]
    references = document.reference.split("\n")
    if len(references) != len(document.segments):
        raise InputError(f"{document.id}: the reference must have one line for each segment.")
    return [
        (document.translation[slice(*s.target)], line) for s, line in zip(document.segments, references, strict=True)
    ]


def _corpus(documents: list[Document], lemmas: str) -> Corpus:
    first = documents[0]
    quality = quality_for(first.target_lang)
    row: dict[str, Any] = {"system": first.system, "mode": first.mode, "direction": first.direction}
    row |= {"documents": len(documents), "bleu": None, "chrf": None}
    corpus = Corpus(documents, row, quality)
    if all(document.reference is not None for document in documents):
        counts = np.array(
            [quality.statistics(*unit) for document in documents for unit in _units(document)], dtype=float
        )
        corpus.statistics["quality"] = counts.T
        sums = counts.sum(axis=0).tolist()
        row |= {"bleu": quality.bleu(sums), "chrf": quality.chrf(sums)}
        row |= {f"{metric}_signature": signature for metric, signature in quality.signatures.items()}
    for name in ("proper", "random"):
        units = []
        for document in documents:
            uses = term_uses(document, document.glossary if name == "proper" else document.random_glossary, lemmas)
            totals = [[0.0, 0.0] for _ in range(len(document.segments) or 1)]
            for use in uses:
                totals[use.unit][0] += use.score
                totals[use.unit][1] += 1
            units += totals
            corpus.missed += [(document, use) for use in uses if name == "proper" and use.found < use.wanted]
        corpus.statistics[name] = np.array(units).T
        earned, counted = corpus.statistics[name].sum(axis=1)
        row[f"{name}_term_accuracy"] = float(earned / counted) if counted else None
    return corpus
