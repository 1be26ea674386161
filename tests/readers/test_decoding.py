import pytest

import judge
from judge.readers.files import decode
from tests.readers.sample_files import xliff1
from tests.samples import write


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32"])
@pytest.mark.parametrize("text", ["Plain.", "Größe – 貨幣 😀", ""])
def test_unicode_is_read_whatever_encoding_is_named(text, encoding):
    assert decode(text.encode(encoding), "a.txt", "cp1252") == text


@pytest.mark.parametrize(
    ("text", "written", "named"),
    [
        ("Größe – 5 €", "cp1252", "windows-1252"),
        ("貨幣€", "cp950", "cp950"),
        ("香港嘅", "big5hkscs", "Big5"),
        ("朱镕基", "gbk", "gb2312"),
        ("货币😀", "gb18030", "gb18030"),
        ("Plain.", "utf-16-le", "utf-16le"),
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


@pytest.mark.parametrize("data", ["Plain.".encode("utf-16-le"), b"One\0two"])
def test_text_with_a_nul_is_refused(data):
    with pytest.raises(judge.InputError, match=r"a.txt, line 1: holds a NUL.*--encoding"):
        decode(data, "a.txt")


def test_iso_2022_is_not_taken_for_utf_8():
    data = "保存".encode("iso-2022-jp")
    assert decode(data, "a.txt", "iso-2022-jp") == "保存"
    with pytest.raises(judge.InputError, match=r"a.txt, line 1: holds an escape.*--encoding"):
        decode(data, "a.txt")


def test_a_byte_order_mark_is_not_overruled():
    with pytest.raises(judge.InputError, match="not valid utf-8"):
        decode(b"\xef\xbb\xbfGr\xf6\xdfe", "a.txt", "cp1252")


@pytest.mark.parametrize("name", ["hex", "klingon"])
def test_what_is_no_encoding_is_refused(name):
    with pytest.raises(judge.InputError, match="is not an encoding"):
        decode(b"Gr\xf6\xdfe", "a.txt", name)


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


@pytest.mark.parametrize(
    "head", ['<meta charset="koi8-r">', '<meta http-equiv="Content-Type" content="text/html; charset=KOI8-R">']
)
def test_a_page_is_read_in_the_charset_that_it_declares(head):
    page = write("a.ru.html", f"{head}<p>Да".encode("koi8-r"))
    assert judge.read(page, source=write("a.en.html", "<p>Yes"))[0].translation == "Да"


def test_a_page_that_declares_no_charset_is_not_taken_for_latin_1():
    with pytest.raises(judge.InputError, match=r"a.ru.html, line 1: not valid utf-8"):
        judge.read(write("a.ru.html", "<p>Да".encode("koi8-r")), source=write("a.en.html", "<p>Yes"))
