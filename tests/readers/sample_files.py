"""One small delivery in every bilingual format."""

import csv
import io

import docx
import openpyxl

from tests.samples import json_lines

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
