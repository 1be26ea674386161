import pytest

from judge.metrics.quality import tokenizer_for


@pytest.mark.parametrize("language", ["zh", "zh-Hant-HK", "yue", "cmn", "lzh", "wuu", "nan", "vi-Hani"])
def test_chinese_characters_get_the_chinese_tokenizer(language):
    assert tokenizer_for(language) == "zh"


@pytest.mark.parametrize("language", ["ja", "ja-JP", "ja-Hrkt", "ko", "th", "lo", "km", "my", "bo", "dz", "shn", "ii"])
def test_other_scripts_without_spaces_get_characters(language):
    assert tokenizer_for(language) == "char"


@pytest.mark.parametrize("language", ["de", "ru", "ar", "hi", "vi", "ja-Latn", "udm", "tlh", "de-QM"])
def test_spaced_languages_get_13a(language):
    assert tokenizer_for(language) == "13a"


@pytest.mark.parametrize(
    ("reference", "expected"),
    [("今天天气很好。", "zh"), ("イランカラㇷ゚テ", "char"), ("Irankarapte, or イラン.", "13a")],
)
def test_the_reference_shows_the_script_where_the_tag_does_not(reference, expected):
    assert tokenizer_for("qaa", [reference]) == expected
