from dataclasses import replace

import pytest
from rules_quality import ACCIDENTS

import judge
from judge import Glossary, Term
from tests.samples import errors_of, prose, report, segmented


def found(source, target, languages=("en", "de"), terms=()):
    document = replace(segmented((source, target), languages=languages), glossary=Glossary(tuple(terms)))
    return [(error.span, error.type) for error in errors_of(judge.evaluate([document]))]


@pytest.mark.parametrize(
    ("language", "source", "target"),
    [
        ("zh-Hant", "It lent HK$1.5 billion.", "貸出15億港元。"),
        ("zh-Hant", "It lent HK$120 million to 15 banks.", "向十五間銀行貸出1億2,000萬港元。"),
        ("zh-Hant", "On 25 December 2015, 70% came.", "2 0 1 5 年1 2 月25日，七成人到場。"),
        ("zh-Hant", "It is HK$1.5 to 2 billion in 2015/16.", "2015至2016年度為15億至20億港元。"),
        ("de", "It weighs 1,000.5 kg.", "Es wiegt 1.000,5 kg."),
        ("de", "It costs $2.5 billion, or 12 times more.", "Es kostet 2,5 Mrd. Dollar, also zwölf Mal mehr."),
        ("de", "It opens on March 15, 2024 at 3:30 pm.", "Es öffnet am 15.03.2024 um 15:30 Uhr."),
        ("de", "Twenty-five people came.", "25 Leute kamen."),
        ("fr", "It weighs 12,500.75 kg.", "Il pèse 12\u202f500,75 kg."),
        ("es", "It costs 3 billion.", "Cuesta 3 mil millones."),
        ("ar", "It has 125 rooms.", "فيه ١٢٥ غرفة."),
        ("de", "Save 20% on %1$s and %2$d.", "Sparen Sie 20 % bei %2$d und %1$s."),
        ("de", "Visit https://example.org/a/12", "Besuchen Sie https://example.org/de/34"),
        ("de", "Microsoft Office", "Microsoft Office"),
        ("de", "Very, very, very good!", "Sehr, sehr, sehr gut!"),
    ],
)
def test_a_good_translation_raises_no_alarm(language, source, target):
    assert found(source, target, ("en", language)) == []


@pytest.mark.parametrize(
    ("language", "source", "target", "expected"),
    [
        ("zh-Hant", "It lent HK$1.5 billion.", "貸出1.5億港元。", ("1.5億", "mistranslation")),
        ("de", "It costs 2 billion.", "Es kostet 2 Billionen.", ("2 Billionen", "mistranslation")),
        ("de", "It opens on 15 March.", "Es öffnet am 15. April.", ("April", "mistranslation")),
        ("de", "Use 3 screws.", "Nehmen Sie 4 Schrauben.", ("4", "mistranslation")),
        ("de", "Use three screws.", "Nehmen Sie 40 Schrauben.", ("40", "addition")),
        ("de", "Use three screws.", "Nehmen Sie 4 Schrauben.", ("4", "mistranslation")),
        ("de", "Wait 45 minutes.", "Warten Sie Minuten.", ("", "omission")),
        ("de", "Hello {name}.", "Hallo {Name}.", ("{Name}", "markup")),
        ("zh-Hant", "The currency is stable.", "货币稳定。", ("货币稳", "wrong language")),
        ("zh-Hans", "The currency is stable.", "貨幣穩定。", ("貨幣穩", "wrong language")),
        ("de", "It is very big.", "Это очень большой дом.", ("Это очень большой дом.", "wrong language")),
        ("de", "The size is good.", "Die GrÃ¶sse ist gut.", ("Ã¶", "character encoding")),
        ("de", "It stops now.", "Es hält an" + " und hält an" * 9 + ".", None),
    ],
)
def test_a_fault_is_found_at_its_place(language, source, target, expected):
    errors = found(source, target, ("en", language))
    assert errors == [expected] if expected else [type for _, type in errors] == ["addition"]


def test_another_language_in_the_same_script_is_found():
    french = "Nous avons ouvert la porte de la maison avant que les enfants ne soient arrivés."
    assert found("We opened the door of the house before the children had arrived.", french) == [
        (french, "wrong language")
    ]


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


@pytest.mark.parametrize("gaps", [True, False])
def test_nothing_and_a_copy_score_worse_than_a_flawed_translation(gaps):
    good = report(8)
    translations = {
        "good": good.translation,
        "loop": good.translation + " Die Pumpe läuft und läuft weiter im Kreis." * 200,
        "empty": "",
        "copy": good.source,
    }
    scores = judge.evaluate(
        [prose(good.source, text, system=name) for name, text in translations.items()], gaps=gaps
    ).scores
    good_score, loop, empty, copy = scores["mqm"]
    assert 0 == good_score < loop < min(empty, copy)


def test_the_real_accidents_score_worse_than_erlendur_and_better_than_nothing(data):
    documents = judge.read(data / "wmt25/track2/systems", testset=data / "wmt25/track2/testset")
    for system, mode, doc in ACCIDENTS:
        real = [each for each in documents if each.doc == doc]
        fakes = [
            replace(real[0], system="empty", translation=""),
            replace(real[0], system="copy", translation=real[0].source),
        ]
        mqm = judge.evaluate(real + fakes).scores.set_index(["system", "mode"])["mqm"]
        assert mqm[system, mode] > mqm["Erlendur", mode]
        assert mqm.iloc[-2:].min() > mqm.iloc[:-2].max()
