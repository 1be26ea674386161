import json

import pytest

from judge import Term, Window
from judge.judges import grounding
from judge.judges.protocol import InvalidReply
from judge.judges.replies import parse_reply
from tests.samples import error, prose, reply

GOOD = json.dumps(reply(error("a", "Major", "awkward_phrasing", "Style")))


@pytest.mark.parametrize(
    "text", [GOOD, f"```json\n{GOOD}\n```", f"Here it is: {GOOD} Done.", f'<think>{{"errors": []}}</think>{GOOD}']
)
def test_what_has_one_meaning_is_forgiven(text):
    (found,) = parse_reply(text).errors
    assert (found.severity, found.kind()) == ("major", ("style", "awkward phrasing"))


@pytest.mark.parametrize(
    "text",
    [
        *("", "No errors.", "{}", "[]", '{"error": "cannot"}', '{"errors": null}', '{"errors": "none"}', GOOD[:-20]),
        *('<think>{"errors": []}', f'{{"errors": []}} or {GOOD}', f'Like {{"errors": []}}: {GOOD[:-20]}'),
        *(json.dumps(reply(error(severity="neutral"))), '{"errors": [], "quality_score": 400}'),
    ],
)
def test_nothing_else_is_guessed(text):
    with pytest.raises(InvalidReply):
        parse_reply(text)


def ground(*errors):
    document = prose(
        "First. The fund and the bank are big.", "Erstens. 😀 Die Studie, die „Große  Bank“ und die Fonds. Ende."
    )
    window = Window(1, (9, 56), (7, 37), (Term("fund", ("Fonds",)),))
    return grounding.ground(parse_reply(json.dumps(reply(*errors))), "", document, window).errors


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


def test_what_the_text_contradicts_is_doubted():
    outside, approved = ground(error("Erstens"), error("Fonds", type="terminology_mismatch"))
    assert (outside.place, outside.doubt, approved.doubt) == (None, grounding.NOT_IN_WINDOW, grounding.APPROVED)


def test_an_omission_points_at_the_source_that_it_quotes():
    (found,) = ground(error(type="omission", explanation='"are big" is missing.'))
    assert (found.place, found.source_place, found.doubt) == (None, (29, 36), None)
