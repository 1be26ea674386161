"""XML, parsed without expanding or fetching anything."""

from collections.abc import Iterator
from pathlib import Path
from typing import cast

from lxml import etree

from judge.problems import InputError
from judge.readers.files import decode, line_at, read_bytes

Element = etree.ElementBase
"""The one public name that lxml's stubs have for an element's interface. The functions here cast to it."""

XML = "{http://www.w3.org/XML/1998/namespace}"


def parse_xml(data: bytes, place: object, encoding: str | None = None, *, keep_comments: bool = False) -> Element:
    """The root element. A file that declares or uses entities of its own is refused."""
    text = decode(data, place, encoding, declared_encoding).lstrip()
    if "<!ENTITY" in text:
        line = line_at(text, text.index("<!ENTITY"))
        raise InputError(f"{place}, line {line}: declares an XML entity, which is never expanded. Write its text out.")
    parser = etree.XMLParser(
        encoding="utf-8", resolve_entities=False, remove_comments=not keep_comments, remove_pis=True
    )
    try:
        root = etree.fromstring(text.encode(), parser)
    except etree.XMLSyntaxError as error:
        raise InputError(f"{place}, line {error.lineno}: not well-formed XML ({error.msg}).") from None
    entity = next(root.iter(etree.Entity), None)
    if entity is not None:
        raise InputError(f"{place}, line {entity.sourceline}: the entity {entity.text} is unknown. Write its text out.")
    return cast(Element, root)


def read_xml(path: Path, encoding: str | None, *names: str, keep_comments: bool = False) -> Element:
    """The root element, which must have one of the names, if any are given."""
    root = parse_xml(read_bytes(path), path, encoding, keep_comments=keep_comments)
    if names and name(root).lower() not in names:
        raise InputError(f"{place_of(root, path)}: expected the root element <{names[0]}>, found <{name(root)}>.")
    return root


def declared_encoding(data: bytes) -> str | None:
    try:
        root = etree.fromstring(data, etree.XMLParser(resolve_entities=False, recover=True))
    except etree.XMLSyntaxError:
        return None
    return None if root is None else root.getroottree().docinfo.encoding


def name(element: Element) -> str:
    """The tag without its namespace."""
    return element.tag.rpartition("}")[2]


def children(element: Element, tag: str = "*") -> Iterator[Element]:
    """The children that have the tag, in any namespace, or by default all."""
    return cast("Iterator[Element]", element.iterchildren("{*}" + tag))


def child(element: Element, tag: str) -> Element | None:
    return next(children(element, tag), None)


def descendants(element: Element, *tags: str) -> Iterator[Element]:
    """The element and all below it that have one of the tags, in any namespace."""
    in_any_namespace = ["{*}" + tag for tag in tags]
    return cast("Iterator[Element]", element.iter(*in_any_namespace))


def all_text(element: Element | None) -> str:
    return "" if element is None else "".join(map(str, element.itertext()))


def inherited(element: Element, attribute: str) -> str:
    """The attribute of the element, or else of the nearest one around it that has it."""
    values = (each.get(attribute) for each in (element, *element.iterancestors()))
    return next(filter(None, values), "")


def stated_language(element: Element) -> str:
    """The element's `xml:lang`, or the `lang` that older formats have in its place."""
    return element.get(f"{XML}lang") or element.get("lang") or ""


def line_of(element: Element) -> int:
    return cast(int, element.sourceline)


def place_of(element: Element, path: Path) -> str:
    return f"{path}, line {element.sourceline}"
