import subprocess
from importlib.util import find_spec
from pathlib import Path

import pytest

import judge
import loopback
from tests.conftest import needs
from tests.samples import MANUAL, report, segmented, verdicts, write


def test_each_model_gets_the_parameters_that_it_allows(provider):
    assert judge.evaluate([report(3)], ["gpt-4o", "openai:gpt-5", "anthropic:claude-sonnet-4-5"]).complete
    bodies = {call.body["model"]: call.body for call in provider.calls}
    assert len(provider.calls) == 3
    assert bodies["gpt-4o"]["temperature"] == 0 and bodies["gpt-4o"]["response_format"]["json_schema"]["strict"]
    assert "temperature" not in bodies["gpt-5"].keys() | bodies["claude-sonnet-4-5"].keys()


def test_a_named_endpoint_gets_none_of_openais_secrets_or_own_fields(provider, monkeypatch):
    monkeypatch.setenv("OPENAI_ORG_ID", "org-secret")
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", "X-Gateway: gateway-secret")
    provider.needs_key = False
    assert (
        judge.evaluate([report(3)], ["qwen3", "anthropic:other"], base_url=f"{provider.url}/v1").judges["qwen3"]["cost"]
        is None
    )
    call = provider.calls[0]
    assert not any(loopback.KEY in value or "secret" in value for value in call.headers.values())
    assert not call.body.keys() & {"prompt_cache_key", "max_completion_tokens"}


def test_judge_toml_names_several_endpoints_with_keys_parameters_and_prices(provider, monkeypatch):
    monkeypatch.setenv("LAB_KEY", loopback.KEY)
    with loopback.in_thread() as other:
        other.needs_key = False
        write(
            "judge.toml",
            f'[judges.lab]\nmodel = "big"\nbase_url = "{provider.url}/v1"\napi_key_env = "LAB_KEY"\napi_version = "2025-01-01"\n'
            f'parameters = {{ seed = 7 }}\nprice = {{ input = 1, output = 3 }}\n[judges.desk]\nmodel = "small"\nbase_url = "{other.url}/v1"\n',
        )
        run = judge.evaluate([report(3)], ["lab", "desk"])
    assert (provider.calls[0].body["seed"], provider.calls[0].headers["api-key"], other.calls[0].body["model"]) == (
        7,
        loopback.KEY,
        "small",
    )
    assert run.judges["lab"]["cost"] == pytest.approx(
        (provider.figures["prompt_tokens"] + 3 * provider.figures["output_tokens"]) / 1e6
    )


@pytest.mark.parametrize("field", ["response_format", "max_completion_tokens", "prompt_cache_key", "temperature"])
def test_a_server_that_lacks_an_optional_field_is_asked_without_it(provider, field, caplog):
    provider.unknown_fields, provider.report_usage = (field,), False
    run = judge.evaluate([report(3, doc) for doc in range(4)], "gpt-4o")
    assert run.complete and run.judges["gpt-4o"]["cost"] > 0
    assert f"refused {field}" in caplog.text


def test_a_refused_setting_of_the_users_is_quoted_and_stops_the_judge(provider):
    write("judge.toml", '[judges."gpt-4o"]\nparameters = { reasoning_effort = "low" }\n')
    run = judge.evaluate([report(30)], "gpt-4o")
    assert "Unrecognized request argument supplied: reasoning_effort" in run.judges["gpt-4o"]["stopped"]
    assert len(provider.calls) == 1


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("[judges.a]\nmodle = 'x'", "judges.a"),
        ("model = 'x'", r"judges.NAME"),
        ("[judges", "not valid TOML"),
        ("", "'a' is not a judge"),
    ],
)
def test_a_bad_judge_toml_is_refused(content, message):
    write("judge.toml", content)
    with pytest.raises(judge.InputError, match=message):
        judge.evaluate([report(3)], "a")


def test_a_wrong_key_reaches_no_file_and_no_log(provider, cli, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "wrong-key-31337")
    result = cli("run", *MANUAL, "--judge", "gpt-4o", "--out", "run")
    assert result.status == 3 and "Check the key" in result.err
    assert "31337" not in result.out + result.err
    assert not any(b"31337" in path.read_bytes() for path in Path().rglob("*") if path.is_file())


def test_a_silently_truncated_prompt_is_an_error(provider):
    provider.truncate_at = 512
    run = judge.evaluate([report(60)], "gpt-4o")
    assert run.assessments[0].judged == 0
    assert "truncated the prompt" in verdicts(run)[0].reason


def test_a_missing_model_file_or_server_is_named(monkeypatch):
    with pytest.raises(judge.InputError, match="no such GGUF file"):
        judge.evaluate([report(3)], "local:missing.gguf")
    monkeypatch.setenv("JUDGE_LLAMA_SERVER", "no-such-program")
    with pytest.raises(judge.InputError, match="llama-server"):
        judge.evaluate([report(3)], f"local:{write('a.gguf', 'x')}")


def test_a_real_small_model_answers_under_the_schema_and_its_server_stops(program, monkeypatch):
    """This proves the plumbing. The model is far too small to judge."""
    program("llama-server")
    needs(find_spec("gguf"), "the local extra")
    # Its threads spin while they wait for each other, and the other tests need a core.
    monkeypatch.setenv("LLAMA_ARG_THREADS", "1")
    documents = [segmented(("The door is red.", "Die Tür ist blau."))]
    name = "local:HuggingFaceTB/SmolLM2-135M-Instruct"
    write("judge.toml", f'[judges."{name}"]\nmax_tokens = 700\n')
    run = judge.evaluate(documents, name, context=500)
    assert run.complete, verdicts(run)
    assert run.judges[name]["usage"]["prompt_tokens"] > 500
    assert "HuggingFaceTB--SmolLM2" not in subprocess.check_output(["ps", "-eww", "-o", "args"], text=True)
    assert judge.evaluate(documents, name, context=500).judges[name]["usage"]["calls"] == 0
    broken = judge.evaluate(documents, f"local:{write('broken.gguf', 'x' * 100)}")
    assert "could not start" in verdicts(broken)[0].reason
