from pathlib import Path

import pytest

import judge
import loopback
from tests.samples import MANUAL, report, verdicts, write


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
    assert provider.calls[0].body["seed"] == 7
    assert provider.calls[0].headers["api-key"] == loopback.KEY
    assert other.calls[0].body["model"] == "small"
    assert run.judges["lab"]["cost"] == pytest.approx(
        (provider.figures["prompt_tokens"] + 3 * provider.figures["output_tokens"]) / 1e6
    )


@pytest.mark.parametrize("field", ["response_format", "max_completion_tokens", "prompt_cache_key", "temperature"])
def test_a_server_that_lacks_an_optional_field_is_asked_without_it(provider, field, caplog):
    provider.unknown_fields, provider.report_usage = (field,), False
    run = judge.evaluate([report(3, doc) for doc in range(4)], "gpt-4o")
    assert run.complete and run.judges["gpt-4o"]["cost"] > 0
    assert f"refused {field}" in caplog.text


def test_a_refused_temperature_is_not_in_the_signature_even_from_the_cache(provider):
    provider.unknown_fields = ("temperature",)
    asked = judge.evaluate([report()], "gpt-4o")
    assert asked.signature.startswith("judge:openai:gpt-4o|refused:temperature|")
    assert judge.evaluate([report()], "gpt-4o", offline=True).signature == asked.signature


def test_what_a_server_refused_comes_along_when_caches_are_merged(provider):
    provider.unknown_fields = ("response_format",)
    judge.evaluate([report()], "gpt-4o", cache="other")
    judge.merge_cache("other")
    assert "|refused:json_schema|" in judge.evaluate([report()], "gpt-4o", offline=True).signature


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
