import csv
import io
import json
import zipfile

import docx
import openpyxl
import pytest

import judge
from tests.samples import errors_of, json_lines, write

PAIRS = [
    ("Open the shut-off valve slowly.", "Öffnen Sie das Absperrventil langsam."),
    ("The pressure must be 1.2 bar, not more.", "Der Druck muss 2,1 bar betragen, nicht mehr."),
    ("The refrigerant is in the lower tank.", "Das Kühlmittel ist im unteren Tank."),
    ("Call your installer if it leaks.", "Call your installer if it leaks."),
]
ROWS = [(f"s{number}", *pair) for number, pair in enumerate(PAIRS, 1)]
TERMS = {"shut-off valve": "Absperrventil", "refrigerant": {"approved": ["Kältemittel"], "forbidden": ["Kühlmittel"]}}
LANGUAGES = {"source_lang": "en", "target_lang": "de"}


def xliff1(body):
    return (
        '<xliff version="1.2" xmlns="urn:oasis:names:tc:xliff:document:1.2">'
        f'<file source-language="en-US" target-language="de-DE"><body>{body}</body></file></xliff>'
    )


def xliff2(body):
    return f'<xliff version="2.1" xmlns="urn:oasis:names:tc:xliff:document:2.0" srcLang="en" trgLang="de"><file id="f">{body}</file></xliff>'


def each(template):
    return "".join(template.format(*row) for row in ROWS)


def delimited(separator):
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows([("ID", "English", "German"), *ROWS])
    return text.getvalue()


def workbook(*rows):
    book, content = openpyxl.Workbook(), io.BytesIO()
    for row in rows:
        book.active.append(row)
    book.save(content)
    return content.getvalue()


def word(name, paragraphs):
    document = docx.Document()
    for text in paragraphs[:2]:
        document.add_paragraph(text)
    for cell, text in zip(document.add_table(1, 2).rows[0].cells, paragraphs[2:], strict=True):
        cell.text = text
    document.save(name)
    return name


BILINGUAL = {
    "a.xlf": xliff1(each('<trans-unit id="{}"><source>{}</source><target>{}</target></trans-unit>')),
    "a.sdlxliff": xliff1(
        each(
            '<trans-unit id="{0}"><source>{1}</source><seg-source><mrk mtype="seg" mid="1">{1}</mrk></seg-source>'
            '<target><mrk mtype="seg" mid="1"><mrk mtype="x-sdl-deleted">Alt </mrk>{2}</mrk></target></trans-unit>'
        )
    ),
    "a.mqxliff": xliff1(
        each(
            '<trans-unit id="{}"><source><bpt id="1">&lt;b&gt;</bpt>{}<ept id="1">&lt;/b&gt;</ept></source>'
            '<target><bpt id="1">&lt;b&gt;</bpt>{}<ept id="1">&lt;/b&gt;</ept></target>'
            "<alt-trans><target>Ein Vorschlag</target></alt-trans></trans-unit>"
        )
    ),
    "a.xliff": xliff2(each('<unit id="{}"><segment><source>{}</source><target>{}</target></segment></unit>')),
    "a.tmx": '<tmx><header srclang="EN"/><body>'
    + each('<tu tuid="{}"><tuv xml:lang="en"><seg>{}</seg></tuv><tuv xml:lang="de"><seg>{}</seg></tuv></tu>')
    + "</body></tmx>",
    "a.po": 'msgid ""\nmsgstr "Language: de\\n"\n\n' + each('msgctxt "{}"\nmsgid "{}"\nmsgstr "{}"\n\n'),
    "a.csv": delimited(","),
    "semicolons.csv": "Delivery 7;;\n\n" + delimited(";") + ";;\n",
    "a.tsv": delimited("\t"),
    "a.jsonl": json_lines({"id": id, "en": one, "de": other} for id, one, other in ROWS),
    "a.xml": '<dataset><doc id="d"><src lang="en"><p>'
    + each('<seg id="{0}">{1}</seg>')
    + '</p></src><hyp system="mt" lang="de"><p>'
    + each('<seg id="{0}">{2}</seg>')
    + "</p></hyp></doc></dataset>",
}
EXPECTED = [
    ("2,1", "mistranslation", "major"),
    ("Kühlmittel", "terminology_mismatch", "major"),
    ("Call your installer if it leaks.", "untranslated text", "critical"),
]


