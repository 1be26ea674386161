import pytest
from hypothesis import given, strategies as st

from judge.rules.checks import RulesSettings
from tests.rules.findings import checks, errors_in, errors_of_unit
from tests.samples import prose

FILES = "{n, plural, one {# file} other {# files}}"


@pytest.mark.parametrize(
    ("language", "source", "target"),
    [
        ("de", "%s shared %d files.", "%2$d Dateien teilte %1$s."),
        ("de", "%1$s met %2$s.", "%s traf %s."),
        ("de", "%(name)s, really %(name)s?", "Wirklich %(name)s?"),
        ("de", "Size: %dx%d", "Größe: %d × %d"),
        ("de", "A 20% solution of %s", "Eine 20%ige Lösung von %s"),
        ("de", "100% sure", "100 % sicher"),
        ("de", "%b %d, %Y", "%d.%m.%Y"),
        ("de", "Hello {{name}}", "Hallo {{ name }}"),
        ("de", "Due {day, date, short}", "Fällig {day, date, long}"),
        ("de", "Hello :name", ":Name, hallo"),
        ("de", "Format: HH:MM[:ss]", "Format: SS:MM[:Sek]"),
        ("de", "It costs $1.", "Es kostet 1 $."),
        ("de", "It costs $5.", "Es kostet 5 $."),
        ("de", "Usage: copy <file>", "Aufruf: copy <Datei>"),
        ("de", "<b>Save</b> or <i>quit</i>", "<i>Beenden</i> oder <b>sichern</b>"),
        ("de", "See https://example.org/en-US/help.", "Siehe https://example.org/de/help!"),
        ("de", "See https://example.org/a%20b%2fc?q=%s", "Siehe: https://example.org/a%20b%2fc?q=%s"),
        ("de", "Such as you@example.com", "Etwa sie@beispiel.de"),
        ("de", "See [Usage](#usage)", "Siehe [Aufruf](#aufruf)"),
        ("de", "Home | %s", "Start | %s"),
        ("fi", "Search in %s", "Hae %sista"),
        ("fi", "Search in :place", "Hae :placesta"),
        ("fi", "Search in %place%", "Hae %place%sta"),
        ("fi", "Read https://example.org first", "Lue ensin https://example.org:sta"),
        ("ja", "Write to help@example.org now", "今すぐhelp@example.orgまでご連絡ください"),
        ("ja", "Use $HOME here", "ここでは$HOMEを使います"),
        ("tr", "Save 5% on %1", "%1 için %5 indirim"),
        ("tr", "Save five per cent", "%5 indirim"),
        ("tr", "{rate}% done", "%{rate} tamamlandı"),
        ("tr", "{{rate}}% done", "%{{rate}} tamamlandı"),
        ("tr", "Hello %{name}", "Merhaba %{name}"),
        ("tr", "%s saved 50%", "%s %50'sini kaydetti"),
        ("de", FILES, "{n, plural, =0 {Keine Datei} one {Eine Datei} other {{n} Dateien}}"),
        ("de", FILES, "{n, plural, =1 {Eine Datei} other {# Dateien}}"),
        ("de", FILES, "{n} {n, plural, one {Datei} other {Dateien}}"),
        ("ja", FILES, "{n}個のファイル"),
        ("fr", FILES, "{n, plural, one {# fichier} other {# fichiers}}"),
        ("ru", FILES, "{n, plural, one {# файл} few {# файла} many {# файлов} other {# файла}}"),
        ("ru", "{n} files", "{n, plural, one {# файл} few {# файла} many {# файлов} other {# файла}}"),
        ("fi", "{g, select, male {He left} female {She left} other {They left}}", "Hän lähti"),
        ("de", "{0} No apples|{1} One apple|[2,*] :count apples", "{0} Keine Äpfel|{1} Ein Apfel|[2,*] :count Äpfel"),
        ("de", "no apples | one apple | {count} apples", "keine Äpfel | ein Apfel | {count} Äpfel"),
        ("ja", "%count% apple|%count% apples", "りんご%count%個"),
    ],
)
def test_sound_syntax_raises_nothing(language, source, target):
    assert checks(source, target, language) == []


