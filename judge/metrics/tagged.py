"""WMT21's metrics on references with tagged terms: exact match, window overlap and 1 − TERm."""

import string
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from statistics import fmean

from judge.metrics.edit_rate import edit_cost
from judge.readers.wmt.wmt21 import TaggedSegment, TaggedTerm
from judge.windows.lemmas import Lemmatizer

Tokens = Sequence[str]
Phrase = tuple[str, ...]

# As in the WMT21 Terminology task's published figures.
TERM_WEIGHT = 2.0
WINDOW_SIZES = (2, 3)

_OCCURRENCES_COMPARED = 25
"""A term that a segment repeats is compared with at most so many occurrences on each side, to keep time linear."""


@dataclass(frozen=True, slots=True)
class TaggedScores:
    """`missed` pairs a segment's index with its term, and `window_overlap` is keyed by the window's size.

    Window overlap is a mean over all segments, as published: one with no matched term counts 0.
    """

    exact_match: float | None
    missed: list[tuple[int, TaggedTerm]]
    window_overlap: dict[int, float]
    one_minus_term: float


@dataclass(frozen=True, slots=True)
class _SegmentForm:
    """A segment as written or as lemmas, with the terms that are looked for in that form."""

    output: Tokens
    reference: Tokens
    terms: list[TaggedTerm]


@dataclass(frozen=True, slots=True)
class _WindowOverlap:
    """The share of its neighbours in the reference that a term keeps at one occurrence in the output."""

    share: float
    term_index: int
    occurrence: range


class _PhraseIndex:
    """Where each phrase stands in a list of tokens."""

    def __init__(self, tokens: Tokens) -> None:
        self._tokens = tuple(tokens)
        self._by_length: dict[int, dict[Phrase, list[range]]] = {0: {}}
        self._unvisited: dict[Phrase, Iterator[range]] = {}

    def occurrences(self, phrase: Phrase) -> list[range]:
        length = len(phrase)
        if length not in self._by_length:
            places = defaultdict(list)
            for start in range(len(self._tokens) - length + 1):
                places[self._tokens[start : start + length]].append(range(start, start + length))
            self._by_length[length] = places
        return self._by_length[length].get(phrase, [])

    def take(self, phrases: Sequence[Tokens], taken: set[range]) -> bool:
        """Add to `taken` the first free occurrence of the first phrase that has one. False if none has."""
        for phrase in map(tuple, phrases):
            for occurrence in self._unvisited.setdefault(phrase, iter(self.occurrences(phrase))):
                if occurrence not in taken:
                    taken.add(occurrence)
                    return True
        return False


class _Neighbours:
    """The words around any phrase of a list of tokens, without punctuation."""

    def __init__(self, tokens: Tokens, size: int) -> None:
        self._size = size
        self._positions = [position for position, token in enumerate(tokens) if token not in string.punctuation]
        self._words = [tokens[position] for position in self._positions]

    def around(self, start: int, end: int) -> Counter[str]:
        first = bisect_left(self._positions, start)
        after = bisect_left(self._positions, end)
        return Counter(self._words[max(0, first - self._size) : first] + self._words[after : after + self._size])


def score_tagged(outputs: Sequence[Tokens], references: Sequence[TaggedSegment], lemmas: Lemmatizer) -> TaggedScores:
    missed = []
    overlaps: dict[int, list[float]] = {size: [] for size in WINDOW_SIZES}
    edit_rates = []
    for index, (output, reference) in enumerate(zip(outputs, references, strict=True)):
        output_lemmas = lemmas(output) if reference.terms else output
        missed += [(index, term) for term in _missed_terms(output, output_lemmas, reference, lemmas)]
        forms = _forms(output, output_lemmas, reference, lemmas)
        for size in WINDOW_SIZES:
            overlaps[size].append(_mean_overlap(forms, size))
        edit_rates.append(fmean(weighted_ter(form.output, form.reference, form.terms) for form in forms))
    mean_overlaps = {size: fmean(shares) for size, shares in overlaps.items()}
    terms = sum(len(reference.terms) for reference in references)
    exact_match = (terms - len(missed)) / terms if terms else None
    return TaggedScores(exact_match, missed, mean_overlaps, 1 - fmean(edit_rates))


