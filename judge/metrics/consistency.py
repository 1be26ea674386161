"""WMT25's term consistency (algorithm 3): is each term always rendered like its pseudo-reference?"""

import logging
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache, partial
from itertools import islice
from statistics import fmean

from judge.accounts import Account, Watch
from judge.documents import Term
from judge.grouping import grouped
from judge.judges.panel import ask_model
from judge.methods import term_pairs
from judge.methods.term_pairs import TermPair
from judge.metrics.accuracy import lemma_text
from judge.metrics.corpus import Corpus, InconsistentTerm, term_place
from judge.settings import Settings
from judge.terminology.term_passages import TermPassage, term_passages
from judge.windows.words import squeeze

log = logging.getLogger(__name__)

GLOSSARY_ALIGNER = "glossary-only"
UNKNOWN = "(another wording)"
"""The glossary-only aligner's candidate where it finds no rendering. Its key is None: the wording is not known."""
_NOT_FOUND = "(not found)"
_CACHED_TEXTS = 2**14


@dataclass(frozen=True, slots=True)
class Candidate:
    """How a term was rendered in one passage. Candidates with equal keys are the same wording."""

    passage: TermPassage
    term: Term
    text: str
    key: object


async def add_consistency(
    corpora: Sequence[Corpus], aligner: str, settings: Settings, watch: Watch | None
) -> tuple[dict[str, Account], int]:
    """Add the scores and the deviations to each corpus. Returns what was spent, and how many replies are lacking."""
    lemmas = settings.lemmatizer
    groups = [[passage for each in corpus.documents for passage in term_passages(each, lemmas)] for corpus in corpora]
    if aligner == GLOSSARY_ALIGNER:
        for corpus, group in zip(corpora, groups, strict=True):
            _add_scores(corpus, [each for passage in group for each in by_glossary(passage, lemmas)], aligner, lemmas)
        return {}, 0

    requests = [
        term_pairs.alignment_request(each.document, each.source, each.target, [term.source for term in each.terms])
        for group in groups
        for each in group
    ]
    replies = await ask_model(aligner, requests, term_pairs.ALIGNED_TERMS, settings, watch)
    in_order = iter(replies.values)
    unusable = 0
    for corpus, group in zip(corpora, groups, strict=True):
        answers = list(islice(in_order, len(group)))
        candidates: list[Candidate] = []
        # With a lost reply there are no candidates at all: fewer would look more consistent.
        if None not in answers:
            for passage, pairs in zip(group, answers, strict=True):
                candidates += _by_model(passage, pairs or [], lemmas)
        unusable += sum(each.text == _NOT_FOUND for each in candidates)
        _add_scores(corpus, candidates, aligner, lemmas)
    if unusable:
        message = "%s skipped %d terms or gave words that are not in the translation. They count as inconsistent."
        log.warning(message, aligner, unusable)
    return replies.accounts, replies.unanswered


def _add_scores(corpus: Corpus, candidates: Sequence[Candidate], aligner: str, lemmas: str) -> None:
    corpus.scores |= _consistency(candidates, lemmas) | {"aligner": aligner}
    by_doc = grouped(candidates, lambda each: each.passage.document.doc)
    for doc, scores in corpus.term_scores.items():
        scores |= _consistency(by_doc.get(doc, []), lemmas)
    for of_term in filter(_known, _by_term(candidates)):
        usual = _usual(_known(of_term))
        for each in of_term:
            if each.key != usual.key:
                place = term_place(each.passage.document, each.passage.start)
                corpus.inconsistent.append((place, InconsistentTerm(each.term.source, each.text, usual.text)))


def _consistency(candidates: Sequence[Candidate], lemmas: str) -> dict[str, float | None]:
    """For each pseudo-reference: the share of candidates that match it, as a mean over the terms where it is known."""
    shares: dict[str, list[float]] = {"frequent": [], "first": [], "dictionary": []}
    for of_term in _by_term(candidates):
        if known := _known(of_term):
            for name, reference in (("frequent", _usual(known)), ("first", known[0])):
                shares[name].append(fmean(each.key == reference.key for each in of_term))
        shares["dictionary"].append(fmean(_is_approved(each, lemmas) for each in of_term))
    return {f"consistency_{name}": fmean(values) if values else None for name, values in shares.items()}


def _by_term(candidates: Sequence[Candidate]) -> Iterable[list[Candidate]]:
    return grouped(candidates, lambda each: each.term.source.lower()).values()


def _known(candidates: Sequence[Candidate]) -> list[Candidate]:
    return [each for each in candidates if each.key is not None]


def _usual(candidates: Sequence[Candidate]) -> Candidate:
    """The first with the most frequent wording."""
    counts = Counter(each.key for each in candidates)
    return max(candidates, key=lambda each: counts[each.key])


def _is_approved(candidate: Candidate, lemmas: str) -> bool:
    language = candidate.passage.document.target_lang
    return any(candidate.key == wording(rendering, language, lemmas) for rendering in candidate.term.approved)


def _by_model(passage: TermPassage, pairs: Sequence[TermPair], lemmas: str) -> Iterator[Candidate]:
    renderings = term_pairs.renderings(pairs, [term.source for term in passage.terms], passage.target)
    for term, words in zip(passage.terms, renderings, strict=True):
        if words is None:
            # Words that are not in the translation match no other candidate.
            yield Candidate(passage, term, _NOT_FOUND, key=object())
        else:
            yield Candidate(passage, term, words or "(left out)", wording(words, passage.document.target_lang, lemmas))


@lru_cache(_CACHED_TEXTS)
def wording(text: str, language: str, lemmas: str) -> str:
    """The key of a rendering. Case, spacing and inflection make no other wording."""
    return squeeze(lemma_text(text, language, lemmas))


def by_glossary(passage: TermPassage, lemmas: str) -> list[Candidate]:
    """The longest of each term's renderings that the translation has: as written, or else among its lemmas."""
    key_of = partial(wording, language=passage.document.target_lang, lemmas=lemmas)
    written = squeeze(passage.target)
    candidates = []
    for term in passage.terms:
        renderings = sorted(filter(None, term.approved + term.forbidden + term.deprecated), key=len, reverse=True)
        found = [each for each in renderings if squeeze(each) in written]
        found = found or [each for each in renderings if key_of(each) in key_of(passage.target)]
        candidates.append(Candidate(passage, term, found[0] if found else UNKNOWN, key_of(found[0]) if found else None))
    return candidates
