import pytest


@pytest.fixture(autouse=True)
def few_random_draws(monkeypatch, request):
    """They take most of the time of `judge meta`. The figures on public data keep them all."""
    if "data" not in request.fixturenames:
        monkeypatch.setattr("judge.agreement.pairings._DRAWS", 4)
