import itertools
import string

import langcodes
import pytest
import regex

import judge
from judge import languages

TWO_LETTER_CODES = [
    code
    for code in map("".join, itertools.product(string.ascii_lowercase, repeat=2))
    if languages.recognise(code) == code
]


@pytest.mark.parametrize(
    ("label", "expected"),
    [
        ("nld", "nl"),
        ("nl_nl", "nl-NL"),
        ("DUTCH", "nl"),
        ("Portuguese (Brazil)", "pt-BR"),
        ("German [de-AT]", "de-AT"),
        ("udm", "udm"),
        ("Udmurt", "udm"),
        ("cak_GT", "cak-GT"),
        ("dv", "dv"),
        ("tok", "tok"),
    ],
)
def test_every_valid_tag_and_name_is_a_language(label, expected):
    assert languages.tag(label) == expected


@pytest.mark.parametrize("label", ["", "xx", "und", "mul", "zxx", "de-notes", "12"])
def test_anything_else_is_refused(label):
    with pytest.raises(judge.InputError, match="is not a language"):
        languages.tag(label)


@pytest.mark.parametrize(
    ("language", "script"), [("udm", "Cyrl"), ("ctg", "Beng"), ("cak", "Latn"), ("gml", "Latn"), ("udm-Latn", "Latn")]
)
def test_a_rare_language_has_its_script(language, script):
    assert languages.script(language) == script


def test_the_common_two_letter_codes_are_those_with_locales():
    with_locales = [code for code in TWO_LETTER_CODES if langcodes.get(code).has_name_data()]
    assert list(filter(languages.is_common, TWO_LETTER_CODES)) == with_locales


def test_the_names_in_prompts_are_those_of_langcodes():
    common = list(filter(languages.is_common, TWO_LETTER_CODES))
    assert list(map(languages.name, common)) == [langcodes.get(code).display_name() for code in common]


@pytest.mark.parametrize(
    ("one", "other", "expected"),
    [
        ("pt-BR", "pt-PT", True),
        ("zh-Hans", "zh-TW", True),
        ("zh-Hans", "zh-CN", False),
        ("pt", "pt-BR", False),
        ("de", "fr", False),
    ],
)
def test_rivals_differ_in_region_or_script(one, other, expected):
    assert languages.are_rivals(one, other) == expected


UNSPACED_WORDS = {
    "zh": "货币",
    "zh-HK": "貨幣",
    "ja": "コーヒーの豆",
    "th": "ภาษา",
    "km": "ខ្មែរ",
    "my": "မြန်မာ",
    "bo": "བོད",
}
SPACED_WORDS = {"ko": "한국어", "vi": "tiếng", "ar": "لغة", "zh-Latn": "huòbì"}


@pytest.mark.parametrize("language", UNSPACED_WORDS | SPACED_WORDS)
def test_a_language_is_unspaced_by_its_script(language):
    assert languages.is_unspaced(language) == (language in UNSPACED_WORDS)


@pytest.mark.parametrize(("language", "word"), (UNSPACED_WORDS | SPACED_WORDS).items())
def test_the_unspaced_letters_are_those_of_the_unspaced_languages(language, word):
    assert bool(regex.fullmatch(f"[{languages.UNSPACED_LETTERS}]+", word)) == (language in UNSPACED_WORDS)
