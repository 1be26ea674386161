"""Android's string resources: strings, arrays of strings and plurals.

translate-toolkit's store passes over arrays, and over plural forms that it does not expect in the language.
"""

import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import cast

from lxml import etree

from judge.problems import InputError
from judge.readers.markup import Element, children, line_of, name, place_of, read_xml
from judge.readers.strings.entries import PLURAL_CATEGORIES, Catalogue, Entry, Form, catalogue_of, with_whole_characters
from judge.readers.units import length_limit

_TOOLS = "{http://schemas.android.com/tools}"
_LIMIT = re.compile(r"\[?CHAR[ _-]LIMIT\s*[=:]?\s*(\d+)", re.IGNORECASE)
_REFERENCE = re.compile(r"@(?:null|empty)|[@?]\*?(?:[\w.]+:)?\w+/[\w.]+")
_SPECIAL = re.compile(r'\\u(?P<code>[0-9a-fA-F]{4})|\\(?P<escaped>.)|(?P<quote>")|(?P<space>[ \t\n\r]+)', re.DOTALL)
_ESCAPED_OR_QUOTED = re.compile(r'\\.|"(?:[^"\\]|\\.)*+"?', re.DOTALL)
_BARE_APOSTROPHE = "An apostrophe outside double quotes needs a backslash, or the app does not build."
_ESCAPES = {"n": "\n", "t": "\t"}
_XLIFF_NAMESPACE = "{urn:oasis:names:tc:xliff:"


def read(path: Path, locale: str | None, encoding: str | None) -> Catalogue:
    root = read_xml(path, encoding, "resources", keep_comments=True)
    is_translatable = not path.name.startswith("donottranslate") and root.get("translatable") != "false"
    entries = []
    for element in children(root):
        note = _comment_above(element)
        limit = _LIMIT.search(note)
        is_meant = is_translatable and element.get("translatable", "").lower() != "false"
        may_be_missing = any("MissingTranslation" in each.get(f"{_TOOLS}ignore", "") for each in (root, element))
        for entry in _entries(element, path):
            described = replace(
                entry,
                note=note,
                max_length=length_limit(limit[1]) if limit else None,
                formats=("no-c-format", "no-java-printf-format") if element.get("formatted") == "false" else (),
                is_translatable=entry.is_translatable and is_meant,
                is_optional=entry.is_optional or may_be_missing,
            )
            entries.append(described)
    return catalogue_of(entries, path, root.get(f"{_TOOLS}locale") if locale is None else None)


def _comment_above(element: Element) -> str:
    """Not one that ends the line of the resource before."""
    comment = element.getprevious()
    if comment is None or cast(object, comment.tag) is not etree.Comment:
        return ""
    before = comment.getprevious()
    if before is not None and "\n" not in (before.tail or "") and "\n" in (comment.tail or ""):
        return ""
    return " ".join((comment.text or "").split())


def _entries(element: Element, path: Path) -> Iterator[Entry]:
    """Each type of resource has names of its own, so the keys of arrays and plurals have their type, as in code."""
    kind = element.get("type") if name(element) == "item" else name(element)
    if kind not in ("string", "string-array", "plurals"):
        return
    key = element.get("name")
    if not key:
        raise InputError(f"{place_of(element, path)}: <{name(element)}> has no name.")
    if kind == "string":
        product = element.get("product", "default")
        if product == "default":
            yield _entry(element, key)
        else:
            yield replace(_entry(element, f"{key}[{product}]"), variant_of=key)
    elif kind == "string-array":
        for index, item in enumerate(children(element, "item")):
            yield _entry(item, f"array/{key}[{index}]")
    else:
        for item in children(element, "item"):
            quantity = item.get("quantity", "")
            if quantity not in PLURAL_CATEGORIES:
                allowed = ", ".join(PLURAL_CATEGORIES)
                raise InputError(f"{place_of(item, path)}: the quantity is {quantity!r:.40}. Use one of {allowed}.")
            yield replace(_entry(item, f"plurals/{key}[{quantity}]"), form=Form(f"plurals/{key}", quantity))


def _entry(element: Element, key: str) -> Entry:
    tags: list[str] = []
    written = "".join(_texts(element, tags)).strip(" \t\r\n")
    is_reference = _REFERENCE.fullmatch(written) is not None
    defect = _BARE_APOSTROPHE if "'" in _ESCAPED_OR_QUOTED.sub("", written) else ""
    return Entry(
        key, _as_shown(written), line_of(element), tuple(tags), is_translatable=not is_reference, defect=defect
    )


def _texts(element: Element, tags: list[str]) -> Iterator[str]:
    """The bits of text. The tags of styles are added to `tags`; `<xliff:g>` is only a hint to translators."""
    yield element.text or ""
    for inner in cast("Iterator[Element]", iter(element)):
        if isinstance(inner.tag, str):
            is_style = not inner.tag.startswith(_XLIFF_NAMESPACE)
            is_empty = not (inner.text or len(inner))
            attributes = "".join(f' {key!s}="{value!s}"' for key, value in sorted(inner.items()))
            if is_style:
                tags.append(f"<{name(inner)}{attributes}{'/' if is_empty else ''}>")
            yield from _texts(inner, tags)
            if is_style and not is_empty:
                tags.append(f"</{name(inner)}>")
        yield inner.tail or ""


def _as_shown(written: str) -> str:
    """Escapes are resolved, and outside double quotes white space collapses."""
    is_quoted = False

    def shown(special: re.Match[str]) -> str:
        nonlocal is_quoted
        if special["quote"]:
            is_quoted = not is_quoted
            return ""
        if special["space"]:
            return special["space"] if is_quoted else " "
        if special["code"]:
            return chr(int(special["code"], 16))
        return _ESCAPES.get(special["escaped"], special["escaped"])

    return with_whole_characters(_SPECIAL.sub(shown, written))
