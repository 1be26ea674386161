"""The term metrics of `judge score` that list places: missed terms, consistency, and WMT21's tagged terms."""

import logging
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path

from judge.accounts import Account, Watch
from judge.documents import Document
from judge.judges.asking import ask_model
from judge.methods import term_pairs
from judge.methods.term_pairs import TermPair
from judge.metrics import consistency
from judge.metrics.consistency import Candidate, Passage
from judge.metrics.corpus import Corpus
from judge.metrics.tagged import score_tagged
from judge.readers.wmt import wmt21
from judge.settings import Settings
from judge.windows.lemmas import lemmatizer

log = logging.getLogger(__name__)

GLOSSARY_ALIGNER = "glossary-only"
NO_ALIGNER = "none"
_NOT_FOUND = "(not found)"


@dataclass(frozen=True, slots=True)
class _TermPlace:
    system: str
    mode: str
    direction: str
    doc: str
    segment: str
    source_offset: int | None
    term: str


@dataclass(frozen=True, slots=True)
class MissedTerm(_TermPlace):
    renderings: str
    in_source: int
    in_output: int


@dataclass(frozen=True, slots=True)
class InconsistentTerm(_TermPlace):
    rendered_as: str
    usually: str


@dataclass(slots=True)
class TermReport:
    """`unanswered` counts the aligner's requests that have no reply."""

    missed: list[MissedTerm] = field(default_factory=list)
    inconsistent: list[InconsistentTerm] = field(default_factory=list)
    accounts: dict[str, Account] = field(default_factory=dict)
    unanswered: int = 0


def _place(document: Document, offset: int) -> tuple[str, str, str, str, str, int]:
    index = bisect_right(document.segments, offset, key=lambda segment: segment.source[1])
    segment = document.segments[index].id if document.segments else ""
    return document.system, document.mode, document.direction, document.doc, segment, offset


def missed_terms(corpora: Sequence[Corpus]) -> Iterator[MissedTerm]:
    for corpus in corpora:
        for document, use in corpus.missed:
            renderings = " | ".join(use.term.approved)
            yield MissedTerm(*_place(document, use.start), use.term.source, renderings, use.wanted, int(use.found))


async def add_consistency(
    corpora: Sequence[Corpus], aligner: str, report: TermReport, settings: Settings, watch: Watch | None
) -> None:
    """Add the consistency columns to each corpus's row, and the deviations to the report."""
    lemmas = settings.lemmatizer
    groups = [[each for document in c.documents for each in consistency.passages(document, lemmas)] for c in corpora]
    if aligner == GLOSSARY_ALIGNER:
        by_corpus = [[found for each in group for found in consistency.by_glossary(each, lemmas)] for group in groups]
    else:
        by_corpus = await _by_model(groups, aligner, report, settings, watch)
    for corpus, candidates in zip(corpora, by_corpus, strict=True):
        for name, share in consistency.consistency(candidates, lemmas).items():
            corpus.row[f"consistency_{name}"] = share
        corpus.row["aligner"] = aligner
        for candidate, usual in consistency.deviations(candidates):
            place = _place(candidate.passage.document, candidate.passage.start)
            report.inconsistent.append(InconsistentTerm(*place, candidate.term.source, candidate.text, usual))


async def _by_model(
    groups: Sequence[Sequence[Passage]], model: str, report: TermReport, settings: Settings, watch: Watch | None
) -> list[list[Candidate]]:
    """A corpus with a lost reply gets no candidates at all: fewer would look more consistent."""
    requests = [
        term_pairs.alignment_request(each.document, each.source, each.target, [term.source for term in each.terms])
        for group in groups
        for each in group
    ]
    replies = await ask_model(model, requests, term_pairs.ALIGNED_TERMS, settings, watch)
    report.accounts, report.unanswered = replies.accounts, replies.unanswered
    in_order, serial_numbers = iter(replies.values), count()
    by_corpus = []
    for group in groups:
        answers = [next(in_order) for _ in group]
        candidates: list[Candidate] = []
        for passage, pairs in zip(group, answers, strict=True):
            candidates += _candidates(passage, pairs or [], settings.lemmatizer, serial_numbers)
        by_corpus.append([] if None in answers else candidates)
    if unusable := sum(each.text == _NOT_FOUND for candidates in by_corpus for each in candidates):
        message = "%s skipped %d terms or gave words that are not in the translation. They count as inconsistent."
        log.warning(message, model, unusable)
    return by_corpus


def _candidates(
    passage: Passage, pairs: Sequence[TermPair], lemmas: str, serial_numbers: Iterator[int]
) -> Iterator[Candidate]:
    renderings = term_pairs.renderings(pairs, [term.source for term in passage.terms], passage.target)
    for term, words in zip(passage.terms, renderings, strict=True):
        if words is None:
            # Words that are not in the translation match no other candidate.
            yield Candidate(passage, term, _NOT_FOUND, f"?{next(serial_numbers)}")
        else:
            wording = consistency.wording(words, passage.document.target_lang, lemmas)
            yield Candidate(passage, term, words or "(left out)", wording)


def add_tagged(
    corpora: Sequence[Corpus], output: Path, reference: Path, report: TermReport, settings: Settings
) -> None:
    """Add WMT21's metrics for one SGML output, whose terms are tagged in the reference."""
    outputs, references = wmt21.parallel(output, reference, settings.encoding)
    keys = list(references.segments)
    tokens = [outputs.segments[key].tokens for key in keys]
    of_that_system = [corpus for corpus in corpora if corpus.row["system"] == outputs.attributes.get("sysid")]
    for corpus in corpora if len(corpora) == 1 else of_that_system:
        first = corpus.documents[0]
        lemmas = lemmatizer(settings.lemmatizer, first.target_lang)
        scores = score_tagged(tokens, list(references.segments.values()), lemmas)
        corpus.row |= {"exact_match": scores.exact_match, "one_minus_term": scores.one_minus_term}
        corpus.row |= {f"window_overlap_{size}": share for size, share in scores.window_overlap.items()}
        for index, term in scores.missed:
            doc, segment = keys[index]
            place = (first.system, first.mode, first.direction, doc, segment, None)
            report.missed.append(MissedTerm(*place, term.source, " | ".join(term.renderings), 1, 0))
