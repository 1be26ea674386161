"""XML and ZIP containers, opened without expanding or fetching anything."""

import io
import re
import zipfile
import zlib
from collections.abc import Iterator
from pathlib import Path

from lxml import etree

from judge.problems import InputError
from judge.readers.files import MAX_FILE_BYTES, decode, read_bytes

Element = etree._Element
XML_LANG = "{http://www.w3.org/XML/1998/namespace}lang"

_DECLARED = re.compile(rb"\s*<\?xml[^>]*encoding=[\"']([\w.-]+)")


def read_xml(path: Path, encoding: str | None = None) -> Element:
    return parse_xml(read_bytes(path), path, encoding)


def parse_xml(data: bytes, place: object, encoding: str | None = None) -> Element:
    """The root element, without comments. A file that declares or uses entities of its own is refused."""
    declared = _DECLARED.match(data[:200])
    stated = declared[1].decode() if declared and not declared[1].lower().startswith(b"utf") else None
    text = decode(data, place, encoding or stated).lstrip()
    if "<!ENTITY" in text:
        line = text.count("\n", 0, text.index("<!ENTITY")) + 1
        raise InputError(f"{place}, line {line}: declares an XML entity, which is never expanded. Write its text out.")
    parser = etree.XMLParser(
        encoding="utf-8", resolve_entities=False, no_network=True, load_dtd=False, remove_comments=True, remove_pis=True
    )
    try:
        root = etree.fromstring(text.encode(), parser)
    except etree.XMLSyntaxError as error:
        raise InputError(f"{place}, line {error.lineno}: not well-formed XML ({error.msg}).") from None
    for entity in root.iter(etree.Entity):
        raise InputError(f"{place}, line {entity.sourceline}: the entity {entity.text} is unknown. Write its text out.")
    return root


def name(element: Element) -> str:
    """The tag without its namespace."""
    return element.tag.rpartition("}")[2]


def children(element: Element, tag: str) -> Iterator[Element]:
    return element.iterchildren("{*}" + tag)


def child(element: Element, tag: str) -> Element | None:
    return next(children(element, tag), None)


def all_text(element: Element) -> str:
    return "".join(map(str, element.itertext()))


def unpack(data: bytes, place: object, wanted: str) -> dict[str, bytes]:
    """The members of a ZIP archive whose names match the pattern `wanted`."""
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            members = archive.infolist()
            if sum(member.file_size for member in members) > MAX_FILE_BYTES:
                raise InputError(f"{place}: unpacks to more than the limit of {MAX_FILE_BYTES >> 20} MB. Split it.")
            found = {}
            for member in members:
                if re.fullmatch(wanted, member.filename):
                    with archive.open(member) as file:
                        # A bounded read: the stated size can lie, and then the checksum fails.
                        found[member.filename] = file.read(member.file_size + 1)
            return found
    except (zipfile.BadZipFile, zlib.error, RuntimeError, EOFError) as error:
        raise InputError(f"{place}: damaged, encrypted or in an older format ({error}). Save it again.") from None
