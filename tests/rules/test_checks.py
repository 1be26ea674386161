"""The settings, and the checks of style."""

import re
from pathlib import Path

import pytest

import judge
from judge.rules.checks import CHECKS, RulesSettings
from tests.conftest import ROOT
from tests.rules.findings import checks, errors_of_unit
from tests.samples import segmented

STYLE = RulesSettings(style=True)


def evaluated(table, *documents):
    Path("judge.toml").write_text(f"[rules]\n{table}", encoding="utf-8")
    return judge.evaluate(documents or [segmented(("Wait 45 s for %s", "Warte  46 s"))])


@pytest.mark.parametrize(
    ("table", "expected"),
    [
        ("", {"number": "major", "placeholder": "major"}),
        ('number = "off"\nplaceholder = "critical"', {"placeholder": "critical"}),
        ("number = false\ndoubled-space = true", {"placeholder": "major", "doubled-space": "minor"}),
        ('style = true\ndoubled-space = "off"', {"number": "major", "placeholder": "major"}),
    ],
)
def test_checks_are_switched_and_regraded_in_judge_toml(table, expected):
    errors = evaluated(table).errors
    assert dict(zip(errors["check"], errors["severity"], strict=True)) == expected


def test_the_signature_names_only_what_differs_from_the_default():
    assert "judge:rules(link=off)|" in evaluated('link = "off"\nnumber = "on"').signature


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ('numbers = "off"', "'numbers' is not a check. The checks are missing, length-ratio"),
        ('number = "high"', "number is 'high'. Give one of off, on, minor"),
        ("placeholders = ['(']", "is not a regular expression"),
        ("placeholders = ['a*']", "matches empty text"),
    ],
)
def test_a_wrong_setting_is_refused(table, message):
    with pytest.raises(judge.InputError, match=re.escape(message)):
        evaluated(table)


def test_text_that_may_stay_untranslated_is_still_checked_in_detail():
    settings = RulesSettings(checks={"untranslated": "off"})
    assert checks("Open the file now.", "Open the file now.", settings=settings, max_length=5) == ["max-length"]


def test_the_docs_list_every_check():
    page = (ROOT / "docs/rules.md").read_text(encoding="utf-8")
    assert re.findall(r"^\| `([a-z-]+)` \|", page, re.MULTILINE) == list(CHECKS)


@pytest.mark.parametrize(
    ("language", "source", "target", "expected"),
    [
        ("de", "The file is gone.", "Die die Datei ist weg.", ("Die die", "Die")),
        ("de", "The file is gone.", "Die Datei  ist weg.", ("Datei  ist", "Datei ist")),
        ("de", "The file is gone.", "Die Datei ist weg", ("weg", "weg.")),
        ("de", "Save", "Sichern.", ("Sichern.", "Sichern")),
        ("ja", "Saved.", "保存しました", ("保存しました", "保存しました。")),
        ("ar", "Delete it?", "هل تحذفه.", ("تحذفه.", "تحذفه؟")),
    ],
)
def test_a_slip_of_style_has_its_fix(language, source, target, expected):
    assert [(error.span, error.suggestion) for error in errors_of_unit(source, target, language, STYLE)] == [expected]


@pytest.mark.parametrize(
    ("language", "source", "target"),
    [
        ("de", "Files that the app needs.", "Dateien, die die App braucht."),
        ("de", "Open...", "Öffnen …"),
        ("de", 'Choose "Yes."', "Wählen Sie „Ja“."),
        ("fr", "Do you recall?", "Vous vous souvenez\u202f?"),
        ("el", "Delete?", "Διαγραφή;"),
        ("hi", "Saved.", "सहेजा गया।"),
        ("th", "Saved.", "บันทึกแล้ว"),
        ("ja", "&Open...", "開く(&O)..."),
        ("zh", "Saved!", "已保存！"),
    ],
)
def test_a_languages_own_style_raises_nothing(language, source, target):
    assert checks(source, target, language, STYLE) == []


def test_translations_are_compared_across_the_documents_of_one_system():
    first = segmented(("Delete", "Löschen"), ("Enable sync", "Abgleich an"), ("Delete", "Löschen"), doc="a")
    second = segmented(("Delete", "Entfernen"), ("Disable sync", "Abgleich an"), ("delete", "Löschen"), doc="b")
    rival = segmented(("Delete", "Tilgen"), doc="a", system="other")
    errors = evaluated("style = true", first, second, rival).errors
    assert errors[["check", "doc", "segment"]].to_numpy().tolist() == [
        ["inconsistent", "b", "1"],
        ["same-translation", "b", "2"],
    ]
