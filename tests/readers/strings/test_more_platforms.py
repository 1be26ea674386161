"""Fluent, .NET, Qt and `.stringsdict`, as `rules` judges them, and the formats that are refused."""

from pathlib import Path

import pytest

import judge
from tests.readers.strings.trees_of_files import missing, read_pair, texts, write


def faults(*documents):
    errors = judge.evaluate(documents, "rules").errors
    return sorted(zip(errors["segment"], errors["type"], strict=True))


FLUENT = """### The start page

-brand = Nimbus
# Shown after signing in
greeting = Welcome to { -brand }, { $name }
search =
    .placeholder = Search your files
    .style = width: 20em
files = { $count ->
    [one] You have one file
   *[other] You have { $count } files
}
shared = { $user } shared a folder
help =
    Open the menu
    and choose a folder
"""
RUSSIAN = """help = Откройте меню
    и выберите папку
-brand = { $case ->
   *[nom] Нимбус
    [gen] Нимбуса
}
    .gender = masculine
shared = { $gender ->
    [female] { $user } поделилась папкой
   *[other] { $user } поделился папкой
}
files = У вас { NUMBER($count) ->
    [0] нет файлов
    [one] { $count } файл
    [few] { $count } файла
   *[other] { NUMBER($count, useGrouping: "false") } файлов
}
search =
    .placeholder = Поиск по файлам
    .style = width: 26em
greeting = Вас приветствует { -brand(case: "nom") }, {$name}
"""


def test_fluent_is_read_as_the_sentences_that_it_shows():
    read = texts(read_pair(Path(), ".ftl", FLUENT, RUSSIAN, "ru"))
    assert read["files[few]"] == ("You have { $count } files", "У вас { $count } файла")
    assert read["shared[$gender][female]"] == ("{ $user } shared a folder", "{ $user } поделилась папкой")
    assert read["help"] == ("Open the menu\nand choose a folder", "Откройте меню\nи выберите папку")
    assert read["search.placeholder"] == ("Search your files", "Поиск по файлам")


def test_a_fluent_message_has_its_comment_and_its_line():
    [greeting] = [each for each in read_pair(Path(), ".ftl", FLUENT, RUSSIAN, "ru").segments if each.id == "greeting"]
    assert (greeting.note, greeting.line) == ("The start page\nShown after signing in", 21)


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("", "", []),
        ("*[other] { NUMBER", "*[many] { NUMBER", []),
        (", {$name}", "", [("greeting", "markup")]),
        ('{ -brand(case: "nom") }', "программа", [("greeting", "markup")]),
        ("{ $user } поделилась", "Она поделилась", [("shared[$gender][female]", "markup")]),
        ("{ $count } файл\n", "один файл\n", [("files[one]", "markup")]),
        ("    [few] { $count } файла\n", "", [("files[other]", "grammar")]),
        ("    .placeholder = Поиск по файлам\n", "", [("search.placeholder", "omission")]),
    ],
)
def test_only_a_fault_in_fluent_is_an_error(old, new, expected):
    assert faults(read_pair(Path(), ".ftl", FLUENT, RUSSIAN.replace(old, new), "ru")) == expected


def select(variable, **forms):
    variants = "".join(f"\n    {'*' * (form == 'other')}[{form}] {text}" for form, text in forms.items())
    return f"{{ ${variable} ->{variants}\n}}"


def test_fluents_selectors_may_stand_in_any_order_and_those_of_one_number_choose_together():
    source = f"a = {select('files', one='One file', other='{ $files } files')} in {select('dirs', one='one folder', other='{ $dirs } folders')}"
    german = f"a = In {select('dirs', one='einem Ordner', other='{ $dirs } Ordnern')} {select('files', one='liegt', other='liegen')} {select('files', one='eine Datei', other='{ $files } Dateien')}"
    document = read_pair(Path(), ".ftl", source, german)
    assert texts(document)["a[$files][one]"][1] == "In { $dirs } Ordnern liegt eine Datei"
    assert faults(document) == []


@pytest.mark.parametrize(("text", "cause"), [("a = A\nb = { $x\n", "line 3: not valid"), ("a = A\na = B\n", "line 2")])
def test_broken_fluent_is_refused_with_its_line(text, cause):
    with pytest.raises(judge.InputError, match=cause):
        read_pair(Path(), ".ftl", "a = A", text)


def resx(**strings):
    data = "".join(f'<data name="{key}"><value>{text}</value></data>\n' for key, text in strings.items())
    others = '<data name="Size" type="System.Drawing.Size"><value>7, 9</value></data><data name="&gt;&gt;a.Name"><value>a</value></data>'
    return f'<root>\n<resheader name="version"><value>2.0</value></resheader>{others}\n{data}</root>'


@pytest.mark.parametrize(("source", "translation"), [("R.resx", "R.de.resx"), ("en-US/R.resw", "de-DE/R.resw")])
@pytest.mark.parametrize(
    ("german", "expected"),
    [
        ({"b": "Schließen", "a": "{1} hat {0:N0} Dateien"}, []),
        ({"a": "{1} hat Dateien"}, [("a", "markup"), ("b", "omission")]),
    ],
)
def test_dot_net_strings_pair_by_name(source, translation, german, expected):
    write(Path("app"), {source: resx(a="{0:N0} files of {1}", b="Close"), translation: resx(**german)})
    assert faults(*judge.read("app")) == expected