def found(path, **options):
    documents = judge.read(path, glossary=write("terms.json", json.dumps(TERMS)), **options)
    errors = errors_of(judge.evaluate(documents))
    assert all(documents[0].translation[e.start : e.end] == e.span for e in errors)
    return [(e.span, e.type, e.severity) for e in errors], [e.segment for e in errors]


@pytest.mark.parametrize("name", BILINGUAL)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_every_bilingual_format_gives_the_same_errors_in_the_same_segments(name, encoding):
    text = BILINGUAL[name].replace("\r\n", "\n")
    errors, segments = found(
        write(name, (text if encoding == "utf-8" else text.replace("\n", "\r\n")).encode(encoding))
    )
    assert errors == EXPECTED
    assert [segment.removesuffix("/1") for segment in segments] == ["s2", "s3", "s4"]


def test_workbooks_word_files_prose_and_lines_give_those_errors_too():
    sources, targets = zip(*PAIRS, strict=True)
    assert found(write("a.xlsx", workbook(["A title"], [], ["id", "en", "de"], *ROWS))) == (
        EXPECTED,
        ["s2", "s3", "s4"],
    )
    assert found(word("de.docx", targets), source=word("en.docx", sources), **LANGUAGES)[0] == EXPECTED
    assert found(write("a.de.txt", " ".join(targets)), source=write("a.en.txt", " ".join(sources)))[0] == EXPECTED
    assert found(write("a.de", "\n".join(targets)), source=write("a.en", "\n".join(sources))) == (
        EXPECTED,
        ["2", "3", "4"],
    )


def test_a_direction_taken_from_the_order_of_columns_is_said_aloud(caplog):
    path = write("a.csv", "de,en\nEins,One\n")
    assert judge.read(path, source_lang="en")[0].source == "One" and not caplog.text
    assert judge.read(path)[0].source == "Eins" and "taking de as the source" in caplog.text


def test_named_keys_choose_the_texts_and_the_documents():
    rows = [{"talk": f"t{n // 2}", "a": one, "b": other} for n, (one, other) in enumerate(PAIRS)]
    documents = judge.read(
        write("a.jsonl", json_lines(rows)), source_column="a", target_column="b", doc_column="talk", **LANGUAGES
    )
    assert [(each.doc, len(each.segments)) for each in documents] == [("a.jsonl/t0", 2), ("a.jsonl/t1", 2)]


def test_document_ids_part_parallel_lines():
    ids = write("ids", "news\tone\nnews\tone\nsocial\ttwo\n")
    documents = judge.read(write("x.de", "A.\nB.\nC.\n"), source=write("x.en", "a.\nb.\nc.\n"), doc_ids=ids)
    assert [(each.doc, each.translation) for each in documents] == [("x/one", "A.\nB."), ("x/two", "C.")]


@pytest.mark.parametrize("inside", ["\r", "\u2028", "\x85", "\x0c"])
def test_a_line_separator_inside_a_line_shifts_no_segment(inside):
    lines = judge.read(write("x.de", f"Eins{inside}zwei.\nDrei.\n"), source=write("x.en", "One two.\nThree.\n"))
    table = judge.read(write("x.csv", f"en,de\nOne two.,Eins{inside}zwei.\nThree.,Drei.\n"))
    po = judge.read(
        write("x.po", f'msgid "One two."\nmsgstr "Eins{inside}zwei."\n\nmsgid "Three."\nmsgstr "Drei."\n'), **LANGUAGES
    )
    for (document,) in (lines, table, po):
        assert [document.translation[slice(*each.target)] for each in document.segments] == [
            f"Eins{inside}zwei.",
            "Drei.",
        ]


