import sacrebleu
from hypothesis import given, strategies as st

from judge.metrics.edit_rate import edit_cost

WORDS = st.lists(st.sampled_from("abcdefg"), max_size=16)


def unweighted_cost(output, reference):
    return edit_cost(output, reference, [1.0] * len(reference))


@given(WORDS, WORDS)
def test_without_weights_the_edits_are_sacrebleus(output, reference):
    expected = sacrebleu.TER().sentence_score(" ".join(output), [" ".join(reference)]).num_edits
    assert unweighted_cost(output, reference) == expected


def test_a_heavy_word_is_shifted_for_one_edit():
    assert edit_cost("b c d a".split(), "a b c d".split(), [2.0, 1.0, 1.0, 1.0]) == 1


def test_a_long_segment_costs_no_more_for_being_taken_in_parts():
    reference = [f"word{number}" for number in range(3000)]
    without_every_tenth = [word for number, word in enumerate(reference) if number % 10]
    assert unweighted_cost(without_every_tenth, reference) == 300
