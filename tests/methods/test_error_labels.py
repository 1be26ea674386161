import pytest
from hypothesis import given, strategies as st

from judge import MqmError, Typology
from judge.methods.error_labels import Label, label_in
from judge.methods.user_errors import checked_errors
from judge.mqm import MQM_TYPOLOGY

LABELS = st.lists(st.sampled_from([*'/()" -_é\0', "voice", "UI", "other", "term"])).map("".join)
GAMES = Typology(
    {
        "Lore": ("name of a place", "voice"),
        "UI": ("line/length (px)",),
        "language": ("word order", "Grammar", "voice"),
    }
)


@pytest.mark.parametrize(
    ("category", "type", "expected"),
    [
        ("accuracy", "omission (tone lost)", "accuracy/omission"),
        ("", "fluency (grammar)", "fluency/grammar"),
        ("fluency (grammar)", "", "fluency/grammar"),
        ("", "terminology", "terminology/terminology_mismatch"),
        ("terminology", "inappropriate for context", "terminology/terminology_mismatch"),
        ("terminology", "omitted", "terminology/terminology_omitted"),
        ("other", "incorrect word order", "fluency/grammar"),
        ("other", "punctuation", "fluency/punctuation"),
        ("", "Accurary - Mistranslaton", "accuracy/mistranslation"),
        ("", "unnecessary additions", "accuracy/addition"),
        ("", "missing comma", "fluency/punctuation"),
        ("", 'mistranslation (should be "grammar")', "accuracy/mistranslation"),
        ("", "style", "style/awkward phrasing"),
        ("style", "grammar", "style/grammar"),
        ("", "fluency", "fluency/fluency"),
        ("accuracy", "Number", "accuracy/number"),
        ("", "Non-translation", "other/non translation"),
        ("", "source issue", "other/source issue"),
        ("", "", "other/other"),
    ],
)
def test_a_label_falls_where_its_words_say(category, type, expected):
    assert label_in(MQM_TYPOLOGY, category, type) == Label(*expected.split("/"))


@pytest.mark.parametrize(
    ("category", "type", "expected"),
    [
        ("", "lore (wrong place names)", Label("Lore", "name of a place")),
        ("", "incorrect word order", Label("language", "word order")),
        ("", "wrong tense", Label("language", "Grammar")),
        ("", "Language/voice", Label("language", "voice")),
        ("", "Line/Length (px)", Label("UI", "line/length (px)")),
        ("", "ui", Label("UI", "line/length (px)")),
        ("", "terminology", Label("other", "terminology")),
    ],
)
def test_the_same_rules_serve_a_typology_of_ones_own(category, type, expected):
    assert label_in(GAMES, category, type) == expected


@pytest.mark.parametrize("typology", [MQM_TYPOLOGY, GAMES])
def test_a_typologys_own_labels_stay_as_they_are(typology):
    own = [Label(category, type) for category, types in typology.types.items() for type in types]
    assert [label_in(typology, label.category, label.type) for label in own] == own


@given(LABELS, LABELS)
def test_any_label_gets_a_category_of_the_typology(category, type):
    assert label_in(GAMES, category, type).category in (*GAMES.categories, "other")


def test_a_type_under_a_functions_own_category_is_not_reinterpreted():
    given_error = MqmError(span="a", category="Markup", type="missing tag", severity="minor")
    assert checked_errors([given_error], MQM_TYPOLOGY) == [given_error]
