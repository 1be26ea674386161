""".NET's `.resx` and `.resw`, and Apple's `.stringsdict`. Our own parse of the XML gives the stores' units a line."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import count
from pathlib import Path

from lxml import etree

from judge.problems import InputError
from judge.readers.markup import Element, all_text, child, children, line_of, name, place_of, read_xml
from judge.readers.strings.entries import PLURAL_CATEGORIES, Catalogue, Entry, catalogue_of
from judge.readers.strings.xcstrings import substituted

_UNNUMBERED = re.compile(r"%%|%(?!\d+\$)")
_VARIATIONS = ("NSStringVariableWidthRuleType", "NSStringDeviceSpecificRuleType")


def read_resx(path: Path, locale: str | None, encoding: str | None) -> Catalogue:
    """Pictures, sizes and the form designer's own notes are no strings."""
    # Slow to import, and most runs have no such file.
    from translate.storage.resx import RESXUnit

    entries = []
    for element in children(read_xml(path, encoding, "root"), "data"):
        unit = RESXUnit.createfromxmlElement(element)
        key, text, note = unit.getid(), unit.target or "", unit.getnotes()
        if not key:
            raise InputError(f"{place_of(element, path)}: <data> has no name.")
        is_string = element.get("type", "System.String").startswith("System.String") and not element.get("mimetype")
        is_meant = is_string and not key.startswith(">>") and "{Locked}" not in note
        formats = ("csharp-format",) if "{0" in text else ()
        entries.append(Entry(key, text, line_of(element), note=note, formats=formats, is_translatable=is_meant))
    return catalogue_of(entries, path)


def read_stringsdict(path: Path, locale: str | None, encoding: str | None) -> Catalogue:
    root = read_xml(path, encoding, "plist")
    messages = _members(child(root, "dict"))
    return catalogue_of((entry for key, value in messages for entry in _entries(key, value, path)), path)


def _members(mapping: Element | None) -> list[tuple[Element, Element]]:
    """Each `<key>` with its value."""
    elements = [] if mapping is None else list(children(mapping))
    return list(zip(elements[::2], elements[1::2], strict=False))


def _entries(key: Element, message: Element, path: Path) -> Iterator[Entry]:
    from translate.storage.stringsdict import StringsDictFile

    whole = Entry(all_text(key), "", line_of(key))
    # The store has no variations by width or device.
    variations = [each for rule, texts in _members(message) if rule.text in _VARIATIONS for each in _members(texts)]
    for index, (label, text) in enumerate(variations):
        own_key = f"{whole.key}[{label.text}]" if index else whole.key
        if name(text) != "string":
            raise InputError(f"{place_of(text, path)}: a variation with plurals is not read. Use a string catalogue.")
        yield replace(whole, key=own_key, text=all_text(text), is_optional=index > 0, variant_of=whole.key)
    if variations:
        return
    try:
        units = StringsDictFile(b"<plist><dict><key>_</key>%b</dict></plist>" % etree.tostring(message)).units
    except (ValueError, TypeError, IndexError, AttributeError):
        units = []
    if not units:
        raise InputError(f"{place_of(key, path)}: {whole.key!r:.80} is no format string with its plural rules.")
    phrases = {}
    for unit in units:
        if unit.innerkey:
            forms = zip(PLURAL_CATEGORIES, map(str, unit.target.strings), strict=True)
            phrases[unit.innerkey] = {form: replace(whole, text=text) for form, text in forms if text}
    # A form that leaves out its number still takes an argument, so the others are told by their places.
    places = count(1)
    format = units[0].localized_format or str(units[0].target)
    if len(_UNNUMBERED.findall(format.replace("%%", ""))) > 1:
        format = _UNNUMBERED.sub(lambda each: f"%{next(places)}$" if each[0] == "%" else each[0], format)
    yield from substituted(replace(whole, text=format), phrases, path)
