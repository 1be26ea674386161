import pytest

from judge import Term
from tests.rules.findings import checks, errors_of_unit

# The languages, the term and its rendering, a source, and a translation that has the rendering.
CASES = [
    ("en", "de", "profile", "Profil", "Edit pro&file", "Pr&ofil bearbeiten"),
    ("en", "de", "folder", "Ordner", "New fol_der", "Neuer Or_dner"),
    ("en", "de", "tab", "Tab", "New ta~b", "Neuer T~ab"),
    ("en", "de", "file", "Datei", "Open %sfile", "%sDatei öffnen"),
    ("en", "ar", "password", "كلمة مرور", "Enter the password", "أدخل كَلِمَة المُرُور"),
    ("en", "ar", "file", "المِلَفّ", "Open a file", "افتح ملف"),
    ("en", "he", "password", "סיסמה", "Enter the password", "הזן את הַסִּיסְמָה"),
    ("en", "ru", "lock", "замок", "Open the lock", "Откройте за\u0301мок"),
    ("ar", "en", "كتاب", "book", "افتح الكِتَاب", "Open the book"),
]


@pytest.mark.parametrize(("source_lang", "language", "term", "rendering", "source", "target"), CASES)
def test_optional_marks_raise_no_term_error(source_lang, language, term, rendering, source, target):
    assert checks(source, target, language, terms=[Term(term, (rendering,))], source_lang=source_lang) == []


@pytest.mark.parametrize(("source_lang", "language", "term", "rendering", "source", "target"), CASES)
def test_optional_marks_hide_no_term(source_lang, language, term, rendering, source, target):
    assert checks(source, target, language, terms=[Term(term, ("xyzzy",))], source_lang=source_lang) == ["term"]


def test_a_forbidden_word_is_marked_with_its_mnemonic():
    (error,) = errors_of_unit(
        "&Open folder", "&Das Verze&ichnis", terms=[Term("folder", ("Ordner",), ("Verzeichnis",))]
    )
    assert (error.span, error.suggestion) == ("Verze&ichnis", "Ordner")


def test_the_name_of_a_placeholder_is_no_term():
    assert checks("Hello {user}", "Hallo {user}", terms=[Term("user", ("Benutzer",))]) == []
