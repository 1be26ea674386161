import numpy as np
import pytest

import judge
from judge.methods.error_labels import raters_label
from judge.mqm import MQM_TYPOLOGY
from tests.agreement.rated import HEADER, evaluation_of
from tests.samples import write

TARGET = "Die Klappe sind offen."
ROWS = [
    "a\td\t1\tr\tThe valve is open.\tDie <v>Klappe</v> sind offen.\tTerminology/Wrong term\tMajor",
    "a\td\t1\tr\tThe valve is open.\tDie Klappe <v>sind</v> offen.\tFluency/Grammar\tMinor",
    "b\td\t1\tr\tThe valve is open.\tDas Ventil ist offen.\tNo-error\tNo-error",
]


def by_category(*marks, method=None):
    def marker(document, window):
        errors = [judge.MqmError(span=span, category=category, severity="minor") for span, category in marks]
        return errors if document.translation == TARGET else []

    path = write("rated_ende.tsv", HEADER + "\n".join(ROWS))
    return judge.meta(judge.evaluate(judge.read(path), marker, method=method), human=path).json_rows[0]["by_category"]


def test_a_judge_that_calls_everything_style_recalls_all_and_labels_nothing():
    assert by_category(("Klappe", "style"), ("sind", "style")) == {
        "fluency": {"recall": 1, "precision": None, "labelled": 0},
        "style": {"recall": None, "precision": 1, "labelled": None},
        "terminology": {"recall": 1, "precision": None, "labelled": 0},
    }


def test_a_judge_that_misses_the_terms_has_no_recall_of_them():
    assert by_category(("sind offen", "fluency")) == {
        "fluency": {"recall": 1, "precision": 0.4, "labelled": 1},
        "terminology": {"recall": 0, "precision": None, "labelled": None},
    }


def test_a_judges_categories_of_mqm_core_count_as_ours():
    assert by_category(("sind", "linguistic conventions"), method="lqa")["fluency"]["labelled"] == 1


@pytest.mark.parametrize(
    ("label", "category", "type"),
    [
        ("Linguistic_conventions/Character_encoding", "fluency", "character encoding"),
        ("Locale_conventions/Date_format", "fluency", "other"),
        ("Terminology/Inconsistent", "terminology", "terminology_mismatch"),
        ("Style/Non_fluent", "style", "awkward phrasing"),
        ("accuracy/source language fragment", "accuracy", "untranslated text"),
        ("Non-translation!", "accuracy", "other"),
        ("Other", "other", "other"),
    ],
)
def test_peoples_labels_take_our_categories(label, category, type):
    found = raters_label(MQM_TYPOLOGY, label)
    assert (found.category, found.type) == (category, type)


def test_no_p_value_is_zero_however_clear_the_difference():
    people = np.random.default_rng(1).random((3, 200))
    evaluation = evaluation_of(people, perfect=people, backwards=-people)
    assert evaluation.standings[0].baseline_p == 0.0001
    assert evaluation.tests[0].p == 0.0002
