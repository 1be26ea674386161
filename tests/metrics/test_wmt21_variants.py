"""Why our WMT21 figures differ from the published ones. docs/measurements.md refers to these."""

from dataclasses import replace
from statistics import fmean

import pytest

from judge.metrics.tagged import score_tagged, window_overlaps
from judge.readers.wmt import wmt21
from judge.windows.lemmas import lemmatizer


@pytest.fixture(scope="module")
def sample(data):
    outputs, references = wmt21.parallel(
        data / "wmt21/en-fr.dev.txt.truecased.sgm", data / "wmt21/dev.en-fr.fr.sgm", None
    )
    return [outputs.segments[key].tokens for key in references.segments], list(references.segments.values())


def overlap_at_the_organisers_places(output, reference, size):
    """They put a term at the first occurrence of its words in the segment, and one of two words at the second alone."""
    lemmas, shares = lemmatizer("simplemma", "fr"), []
    for term in reference.terms:
        start, last = (reference.tokens.index(reference.tokens[place]) for place in (term.start, term.end - 1))
        start = start if last - start > 1 else last
        moved = [*reference.tokens[:start], *reference.tokens[term.start : term.end], *reference.tokens[last + 1 :]]
        texts = (lemmas(output), lemmas(moved)) if term.inflected else (output, moved)
        shares += window_overlaps(*texts, [replace(term, start=start, end=start + term.end - term.start)], size)
    return fmean(shares) if shares else 0.0


@pytest.mark.parametrize(("size", "published"), [(2, 0.2969), (3, 0.2907)])
def test_at_the_organisers_places_window_overlap_is_within_0_007_of_theirs(sample, size, published):
    ours = fmean(overlap_at_the_organisers_places(*pair, size) for pair in zip(*sample, strict=True))
    assert ours == pytest.approx(published, abs=0.007)


def test_as_many_terms_are_missed_as_was_published(sample):
    assert len(score_tagged(*sample, lemmatizer("simplemma", "fr")).missed) == 127
