"""WMT21's metrics on references with tagged terms: exact match, window overlap and 1 − TERm."""

import string
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice, pairwise
from statistics import fmean
from typing import NamedTuple

from rapidfuzz.distance import Levenshtein
from sacrebleu.metrics.lib_ter import translation_edit_rate

from judge.readers.wmt.wmt21 import TaggedSegment, TaggedTerm
from judge.windows.lemmas import Lemmatizer

Tokens = Sequence[str]

# As in the WMT21 Terminology task's published figures.
TERM_WEIGHT = 2.0
WINDOW_SIZES = (2, 3)
_PART_WORDS = 250
"""The search for shifts is slow in a long segment, so one of over twice as many words is taken in parts."""


@dataclass(frozen=True, slots=True)
class TaggedScores:
    """`missed` pairs a segment's index with its term, and `window_overlap` is keyed by the window's size.

    Window overlap is a mean over all segments, as published: one with no matched term counts 0.
    """

    exact_match: float | None
    missed: list[tuple[int, TaggedTerm]]
    window_overlap: dict[int, float]
    one_minus_term: float


class _SegmentForm(NamedTuple):
    """A segment as written or as lemmas, with the terms that are looked for in that form."""

    output: Tokens
    reference: Tokens
    terms: list[TaggedTerm]


def score_tagged(outputs: Sequence[Tokens], references: Sequence[TaggedSegment], lemmas: Lemmatizer) -> TaggedScores:
    missed = []
    overlaps: dict[int, list[float]] = {size: [] for size in WINDOW_SIZES}
    edit_rates = []
    for index, (output, reference) in enumerate(zip(outputs, references, strict=True)):
        output_lemmas = lemmas(output) if reference.terms else output
        missed += [(index, term) for term in _missed_terms(output, output_lemmas, reference, lemmas)]
        forms = _forms(output, output_lemmas, reference, lemmas)
        for size in WINDOW_SIZES:
            shares = [each for form in forms for each in window_overlaps(*form, size)]
            overlaps[size].append(fmean(shares) if shares else 0.0)
        edit_rates.append(fmean(weighted_ter(*form) for form in forms))
    mean_overlaps = {size: fmean(shares) for size, shares in overlaps.items()}
    terms = sum(len(reference.terms) for reference in references)
    exact_match = (terms - len(missed)) / terms if terms else None
    return TaggedScores(exact_match, missed, mean_overlaps, 1 - fmean(edit_rates))


def _occurrences(phrase: Tokens, tokens: Tokens) -> list[range]:
    starts = [start for start, token in enumerate(tokens) if phrase and token == phrase[0]]
    return [
        range(start, start + len(phrase))
        for start in starts
        if list(tokens[start : start + len(phrase)]) == list(phrase)
    ]


def _missed_terms(
    output: Tokens, output_lemmas: Tokens, reference: TaggedSegment, lemmas: Lemmatizer
) -> Iterator[TaggedTerm]:
    """Each occurrence in the output serves one occurrence of a term."""
    taken: set[range] = set()
    for term in reference.terms:
        allowed: list[Tokens] = [reference.tokens[term.start : term.end], *map(str.split, term.renderings)]
        found = [each for phrase in allowed for each in _occurrences(phrase, output)]
        found += [each for phrase in [*allowed, *map(lemmas, allowed)] for each in _occurrences(phrase, output_lemmas)]
        if free := [each for each in found if each not in taken]:
            taken.add(free[0])
        else:
            yield term


def _forms(output: Tokens, output_lemmas: Tokens, reference: TaggedSegment, lemmas: Lemmatizer) -> list[_SegmentForm]:
    """A term that the reference inflects is looked for among the lemmas."""
    plain = [term for term in reference.terms if not term.inflected]
    inflected = [term for term in reference.terms if term.inflected]
    forms = [_SegmentForm(output, reference.tokens, plain)]
    if inflected:
        forms.append(_SegmentForm(output_lemmas, lemmas(reference.tokens), inflected))
    return forms


def window_overlaps(output: Tokens, reference: Tokens, terms: Sequence[TaggedTerm], size: int) -> list[float]:
    """For each term found in the output: the share of its `size` neighbours on each side that it keeps.

    Terms and occurrences are paired one to one, the best overlap first.
    """
    overlaps = []
    for index, term in enumerate(terms):
        wanted = _neighbours(reference, range(term.start, term.end), size)
        for occurrence in _occurrences(reference[term.start : term.end], output):
            kept = wanted & _neighbours(output, occurrence, size)
            overlaps.append((kept.total() / max(1, wanted.total()), index, occurrence))
    shares = []
    paired: set[int | range] = set()
    for share, index, occurrence in sorted(overlaps, key=lambda overlap: -overlap[0]):
        if paired.isdisjoint((index, occurrence)):
            paired.update((index, occurrence))
            shares.append(share)
    return shares


def _neighbours(tokens: Tokens, phrase: range, size: int) -> Counter[str]:
    """The words on both sides, without punctuation."""
    found: Counter[str] = Counter()
    for side in (reversed(range(phrase.start)), range(phrase.stop, len(tokens))):
        found.update(islice((tokens[at] for at in side if tokens[at] not in string.punctuation), size))
    return found


def weighted_ter(output: Tokens, reference: Tokens, terms: Sequence[TaggedTerm]) -> float:
    """sacrebleu's TER, in which a word of a term that the output lacks costs `TERM_WEIGHT` edits and not one."""
    if not reference:
        return float(bool(output))
    edits = sum(translation_edit_rate(*part)[0] for part in _parts(list(output), list(reference)))
    in_terms = Counter(reference[at] for at in {at for term in terms for at in range(term.start, term.end)})
    lacking = in_terms - Counter(output)
    return (edits + (TERM_WEIGHT - 1) * lacking.total()) / len(reference)


def _parts(output: list[str], reference: list[str]) -> list[tuple[list[str], list[str]]]:
    """The output is cut where a cheapest edit has reached each cut in the reference."""
    cuts = [(0, 0)]
    for step in Levenshtein.opcodes(output, reference) if len(reference) > 2 * _PART_WORDS else ():
        inside = (at for at in range(step.dest_start, step.dest_end) if at and at % _PART_WORDS == 0)
        cuts += [(min(step.src_start + at - step.dest_start, step.src_end), at) for at in inside]
    cuts.append((len(output), len(reference)))
    return [(output[start[0] : end[0]], reference[start[1] : end[1]]) for start, end in pairwise(cuts)]
