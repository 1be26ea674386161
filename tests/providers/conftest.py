import os

import pytest


@pytest.fixture(autouse=True)
def no_users_services(monkeypatch):
    for name in list(os.environ):
        if name.startswith(("GEMINI_", "OPENROUTER_", "AZURE_", "OLLAMA_", "VLLM_")):
            monkeypatch.delenv(name)
