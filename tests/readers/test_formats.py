import json
import zipfile

import openpyxl
import pytest

import judge
from tests.readers.sample_files import BILINGUAL, LANGUAGES, PAIRS, ROWS, TERMS, word, workbook, xliff1, xliff2
from tests.samples import errors_of, json_lines, write

SOURCES, TARGETS = zip(*PAIRS, strict=True)
EXPECTED = [
    ("2,1", "mistranslation", "major"),
    ("Kühlmittel", "terminology_mismatch", "major"),
    ("Call your installer if it leaks.", "untranslated text", "critical"),
]


def errors_in(path, **options):
    documents = judge.read(path, glossary=write("terms.json", json.dumps(TERMS)), **options)
    return errors_of(judge.evaluate(documents))


def segments_of(path, **options):
    (document,) = judge.read(path, **options)
    return [
        (each.id.removesuffix("/1"), document.source[slice(*each.source)], document.translation[slice(*each.target)])
        for each in document.segments
    ]


def described(errors):
    return [(error.span, error.type, error.severity) for error in errors]


@pytest.mark.parametrize("name", BILINGUAL)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_every_bilingual_format_gives_the_same_segments(name, encoding, line_end):
    text = BILINGUAL[name].replace("\r\n", "\n").replace("\n", line_end)
    assert segments_of(write(name, text.encode(encoding))) == ROWS


def test_a_workbook_with_a_title_gives_those_segments_too():
    assert segments_of(write("a.xlsx", workbook(["A title"], [], ["id", "en", "de"], *ROWS))) == ROWS


def test_parallel_lines_are_segments_named_by_their_numbers():
    segments = segments_of(write("a.de", "\n".join(TARGETS)), source=write("a.en", "\n".join(SOURCES)))
    assert segments == list(zip("1234", SOURCES, TARGETS, strict=True))


def test_a_bilingual_file_gives_the_planted_errors():
    assert described(errors_in(write("a.xlf", BILINGUAL["a.xlf"]))) == EXPECTED


def test_each_error_names_its_segment():
    assert [error.segment for error in errors_in(write("a.xlf", BILINGUAL["a.xlf"]))] == ["s2", "s3", "s4"]


def test_word_files_give_the_planted_errors():
    assert described(errors_in(word("de.docx", TARGETS), source=word("en.docx", SOURCES), **LANGUAGES)) == EXPECTED


def test_prose_gives_the_planted_errors():
    errors = errors_in(write("a.de.txt", " ".join(TARGETS)), source=write("a.en.txt", " ".join(SOURCES)))
    assert described(errors) == EXPECTED


@pytest.mark.parametrize(("source_lang", "source"), [(None, "Eins"), ("en", "One")])
def test_the_first_language_column_is_the_source_unless_another_is_named(source_lang, source):
    assert judge.read(write("a.csv", "de,en\nEins,One\n"), source_lang=source_lang)[0].source == source


@pytest.mark.parametrize(("source_lang", "is_said"), [(None, True), ("de", False)])
def test_a_direction_taken_from_the_order_of_columns_is_said_aloud(source_lang, is_said, caplog):
    judge.read(write("a.csv", "de,en\nEins,One\n"), source_lang=source_lang)
    assert ("taking de as the source" in caplog.text) == is_said


def test_named_keys_choose_the_texts_and_the_documents():
    rows = [{"talk": f"t{n // 2}", "a": one, "b": other} for n, (one, other) in enumerate(PAIRS)]
    documents = judge.read(
        write("a.jsonl", json_lines(rows)), source_column="a", target_column="b", doc_column="talk", **LANGUAGES
    )
    assert [(each.doc, len(each.segments)) for each in documents] == [("a.jsonl/t0", 2), ("a.jsonl/t1", 2)]


def test_document_ids_separate_parallel_lines():
    ids = write("ids", "news\tone\nnews\tone\nsocial\ttwo\n")
    documents = judge.read(write("x.de", "A.\nB.\nC.\n"), source=write("x.en", "a.\nb.\nc.\n"), doc_ids=ids)
    assert [(each.doc, each.translation) for each in documents] == [("x/one", "A.\nB."), ("x/two", "C.")]


@pytest.mark.parametrize("inside", ["\r", "\u2028", "\x85", "\x0c"])
@pytest.mark.parametrize(
    ("name", "template"),
    [
        ("x.de", "{}\nDrei.\n"),
        ("x.csv", "en,de\nOne two.,{}\nThree.,Drei.\n"),
        ("x.po", 'msgid "One two."\nmsgstr "{}"\n\nmsgid "Three."\nmsgstr "Drei."\n'),
    ],
)
def test_a_line_separator_inside_a_line_shifts_no_segment(name, template, inside):
    first = f"Eins{inside}zwei."
    segments = segments_of(write(name, template.format(first)), source=write("x.en", "One two.\nThree.\n"), **LANGUAGES)
    assert segments == [("1", "One two.", first), ("2", "Three.", "Drei.")]


def test_files_of_unequal_length_are_refused():
    with pytest.raises(judge.InputError, match=r"x.de, line 3: it has 2 lines, but x.en has 3"):
        judge.read(write("x.de", "A.\nB.\n"), source=write("x.en", "a.\nb.\nc.\n"))


LOST_TAGS = {
    "1.2": xliff1(
        '<trans-unit id="u"><source>Press <g id="1">Save</g> now.</source><target>Jetzt Sichern drücken.</target></trans-unit>'
    ),
    "2": xliff2(
        '<unit id="u"><segment><source>Press <pc id="1">Save</pc> now.</source><target>Jetzt <pc id="2">Sichern</pc> drücken.</target></segment></unit>'
    ),
}


