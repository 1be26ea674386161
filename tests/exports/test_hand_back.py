"""Findings as notes in a copy of the translator's own file."""

import re
from pathlib import Path

import pytest
from translate.storage import factory

import judge
from tests.reviews.deliveries import spotter
from tests.samples import write

XLIFF_1 = """<?xml version="1.0" encoding="UTF-8"?>
<!-- Exported -->
<xliff version='1.2' xmlns="urn:oasis:names:tc:xliff:document:1.2">
 <file original="a" source-language="en" target-language="de" datatype="plaintext"><body>
  <trans-unit id="1"><source>Größe</source><target>Gut &#38; schön</target></trans-unit>
 </body></file>
 <file original="b" source-language="en" target-language="de" datatype="plaintext"><body>
  <trans-unit
      id="1" >
    <source>Water<x id="1"/></source>
    <target><![CDATA[FALSCH]]><x id="1" /></target>
    <note>A drink</note>
    <alt-trans><target>Wasser</target></alt-trans>
  </trans-unit>
 </body></file>
</xliff>
"""
XLIFF_2 = """<x:xliff xmlns:x="urn:oasis:names:tc:xliff:document:2.0" version="2.0" srcLang="en" trgLang="de">
<x:file id="f"><x:unit id="a"><x:segment><x:source>Good</x:source><x:target>Gut</x:target></x:segment></x:unit><x:unit id="a/b">
  <x:segment><x:source>Yes.</x:source><x:target>Ja.</x:target></x:segment>
  <x:segment><x:source>Water.</x:source><x:target>FALSCH.</x:target></x:segment>
</x:unit></x:file></x:xliff>"""
XLIFF_2_WITH_NOTES = XLIFF_2.replace('"a/b">', '"a/b"><x:notes><x:note>A drink</x:note></x:notes>')
PO = """msgid ""
msgstr "Language: de\\nContent-Type: text/plain; charset=UTF-8\\n"

msgid "Size"
msgstr ""
"Größe"
#. A drink
#, c-format
msgctxt ""
"menu"
msgid "Water"
msgstr "FALSCH"

#~ msgid "Old"
#~ msgstr "Alt"
"""
FILES = {"one.xlf": XLIFF_1, "two.xlf": XLIFF_2, "noted.xlf": XLIFF_2_WITH_NOTES, "de.po": PO}
SAVED = {
    "plain": lambda text: text.encode(),
    "Windows": lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
    "UTF-16": lambda text: text.encode("utf-16"),
}


def explaining(document, window):
    return [
        judge.MqmError(span=each.span, severity="major", explanation='<b>水</b> &\nmsgid "x"', suggestion="Wasser")
        for each in spotter(document, window)
    ]


def handed_back(path, judges=explaining, out="back"):
    (copy,) = judge.export(judge.evaluate(judge.read(path), judges), format="notes", out=out)
    return copy


def segments(path):
    return [(each.source, each.translation, each.segments) for each in judge.read(path)]


@pytest.mark.parametrize("saved", SAVED)
@pytest.mark.parametrize("name", FILES)
def test_a_copy_reads_as_the_same_segments_and_without_its_notes_is_the_same_bytes(name, saved):
    original = write(name, SAVED[saved](FILES[name]))
    copy = handed_back(original)
    assert copy.read_bytes() != original.read_bytes()
    assert segments(copy) == segments(original)
    assert handed_back(copy, lambda *_: [], "clean").read_bytes() == original.read_bytes()


@pytest.mark.parametrize("name", ["one.xlf", "de.po"])
def test_another_tool_finds_the_note_on_its_unit(name):
    good, wrong = [
        unit for unit in factory.getobject(str(handed_back(write(name, FILES[name])))).units if unit.istranslatable()
    ]
    assert 'Major other in "FALSCH": <b>水</b> & msgid "x" Suggestion: "Wasser".' in wrong.getnotes()
    assert not good.getnotes()


def test_xliff_2s_notes_stand_first_in_their_unit():
    text = handed_back(write("two.xlf", XLIFF_2)).read_text(encoding="utf-8")
    assert re.search(r'id="a/b">\s*<x:notes><x:note category="judge">[^<]*</x:note></x:notes>\s*<x:segment>', text)


def test_a_file_in_a_legacy_encoding_stays_in_it():
    original = write("one.xlf", XLIFF_1.replace("UTF-8", "ISO-8859-1").encode("latin-1"))
    content = handed_back(original).read_bytes()
    assert "Größe".encode("latin-1") in content and b"&#27700;" in content


def test_locales_keep_their_folders():
    for locale in "de", "fr":
        write(f"locale/{locale}/app.po", PO.replace("Language: de", f"Language: {locale}"))
    copies = judge.export(judge.evaluate(judge.read("locale"), spotter), format="notes", out="back")
    assert copies == [Path("back/notes/de/app.po"), Path("back/notes/fr/app.po")]


def test_a_copy_is_made_again_unless_somebody_has_edited_it():
    original = write("de.po", PO)
    copy = handed_back(original, spotter)
    assert "Suggestion" in handed_back(original).read_text(encoding="utf-8")
    copy.write_text(copy.read_text(encoding="utf-8").replace("FALSCH", "Wasser"), encoding="utf-8")
    with pytest.raises(judge.InputError, match="would be overwritten"):
        handed_back(original)


def test_a_file_that_has_changed_since_the_run_is_refused():
    run = judge.evaluate(judge.read(write("de.po", PO)), spotter)
    write("de.po", PO.replace("FALSCH", "Wasser"))
    with pytest.raises(judge.InputError, match="has changed since it was judged"):
        judge.export(run, format="notes", out="back")


def test_real_files_read_as_the_same_segments_with_a_note_on_every_one(data):
    def everything(document, window):
        inside = [each for each in document.segments if window.source[0] <= each.source[0] < window.source[1]]
        return [judge.MqmError(span="", severity="minor", segment=each.id) for each in inside]

    for path in data / "strings/dotnet/LocalizableStrings.ja.xlf", data / "strings/focus-ios/pl/focus-ios.xliff":
        copy = handed_back(path, everything)
        assert segments(copy) == segments(path)
        units = [unit for unit in factory.getobject(str(copy)).units if unit.source.strip()]
        assert {unit.getnotes().count("Minor other") for unit in units} == {1}


def copy_of(name, text):
    return handed_back(write(name, text), "rules").read_text(encoding="utf-8")


def test_in_an_xliff_on_one_line_a_note_goes_to_its_own_unit_among_namesakes():
    file = (
        '<file original="{}" source-language="en" target-language="de"><body><trans-unit id="1">'
        "<source>Pay 20</source><target>Zahle {}</target></trans-unit></body></file>"
    )
    copy = copy_of("one.xlf", f'<xliff version="1.2">{file.format("a", 20)}{file.format("b", 30)}</xliff>')
    assert (copy.count("<note"), copy.count("Zahle 30</target><note")) == (1, 1)


def test_a_comment_never_parts_a_context_from_its_message():
    copy = copy_of("gap.po", 'msgid ""\nmsgstr "Language: de\\n"\n\nmsgctxt "k"\n\nmsgid "Pay 20"\nmsgstr "Zahle 30"\n')
    assert copy.index("# judge:") < copy.index("msgctxt")
