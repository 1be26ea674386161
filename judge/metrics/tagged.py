"""WMT21's metrics on references with tagged terms: exact match, window overlap and 1 − TERm."""

import statistics
import string
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate

from sacrebleu.metrics import lib_ter

from judge.readers.wmt21 import TaggedSegment, TaggedTerm
from judge.windows.lemmas import Lemmatizer

Tokens = Sequence[str]
TERM_WEIGHT = 2.0


@dataclass(frozen=True, slots=True)
class TaggedScores:
    """Window overlap is a mean over all segments, as published: one with no matched term counts 0."""

    by_surface: int
    by_lemma: int
    missed: list[tuple[int, TaggedTerm]]
    window_overlap: dict[int, float]
    one_minus_term: float

    @property
    def exact_match(self) -> float | None:
        matched = self.by_surface + self.by_lemma
        return matched / (matched + len(self.missed)) if matched or self.missed else None


def score_tagged(outputs: Sequence[Tokens], references: Sequence[TaggedSegment], lemmas: Lemmatizer) -> TaggedScores:
    by_surface, by_lemma, missed = 0, 0, []
    overlaps: dict[int, list[float]] = {2: [], 3: []}
    rates = []
    for index, (output, reference) in enumerate(zip(outputs, references, strict=True)):
        output_lemmas = lemmas(output) if reference.terms else output
        taken: set[tuple[int, int]] = set()
        for term in reference.terms:
            allowed = [reference.tokens[term.start : term.end], *(text.split() for text in term.renderings)]
            if _take(allowed, output, taken):
                by_surface += 1
            elif _take([*allowed, *map(lemmas, allowed)], output_lemmas, taken):
                by_lemma += 1
            else:
                missed.append((index, term))
        # A term that the reference inflects is looked for among the lemmas.
        views = [(output, reference.tokens, [term for term in reference.terms if not term.inflected])]
        if inflected := [term for term in reference.terms if term.inflected]:
            views.append((output_lemmas, lemmas(reference.tokens), inflected))  # type: ignore[arg-type]
        for size, found in overlaps.items():
            shares = [share for view in views for share in window_overlaps(*view, size)]
            found.append(statistics.fmean(shares) if shares else 0.0)
        rates.append(statistics.fmean(weighted_ter(*view) for view in views))
    means = {size: statistics.fmean(found) for size, found in overlaps.items()}
    return TaggedScores(by_surface, by_lemma, missed, means, 1 - statistics.fmean(rates))


def _places(phrase: Tokens, tokens: Tokens) -> list[tuple[int, int]]:
    size = len(phrase)
    return [(i, i + size) for i in range(len(tokens)) if size and tuple(tokens[i : i + size]) == tuple(phrase)]


def _take(allowed: Sequence[Tokens], tokens: Tokens, taken: set[tuple[int, int]]) -> bool:
    """Each occurrence in the output serves one occurrence of a term."""
    place = next((place for phrase in allowed for place in _places(phrase, tokens) if place not in taken), None)
    if place:
        taken.add(place)
    return place is not None


def _context(tokens: Tokens, start: int, end: int, size: int) -> Counter[str]:
    before, after = (
        [word for word in side if word not in string.punctuation] for side in (tokens[:start], tokens[end:])
    )
    return Counter(before[-size:] + after[:size])


def window_overlaps(output: Tokens, reference: Tokens, terms: Sequence[TaggedTerm], size: int) -> list[float]:
    """For each term found in the output: the share of its `size` neighbours on each side that it keeps."""
    pairs = []
    for index, term in enumerate(terms):
        wanted = _context(reference, term.start, term.end, size)
        for place in _places(reference[term.start : term.end], output):
            pairs.append(((wanted & _context(output, *place, size)).total() / max(1, wanted.total()), index, place))
    shares: list[float] = []
    used: set[object] = set()
    for share, index, place in sorted(pairs, key=lambda pair: -pair[0]):
        if used.isdisjoint((index, place)):
            used.update((index, place))
            shares.append(share)
    return shares


def weighted_ter(output: Tokens, reference: Tokens, terms: Sequence[TaggedTerm], weight: float = TERM_WEIGHT) -> float:
    """TER in which inserting or substituting a word of a term costs `weight`. The shifts are sacrebleu's."""
    if not reference:
        return float(bool(output))
    words, wanted = list(output), list(reference)
    distance, shifts, checked = lib_ter.BeamEditDistance(wanted), 0, 0
    while True:
        gain, shifted, checked = lib_ter._shift(words, wanted, distance, checked)
        if gain <= 0 or checked >= lib_ter._MAX_SHIFT_CANDIDATES:
            break
        words, shifts = shifted, shifts + 1
    costs = [weight if any(term.start <= i < term.end for term in terms) else 1.0 for i in range(len(wanted))]
    row = list(accumulate(costs, initial=0.0))
    for word in words:
        previous, row = row, [row[0] + 1]
        for i, (other, cost) in enumerate(zip(wanted, costs, strict=True)):
            row.append(min(previous[i] + cost * (word != other), previous[i + 1] + 1, row[i] + cost))
    return (shifts + row[-1]) / len(wanted)