def test_files_of_unequal_length_are_refused():
    with pytest.raises(judge.InputError, match=r"x.de, line 3: it has 2 lines, but x.en has 3"):
        judge.read(write("x.de", "A.\nB.\n"), source=write("x.en", "a.\nb.\nc.\n"))


def test_text_inside_inline_tags_is_kept_and_a_lost_tag_is_an_error():
    one = xliff1(
        '<trans-unit id="u"><source>Press <g id="1">Save</g> now.</source><target>Jetzt Sichern drücken.</target></trans-unit>'
    )
    two = xliff2(
        '<unit id="u"><segment><source>Press <pc id="1">Save</pc> now.</source><target>Jetzt <pc id="2">Sichern</pc> drücken.</target></segment></unit>'
    )
    for text in (one, two):
        documents = judge.read(write("a.xlf", text))
        assert (documents[0].source, documents[0].translation) == ("Press Save now.", "Jetzt Sichern drücken.")
        assert [(e.type, e.segment) for e in errors_of(judge.evaluate(documents))] == [("markup", "u")]


def test_an_untranslated_unit_is_an_omission_and_a_protected_one_is_skipped():
    body = (
        '<trans-unit id="a"><source>Good day.</source><target>Guten Tag.</target></trans-unit>'
        '<group translate="no"><trans-unit id="b"><source>build 77</source></trans-unit></group>'
        '<trans-unit id="c"><source>Goodbye.</source></trans-unit>'
    )
    run = judge.evaluate(judge.read(write("a.xlf", xliff1(body))))
    assert [(e.type, e.segment) for e in errors_of(run)] == [("omission", "c")]
    assert run.scores["mqm_gaps"].tolist() == [10]


def test_offsets_hold_after_an_emoji_and_a_combining_mark():
    target = "👩‍🔧 Ba\u0308r: 75 Stück."
    (error,) = errors_of(
        judge.evaluate(judge.read(write("a.tsv", f"en\tde\nHi.\t😀 Hallo.\nBear: 57 pieces.\t{target}\n")))
    )
    assert (error.start, error.end) == (19, 21)


def test_plural_forms_are_segments_and_obsolete_entries_are_not():
    text = 'msgid "%d file"\nmsgid_plural "%d files"\nmsgstr[0] "%d Datei"\nmsgstr[1] ""\n"%d Dateien"\n\n#~ msgid "Old"\n#~ msgstr "Alt"\n'
    (document,) = judge.read(write("a.po", text), **LANGUAGES)
    assert (document.source, document.translation) == ("%d file\n%d files", "%d Datei\n%d Dateien")


def test_footnotes_are_read_and_tracked_deletions_are_not():
    space = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'
    body = "<w:p><w:r><w:t>Kept</w:t></w:r><w:del><w:r><w:delText>Gone</w:delText></w:r></w:del><w:ins><w:r><w:t> too.</w:t></w:r></w:ins></w:p>"
    with zipfile.ZipFile("a.docx", "w") as archive:
        archive.writestr("word/document.xml", f"<w:document {space}><w:body>{body}</w:body></w:document>")
        archive.writestr(
            "word/footnotes.xml",
            f"<w:footnotes {space}><w:footnote><w:p><w:r><w:t>A note.</w:t></w:r></w:p></w:footnote></w:footnotes>",
        )
    assert judge.read("a.docx", source="a.docx", **LANGUAGES)[0].source == "Kept too.\n\nA note."


def test_a_quote_in_a_plain_tsv_is_text():
    (document,) = judge.read(write("a.tsv", 'en\tde\n"Stop\t"Halt\nnow"\tjetzt"\n'))
    assert document.translation == '"Halt\njetzt"'


