"""A model judges Markdown as it is written, but is not paid for unchanged code and cannot miss a change in it."""

import judge
from tests.rules.test_markdown import markdown
from tests.samples import CLEAN, error, errors_of, reply

LISTING = "```js\n" + "".join(f"oven.heat({degrees}); // Wait for the lamp\n" for degrees in range(100, 200)) + "```\n"
SOURCE = f"Heat the oven.\n\n{LISTING}\nThen bake."
GERMAN = f"Heizen Sie den Ofen.\n\n{LISTING}\nDann backen Sie."


def asked(provider):
    return [call.prompt.rpartition("<target_segment>")[2].partition("</target_segment>")[0] for call in provider.calls]


def test_a_window_of_unchanged_code_costs_no_call(provider):
    provider.answer = lambda call: CLEAN
    run = judge.evaluate([markdown(SOURCE, GERMAN)], "gpt-4o")
    assert run.scores["mqm"].tolist() == [0]
    assert sorted(map(str.strip, asked(provider))) == ["Dann backen Sie.", "Heizen Sie den Ofen."]


def test_code_with_translated_comments_is_read(provider):
    provider.answer = lambda call: CLEAN
    judge.evaluate([markdown(SOURCE, GERMAN.replace("Wait for the lamp", "Auf die Lampe warten"))], "gpt-4o")
    assert any("Auf die Lampe" in window for window in asked(provider))


def test_changed_code_is_an_error_whatever_the_model_says(provider):
    provider.answer = lambda call: CLEAN
    run = judge.evaluate([markdown(SOURCE, GERMAN.replace("heat(150)", "heat(510)"))], "gpt-4o")
    assert [(each.span, each.check) for each in errors_of(run)] == [("oven.heat(510);", "code")]


def test_the_papers_method_has_only_the_models_errors(provider):
    provider.answer = lambda call: CLEAN
    run = judge.evaluate([markdown(SOURCE, GERMAN.replace("heat(150)", "heat(510)"))], "gpt-4o", method="wmt25")
    assert errors_of(run) == []


def test_a_comment_cannot_be_untranslated(provider):
    spans = ("Heat the oven", "now")
    provider.answer = lambda call: reply(*(error(span, type="untranslated text") for span in spans))
    run = judge.evaluate([markdown("Heat the oven now.", "<!-- Heat the oven -->\nHeizen Sie now.")], "gpt-4o")
    assert [each.span for each in errors_of(run)] == ["now"]


def test_a_change_of_code_that_the_model_marks_too_is_charged_once(provider):
    provider.answer = lambda call: reply(error("go(2)"))
    run = judge.evaluate([markdown("Run:\n\n```js\ngo(1);\n```\n", "Los:\n\n```js\ngo(2);\n```\n")], "gpt-4o")
    assert run.scores["mqm"].tolist() == [5]
