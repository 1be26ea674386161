import pytest
import sacrebleu
from hypothesis import example, given, strategies as st

from judge.metrics.tokenizers import BleuTokenizer, tokenizer_for

BITS = ["a", "1", ".", ",", "-", "\n", " ", "\t", "\u3000", "貨", "㐀", "。", "&lt;", "&amp;", "<skipped>", "("]


@pytest.mark.parametrize("name", ["13a", "zh", "char"])
@given(text=st.lists(st.sampled_from(BITS), max_size=40).map("".join))
@example(text=".5貨1.貨.1 1.")
@example(text="hy-\nphen end-\n")
def test_the_tokens_are_sacrebleus(name, text):
    tokenize = sacrebleu.BLEU(tokenize=name).tokenizer
    assert BleuTokenizer(name, tokenize)(text) == tokenize(text.rstrip()).split()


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
