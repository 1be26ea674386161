import json

import pytest

from judge import InvalidReply, MqmError
from judge.methods.bundled.fsp import METHOD
from tests.samples import error, reply

GOOD = json.dumps(reply(error("a", "Major", "awkward_phrasing", "Style")))


@pytest.mark.parametrize(
    "text", [GOOD, f"```json\n{GOOD}\n```", f"Here it is: {GOOD} Done.", f'<think>{{"errors": []}}</think>{GOOD}']
)
def test_what_has_one_meaning_is_forgiven(text):
    (found,) = METHOD.parse(text).errors
    assert found == MqmError(
        span="a", category="style", type="awkward phrasing", severity="major", explanation="Wrong."
    )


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
        METHOD.parse(text)
