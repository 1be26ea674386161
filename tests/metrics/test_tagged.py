from judge.metrics.tagged import score_tagged, weighted_ter, window_overlaps
from judge.readers.wmt.wmt21 import TaggedSegment, TaggedTerm

REFERENCE = "a b , TERM c d".split()


def term_at(position):
    return TaggedTerm(position, position + 1, "", (), False)


def test_window_overlap_is_the_share_of_neighbours_kept_without_punctuation():
    assert window_overlaps("x b TERM , c d".split(), REFERENCE, [term_at(3)], 2) == [0.75]


def test_a_wrong_term_costs_two_edits():
    assert weighted_ter("a b , other c".split(), REFERENCE, [term_at(3)]) == (2 + 1) / 6


def test_one_occurrence_serves_one_term():
    reference = TaggedSegment(("TERM", "and", "TERM"), (term_at(0), term_at(2)))
    assert score_tagged([["TERM", "and", "it"]], [reference], list).exact_match == 0.5


def test_a_repeated_term_keeps_its_neighbours_each_time():
    tokens = [token for number in range(50) for token in ("TERM", f"word{number}")]
    terms = [term_at(position) for position in range(0, len(tokens), 2)]
    assert window_overlaps(tokens, tokens, terms, 2) == [1.0] * 50


def test_a_term_in_the_wrong_place_is_shifted_for_one_edit():
    assert weighted_ter("a b , c d TERM".split(), REFERENCE, [term_at(3)]) == 1 / 6


def test_a_long_segment_costs_no_more_for_being_taken_in_parts():
    reference = [f"word{number}" for number in range(600)]
    assert weighted_ter([word for number, word in enumerate(reference) if number % 10], reference, []) == 0.1
