"""HTML and Word, as they are read and as `rules` judges their code."""

import zipfile
from dataclasses import replace

import pytest

import judge
from tests.readers.strings.trees_of_files import texts, write

CODE = 'git commit -m "add the first version of the project"'
PAGE = """<html><head><title>{}</title><script>open("the main menu of the page")</script></head>
<body><p>
{} <a href="/help" class="x">{}</a> <code>{}</code>.</p>
<pre>{}</pre><p translate="no">Acme and sons</p><img alt="{}"></body></html>"""
ENGLISH_PAGE = PAGE.format("Shop", "Read the", "help for", "make all", CODE, "A ship")
GERMAN_PAGE = PAGE.format("Laden", "Lesen Sie die", "Hilfe zu", "make all", CODE, "Ein Schiff")


def read(root, suffix, source, translation, **options):
    write(root, {f"a.en{suffix}": source, f"a.de{suffix}": translation})
    [document] = judge.read(root / f"a.de{suffix}", source=root / f"a.en{suffix}", **options)
    return document


def errors(document):
    found = judge.evaluate([document], "rules").errors
    return list(zip(found["type"], found["span"], strict=True))


def test_the_places_of_code_do_not_outlive_their_text(tmp_path):
    document = read(tmp_path, ".html", "<p>Open <code>a.txt</code> now.", "<p>Öffnen Sie jetzt <code>a.txt</code>.")
    assert errors(replace(document, translation="Bitte öffnen Sie jetzt a.txt.", segments=())) == []


def test_a_page_is_read_by_block_without_its_unchanged_code(tmp_path):
    document = read(tmp_path, ".html", ENGLISH_PAGE, GERMAN_PAGE)
    assert texts(document) == {
        "title[1]": ("Shop", "Laden"),
        "p[1]": ("Read the help for make all.", "Lesen Sie die Hilfe zu make all."),
        "img[1]@alt": ("A ship", "Ein Schiff"),
    }
    assert (document.segments[1].line, document.segments[1].target_tags) == (3, ('<a href="/help">', "</a>"))


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("", "", []),
        ("make all", "mache alles", [("markup", "mache alles")]),
        ("the main menu", "das Hauptmenü", []),
        ("open(", "öffne(", [("markup", 'öffne("the')]),
        ("git commit", "git festschreiben", [("markup", "festschreiben")]),
        ('"/help"', '"/hilfe"', [("markup", "")]),
        ("Laden", "", [("omission", "")]),
        ("<pre>", "<div></div><pre>", []),
        ("<pre>git", "<div></div><pre>hg", [("markup", "hg")]),
    ],
)
def test_in_html_only_changed_code_is_an_error(old, new, expected, tmp_path):
    assert errors(read(tmp_path, ".html", ENGLISH_PAGE, GERMAN_PAGE.replace(old, new))) == expected


def test_a_lost_attribute_moves_no_other(tmp_path):
    document = read(tmp_path, ".html", '<img alt="One"><img alt="Two">', '<img><img alt="Zwei">')
    assert texts(document)["img[1]@alt"] == ("One", "")


def test_a_page_that_is_built_otherwise_is_aligned_as_prose(tmp_path, caplog):
    document = read(tmp_path, ".html", "<p>One.<p>Two.<p>Three.", "<p>Eins.\n<p>Drei.")
    assert (document.translation, document.segments) == ("Eins.\n\nDrei.", ())
    assert "a.de.html, line 2: its elements differ" in caplog.text


def test_the_text_of_smartart_is_read_once(tmp_path):
    paragraph = '<{0} xmlns="urn:a"><p><r><t>{1}</t></r></p></{0}>'
    for name in ("a.en.docx", "a.de.docx"):
        with zipfile.ZipFile(tmp_path / name, "w") as archive:
            archive.writestr("word/document.xml", paragraph.format("document", "Body"))
            archive.writestr("word/diagrams/data1.xml", f"<pt><t>{paragraph.format('body', 'Step')}</t></pt>")
            archive.writestr("word/diagrams/drawing1.xml", paragraph.format("drawing", "Step"))
    [document] = judge.read(tmp_path / "a.de.docx", source=tmp_path / "a.en.docx")
    assert document.translation == "Body\n\nStep"