def stringsdict(format, **phrases):
    def rule(forms):
        return "".join(f"<key>{form}</key><string>{text}</string>" for form, text in forms.items())

    kind = {"NSStringFormatSpecTypeKey": "NSStringPluralRuleType", "NSStringFormatValueTypeKey": "d"}
    rules = "".join(f"<key>{name}</key><dict>{rule(kind | forms)}</dict>" for name, forms in phrases.items())
    message = f"<key>found</key><dict>{rule({'NSStringLocalizedFormatKey': format})}{rules}</dict>"
    widths = f"<key>wide</key><dict><key>NSStringVariableWidthRuleType</key><dict>{rule({'1': 'OK'})}</dict></dict>"
    return f'<?xml version="1.0"?>\n<plist version="1.0"><dict>\n{message}{widths}</dict></plist>'


POLISH = {"zero": "brak plików", "one": "jeden plik", "few": "%d pliki", "many": "%d plików", "other": "%d pliku"}


@pytest.mark.parametrize(
    ("format", "forms", "expected"),
    [
        ("%2$#@n@ w folderze %1$@", POLISH, []),
        ("W folderze %@: %#@n@", POLISH | {"few": "pliki"}, [("found[few]", "markup")]),
        ("W folderze %@: %#@n@", POLISH | {"few": ""}, [("found[other]", "grammar")]),
    ],
)
def test_a_stringsdict_gives_a_sentence_for_each_form(format, forms, expected):
    source = stringsdict("Folder %@ has %#@files@", files={"one": "one file", "other": "%d files"})
    write(Path("app"), {"en.lproj/L.stringsdict": source, "pl.lproj/L.stringsdict": stringsdict(format, n=forms)})
    [document] = judge.read("app")
    assert texts(document)["wide"] == ("OK", "OK")
    assert faults(document) == expected


def test_a_form_without_its_number_moves_no_other_argument():
    forms = {"one": "eine Datei", "other": "%d Dateien"}
    source = stringsdict("%#@n@ in %@", n={"one": "%d file", "other": "%d files"})
    german = stringsdict("%#@n@ in %@", n=forms | {"zero": "keine Dateien"})
    assert faults(read_pair(Path(), ".stringsdict", source, german)) == []


def qt(language, *messages):
    body = "\n".join(messages)
    return f'<?xml version="1.0"?>\n<!DOCTYPE TS>\n<TS version="2.1" language="{language}"><context><name>Main</name>\n{body}\n</context></TS>'


def message(source, translation, type=""):
    if isinstance(translation, list):
        forms = "".join(f"<numerusform>{form}</numerusform>" for form in translation)
        return f'<message numerus="yes"><source>{source}</source><translation>{forms}</translation></message>'
    return f'<message><source>{source}</source><translation type="{type}">{translation}</translation></message>'


@pytest.mark.parametrize(
    ("language", "entry", "expected"),
    [
        ("de", message("Open %1", "%1 öffnen"), []),
        ("de", message("Open %1", "Öffnen"), [("Main/1", "markup")]),
        ("de", message("Open", "", "unfinished"), [("Main/1", "omission")]),
        ("de", message("Open %1", "Öffnen", "vanished"), []),
        ("de", message("Files: %n", ["Eine Datei", "Dateien: %Ln"]), []),
        ("de", message("Files: %n", ["Eine Datei", "Dateien"]), [("Main/1[1]", "markup")]),
        ("ru_RU", message("%n file(s)", ["%n файл", "%n файла"]), [("Main/1[2]", "omission")]),
        ("ga", message("%n file(s)", ["%n chomhad", "%n chomhad", "%n comhad"]), []),
    ],
)
def test_only_a_fault_in_a_qt_file_is_an_error(language, entry, expected):
    write(Path(), {"app.ts": qt(language, entry, message("OK", "OK"))})
    assert faults(*judge.read("app.ts")) == expected


@pytest.mark.parametrize(("named", "source"), [("ts", None), ("ts/app_de.ts", "ts/app_en.ts")])
def test_a_qt_file_is_held_to_the_sources_own(named, source):
    english = qt("en", message("Open", "", "unfinished"), message("Quit", "", "unfinished"))
    write(Path("ts"), {"app_en.ts": english, "app_de.ts": qt("de", message("Quit", "Beenden")), "index.ts": "let a;"})
    assert list(missing(judge.read(named, source=source)).values()) == [["Main/1"]]


@pytest.mark.parametrize("name", ["{}.client.json", "app.{}.client.json", "{}-client.json", "{}_client.json"])
def test_a_locale_may_stand_anywhere_in_a_name(name):
    files = {name.format(locale): '{"a": "A"}' for locale in ("en", "pt-BR")}
    write(Path("app"), files | {name.format("en").replace("client", "server"): '{"b": "B"}'})
    documents = judge.read("app")
    assert [each.file for each in documents] == [
        f"app/{name.format('pt-BR')}".replace("client", part) for part in ("client", "server")
    ]


@pytest.mark.parametrize(
    ("suffix", "text", "name"),
    [
        ("pdf", "Text", "PDF"),
        ("ts", "export default {}", "TypeScript"),
        ("ini", "a=b", "a localisation format"),
        ("css", "a {}", "text/css"),
        ("unknown", '<?xml version="1.0"?><a/>', "XML"),
    ],
)
@pytest.mark.parametrize("translation", ["de.{}", "news.de"])
def test_another_known_format_is_refused_by_name_on_either_side(suffix, text, name, translation):
    write(Path(), {f"en.{suffix}": text, f"de.{suffix}": text, "news.de": "Text"})
    with pytest.raises(judge.InputError, match=f"this is {name}"):
        judge.read(translation.format(suffix), source=f"en.{suffix}", source_lang="en", target_lang="de")


@pytest.mark.parametrize("name", ["news.de", "hyp.pl", "hyp.tr", "out.detok", "sys.A", "hyp"])
def test_sacrebleus_files_are_lines(name):
    write(Path(), {"news.src": "One\nTwo\n", name: "Eins\nZwei\n"})
    assert len(judge.read(name, source="news.src", source_lang="en", target_lang="de")[0].segments) == 2
