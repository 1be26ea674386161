import pytest

from judge.mqm import WMT_WEIGHTS, MqmError, Weights


@pytest.mark.parametrize(
    ("name", "expected"),
    [("paper", [1, 1, 5, 10]), ("wmt", [0.1, 1, 5, 5]), ("council", [1, 1, 5, 25]), ("0,2,3.5", [0, 0, 2, 3.5])],
)
def test_named_weights_are_the_published_ones(name, expected):
    kinds = [("punctuation", "minor"), ("grammar", "minor"), ("grammar", "major"), ("grammar", "critical")]
    errors = [
        MqmError(span="", category="fluency", type=type, severity=severity, explanation="") for type, severity in kinds
    ]
    assert list(map(Weights.parse(name).of, errors)) == expected


@pytest.mark.parametrize("type", ["wrong language", "non translation"])
@pytest.mark.parametrize(("severity", "points"), [("minor", 1), ("major", 25), ("critical", 25)])
def test_only_a_severe_non_translation_costs_25_under_wmts_weights(type, severity, points):
    assert WMT_WEIGHTS.points(severity, type) == points
