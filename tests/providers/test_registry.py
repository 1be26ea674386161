"""What holds for every bundled provider."""

import pytest

import judge
import loopback
from tests.providers.asking import ask, model
from tests.samples import report

SPECS = {
    "openai": "gpt-5.6-terra",
    "anthropic": "claude-sonnet-5-6",
    "gemini": "gemini:gemini-3.5-flash",
    "openrouter": "openrouter:anthropic/claude-sonnet-5.5",
    "azure": "azure:gpt-5.4",
    "vllm": "vllm:Qwen/Qwen3-32B",
    "ollama": "ollama:qwen3:32b",
}
HOSTED = ["openai", "anthropic", "gemini", "openrouter", "azure"]
KEYS = [f"{name}_API_KEY" for name in "OPENAI ANTHROPIC GEMINI OPENROUTER AZURE_OPENAI VLLM OLLAMA".split()]


def speak_as(provider, name):
    provider.dialect = "openai" if name == "anthropic" else name
    return SPECS[name]


@pytest.mark.parametrize("name", SPECS)
def test_each_provider_judges_with_nothing_refused(provider, name, caplog):
    assert judge.evaluate([report(6)], speak_as(provider, name)).complete
    assert "refused" not in caplog.text


@pytest.mark.parametrize("name", HOSTED)
def test_the_cost_of_a_call_with_thinking_is_the_true_bill(provider, name):
    provider.thinking = 700
    spec = speak_as(provider, name)
    assert model(spec).price.cost(ask(spec).usage) == pytest.approx(provider.bill)


@pytest.mark.parametrize("name", HOSTED)
def test_thinking_is_counted_apart(provider, name):
    provider.thinking = 700
    assert ask(speak_as(provider, name)).usage.reasoning == 700


@pytest.mark.parametrize("name", ["openai", "anthropic", "gemini", "azure"])
def test_a_call_counts_against_the_limit_as_the_provider_counts_it(provider, name):
    provider.tpm = 10**9
    spec = speak_as(provider, name)
    counted = [model(spec).service.counts_as(ask(spec).usage, 2048) for _ in range(2)]
    assert sum(counted) == provider.figures["counted_tokens"]


@pytest.fixture
def secrets(provider, monkeypatch):
    """Every secret holds the name of its variable."""
    provider.needs_key = False
    for variable in (*KEYS, "OPENAI_ORG_ID", "OPENAI_PROJECT_ID", "OPENAI_ADMIN_KEY", "ANTHROPIC_AUTH_TOKEN"):
        monkeypatch.setenv(variable, f"secret-{variable}")
    for variable in ("OPENAI_CUSTOM_HEADERS", "ANTHROPIC_CUSTOM_HEADERS"):
        monkeypatch.setenv(variable, f"X-Gateway: secret-{variable}\nAuthorization: secret-{variable}")
    return lambda: {value.partition("secret-")[2] for value in provider.calls[-1].headers.values()} - {""}


@pytest.mark.parametrize("name", SPECS)
def test_a_provider_gets_only_its_own_secrets(provider, secrets, name):
    ask(speak_as(provider, name))
    assert {variable.partition("_")[0] for variable in secrets()} == {name.upper()}


@pytest.mark.parametrize("name", SPECS)
def test_a_named_endpoint_gets_no_secret(provider, secrets, name):
    ask(speak_as(provider, name), base_url=provider.url if name == "anthropic" else f"{provider.url}/v1")
    assert secrets() == set()


def test_a_flag_that_names_one_providers_key_does_not_give_it_to_another():
    assert model("gemini:m", api_key_env="OPENAI_API_KEY").key_variable == "GEMINI_API_KEY"


@pytest.mark.parametrize("spec", ["vllm:m", "ollama:m"])
def test_your_own_server_needs_no_key(spec):
    assert model(spec).key() is None


@pytest.mark.parametrize(
    ("spec", "variable", "address", "endpoint"),
    [
        ("azure:m", "AZURE_OPENAI_ENDPOINT", "https://lab.example/", "https://lab.example/openai/v1"),
        ("azure:m", "AZURE_OPENAI_ENDPOINT", "https://lab.example/openai/v1/", "https://lab.example/openai/v1"),
        ("vllm:m", "VLLM_BASE_URL", "http://gpu.example:8000", "http://gpu.example:8000/v1"),
        ("ollama:m", "OLLAMA_HOST", "0.0.0.0", "http://127.0.0.1:11434"),
        ("ollama:m", "OLLAMA_HOST", ":8080", "http://127.0.0.1:8080"),
        ("ollama:m", "OLLAMA_HOST", "[::1]", "http://[::1]:11434"),
        ("ollama:m", "OLLAMA_HOST", "https://gpu.example/v1/", "https://gpu.example"),
    ],
)
def test_an_address_is_taken_as_the_services_users_write_it(monkeypatch, spec, variable, address, endpoint):
    monkeypatch.setenv(variable, address)
    assert model(spec).endpoint == endpoint


def test_an_address_that_is_none_is_refused(monkeypatch):
    monkeypatch.setenv("OLLAMA_HOST", "gpu:port")
    with pytest.raises(judge.InputError, match="must be a URL"):
        model("ollama:m")


def test_azure_without_an_endpoint_names_the_variable():
    with pytest.raises(judge.InputError, match="Set AZURE_OPENAI_ENDPOINT"):
        model("azure:m")


def test_azure_is_reached_by_its_own_variables(provider, monkeypatch):
    monkeypatch.delenv("AZURE_BASE_URL")
    monkeypatch.setenv("AZURE_OPENAI_ENDPOINT", provider.url)
    ask("azure:m")
    assert provider.calls[0].headers["authorization"] == f"Bearer {loopback.KEY}"


def test_the_sdk_waits_longer_than_the_deadline(provider):
    slow = model("gpt-5.4", timeout=5000)
    assert slow.service.connect(slow).client.timeout.read is None