@pytest.mark.parametrize(
    ("encoding", "text"), [("big5", "貨幣穩定。"), ("gb18030", "货币稳定。"), ("windows-1252", "Größe – 5 €.")]
)
def test_a_legacy_encoding_is_read_when_named_and_never_guessed(encoding, text):
    files = {"source": write("en.txt", "Stability."), **LANGUAGES}
    path = write("x.txt", b"Title\n" + text.encode(encoding))
    assert judge.read(path, encoding=encoding, **files)[0].translation == f"Title\n{text}"
    with pytest.raises(judge.InputError, match=r"x.txt, line 2: not valid UTF-8.*--encoding"):
        judge.read(path, **files)


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.xlf", '<!DOCTYPE x [<!ENTITY a "aaaa">]>\n' + xliff1("&a;"), "line 1: declares an XML entity"),
        ("a.tmx", '<!DOCTYPE tmx SYSTEM "terms.dtd">\n<tmx>&a;</tmx>', "line 2: .*entity"),
        ("a.xlf", "<xliff>\n<file></xliff>", "line 2: not well-formed"),
        ("a.xlf", xliff1(""), "has no text"),
        ("a.csv", "en,de\nOne,Eins\nWell, yes,Nun ja\n", "line 3: has more cells"),
        ("a.csv", 'en,de\n"One,Eins\nTwo,Zwei\n', "line 2: a quoted cell"),
        ("a.csv", "en,de,fr\nOne,Eins,Un\n", "--source-column or --source-lang"),
        ("a.csv", "source,target\nOne,Eins\n", "Give --source-lang"),
        ("a.jsonl", '{"en": "a", "de": "b"}\n{"en": "c"}\n', 'line 2: no text under "de"'),
        ("a.jsonl", '{"en": "a", "de": "b"}\n{"en": \n', "not valid JSON"),
        ("a.po", 'msgid "One"\nmsgstr "Eins\n', "line 2: not a comment"),
        ("a.xlsx", "not a workbook", "damaged"),
        ("a.txt", "Hallo.", "--source"),
        ("a.pdf", "%PDF", "not a format"),
    ],
)
def test_a_refusal_names_the_file_and_the_cause(name, content, message):
    with pytest.raises(judge.InputError, match=f"{name}.*{message}"):
        judge.read(write(name, content))


def test_a_flag_that_contradicts_the_file_is_refused():
    with pytest.raises(judge.InputError, match="target language is de-DE, but --target-lang is fr"):
        judge.read(write("a.xlf", BILINGUAL["a.xlf"]), target_lang="French")


def test_an_archive_that_unpacks_past_the_limit_is_refused(monkeypatch):
    monkeypatch.setattr("judge.readers.archives.MAX_FILE_BYTES", 2**20)
    with zipfile.ZipFile("a.xlsx", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/sharedStrings.xml", b" " * 2**21)
    with pytest.raises(judge.InputError, match="unpacks to more than the limit of 1 MB"):
        judge.read("a.xlsx")


def test_a_sheet_with_one_far_cell_is_refused():
    book = openpyxl.Workbook()
    book.active["A1"], book.active["XFD1048576"] = "en", "x"
    book.save("a.xlsx")
    with pytest.raises(judge.InputError, match="spans more than"):
        judge.read("a.xlsx")


def test_folders_pair_by_name_and_extra_folders_are_systems():
    for name in (
        "src/a.en.md",
        "src/part/b.en.md",
        "out/x/a.de.md",
        "out/x/part/b.de.md",
        "out/y/a.de.md",
        "out/y/part/b.de.md",
    ):
        write(name, "Text.")
    assert [each.id for each in judge.read("out", source="src")] == [
        *("x/default/ende/a", "x/default/ende/part/b", "y/default/ende/a", "y/default/ende/part/b")
    ]
    write("src/c.en.md", "Text.")
    with pytest.raises(judge.InputError, match=r"c.en.md: has no translation in out/"):
        judge.read("out", source="src")