@pytest.mark.parametrize("version", LOST_TAGS)
def test_text_inside_inline_tags_is_kept(version):
    assert segments_of(write("a.xlf", LOST_TAGS[version])) == [("u", "Press Save now.", "Jetzt Sichern drücken.")]


@pytest.mark.parametrize("version", LOST_TAGS)
def test_a_lost_tag_is_an_error(version):
    assert [error.type for error in errors_in(write("a.xlf", LOST_TAGS[version]))] == ["markup"]


TRANSLATED_UNIT = '<trans-unit id="a"><source>Good day.</source><target>Guten Tag.</target></trans-unit>'


def test_an_untranslated_unit_is_an_omission():
    body = TRANSLATED_UNIT + '<trans-unit id="c"><source>Goodbye.</source></trans-unit>'
    assert [error.type for error in errors_in(write("a.xlf", xliff1(body)))] == ["omission"]


def test_a_protected_unit_is_skipped():
    body = TRANSLATED_UNIT + '<group translate="no"><trans-unit id="b"><source>build 77</source></trans-unit></group>'
    assert segments_of(write("a.xlf", xliff1(body))) == [("a", "Good day.", "Guten Tag.")]


def test_offsets_hold_after_an_emoji_and_a_combining_mark():
    target = "👩‍🔧 Ba\u0308r: 75 Stück."
    (error,) = errors_of(
        judge.evaluate(judge.read(write("a.tsv", f"en\tde\nHi.\t😀 Hallo.\nBear: 57 pieces.\t{target}\n")))
    )
    assert error.place == (19, 21)


def test_plural_forms_are_segments():
    text = 'msgid "%d file"\nmsgid_plural "%d files"\nmsgstr[0] "%d Datei"\nmsgstr[1] ""\n"%d Dateien"\n'
    assert segments_of(write("a.po", text), **LANGUAGES) == [
        ("1[0]", "%d file", "%d Datei"),
        ("1[1]", "%d files", "%d Dateien"),
    ]


def test_obsolete_entries_are_skipped():
    text = 'msgid "New"\nmsgstr "Neu"\n\n#~ msgid "Old"\n#~ msgstr "Alt"\n'
    assert segments_of(write("a.po", text), **LANGUAGES) == [("1", "New", "Neu")]


def word_text(**parts):
    space = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'
    with zipfile.ZipFile("a.docx", "w") as archive:
        for part, paragraph in parts.items():
            archive.writestr(f"word/{part}.xml", f"<w:{part} {space}><w:p>{paragraph}</w:p></w:{part}>")
    return judge.read("a.docx", source="a.docx", **LANGUAGES)[0].source


def test_footnotes_follow_the_body():
    assert (
        word_text(footnotes="<w:r><w:t>A note.</w:t></w:r>", document="<w:r><w:t>Body.</w:t></w:r>")
        == "Body.\n\nA note."
    )


def test_tracked_changes_are_accepted():
    paragraph = "<w:r><w:t>Kept</w:t></w:r><w:del><w:r><w:delText>Gone</w:delText></w:r></w:del><w:ins><w:r><w:t> too.</w:t></w:r></w:ins>"
    assert word_text(document=paragraph) == "Kept too."


@pytest.mark.parametrize("other", ["Ja", '"Ja, gut"', '"Ja ""gut"""', '"Ja" heißt es', '"Ja', 'Ja"'])
@pytest.mark.parametrize(
    ("cell", "text"),
    [('"Halt"', "Halt"), ('"Ruf ""Halt"""', 'Ruf "Halt"'), ('"Halt\njetzt"', "Halt\njetzt"), ('"A" "B"', '"A" "B"')],
)
def test_whether_a_tsv_cell_is_quoted_does_not_depend_on_other_rows(cell, text, other):
    assert segments_of(write("a.tsv", f"en\tde\nYes\t{other}\nStop\t{cell}\nYes\t{other}\n"))[1][2] == text


def test_a_quote_in_a_plain_tsv_is_text():
    (document,) = judge.read(write("a.tsv", 'en\tde\n"Stop\t"Halt\nnow"\tjetzt"\n'))
    assert document.translation == '"Halt\njetzt"'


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
        ("a.pdf", "%PDF", "this is PDF"),
    ],
)
def test_a_refusal_names_the_file_and_the_cause(name, content, message):
    with pytest.raises(judge.InputError, match=f"{name}.*{message}"):
        judge.read(write(name, content))


def test_a_flag_that_contradicts_the_file_is_refused():
    with pytest.raises(judge.InputError, match="target language is de-DE, but --target-lang is fr"):
        judge.read(write("a.xlf", BILINGUAL["a.xlf"]), target_lang="French")


def test_an_archive_that_unpacks_past_the_limit_is_refused(monkeypatch):
    monkeypatch.setattr("judge.readers.files.MAX_FILE_BYTES", 2**20)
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


@pytest.mark.parametrize("change", ["del", "moveFrom"])
def test_a_removed_paragraph_mark_joins_its_paragraphs_within_their_cell(change):
    def paragraph(text, is_removed=False):
        return f"<p><pPr><rPr>{f'<{change}/>' * is_removed}</rPr></pPr><r><t>{text}</t></r></p>"

    cells = f"<tbl><tr><tc>{paragraph('Links', True)}</tc><tc>{paragraph('Rechts', True)}</tc></tr></tbl>"
    body = paragraph("Bitte ", True) + paragraph("bald ", True) + paragraph("zahlen.") + cells + paragraph("Ende", True)
    with zipfile.ZipFile("a.de.docx", "w") as file:
        file.writestr("word/document.xml", f"<document><body>{body}</body></document>")
    [document] = judge.read("a.de.docx", source=write("a.en.txt", "Please pay soon."))
    assert document.translation.split("\n\n") == ["Bitte bald zahlen.", "Links", "Rechts", "Ende"]
