import json

import pytest

from judge import Term, Window
from judge.methods import grounding
from judge.methods.bundled.fsp import METHOD
from tests.samples import error, prose, reply


def ground(*errors):
    document = prose(
        "First. The fund and the bank are big.", "Erstens. 😀 Die Studie, die „Große  Bank“ und die Fonds. Ende."
    )
    window = Window(1, (9, 56), (7, 37), (Term("fund", ("Fonds",)),))
    return grounding.ground(METHOD.parse(json.dumps(reply(*errors))).errors, document, window, METHOD.typology)


@pytest.mark.parametrize(
    ("span", "expected"),
    [
        ("Studie", (15, 21)),
        ('"große bank"', (28, 39)),
        ("ＦＯＮＤＳ", (49, 54)),
        ("Grosse Bank und di Fonds", (28, 54)),
    ],
)
def test_a_span_is_found_exactly_then_loosely_then_by_close_match(span, expected):
    (found,) = ground(error(span))
    assert found.place == pytest.approx(expected, abs=1 if " di " in span else 0)
    assert found.doubt is None


def test_repeated_spans_take_successive_whole_words_and_then_are_doubted():
    found = ground(*[error("die")] * 3)
    assert [(each.start, each.doubt) for each in found] == [(23, None), (45, None), (23, grounding.REPEATED)]


def test_a_span_from_outside_the_window_has_no_place():
    assert ground(error("Erstens"))[0].place is None


def test_a_span_from_outside_the_window_is_doubted():
    assert ground(error("Erstens"))[0].doubt == grounding.NOT_IN_WINDOW


def test_a_mismatch_that_is_an_approved_rendering_is_doubted():
    assert ground(error("Fonds", type="terminology_mismatch"))[0].doubt == grounding.APPROVED


def test_an_omission_points_at_the_source_that_it_quotes():
    assert ground(error(type="omission", explanation='"are big" is missing.'))[0].source_place == (29, 36)


def test_an_omission_that_quotes_the_source_as_its_span_is_not_doubted():
    assert ground(error("are big", type="omission"))[0].doubt is None
