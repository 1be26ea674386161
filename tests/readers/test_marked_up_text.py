"""Markdown and HTML, as they are read and as `rules` judges their code."""

import random
import zipfile
from dataclasses import replace

import pytest
from markdown_it import MarkdownIt

import judge
from judge.readers.prose.markdown import code_in
from tests.readers.strings.trees_of_files import texts, write

CODE = 'git commit -m "add the first version of the project"'
MARKDOWN = f"""---
title: How to install the program
---

1. Run this command in a terminal, and wait until
   the program has written all of its files.
1. Then open `settings.yaml` in an editor.

```sh
{CODE}
```
"""
GERMAN = f"""---
title: How to install the program
---

1. Führen Sie diesen Befehl in einem Terminal aus, und warten Sie, bis das Programm alle Dateien geschrieben hat.
2. Öffnen Sie dann `settings.yaml` in einem Editor.

~~~
{CODE}
~~~
"""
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


def test_markdown_is_the_same_document_as_its_plain_text(tmp_path):
    assert read(tmp_path, ".md", MARKDOWN, GERMAN) == read(tmp_path, ".md", MARKDOWN, GERMAN, format="text")


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("", "", []),
        ("`settings.yaml`", "settings.yaml", []),
        ("`settings.yaml`", "`optionen.yaml`", [("markup", "`optionen.yaml`")]),
        ("`settings.yaml`", "die Datei", [("markup", "")]),
        ("first version", "erste version", [("markup", "erste")]),
        (f"~~~\n{CODE}\n~~~\n", "", [("markup", "")]),
    ],
)
def test_in_markdown_only_changed_code_is_an_error(old, new, expected, tmp_path):
    assert errors(read(tmp_path, ".md", MARKDOWN, GERMAN.replace(old, new))) == expected


def test_the_places_of_code_do_not_outlive_their_text(tmp_path):
    document = read(tmp_path, ".md", "Open `a.txt` now.", "Öffnen Sie jetzt `a.txt`.")
    assert errors(replace(document, translation="Bitte öffnen Sie jetzt `a.txt`.")) == []


def test_a_real_translation_of_a_wrapped_source_has_no_critical_error(data):
    folder = data / "strings" / "semver"
    documents = judge.read([folder / f"spec.{each}.md" for each in ("ja", "pl", "tr")], source=folder / "spec.en.md")
    assert "critical" not in set(judge.evaluate(documents, "rules").errors["severity"])


def test_inline_code_is_where_the_markdown_parser_finds_it():
    draw = random.Random(1)
    parser = MarkdownIt()
    for _ in range(300):
        text = "x" + "".join(draw.choices(["`", "``", "\\", " a", "b "], k=10)) + "x"
        expected = [each.content.strip() for each in parser.parse(text)[1].children if each.type == "code_inline"]
        found = [text[span.start : span.end].strip("`").strip() for span in code_in(text)]
        assert [each.strip("` ") for each in found] == [each.strip("` ") for each in expected], text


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
        ("main menu", "Haupt menu", [("markup", "Haupt")]),
        ("first version", "erste version", [("markup", "erste")]),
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
