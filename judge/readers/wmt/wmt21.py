"""The SGML of the WMT21 Terminology task: tokenised segments with `<term>` tags."""

import html
import re
from dataclasses import dataclass
from pathlib import Path

from judge.documents import Document
from judge.problems import InputError
from judge.readers.files import line_at, read_text
from judge.readers.prose.pairing import PairedFile
from judge.readers.units import NamedUnit, Unit, documents_of

# These files are not well-formed XML: `&` and `<` stand bare in the text. So only the known tags are tags.
_TAG = re.compile(
    r'<(?P<name>/?(?:srcset|refset|tstset|doc|seg|term))\b(?P<attributes>(?:[^>"]|"[^"]*")*+)>', re.IGNORECASE
)
_ATTRIBUTE = re.compile(r"(\w+)\s*=\s*(?:\"([^\"]*)\"|'([^']*)')")
# What these files state in the place of a language that they leave open.
_ANY_LANGUAGE = "any"


@dataclass(frozen=True, slots=True)
class TaggedTerm:
    """Tokens `start` to `end` of a segment, and the renderings that the terminology allows there."""

    start: int
    end: int
    source: str
    renderings: tuple[str, ...]
    inflected: bool


@dataclass(frozen=True, slots=True)
class TaggedSegment:
    tokens: tuple[str, ...]
    terms: tuple[TaggedTerm, ...]


@dataclass(frozen=True, slots=True)
class TaggedFile:
    """`segments` is keyed by document and segment id. `attributes` are those of the set and its first document."""

    segments: dict[tuple[str, str], TaggedSegment]
    attributes: dict[str, str]


def parse(path: Path, encoding: str | None = None) -> TaggedFile:
    text = read_text(path, encoding)
    file = TaggedFile({}, {})
    doc, position = "", 0
    open_id: str | None = None
    tokens: list[str] = []
    terms: list[TaggedTerm] = []
    open_terms: list[tuple[int, dict[str, str]]] = []
    for tag in _TAG.finditer(text):
        tokens += html.unescape(text[position : tag.start()]).split()
        position = tag.end()
        attributes = _attributes(tag["attributes"])
        match tag["name"].lower():
            case "seg" if open_id is None and (doc, attributes.get("id", "")) not in file.segments:
                open_id, tokens, terms = attributes.get("id", ""), [], []
            case "/seg" if open_id is not None and not open_terms:
                terms.sort(key=lambda term: term.start)
                file.segments[doc, open_id], open_id = TaggedSegment(tuple(tokens), tuple(terms)), None
            case "term":
                open_terms.append((len(tokens), attributes))
            case "/term" if open_terms:
                terms.append(_term(*open_terms.pop(), end=len(tokens)))
            case "seg" | "/seg" | "/term":
                cause = "a segment is repeated, or the <seg> and <term> tags do not pair up"
                raise InputError(f"{path}, line {line_at(text, position)}: {cause}.")
            case _:
                doc = attributes.get("docid", doc)
                file.attributes.update(attributes | file.attributes)
    if open_id is not None or not file.segments:
        raise InputError(f"{path}, line {line_at(text, position)}: needs <seg> elements, each of them closed.")
    return file


def _term(start: int, attributes: dict[str, str], end: int) -> TaggedTerm:
    renderings = tuple(filter(None, map(str.strip, attributes.get("tgt", "").split("|"))))
    return TaggedTerm(start, end, attributes.get("src", ""), renderings, "tgt_lemma" in attributes.get("type", ""))


def _attributes(text: str) -> dict[str, str]:
    found = _ATTRIBUTE.findall(text)
    return {key.lower(): html.unescape(double_quoted or single_quoted) for key, double_quoted, single_quoted in found}


def parallel(path: Path, other: Path, encoding: str | None) -> tuple[TaggedFile, TaggedFile]:
    """Two files, which must have the same segments."""
    first = parse(path, encoding)
    second = parse(other, encoding)
    if unmatched := first.segments.keys() ^ second.segments.keys():
        doc, id = min(unmatched)
        raise InputError(f"{path} and {other} differ: only one has segment {id} of document {doc}.")
    return first, second


def read(file: PairedFile) -> list[Document]:
    path, encoding = file.translation, file.options.encoding
    outputs, sources = parallel(path, file.source, encoding)
    references = parallel(path, file.reference, encoding)[1] if file.reference else None
    source_lang = _language(sources, "srclang") or _language(sources, "origlang")
    pair = file.options.pair(path, source_lang, _language(outputs, "trglang"))
    rows = []
    for (doc, id), segment in sources.segments.items():
        reference = " ".join(references.segments[doc, id].tokens) if references else None
        unit = Unit(id, " ".join(segment.tokens), " ".join(outputs.segments[doc, id].tokens), reference=reference)
        rows.append(NamedUnit(unit, pair, doc, outputs.attributes.get("sysid", "")))
    return documents_of(rows)


def _language(file: TaggedFile, attribute: str) -> str | None:
    stated = file.attributes.get(attribute, _ANY_LANGUAGE)
    return None if stated.lower() == _ANY_LANGUAGE else stated
