"""SmolLM2 behind servers that others wrote. This proves the plumbing: the model is far too small to judge."""

import json
import os
import socket
import subprocess
import time
import urllib.request
from contextlib import contextmanager, suppress
from importlib.util import find_spec

import pytest

import judge
from judge.mqm import Judged
from judge.providers.llama_cpp.weights import weights_file
from tests.conftest import needs
from tests.samples import segmented, verdicts

CONTEXT = 512
START_SECONDS = 120
SHORT = segmented(("The door is red.", "Die Tür ist blau."))
# Each digit is a token, so the window alone is past the context, though our estimate of it is not.
LONG = segmented(("The code is 7.", f"Der Code ist {'1234567890' * 60}."))


class YesOrNo:
    """A prompt and a reply of a few tokens, as each costs processor time."""

    name = "yes-or-no"
    typology = judge.Typology({"meaning": ("changed",)})
    template = "Is this German? Answer in JSON.\n<target_segment>{{ target_segment }}</target_segment>"
    schema = {  # noqa: RUF012
        "type": "object",
        "properties": {"is_german": {"type": "boolean"}},
        "required": ["is_german"],
        "additionalProperties": False,
    }

    def parse(self, text):
        with suppress(ValueError, LookupError, TypeError):
            if isinstance(json.loads(text)["is_german"], bool):
                return judge.Reply([])
        raise judge.InvalidReply("the reply does not keep the schema")


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


@contextmanager
def serving(command, environment, health_url):
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    with subprocess.Popen(command, env=environment, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        try:
            deadline = time.monotonic() + START_SECONDS
            while True:
                with suppress(OSError), direct.open(health_url):
                    break
                assert process.poll() is None and time.monotonic() < deadline, f"{command[0]} did not start"
                time.sleep(0.1)
            yield
        finally:
            process.terminate()


@pytest.fixture(scope="module")
def weights():
    needs(find_spec("gguf"), "the local extra")
    return lambda: weights_file("HuggingFaceTB/SmolLM2-135M-Instruct")


@pytest.fixture(scope="module")
def ollama(program, weights, tmp_path_factory):
    command, folder, address = program("ollama"), tmp_path_factory.mktemp("ollama"), f"127.0.0.1:{free_port()}"
    environment = {
        "PATH": os.environ["PATH"],
        "HOME": str(folder),
        "OLLAMA_HOST": address,
        "OLLAMA_MODELS": str(folder / "models"),
        "OLLAMA_CONTEXT_LENGTH": str(CONTEXT),
        "OLLAMA_NO_CLOUD": "1",
    }
    # Its threads spin while they wait for each other, and the other tests need a core.
    (folder / "Modelfile").write_text(f"FROM {weights()}\nPARAMETER num_thread 1\n")
    with serving([command, "serve"], environment, f"http://{address}/api/version"):
        subprocess.run([command, "create", "smol"], cwd=folder, env=environment, check=True, capture_output=True)
        yield f"http://{address}"


@contextmanager
def llama_cpp(program, weights, *options):
    port = free_port()
    command = [program("llama-server"), "--model", weights(), "--host", "127.0.0.1", "--port", str(port)]
    command += ["--ctx-size", str(CONTEXT), "--parallel", "1", "--threads", "1", *options]
    with serving(command, {"PATH": os.environ["PATH"]}, f"http://127.0.0.1:{port}/health"):
        yield f"http://127.0.0.1:{port}"


@pytest.fixture(scope="module")
def ollama_itself(ollama):
    return f'provider = "ollama"\nbase_url = "{ollama}"\nparameters = {{ num_ctx = {CONTEXT} }}'


@pytest.fixture(scope="module")
def ollama_as_openai(ollama):
    return f'provider = "openai"\nbase_url = "{ollama}/v1"'


@pytest.fixture(scope="module")
def llama_cpp_as_openai(program, weights):
    with llama_cpp(program, weights) as url:
        yield f'provider = "openai"\nbase_url = "{url}/v1"'


@pytest.fixture(scope="module")
def llama_cpp_as_anthropic(program, weights):
    # This endpoint passes over a request's schema, so the server is given a grammar.
    grammar = r'root ::= "{\"is_german\": " ("true" | "false") "}"'
    with llama_cpp(program, weights, "--grammar", grammar) as url:
        yield f'provider = "anthropic"\nbase_url = "{url}"'


@pytest.fixture(params=["ollama_itself", "ollama_as_openai", "llama_cpp_as_openai", "llama_cpp_as_anthropic"])
def evaluate(request, tmp_path):
    table = request.getfixturevalue(request.param)
    (tmp_path / "judge.toml").write_text(f'[judges.smol]\nmodel = "smol"\nmax_tokens = 40\n{table}')
    return lambda document: judge.evaluate([document], "smol", method=YesOrNo())


def test_a_prompt_that_fits_is_judged(evaluate):
    run = evaluate(SHORT)
    assert run.complete, verdicts(run)


def test_a_prompt_past_the_context_is_never_scored(evaluate):
    [verdict] = verdicts(evaluate(LONG))
    assert not isinstance(verdict, Judged)
    assert any(words in verdict.reason for words in ("too long", "cut", "truncated")), verdict.reason
