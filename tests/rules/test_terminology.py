import pytest

from judge import Term
from tests.rules.findings import found

TERMS = [
    Term("storage", ("Speicher", "Ablage"), ("Lager",)),
    Term("storage class", ("Datenklasse",)),
    Term("IT", ("EDV",)),
    Term("log on", ("anmelden",)),
    Term("Tidewater", keep=True),
]


@pytest.mark.parametrize(
    ("source", "target", "expected"),
    [
        ("The storage is full.", "Die Ablage ist voll.", []),
        ("The size of the storage.", "Die Größe des Speichers.", []),
        ("The main storage is full.", "Der Hauptspeicherbereich ist voll.", []),
        ("Pick a storage class.", "Wählen Sie eine Datenklasse.", []),
        ("Do it now.", "Tun Sie es jetzt.", []),
        ("Log on now.", "Melden Sie sich jetzt an.", []),
        ("The storage is full.", "Das Lager ist voll.", [("Lager", "terminology_mismatch")]),
        ("The storage is full.", "Das Depot ist voll.", [("", "terminology_mismatch")]),
        ("The storage is full.", "Der Storage ist voll.", [("Storage", "terminology_omitted")]),
        ("Tidewater is here.", "Gezeitenwasser ist da.", [("", "terminology_mismatch")]),
    ],
)
def test_terms_allow_synonyms_inflection_compounds_and_nesting(source, target, expected):
    assert found(source, target, terms=TERMS) == expected


@pytest.mark.parametrize(("word", "errors"), [("planes", 0), ("planificación", 1)])
def test_a_much_longer_word_with_the_same_start_is_no_inflection(word, errors):
    terms = [Term("schedule", ("plan",))]
    assert len(found("See the schedule.", f"Vea {word}.", "es", terms)) == errors


def test_a_forbidden_word_inside_an_approved_rendering_is_right():
    terms = [Term("storage", ("zentrales Lager",), ("Lager",))]
    assert found("The storage is full.", "Unser zentrales Lager ist voll.", terms=terms) == []


@pytest.mark.parametrize("target", ["Die ABC tagt.", "Die Alpha-Behörde tagt."])
def test_either_name_of_a_rendering_with_an_abbreviation_will_do(target):
    assert found("The authority meets.", target, terms=[Term("authority", ("ABC (Alpha-Behörde)",))]) == []


def test_the_words_most_like_the_rendering_are_marked():
    assert found("The storage is full.", "Der Spaicher ist voll.", terms=TERMS) == [
        ("Spaicher", "terminology_mismatch")
    ]


def test_one_forbidden_rendering_is_found_among_thousands_of_terms_in_a_segment():
    terms = [Term(f"part {number}", (f"Teil {number}",), (f"Ding {number}",)) for number in range(1000, 3000)]
    source = " ".join(term.source for term in terms)
    target = " ".join(term.renderings[0] for term in terms).replace("Teil 1100", "Ding 1100")
    assert found(source, target, terms=terms) == [("Ding 1100", "terminology_mismatch")]
