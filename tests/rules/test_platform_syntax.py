"""What only one platform's files demand."""

import pytest

import judge
from tests.rules.findings import checks, errors_in


def graded(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")
    return [(error.check, error.severity) for document in judge.read(folder) for error in errors_in(document)]


@pytest.mark.parametrize(
    ("source", "target", "expected"),
    [
        ("Open {0}", "Ouvrir l'objet {0}", [("placeholder", "major")]),
        ("Open {0}", "Ouvrir '{0}'", [("placeholder", "major")]),
        ("{0} is gone", "{0} n'existe plus", [("placeholder", "minor")]),
        ("Open {0}", "Ouvrir l''objet ''{0}''", []),
        ("Open", "Ouvrir l'objet", []),
        ("Can't open {0}", "Impossible d'ouvrir {0}", []),
    ],
)
def test_java_needs_apostrophes_doubled_in_a_message_with_arguments(tmp_path, source, target, expected):
    assert graded(tmp_path, {"m.properties": f"a={source}", "m_fr.properties": f"a={target}"}) == expected


@pytest.mark.parametrize(
    ("target", "expected"),
    [
        ("C'est bon", [("file-syntax", "major")]),
        (r"\"C'est bon\"", [("file-syntax", "major")]),
        (r"C\'est bon", []),
        ('"C\'est bon"', []),
        ("C’est bon", []),
    ],
)
def test_android_needs_an_apostrophe_escaped_or_quoted(tmp_path, target, expected):
    resources = '<resources><string name="a">{}</string></resources>'.format
    files = {"values/strings.xml": resources("Fine"), "values-fr/strings.xml": resources(target)}
    assert graded(tmp_path, files) == expected


def test_the_count_of_qt_must_be_kept():
    assert checks("Found %n item(s)", "Elemente gefunden") == ["placeholder"]
    assert checks("Found %n item(s)", "%n Element(e) gefunden") == []
    assert checks("Found %n item(s)", "%n個の項目があります", "ja") == []


def test_an_entry_added_to_a_po_file_makes_no_old_error_new(tmp_path):
    entries = 'msgid "Hi %s"\nmsgstr "Hallo"\n\nmsgctxt "menu"\nmsgid "Open"\nmsgstr "Öffnen"\n'
    entries += '\nmsgid "Bye"\nmsgstr "Tschüss"\n'
    runs = []
    for text in (entries, 'msgid "New"\nmsgstr "Neu"\n\n' + entries):
        (tmp_path / "de.po").write_text(text, encoding="utf-8")
        runs.append(judge.evaluate(judge.read(tmp_path / "de.po", target_lang="de")))
    assert judge.diff(*runs)["change"].tolist() == ["open"]
