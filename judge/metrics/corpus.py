"""One system's translations in one mode and direction, with their BLEU, chrF++ and term accuracy."""

from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import Any, NamedTuple

import numpy as np
from sacrebleu.metrics.base import Metric

from judge.documents import Document, check_distinct
from judge.grouping import grouped
from judge.metrics.accuracy import TermUse, term_uses
from judge.metrics.quality import bootstrap_p, quality_metrics, tokenizer_for
from judge.problems import InputError
from judge.stats.resampling import MIN_DOCUMENTS, clusters, paired_p

TESTED_METRICS = ("bleu", "chrf", "proper_term_accuracy")


class Submission(NamedTuple):
    system: str
    mode: str
    direction: str


class TermPlace(NamedTuple):
    doc: str
    segment: str
    source_offset: int | None


class MissedTerm(NamedTuple):
    term: str
    renderings: str
    in_source: int
    in_output: int


class InconsistentTerm(NamedTuple):
    term: str
    rendered_as: str
    usually: str


@dataclass(slots=True)
class Corpus:
    """`scores` has each metric by its column's name, or None where the input cannot give it, and their signatures.

    `term_scores` has the term metrics of each document, by its `doc`.
    `outputs` and `term_points` have an item for each segment. A document of prose is one segment, as in Track 2.
    """

    submission: Submission
    documents: Sequence[Document]
    outputs: list[str]
    scores: dict[str, Any]
    term_scores: dict[str, dict[str, float | None]] = field(default_factory=dict)
    quality: dict[str, Metric] = field(default_factory=dict)
    term_points: list[float] = field(default_factory=list)
    missed: list[tuple[TermPlace, MissedTerm]] = field(default_factory=list)
    inconsistent: list[tuple[TermPlace, InconsistentTerm]] = field(default_factory=list)

    @property
    def row(self) -> dict[str, Any]:
        return self.submission._asdict() | {"documents": len(self.documents)} | self.scores


def term_place(document: Document, offset: int) -> TermPlace:
    index = bisect_right(document.segments, offset, key=lambda segment: segment.source[1])
    return TermPlace(document.doc, document.segments[index].id if document.segments else "", offset)


def corpora(documents: Iterable[Document], lemmas: str = "simplemma") -> list[Corpus]:
    """With BLEU and chrF++ from 0 to 100, and both term accuracies from 0 to 1."""
    documents = list(documents)
    check_distinct(documents)
    # Systems share their references, which are then prepared once.
    metrics_for = cache(quality_metrics)
    found = []
    by_submission = grouped(documents, lambda each: Submission(each.system, each.mode, each.direction))
    for submission, group in by_submission.items():
        outputs = [output for document in group for output in _outputs(document)]
        corpus = Corpus(submission, group, outputs, {"bleu": None, "chrf": None})
        if all(document.reference is not None for document in group):
            references = tuple(line for document in group for line in _references(document))
            corpus.quality = metrics_for(tokenizer_for(group[0].target_lang, references), references)
        for name, metric in corpus.quality.items():
            corpus.scores[name] = metric.corpus_score(outputs, references=None).score
            corpus.scores[f"{name}_signature"] = str(metric.get_signature())
        _add_term_accuracies(corpus, lemmas)
        found.append(corpus)
    return found


def document_rows(scored: Sequence[Corpus]) -> Iterator[dict[str, Any]]:
    """The metrics of each document. BLEU and chrF++ are made only here, as they take as long as the corpus's own."""
    metrics_for = cache(quality_metrics)
    for corpus in scored:
        with_reference = (each.reference for each in corpus.documents if each.reference is not None)
        tokenizer = tokenizer_for(corpus.documents[0].target_lang, with_reference)
        for document in corpus.documents:
            row: dict[str, Any] = corpus.submission._asdict() | {"doc": document.doc, "bleu": None, "chrf": None}
            if document.reference is not None:
                for name, metric in metrics_for(tokenizer, tuple(_references(document)), short=True).items():
                    row[name] = metric.corpus_score(_outputs(document), references=None).score
            yield row | corpus.term_scores[document.doc]


def _outputs(document: Document) -> list[str]:
    if len(document.segments) < 2:
        return [document.translation]
    return [document.translation[slice(*segment.target)] for segment in document.segments]


def _references(document: Document) -> list[str]:
    reference = document.reference or ""
    if len(document.segments) < 2:
        return [reference]
    lines = reference.split("\n")
    if len(lines) != len(document.segments):
        raise InputError(f"{document.id}: the reference must have one line for each segment.")
    return lines


def _add_term_accuracies(corpus: Corpus, lemmas: str) -> None:
    all_proper, all_random = [], []
    for document in corpus.documents:
        proper = term_uses(document, document.glossary, lemmas)
        random = term_uses(document, document.random_glossary, lemmas)
        corpus.term_scores[document.doc] = _accuracies(proper, random)
        all_proper += proper
        all_random += random
        points = [0.0] * (len(document.segments) or 1)
        for use in proper:
            points[use.unit] += use.score
            if use.found < use.wanted:
                missed = MissedTerm(use.term.source, " | ".join(use.term.approved), use.wanted, use.found)
                corpus.missed.append((term_place(document, use.start), missed))
        corpus.term_points += points
    corpus.scores |= _accuracies(all_proper, all_random)


def _accuracies(proper: Sequence[TermUse], random: Sequence[TermUse]) -> dict[str, float | None]:
    uses = {"proper_term_accuracy": proper, "random_term_accuracy": random}
    return {name: sum(use.score for use in each) / len(each) if each else None for name, each in uses.items()}


def cluster_ranks(scored: Sequence[Corpus], seed: int) -> dict[Submission, dict[str, int]]:
    """Ranks by paired tests within each mode and direction, of the systems that have all its documents.

    There are none for a single system, or where the segments are too few for any test to tell two apart.
    """
    ranks: dict[Submission, dict[str, int]] = {}
    for entered in grouped(scored, lambda each: (each.submission.mode, each.submission.direction)).values():
        all_docs = max(map(_docs, entered), key=len)
        complete = [corpus for corpus in entered if _docs(corpus) == all_docs]
        sizes = {len(corpus.outputs) for corpus in complete}
        if len(complete) < 2 or len(sizes) > 1 or min(sizes) < MIN_DOCUMENTS:
            continue
        for metric in TESTED_METRICS:
            scores = [corpus.scores[metric] for corpus in complete]
            if None in scores:
                continue
            for corpus, rank in zip(complete, clusters(-np.array(scores), _test(complete, metric, seed)), strict=True):
                ranks.setdefault(corpus.submission, {})[metric] = rank
    return ranks


def _docs(corpus: Corpus) -> list[str]:
    return [document.doc for document in corpus.documents]


def _test(complete: Sequence[Corpus], metric: str, seed: int) -> Callable[[int, int], float]:
    """Gives the p-value between two of the corpora."""

    @cache
    def p_value(first: int, second: int) -> float:
        one, other = complete[first], complete[second]
        # sacrebleu gives equal scores its least p-value, as no resample differs by more than they do.
        if one.scores[metric] == other.scores[metric]:
            return 1.0
        if metric in one.quality:
            return bootstrap_p(one.quality[metric], one.outputs, other.outputs)
        return float(paired_p(np.array([one.term_points, other.term_points]), seed)[0, 1])

    return p_value
