"""A typology as papers print it, with capitals, means what the same in small letters does."""

from pathlib import Path

import pytest

import judge
from tests.exports.test_export import its_issues
from tests.samples import prose, write

METHOD = """[typology]
Accuracy = ["Mistranslation", "Non-translation"]
Fluency = ["Punctuation"]
UI = ["RTL layout"]
Other = []
"""


@pytest.fixture
def judged(provider):
    def judged(category, type, severity):
        error = {"error_span": "Tür", "explanation": "Wrong.", "severity": severity}
        errors = [error | {"error_category": category, "error_type": type}]
        provider.answer = lambda call: {"errors": errors, "quality_score": 50}
        method = write("method.toml", METHOD)
        return judge.evaluate([prose("The door.", "Die Tür.")], "gpt-4o", method=method, weights="wmt")

    return judged


@pytest.mark.parametrize(
    ("label", "points"), [(("Fluency", "Punctuation", "minor"), 0.1), (("Accuracy", "Non-translation", "major"), 25)]
)
def test_wmts_weights_know_their_types(judged, label, points):
    assert judged(*label).scores["mqm"].tolist() == [points]


def test_what_fits_nothing_is_in_the_typologys_own_other(judged):
    assert judged("style", "dull", "minor").errors["category"].tolist() == ["Other"]


def test_its_knows_the_type(judged):
    [path] = judge.export(judged("Accuracy", "Mistranslation", "minor"), format="xliff", out="issues.xlf")
    assert its_issues(path, "locQualityIssueType") == ["mistranslation"]


def test_wmts_table_keeps_the_capitals(judged):
    judge.export(judged("UI", "RTL layout", "minor"), format="tsv", out="mqm.tsv")
    assert "\tUI/RTL layout\t" in Path("mqm.tsv").read_text(encoding="utf-8")
