import pytest

from tests.rules.findings import errors_in, found
from tests.samples import prose, report

LOOP = " Die Pumpe läuft und läuft weiter im Kreis."


@pytest.fixture
def runaway():
    """Eight sentences, and then one more 200 times."""
    good = report(8)
    return prose(good.source, good.translation + LOOP * 200)


def test_a_word_said_three_times_for_effect_is_no_loop():
    assert found("Very, very, very good!", "Sehr, sehr, sehr gut!") == []


def test_a_phrase_said_over_and_over_is_an_addition():
    assert [type for _, type in found("It stops now.", "Es hält an" + " und hält an" * 9 + ".")] == ["addition"]


def test_a_loop_that_the_source_has_too_is_no_error():
    assert found("It stops" + " and it stops" * 9 + ".", "Es hält an" + " und hält an" * 9 + ".") == []


def test_all_of_a_long_loop_is_marked(runaway):
    marked = [error.span for error in errors_in(runaway) if error.severity == "critical"]
    assert sum(span.count(LOOP.strip()) for span in marked) == 199


def test_a_loop_is_charged_for_a_quarter_of_the_source_sentences(runaway):
    charged = [error for error in errors_in(runaway) if error.severity == "critical" and not error.waived]
    assert len(charged) == 2