@pytest.mark.parametrize(
    ("check", "language", "source", "target"),
    [
        ("placeholder", "de", "%d files in %s", "In %s sind %d Dateien"),
        ("placeholder", "de", "%1$s invited %2$s.", "%1$s lud %1$s ein."),
        ("placeholder", "de", "%lld files", "%d Dateien"),
        ("placeholder", "de", "%d%% done", "%d % fertig"),
        ("placeholder", "de", "%1$s left", "%1$ s ging"),
        ("placeholder", "de", "Done", "%s fertig"),
        ("placeholder", "de", "%1 of %2", "%1 von %3"),
        ("placeholder", "ja", "Hello %s", "こんにちは％s"),
        ("placeholder", "de", "{} of {}", "{} davon"),
        ("placeholder", "de", "Hello {0}", "Hallo {0}}"),
        ("placeholder", "de", "Hello ${name}", "Hallo {name}"),
        ("placeholder", "de", "Hello {{name}}", "Hallo {name}"),
        ("placeholder", "de", "Hello { $name }", "Hallo { $Name }"),
        ("placeholder", "de", "Hello %name%", "Hallo %Name%"),
        ("placeholder", "de", "Hello $name", "Hallo $Benutzer"),
        ("placeholder", "de", "Hello $(NAME)", "Hallo"),
        ("placeholder", "de", "Hello %<name>s", "Hallo %<Name>s"),
        ("placeholder", "de", "Hello <%= name %>", "Hallo <%= Name %>"),
        ("placeholder", "de", "Hello [[name]]", "Hallo [[Name]]"),
        ("placeholder", "de", "Hello __userName__", "Hallo __Benutzer__"),
        ("placeholder", "de", "Copy $1 to $2", "Kopiere $1"),
        ("placeholder", "tr", "Hello %{name}", "Merhaba {name}"),
        ("placeholder", "de", FILES, "{Zahl, plural, one {# Datei} other {# Dateien}}"),
        ("placeholder", "de", FILES, "{n, plural, one {# Datei} other {Dateien}}"),
        ("placeholder", "ru", FILES, "{n, plural, one {один файл} few {# файла} many {# файлов} other {# файла}}"),
        ("placeholder", "fr", FILES + " of {user}", "{n, plural, one {# fichier} other {# fichiers}} d'{user}"),
        ("placeholder", "pl", "{n} apple|{n} apples", "{n} jabłko|jabłka|{n} jabłek"),
        ("icu", "de", FILES, "{n, plural, one {# Datei}}"),
        ("icu", "de", FILES, "{n, plural, eins {# Datei} other {# Dateien}}"),
        ("icu", "de", FILES, "{n} Dateien"),
        ("icu", "de", "{r, select, admin {Owner} other {Guest}}", "{r, select, Admin {Inhaber} other {Gast}}"),
        ("plural-forms", "pl", FILES, "{n, plural, one {# plik} other {# plików}}"),
        ("plural-forms", "pl", "{n} apple|{n} apples", "{n} jabłko|{n} jabłek"),
        ("tag", "de", "<b><i>Save</i></b>", "<b><i>Sichern</b></i>"),
        ("tag", "de", "<b>Save</b>", "</b>Sichern<b>"),
        ("tag", "de", "<link>Save</link>", "<Verweis>Sichern</Verweis>"),
        ("tag", "de", "[b]Save[/b]", "[b]Sichern"),
        ("tag", "de", "{1>Save<1}", "<1}Sichern{1>"),
        ("link", "de", '<a href="/terms">Terms</a>', '<a href="/agb">AGB</a>'),
        ("link", "de", '<a href="/a">Yes</a> <a href="/b">No</a>', '<a href="/a">Ja</a> <a href="/a">Nein</a>'),
        ("link", "de", "Write to help@example.org", "Schreiben Sie an hilfe@example.org"),
        ("link", "de", "See [the guide](setup.md)", "Siehe [die Anleitung] (setup.md)"),
        ("link", "de", "See https://example.org/help", "Siehe https://example.org/helfen"),
    ],
)
def test_broken_syntax_is_one_error_of_its_check(check, language, source, target):
    assert checks(source, target, language) == [check]


def test_arguments_out_of_order_get_their_numbers_as_a_suggestion():
    (error,) = errors_of_unit("%d files in %s", "In %s sind %d Dateien")
    assert error.suggestion == "%2$s sind %1$d"


def test_a_declared_format_makes_every_percent_sign_syntax():
    assert checks("Save now", "Spare 5 % extra", formats=("c-format",)) == ["placeholder"]


def test_a_format_that_is_ruled_out_has_no_placeholders():
    assert checks("Type %s here", "Hier tippen", formats=("no-c-format",)) == []


def test_halves_of_an_xliff_pair_must_keep_their_order():
    halves = ('<bx id="1">', '<ex id="1">')
    assert checks("Save", "Sichern", source_tags=halves, target_tags=halves[::-1]) == ["tag"]


def test_a_users_own_placeholder_is_compared_and_is_no_number():
    settings = RulesSettings(placeholders=(r"@@\d+@@",))
    assert checks("Hello @@12@@", "Hallo @@13@@", settings=settings) == ["placeholder"]


def test_a_changed_address_is_found_in_prose():
    document = prose("It rains. See https://example.org/a now.", "Es regnet. Siehe jetzt https://example.org/b.")
    assert [error.check for error in errors_in(document)] == ["link"]


PIECES = "%s %1$d %(a)s % %% { } {a} {{b}} {0} <b> </b> < > | :ab $ $ab ' # https://a.b/c ]( ) x@y.org {1> <1} 7 - kg"
SYNTAX = st.lists(st.sampled_from([*PIECES.split(), " ", "\n", FILES, "{n, plural,", "other {"]), max_size=12).map(
    "".join
)


@given(SYNTAX, SYNTAX)
def test_any_two_messages_give_errors_whose_spans_are_in_the_text(source, target):
    for error in errors_of_unit(f"A {source}", f"B {target}", settings=RulesSettings(style=True)):
        assert error.span in f"B {target}"


@given(SYNTAX)
def test_a_translation_that_keeps_all_syntax_has_no_error_of_syntax(syntax):
    assert not {"placeholder", "icu", "tag", "link"} & set(checks(f"Yes {syntax}", f"Ja {syntax}"))
