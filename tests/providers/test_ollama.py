import pytest

import judge
from tests.providers.asking import ask, ask_in_turn, call, model


@pytest.fixture
def ollama(provider):
    provider.dialect = "ollama"
    return provider


def test_the_context_is_the_same_for_every_call(ollama):
    ask_in_turn(model("ollama:m"), [call("One.", 10), call("Two. " * 500, 4000)])
    assert len({each.body["options"]["num_ctx"] for each in ollama.calls}) == 1


@pytest.mark.parametrize(("parameters", "context"), [({}, 8192), ({"num_ctx": 4000}, 4000), ({"num_ctx": 10**5}, 8192)])
def test_the_context_is_no_more_than_the_model_was_trained_for(ollama, parameters, context):
    ollama.context = 8192
    ask_in_turn(model("ollama:m", parameters), [call()])
    assert ollama.calls[0].body["options"]["num_ctx"] == context


def test_a_prompt_past_the_context_is_too_long(ollama):
    ollama.context = 1000
    assert ask("ollama:m").kind is judge.RejectionKind.TOO_LONG


@pytest.mark.parametrize(("context", "ending"), [(2000, "CONTEXT_LIMIT"), (9000, "OUTPUT_LIMIT")])
def test_the_end_of_the_context_is_told_from_the_output_limit(ollama, context, ending):
    ollama.context, ollama.thinking = context, 3000
    assert ask("ollama:m").ending.name == ending


def test_a_version_that_cuts_prompts_regardless_is_not_asked(ollama):
    ollama.unknown_fields = ("truncate",)
    with pytest.raises(judge.InputError, match="Update it"):
        ask("ollama:m")


def test_a_missing_model_is_told_with_the_command_that_gets_it(ollama):
    with pytest.raises(judge.InputError, match="ollama pull unknown"):
        ask("ollama:unknown")


def test_a_model_that_ollama_hosts_is_not_taken_for_free():
    assert model("ollama:gpt-oss:120b-cloud").price is None
