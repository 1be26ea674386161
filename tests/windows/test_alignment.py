"""The alignment study's targets, on the public data."""

import alignment_accuracy
import pytest


@pytest.fixture(scope="module")
def track2(data):
    return alignment_accuracy.track2(alignment_accuracy.references(data))


def test_the_ted_talks_are_aligned(data):
    assert alignment_accuracy.accuracy(alignment_accuracy.ted(data)) >= 0.99


def test_reports_without_line_breaks_are_aligned(track2):
    assert track2["no breaks"] >= 0.95


def test_alignment_by_proportion_alone_falls_short(track2):
    assert track2["no breaks, proportional"] < 0.95


@pytest.mark.parametrize("omission", ["cut in one stretch", "cut here and there"])
def test_omissions_are_found(track2, omission):
    assert track2[f"{omission}, found"] >= 0.9


def test_whole_translations_have_few_false_gaps(track2):
    assert track2["whole, false gaps"] < 0.01
