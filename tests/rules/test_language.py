import pytest

from tests.rules.findings import errors_in, found
from tests.samples import segmented

ENGLISH = "We opened the door of the house before the children had arrived."
FRENCH = "Nous avons ouvert la porte de la maison avant que les enfants ne soient arrivés."
RUSSIAN = "Мы открыли дверь дома ещё до того, как приехали дети."
RARE = ["udm", "cak", "enm", "tlh", "grc", "ain", "qaa", "tlh-Piqd", "de-Zzzz", "ar-XB"]


def test_a_name_may_stay_as_it_is():
    assert found("Microsoft Office", "Microsoft Office") == []


def test_another_script_is_the_wrong_language():
    assert found(ENGLISH, RUSSIAN) == [(RUSSIAN, "wrong language")]


def test_another_language_in_the_same_script_is_found():
    assert found(ENGLISH, FRENCH) == [(FRENCH, "wrong language")]


def test_a_language_that_shares_stop_words_is_found():
    portuguese = "Abrimos a porta da casa antes que as crianças tivessem chegado para o jantar com os avós."
    assert found(ENGLISH, portuguese, "es") == [(portuguese, "wrong language")]


@pytest.mark.parametrize(
    ("language", "target", "span"),
    [("zh-Hant", "货币稳定。", "货币稳"), ("zh-Hans", "貨幣穩定。", "貨幣穩"), ("zh-TW", "货币稳定。", "货币稳")],
)
def test_the_other_chinese_script_is_marked(language, target, span):
    assert found("The currency is stable.", target, language) == [(span, "wrong language")]


@pytest.mark.parametrize("language", ["zh", "zh-QM", "yue", "lzh", "nan", "hak"])
@pytest.mark.parametrize("target", ["货币稳定。", "貨幣穩定。"])
def test_a_tag_that_names_no_chinese_script_allows_both(language, target):
    assert found("The currency is stable.", target, language) == []


@pytest.mark.parametrize("language", RARE)
@pytest.mark.parametrize("target", [FRENCH, RUSSIAN])
def test_a_language_of_which_nothing_is_known_is_never_the_wrong_one(language, target):
    assert found(ENGLISH, target, language) == []


@pytest.mark.parametrize("language", RARE)
def test_a_rare_language_still_has_its_numbers_checked(language):
    assert found("Room 45.", "Pa' 54.", language) == [("54", "mistranslation")]


@pytest.mark.parametrize(
    ("language", "target"),
    [
        ("ru-Latn", "My otkryli dver doma eshche do togo, kak priekhali deti."),
        ("uz", "Болалар келмасидан олдин биз уйнинг эшигини очдик."),
        ("sr", "Otvorili smo vrata kuće pre nego što su deca stigla."),
        ("fr-QM", FRENCH),
    ],
)
def test_a_language_in_a_less_usual_script_or_region_is_not_the_wrong_one(language, target):
    assert found(ENGLISH, target, language) == []


@pytest.mark.parametrize(("kept", "severity"), [("work factor", "minor"), ("Delete the account", "critical")])
def test_a_string_of_two_small_words_may_be_a_loan(kept, severity):
    document = segmented(("Open the file", "Datei öffnen"), (kept, kept), languages=("en", "de"))
    assert [(error.check, error.severity) for error in errors_in(document)] == [("untranslated", severity)]
