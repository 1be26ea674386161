import pytest

from judge.windows.sentences import sentences


@pytest.mark.parametrize(
    ("language", "expected"),
    [
        ("en", ["It cost HK$1.5 billion. ", "The U.S. Treasury saw No. 3 first."]),
        ("en", ["# Results\n\nSales rose.\n\n", "* one\n* two\n1. It ends here."]),
        ("en", ['He said "Stop." ', "Then he\nleft."]),
        ("zh", ["他說：「好。」", "然後離開。"]),
        ("udm", ["Ву кезьыт. ", "Нянь ческыт."]),
        ("de", ["Am 3. Oktober kam z. B. Dr. Li. ", "Gut."]),
    ],
)
def test_sentences_end_where_a_reader_ends_them(language, expected):
    text = "".join(expected)
    assert [text[slice(*span)] for span in sentences(text, language)] == expected