def _missed_terms(
    output: Tokens, output_lemmas: Tokens, reference: TaggedSegment, lemmas: Lemmatizer
) -> list[TaggedTerm]:
    """Each occurrence in the output serves one occurrence of a term."""
    as_written = _PhraseIndex(output)
    as_lemmas = _PhraseIndex(output_lemmas)
    taken: set[range] = set()
    missed = []
    for term in reference.terms:
        allowed: list[Tokens] = [reference.tokens[term.start : term.end]]
        allowed += [rendering.split() for rendering in term.renderings]
        if not as_written.take(allowed, taken) and not as_lemmas.take([*allowed, *map(lemmas, allowed)], taken):
            missed.append(term)
    return missed


def _forms(output: Tokens, output_lemmas: Tokens, reference: TaggedSegment, lemmas: Lemmatizer) -> list[_SegmentForm]:
    """A term that the reference inflects is looked for among the lemmas."""
    plain = [term for term in reference.terms if not term.inflected]
    inflected = [term for term in reference.terms if term.inflected]
    forms = [_SegmentForm(output, reference.tokens, plain)]
    if inflected:
        forms.append(_SegmentForm(output_lemmas, lemmas(reference.tokens), inflected))
    return forms


def _mean_overlap(forms: Sequence[_SegmentForm], size: int) -> float:
    shares = []
    for form in forms:
        shares += window_overlaps(form.output, form.reference, form.terms, size)
    return fmean(shares) if shares else 0.0


def window_overlaps(output: Tokens, reference: Tokens, terms: Sequence[TaggedTerm], size: int) -> list[float]:
    """For each term found in the output: the share of its `size` neighbours on each side that it keeps.

    Terms and occurrences are paired one to one, the best overlap first.
    """
    overlaps = _possible_overlaps(output, reference, terms, size)
    shares = []
    paired_terms = set()
    paired_occurrences = set()
    for overlap in sorted(overlaps, key=lambda overlap: -overlap.share):
        if overlap.term_index not in paired_terms and overlap.occurrence not in paired_occurrences:
            paired_terms.add(overlap.term_index)
            paired_occurrences.add(overlap.occurrence)
            shares.append(overlap.share)
    return shares


def _possible_overlaps(
    output: Tokens, reference: Tokens, terms: Sequence[TaggedTerm], size: int
) -> Iterator[_WindowOverlap]:
    in_output = _PhraseIndex(output)
    output_neighbours = _Neighbours(output, size)
    reference_neighbours = _Neighbours(reference, size)
    phrases = [tuple(reference[term.start : term.end]) for term in terms]
    times_tagged = Counter(phrases)
    times_seen: Counter[Phrase] = Counter()
    for term_index, (term, phrase) in enumerate(zip(terms, phrases, strict=True)):
        occurrences = in_output.occurrences(phrase)
        likeliest = len(occurrences) * times_seen[phrase] // times_tagged[phrase]
        times_seen[phrase] += 1
        nearby = occurrences[max(0, likeliest - _OCCURRENCES_COMPARED) : likeliest + _OCCURRENCES_COMPARED]
        wanted = reference_neighbours.around(term.start, term.end)
        for occurrence in nearby:
            kept = wanted & output_neighbours.around(occurrence.start, occurrence.stop)
            yield _WindowOverlap(kept.total() / max(1, wanted.total()), term_index, occurrence)


def weighted_ter(output: Tokens, reference: Tokens, terms: Sequence[TaggedTerm], weight: float = TERM_WEIGHT) -> float:
    """TER in which inserting or substituting a word of a term costs `weight`."""
    if not reference:
        return float(bool(output))
    in_terms: set[int] = set()
    for term in terms:
        in_terms.update(range(term.start, term.end))
    weights = [weight if position in in_terms else 1.0 for position in range(len(reference))]
    return edit_cost(output, reference, weights) / len(reference)
