from types import SimpleNamespace

import pytest

import judge
from judge.readers.decoding import decode
from tests.readers.sample_files import xliff1
from tests.samples import write


@pytest.fixture(autouse=True, params=[None, "cp1251"], ids=["no detector", "a detector"])
def detector(request, monkeypatch):
    """Beautiful Soup asks whichever detector of encodings happens to be installed."""
    guess = request.param
    monkeypatch.setattr("bs4.dammit.chardet_module", guess and SimpleNamespace(detect=lambda _: {"encoding": guess}))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"])
@pytest.mark.parametrize("text", ["Plain.", "Größe – 貨幣 😀", ""])
def test_unicode_is_read_whatever_encoding_is_named(text, encoding):
    assert decode(text.encode(encoding), "a.txt", "cp1252") == text


@pytest.mark.parametrize(
    ("text", "written", "named"),
    [
        ("Größe – 5 €", "cp1252", "windows-1252"),
        ("貨幣€", "cp950", "big5"),
        ("香港嘅", "big5hkscs", "Big5"),
        ("朱镕基", "gbk", "gb2312"),
        ("货币😀", "gb18030", "gbk"),
        ("①髙橋", "cp932", "shift_jis"),
        ("Größe", "mac-roman", "macintosh"),
    ],
)
def test_a_legacy_encoding_is_read_under_its_usual_name(text, written, named):
    assert decode(text.encode(written), "a.txt", named) == text


@pytest.mark.parametrize("data", [b"Title\nGr\xf6\xdfe", b"Title\n\x81\x8d", b"\xef\xbb\xbfTitle\nGr\xf6\xdfe"])
def test_an_encoding_is_never_guessed(data):
    with pytest.raises(judge.InputError, match=r"(?i)a.txt, line 2: not valid UTF-8.*--encoding"):
        decode(data, "a.txt")


def test_a_refusal_comes_without_the_librarys_warning(caplog):
    with pytest.raises(judge.InputError):
        decode(b"\x81\x8d", "a.txt")
    assert not caplog.text


def test_a_byte_order_mark_is_not_overruled():
    with pytest.raises(judge.InputError, match="not valid utf-8"):
        decode(b"\xef\xbb\xbfGr\xf6\xdfe", "a.txt", "cp1252")


@pytest.mark.parametrize("name", ["hex", "klingon"])
def test_what_is_no_encoding_is_refused(name):
    with pytest.raises(judge.InputError, match="is not an encoding"):
        decode(b"Text", "a.txt", name)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        (
            "a.xlf",
            '<?xml version="1.0"\n  encoding="KOI8-R"?>'
            + xliff1("<trans-unit><source>Yes</source><target>Да</target></trans-unit>"),
        ),
        (
            "a.po",
            'msgid ""\nmsgstr "Language: ru\\nContent-Type: text/plain; charset=KOI8-R\\n"\n\nmsgid "Yes"\nmsgstr "Да"\n',
        ),
    ],
)
@pytest.mark.parametrize("encoding", ["koi8-r", "utf-8"])
def test_a_declared_encoding_applies_unless_the_file_was_converted(name, content, encoding):
    assert judge.read(write(name, content.encode(encoding)))[0].translation == "Да"
